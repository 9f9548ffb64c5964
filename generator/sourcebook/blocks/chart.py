"""The `chart` block: its settings, and the records that it draws or leaves out."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from typing import Any

from sourcebook.base.located import Origin
from sourcebook.base.names import natural_key
from sourcebook.base.shapes import Choice, ListOf, Options, Text, TextOr
from sourcebook.blocks import chart_kinds
from sourcebook.blocks.chart_drawing import draw
from sourcebook.blocks.chart_measures import Measure, are_amounts, check_roofline, ridge_points
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import CAPTION_KEYS, Body, Context, read_body
from sourcebook.blocks.selection import SELECTION_KEYS, select
from sourcebook.blocks.table import TableColumn, table_of, value_column
from sourcebook.expr.paths import Cursor
from sourcebook.prose import nodes as n
from sourcebook.records.values import Kind, Value

_MEASURE = TextOr(
    Options(
        {
            "label": (Text(), "Its name on the axis and in the table."),
            "value": (Text(), "Give a key or an expression as `value`."),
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
    },
    required=("kind",),
)
_NAMED_LEFT_OUT = 30


@dataclass(frozen=True)
class _Data:
    """`needed` must all be known for a row to be drawn, and so must one of `series`, if any."""

    rows: list[Cursor]
    name: Measure
    needed: list[Measure]
    series: list[Measure]

    def is_drawn(self, at: int) -> bool:
        known = [not one.values[at].is_missing for one in self.series]
        return any(known or [True]) and not any(one.values[at].is_missing for one in self.needed)


def build(fence: n.Fence, context: Context) -> n.Node:
    body = read_body(fence, SHAPE, context.log)
    rows = select(body, context)
    children: list[n.Node] = []
    if body.is_sound and _has_its_keys(body, context) and rows:
        with context.log.catching(fence.spot.place):
            if data := _read(body, rows, context):
                children = _chart(data, body, context)
    return body.captioned("Figure", children, context)


def _has_its_keys(body: Body, context: Context) -> bool:
    kind, origin = body.options["kind"], body.origin
    needed, optional = _KEYS[kind]
    hint = f"a {kind} chart takes " + ", ".join(f"`{key}`" for key in (*needed, *optional))
    faults = [
        (origin.child(key), f'a {kind} chart has no "{key}"')
        for key in ("x", "y", "log", "peak", "bandwidth")
        if key in body.options and key not in (*needed, *optional)
    ] or [
        (origin.child("kind"), f'"{key}" is missing') for key in needed if not body.options.get(key)
    ]
    if kind == "bar" and "x" in body.options.get("log", ()):
        faults.append((origin.child("log"), "x names the bars, so only y can be logarithmic"))
    for where, message in faults:
        context.log.error("bad-block", where.place, message, hint)
    return not faults


def _read(body: Body, rows: list[Cursor], context: Context) -> _Data | None:
    options, origin = body.options, body.origin
    name = _measure("name", origin, rows, context)
    needed = [
        _measure(options[key], origin.child(key), rows, context, name)
        for key in ("x", "peak", "bandwidth")
        if key in options
    ]
    ys = options.get("y", ())
    origins = [origin.child("y").child(at) for at in range(len(ys))] if len(ys) > 1 else None
    series = [
        _measure(given, origins[at] if origins else origin.child("y"), rows, context, name)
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
    options = {"value": given} if isinstance(given, str) else given
    column = Column(options["value"], origin)
    with context.log.catching(origin.place):
        shown = value_column(column, rows, context)
        heading = shown.heading
        if "label" in options:
            heading = context.inline(options["label"], origin.child("label"))
        results = [column.result(row, context.evaluator) for row in rows]
        names = name.names if name else [result.value.text for result in results]
        return Measure(column, heading, shown.cells or [], results, names)
    return None


def _chart(data: _Data, body: Body, context: Context) -> list[n.Node]:
    kind, log = body.options["kind"], body.options.get("log", ())
    drawn = [at for at in range(len(data.rows)) if data.is_drawn(at)]
    if not drawn:
        hint = "check its keys; records with n/d or n/a are left out"
        context.log.warning("empty-block", body.origin.place, "the chart has nothing to draw", hint)
        return [n.Chart([], n.Drawing("", ""), _left_out(data))]
    if kind == "line" and "from" in body.options and "sort" not in body.options:
        drawn = _in_order_of_files(drawn, data, context)
    name = data.name.only(drawn)
    needed, series = ([one.only(drawn) for one in part] for part in (data.needed, data.series))
    x = needed[0] if needed else name
    names_places = kind == "bar" or (
        kind == "line" and "x" not in log and all(map(_is_words, x.values))
    )
    if kind == "roofline":
        checks = [are_amounts([one], True, context.log) for one in needed]
        if not all(checks):
            return []
        check_roofline(needed[0], needed[1])
        needed.append(ridge_points(needed[0], needed[1], context))
        plot = chart_kinds.roofline(needed[0], needed[2])
    else:
        is_sound = names_places or are_amounts([x], "x" in log, context.log, or_dates=True)
        if not (are_amounts(series, "y" in log, context.log, kind != "bar") and is_sound):
            return []
        if kind == "bar":
            plot = chart_kinds.bars(x, series, "y" in log)
        else:
            plot = chart_kinds.points(x, series, log, kind == "line", names_places)
    # Rows of one record would all repeat its name.
    is_named = not needed or (
        x.column.text != "name" and (len(set(name.names)) > 1 or not data.rows[0].path)
    )
    measures = [name] * is_named + needed + series
    columns = [TableColumn(one.heading, one.cells) for one in measures]
    table = table_of([data.rows[at] for at in drawn], columns, context)
    return [n.Chart([table], draw(plot), _left_out(data))]


def _in_order_of_files(drawn: list[int], data: _Data, context: Context) -> list[int]:
    """Along an axis of texts, such as months, the order of ids would be alphabetical."""
    if not all(_is_words(data.needed[0].values[at]) for at in drawn):
        return drawn
    collections = context.evaluator.catalog.collections
    names = dict.fromkeys(data.rows[at].record.collection for at in drawn)
    listed = (record for name in names for record in collections[name].records.values())
    places = {one: (natural_key(one.origin.locator.path), at) for at, one in enumerate(listed)}
    return sorted(drawn, key=lambda at: places[data.rows[at].record])


def _is_words(value: Value) -> bool:
    return value.kind is Kind.TEXT and not value.doubt


def _left_out(data: _Data) -> list[n.Node]:
    """`Left out: Cedar (Power: n/d).` The n/d is a value, so it opens to what was searched."""
    entries = [entry for at in range(len(data.rows)) if (entry := list(_gaps(data, at)))]
    if not entries:
        return []
    nodes: list[n.Node] = [n.Text("Left out: ")]
    for at, entry in enumerate(entries[:_NAMED_LEFT_OUT]):
        nodes += [n.Text(", "), *entry] if at else entry
    more = len(entries) - _NAMED_LEFT_OUT
    return [*nodes, n.Text(f", and {more:,} more." if more > 0 else ".")]


def _gaps(data: _Data, at: int) -> Iterator[n.Node]:
    gaps = [one for one in (*data.needed, *data.series) if one.values[at].is_missing]
    if not gaps:
        return
    yield n.RecordLink(data.rows[at].record, data.name.names[at])
    if data.rows[at].path and data.needed and data.needed[0] not in gaps:
        yield n.Text(f", {data.needed[0].values[at].text}")
    for place, gap in enumerate(gaps):
        yield n.Text(f"{'; ' if place else ' ('}{gap.label}: ")
        yield from map(copy, gap.cells[at])
    yield n.Text(")")
