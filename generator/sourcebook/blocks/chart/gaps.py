"""The sentence under a drawing that names what is not drawn."""

from collections.abc import Sequence
from itertools import groupby

from sourcebook.base.words import listed, named, remarked, say
from sourcebook.blocks.chart.data import ChartData
from sourcebook.blocks.chart.measures import ABSENT, Measure
from sourcebook.blocks.chart.series import WideData
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.ordering import is_ordinal, sort_order
from sourcebook.prose import nodes as n
from sourcebook.prose.phrases import listed_nodes, named_nodes, say_nodes
from sourcebook.records.reader_text import reader_text

_MOST_LISTED = 30


def left_out(
    data: ChartData, summaries: Sequence[str] = (), summarised: Sequence[Cursor] = ()
) -> list[n.Inline]:
    """`Left out: Cedar (Power: n/d).` On the site, the n/d opens its evidence card.

    The `summaries` stand for the rows in `summarised`, whose gaps have their cards in the table.
    """
    skipped = set(map(id, summarised))
    rows = (at for at, row in enumerate(data.rows) if id(row) not in skipped)
    entries = [entry for at in rows if (entry := _gaps(data, at))]
    entries += [[n.Text(text)] for text in summaries]
    if not entries:
        return []
    names, more = listed_nodes(entries[:_MOST_LISTED]), len(entries) - _MOST_LISTED
    if more > 0:
        return say_nodes("Left out: {names}, and {count} more.", names=names, count=more)
    return say_nodes("Left out: {names}.", names=names)


def summaries(wide: WideData, is_stacked: bool) -> list[str]:
    """An entry for each run of rows with the same gaps: `1965 to 1984 (Coal, Gas: n/d)`.

    A stack also names the series that have no row, which a reader would otherwise take for zero.
    """

    def gaps_at(at: int) -> str:
        labels: dict[str, list[str]] = {}
        for y in wide.ys:
            is_absent = y.results[at] is ABSENT
            if y.values[at].is_missing and (is_stacked or not is_absent):
                gap = say("no data") if is_absent else reader_text(y.values[at])
                labels.setdefault(gap, []).append(y.label)
        return "; ".join(named(listed(names), gap) for gap, names in labels.items())

    entries, has_order = [], _is_in_order(wide.x)
    for gaps, run in groupby(range(len(wide.x.values)), gaps_at):
        names = [reader_text(wide.x.values[at]) for at in run]
        if has_order and len(names) > 2:
            names = [say("{first} to {last}", first=names[0], last=names[-1])]
        entries += [remarked(name, gaps) for name in names if gaps]
    return entries


def _is_in_order(x: Measure) -> bool:
    """Whether `2001 to 2004` would name the rows between those two, and no others."""
    order = sort_order(x.values, strict=False)
    return is_ordinal(x.values) and sorted(order) in (order, order[::-1])


def _gaps(data: ChartData, at: int) -> list[n.Inline]:
    gaps = [one for one in (*data.needed, *data.ys) if one.values[at].is_missing]
    if not gaps:
        return []
    row, name = data.rows[at], data.name.names[at]
    subject: list[n.Inline] = [n.Text(name) if row.members else n.RecordLink(row.record, name)]
    if row.path and not row.members and data.needed and data.needed[0] not in gaps:
        subject.append(n.Text(f", {reader_text(data.needed[0].values[at])}"))
    lacking: list[n.Inline] = []
    for gap in gaps:
        # With `series`, the table heads a `y` with its series' name, so use that name here too.
        label = reader_text(data.series.values[at]) if data.series and gap in data.ys else gap.label
        lacking += [n.Text("; ")] * bool(lacking) + named_nodes(label, gap.cells[at])
    return say_nodes("{text} ({remark})", text=subject, remark=lacking)
