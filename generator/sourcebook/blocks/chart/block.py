"""The `chart` block: its settings, and the records that it draws or leaves out."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sourcebook.base import words
from sourcebook.base.names import natural_key
from sourcebook.base.shapes import Choice, Flag, ListOf, Options, String, TextOr
from sourcebook.base.spans import NOWHERE, Origin
from sourcebook.blocks.chart import kinds
from sourcebook.blocks.chart.drawing import draw
from sourcebook.blocks.chart.measures import Measure, are_amounts, check_roofline, ridge_points
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import CAPTION_KEYS, BlockSettings, Context, read_settings
from sourcebook.blocks.selection import SELECTION_KEYS, select
from sourcebook.blocks.table import TableColumn, table_of, value_column, written_column
from sourcebook.expr.paths import Cursor
from sourcebook.prose import nodes as n
from sourcebook.records.values import Kind, Value

_MEASURE = TextOr(
    Options(
        {
            "label": (String(), "Its name on the axis and in the table."),
            "value": (String(), "Give a key or an expression as `value`."),
        },
        required=("value",),
    )
)
# For each kind: the keys that it needs, and those that it may have.
_KEYS = {
    "bar": (("y",), ("x", "log")),
    "line": (("x", "y"), ("log",)),
    "scatter": (("x", "y"), ("log",)),
    "roofline": (("peak", "bandwidth"), ()),
}
SHAPE = Options(
    CAPTION_KEYS
    | SELECTION_KEYS
    | {
        "kind": (Choice(tuple(_KEYS)), "Give the kind: bar, line, scatter or roofline."),
        "x": (_MEASURE, "A key or an expression; for bars, what names each."),
        "y": (ListOf(_MEASURE), "A key or an expression, or a list with one for each series."),
        "log": (ListOf(Choice(("x", "y"))), "The axes that are logarithmic."),
        "peak": (_MEASURE, "For a roofline: the peak rate of operations."),
        "bandwidth": (_MEASURE, "For a roofline: the memory bandwidth."),
        "data": (Flag(), "Whether the PDF has the table of the data under the drawing."),
    },
    required=("kind",),
)
_NAMED_LEFT_OUT = 30


@dataclass(frozen=True)
class _Data:
    """The values that a chart reads from its rows."""

    rows: list[Cursor]
    name: Measure
    needed: list[Measure]  # `x`, or `peak` and `bandwidth`. A row that lacks one is left out.
    series: list[Measure]  # Each `y`. A row that lacks them all is left out.

    def is_drawn(self, at: int) -> bool:
        known = [not one.values[at].is_missing for one in self.series]
        return any(known or [True]) and not any(one.values[at].is_missing for one in self.needed)


def build(fence: n.Fence, context: Context) -> n.Captioned:
    settings = read_settings(fence, SHAPE, context.log)
    rows = select(settings, context)
    children: list[n.Chart] = []
    if settings.is_sound and _has_its_keys(settings, context) and rows:
        with context.log.catching(fence.origin):
            if data := _read(settings, rows, context):
                children = _chart(data, settings, context)
    return settings.captioned("Figure", children, context)


def _has_its_keys(settings: BlockSettings, context: Context) -> bool:
    kind, origin = settings.options["kind"], settings.origin
    needed, optional = _KEYS[kind]
    hint = f"a {kind} chart takes " + ", ".join(f"`{key}`" for key in (*needed, *optional))
    faults = [
        (origin.child(key), f'a {kind} chart has no "{key}"')
        for key in ("x", "y", "log", "peak", "bandwidth")
        if key in settings.options and key not in (*needed, *optional)
    ] or [
        (origin.child("kind"), f'"{key}" is missing')
        for key in needed
        if not settings.options.get(key)
    ]
    if kind == "bar" and "x" in settings.options.get("log", ()):
        faults.append((origin.child("log"), "x names the bars, so only y can be logarithmic"))
    for where, message in faults:
        context.log.error("bad-block", where.span, message, hint)
    return not faults


def _read(settings: BlockSettings, rows: list[Cursor], context: Context) -> _Data | None:
    options, origin = settings.options, settings.origin
    name = _measure("name", NOWHERE, rows, context)
    needed = [
        _measure(options[key], origin.child(key), rows, context, name)
        for key in ("x", "peak", "bandwidth")
        if key in options
    ]
    ys = options.get("y", ())
    series = [
        _measure(given, origin.child("y").child(at), rows, context, name)
        for at, given in enumerate(ys)
    ]
    if name is None or None in needed or None in series:
        return None
    return _Data(rows, name, [one for one in needed if one], [one for one in series if one])


def _measure(
    given: str | dict[str, Any],
    origin: Origin,
    rows: list[Cursor],
    context: Context,
    name: Measure | None = None,
) -> Measure | None:
    options = written_column(given, origin)
    column = Column(options["value"])
    with context.log.catching(origin.span):
        shown = value_column(column, rows, context)
        heading = shown.heading
        if "label" in options:
            heading = context.inline(options["label"])
        results = [column.result(row, context.evaluator) for row in rows]
        names = name.names if name else [result.value.text for result in results]
        return Measure(column, heading, shown.cells or [], results, names)
    return None


def _chart(data: _Data, settings: BlockSettings, context: Context) -> list[n.Chart]:
    kind, log = settings.options["kind"], settings.options.get("log", ())
    drawn = [at for at in range(len(data.rows)) if data.is_drawn(at)]
    if not drawn:
        hint = "check its keys; records with n/d or n/a are left out"
        context.log.warning(
            "empty-block", settings.origin.span, "the chart has nothing to draw", hint
        )
        return [n.Chart([], n.Drawing("", ""), _left_out(data))]
    if kind == "line" and "from" in settings.options and "sort" not in settings.options:
        drawn = _in_order_of_files(drawn, data, context)
    name = data.name.only(drawn)
    needed, series = ([one.only(drawn) for one in part] for part in (data.needed, data.series))
    x = needed[0] if needed else name
    has_categories = kind == "bar" or (
        kind == "line" and "x" not in log and all(map(_is_words, x.values))
    )
    if kind == "roofline":
        checks = [are_amounts([one], True, context.log) for one in needed]
        if not all(checks):
            return []
        check_roofline(needed[0], needed[1])
        needed.append(ridge_points(needed[0], needed[1], context))
        plot = kinds.roofline(needed[0], needed[2])
    else:
        is_sound = has_categories or are_amounts([x], "x" in log, context.log, or_dates=True)
        if not (are_amounts(series, "y" in log, context.log, kind != "bar") and is_sound):
            return []
        if kind == "bar":
            plot = kinds.bars(x, series, "y" in log)
        else:
            plot = kinds.points(x, series, log, kind == "line", has_categories)
    # The table has no column of names if all its rows are inside one record.
    is_named = not needed or (
        x.column.text != "name" and (len(set(name.names)) > 1 or not data.rows[0].path)
    )
    measures = [name] * is_named + needed + series
    columns = [TableColumn(one.heading, one.cells) for one in measures]
    table = table_of([data.rows[at] for at in drawn], columns, context)
    return [n.Chart([table], draw(plot), _left_out(data), settings.options.get("data", True))]


def _in_order_of_files(drawn: list[int], data: _Data, context: Context) -> list[int]:
    """Use the files' order for an axis of texts. Sorting by id would put April before March."""
    if not all(_is_words(data.needed[0].values[at]) for at in drawn):
        return drawn
    collections = context.evaluator.catalog.collections
    names = dict.fromkeys(data.rows[at].record.collection for at in drawn)
    listed = (record for name in names for record in collections[name].records.values())
    order = {one: (natural_key(one.origin.path), at) for at, one in enumerate(listed)}
    return sorted(drawn, key=lambda at: order[data.rows[at].record])


def _is_words(value: Value) -> bool:
    return value.kind is Kind.TEXT and not value.doubt


def _left_out(data: _Data) -> list[n.Inline]:
    """`Left out: Cedar (Power: n/d).` On the site, the n/d opens its evidence card."""
    entries = [entry for at in range(len(data.rows)) if (entry := list(_gaps(data, at)))]
    if not entries:
        return []
    nodes: list[n.Inline] = [n.Text(words.LEFT_OUT)]
    for at, entry in enumerate(entries[:_NAMED_LEFT_OUT]):
        nodes += [n.Text(", "), *entry] if at else entry
    more = len(entries) - _NAMED_LEFT_OUT
    return [*nodes, n.Text(f", and {more:,} more." if more > 0 else ".")]


def _gaps(data: _Data, at: int) -> Iterator[n.Inline]:
    gaps = [one for one in (*data.needed, *data.series) if one.values[at].is_missing]
    if not gaps:
        return
    yield n.RecordLink(data.rows[at].record, data.name.names[at])
    if data.rows[at].path and data.needed and data.needed[0] not in gaps:
        yield n.Text(f", {data.needed[0].values[at].text}")
    for index, gap in enumerate(gaps):
        yield n.Text(f"{'; ' if index else ' ('}{gap.label}: ")
        yield from gap.cells[at]
    yield n.Text(")")
