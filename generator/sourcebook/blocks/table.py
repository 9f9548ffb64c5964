"""The `table` block."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sourcebook.base.located import Origin
from sourcebook.base.shapes import Flag, ListOf, Options, Text, TextOr
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import CAPTION_KEYS, Context, read_body
from sourcebook.blocks.selection import SELECTION_KEYS, candidates, narrowed
from sourcebook.expr.paths import Cursor
from sourcebook.prose import nodes as n
from sourcebook.records.model import SOURCES, Group

_COLUMN = Options(
    {
        "label": (Text(), "The heading."),
        "value": (Text(), "A key or an expression."),
        "text": (Text(), "Inline Markdown, with {{ values }}."),
    }
)
SHAPE = Options(
    CAPTION_KEYS
    | SELECTION_KEYS
    | {
        "transpose": (Flag(), "Whether each record is a column."),
        "columns": (ListOf(TextOr(_COLUMN)), "List the columns: keys, expressions or mappings."),
    },
    required=("columns",),
)


@dataclass(frozen=True)
class TableColumn:
    heading: list[n.Node]
    cells: list[list[n.Node]] | None  # None for `sources`, which waits for the other cells.


def build(fence: n.Fence, context: Context) -> n.Node:
    body = read_body(fence, SHAPE, context.log)
    listed = body.options.get("columns", ())
    if body.is_sound and not listed:
        context.log.error(
            "bad-block", body.origin.child("columns").place, "the table has no columns", "list some"
        )
    labelled = {
        one.get("label", ""): one["value"]
        for one in listed
        if isinstance(one, dict) and "value" in one
    }
    everything = candidates(body, context)
    rows = narrowed(everything, body, context, labelled)
    columns = []
    for at, given in enumerate(listed):
        origin = body.origin.child("columns").child(at)
        with context.log.catching(origin.place):
            # With nothing to show, one row still checks and names the column.
            columns.append(_column(given, origin, rows or everything[:1], context))
    table = table_of(rows, columns, context)
    if body.options.get("transpose"):
        across = zip(
            *(row.children for row in table.children if isinstance(row, n.Row)), strict=True
        )
        table = n.Table([n.Row(list(cells)) for cells in across], is_transposed=True)
    return body.captioned("Table", [table] if columns else [], context)


def table_of(rows: Sequence[Cursor], columns: Sequence[TableColumn], context: Context) -> n.Table:
    """A table with a row for each of `rows`."""
    lines: list[n.Node] = [n.Row([n.Cell(column.heading) for column in columns])]
    for at, row in enumerate(rows):
        cells = [n.Cell(column.cells[at] if column.cells else []) for column in columns]
        if cells and row.record.collection == SOURCES and not row.path:
            cells[0].children.append(n.Citation([(row.record, "")], "silent"))
        for cell, column in zip(cells, columns, strict=True):
            if column.cells is None:
                cell.children.append(_sources_behind(cells, row, context))
        lines.append(n.Row(list(cells)))
    return n.Table(lines)


def value_column(column: Column, rows: Sequence[Cursor], context: Context) -> TableColumn:
    evaluator, spot = context.evaluator, n.Spot(column.origin, column.text)
    cells: list[list[n.Node]] = []
    for row in rows:
        result = column.result(row, evaluator)
        owner = evaluator.catalog.by_key[result.fact.record] if result.fact else None
        if owner and result.fact in (owner.own["name"], owner.own["id"]):
            cells.append([n.RecordLink(owner, result.value.text)])
        else:
            cells.append([context.shown(result, spot, in_cell=True)])
    return TableColumn([n.Text(column.label(rows[0], evaluator) if rows else column.text)], cells)


def _column(
    given: str | dict[str, Any], origin: Origin, rows: list[Cursor], context: Context
) -> TableColumn:
    options = {"value": given} if isinstance(given, str) else given
    if ("value" in options) == ("text" in options):
        hint = "write {label: …, value: <expression>} or {label: …, text: <Markdown>}"
        context.log.error("bad-block", origin.place, "a column has either a value or a text", hint)
        return TableColumn([], [[] for _ in rows])
    if "text" in options:
        cells = [context.inline(options["text"], origin.child("text"), row) for row in rows]
        column = TableColumn([], cells)
    elif options["value"] == SOURCES:
        column = TableColumn([n.Text("Sources")], None)
    else:
        column = value_column(Column(options["value"], origin), rows, context)
    if "label" in options:
        return TableColumn(context.inline(options["label"], origin.child("label")), column.cells)
    return column


def _sources_behind(cells: list[n.Cell], row: Cursor, context: Context) -> n.Node:
    names = [name for node in n.walk(cells) for name in n.sources_of(node)]
    if not names and isinstance(row.item, Group):
        names = list(row.item.sources)
    sources = context.evaluator.catalog.sources(names)
    return n.Citation([(source, "") for source in sources], "bare")
