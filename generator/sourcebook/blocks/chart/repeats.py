"""Finds two rows that would be drawn at one `x` of one line, or in one bar."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.blocks.chart.data import ChartData
from sourcebook.blocks.chart.measures import Measure
from sourcebook.blocks.chart.series import MOST_SERIES, RowSet, sets_of
from sourcebook.blocks.context import Context
from sourcebook.records.model import Fact, Group
from sourcebook.records.values import Kind


def first_repeat(slots: Sequence[Hashable], series: list[RowSet]) -> tuple[int, int] | None:
    """Two rows of one series in one slot. `slots` has a key for each row's `x`."""
    for rows in series:
        seen: dict[Hashable, int] = {}
        for row in rows:
            if seen.setdefault(slots[row], row) != row:
                return seen[slots[row]], row
    return None


def repeated_bar(data: ChartData, pair: tuple[int, int]) -> Problem:
    message = f"two rows would be one bar: {_both(data, data.ys[0], pair)}"
    hint = "leave one out with `where`, or add them up with `group` and `y: sum(rows.…)`"
    return Problem("bad-block", message, hint, data.ys[0].column.origin.span)


def check_lines(
    data: ChartData, slots: Sequence[Hashable], series: list[RowSet], context: Context
) -> None:
    """Warn of the first line that has two different points at one `x`."""
    for y, members in ((y, members) for y in data.ys for members in series):
        rows = [row for row in members if not y.values[row].is_missing]
        points = [(slots[row], y.values[row].date or y.values[row].magnitude) for row in rows]
        # Rows that give the same point are drawn rightly, one over the other.
        distinct = [rows[same[0]] for same in sets_of(points)]
        if not (pair := first_repeat(slots, [distinct])):
            continue
        key = "" if data.series else _key_that_splits(data, slots, rows)
        if not key and _is_staircase(list(dict.fromkeys(points))):
            continue
        if data.series:
            hint = "choose a `series` that tells them apart, leave one out with `where`"
        else:
            hint = f"draw a line for each {key or 'value of a key'} with `series: {key or '<key>'}`"
        hint += ", combine them with `group`, or use `kind: scatter`"
        message = f"one line has two points at one x: {_both(data, y, pair)}"
        context.log.warning("bad-block", data.x.column.origin.span, message, hint)
        return


def _is_staircase(points: list[tuple[Hashable, Hashable]]) -> bool:
    """Whether the line only ever goes flat or straight up or down, as a tariff with steps does."""
    steps = [(x == to_x, y == to_y) for (x, y), (to_x, to_y) in pairwise(points)]
    is_one_way = len(sets_of(x for x, _ in points)) == 1 + sum(flat for _, flat in steps)
    return (
        len(steps) > 1
        and is_one_way
        and all(a != b for a, b in pairwise(steps))
        and all(map(any, steps))
    )


def _key_that_splits(data: ChartData, slots: Sequence[Hashable], rows: RowSet) -> str:
    """A key with a few texts that would make proper lines as `series`, if the rows have one."""
    groups = [item.items for row in rows if isinstance(item := data.rows[row].item, Group)]
    for key in groups[0] if len(groups) == len(rows) else ():
        facts = [fact for group in groups if isinstance(fact := group.get(key), Fact)]
        texts = [fact.value.text for fact in facts if fact.value.kind is Kind.TEXT]
        if len(texts) == len(rows) and len(set(texts)) <= min(MOST_SERIES, len(rows) / 2):
            series = [[rows[at] for at in same] for same in sets_of(texts)]
            if not first_repeat(slots, series):
                return shorten(key)
    return ""


def _both(data: ChartData, y: Measure, pair: tuple[int, int]) -> str:
    """`5 W (records/a.csv:2) and 7 W (records/a.csv:9) at 2020 in Norland`."""
    values = " and ".join(f"{shorten(y.values[at].text)}{y.written_at(at)}" for at in pair)
    series = f" in {shorten(data.series.values[pair[0]].text)}" if data.series else ""
    return f"{values} at {shorten(data.x.values[pair[0]].text)}{series}"
