"""The `table` block."""

from collections.abc import Sequence
from dataclasses import dataclass

from sourcebook.base import words
from sourcebook.base.diagnostics import Problem
from sourcebook.base.shapes import Flag, ListOf, Options, String, TextOr
from sourcebook.base.spans import InputText, Origin
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import CAPTION_KEYS, Context, read_settings
from sourcebook.blocks.selection import SELECTION_KEYS, candidates, filtered, grouped, in_order, row_limit
from sourcebook.expr.paths import Cursor
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import SOURCES, Group

_COLUMN = Options(
    {
        "label": (String(), "The heading."),
        "value": (String(), "A key or an expression."),
        "text": (String(), "Inline Markdown, with {{ values }}."),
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
    """A column's heading, and the content of its cell in each row."""

    heading: Sequence[n.Inline]
    cells: list[Sequence[n.Inline]] | None  # None for `sources`, which needs the other cells first.


def build(fence: n.Fence, context: Context) -> n.Captioned:
    settings = read_settings(fence, SHAPE, context.log)
    origin = settings.origin.child("columns")
    listed = [
        written_column(one, origin.child(at))
        for at, one in enumerate(settings.options.get("columns", ()))
    ]
    if settings.is_sound and not listed:
        context.log.error("bad-block", origin.span, "the table has no columns", "list some")
    labelled = {
        one["label"].text: Column(one["value"])
        for one in listed
        if one.keys() >= {"label", "value"}
    }
    everything = candidates(settings, context)
    rows = grouped(filtered(everything, settings, context), settings, context)
    order = in_order(rows, settings, context, lambda name: labelled.get(name.text) or Column(name))
    rows = [one.row for one in order[: row_limit(settings, context)]]
    # With nothing to show, one row is still needed to check and name each column.
    sample = rows or grouped(everything[:1], settings, context)
    columns = []
    for at, given in enumerate(listed):
        with context.log.catching(origin.child(at)):
            columns.append(_column(given, sample, context))
    table = table_of(rows, columns, context)
    if settings.options.get("transpose"):
        across = zip(*(row.children for row in table.children), strict=True)
        table = n.Table([n.Row(cells) for cells in across], is_transposed=True)
    return settings.captioned("Table", [table] if columns else [], context)


def table_of(rows: Sequence[Cursor], columns: Sequence[TableColumn], context: Context) -> n.Table:
    """A table with a row for each of `rows`."""
    lines = [n.Row([n.Cell(column.heading) for column in columns])]
    for at, row in enumerate(rows):
        cells = [column.cells[at] if column.cells else () for column in columns]
        if cells and row.record.collection == SOURCES and not row.path:
            cells[0] = [*cells[0], n.Citation([], [n.Cited(row.record)], "silent")]
        for position, column in enumerate(columns):
            if column.cells is None:
                cells[position] = [*cells[position], _sources_behind(cells, row, context)]
        lines.append(n.Row([n.Cell(cell) for cell in cells]))
    return n.Table(lines)


def value_column(column: Column, rows: Sequence[Cursor], context: Context) -> TableColumn:
    evaluator, origin = context.evaluator, column.origin
    cells: list[Sequence[n.Inline]] = []
    for row in rows:
        result = column.result(row, evaluator)
        owner = evaluator.catalog.by_key[result.fact.record] if result.fact else None
        if owner and result.fact in (owner.own["name"], owner.own["id"]):
            cells.append([n.RecordLink(owner, result.value.text, origin=origin)])
        else:
            cells.append([context.shown(result, origin, in_cell=True)])
    return TableColumn([n.Text(column.label(rows[0], evaluator) if rows else column.text)], cells)


def written_column(given: str | dict[str, str], origin: Origin) -> dict[str, InputText]:
    """A column's settings. Text alone is short for `{value: text}`."""
    if isinstance(given, str):
        return {"value": origin.inside(given)}
    return {key: origin.child(key).inside(text) for key, text in given.items()}


def _column(given: dict[str, InputText], rows: list[Cursor], context: Context) -> TableColumn:
    if ("value" in given) == ("text" in given):
        hint = "write {label: …, value: <expression>} or {label: …, text: <Markdown>}"
        raise Problem("bad-block", "a column has either a value or a text", hint)
    if "text" in given:
        column = TableColumn([], [context.inline(given["text"], row) for row in rows])
    elif given["value"].text == SOURCES:
        column = TableColumn([n.Text(words.SOURCES)], None)
    else:
        column = value_column(Column(given["value"]), rows, context)
    return TableColumn(context.inline(given["label"]), column.cells) if "label" in given else column


def _sources_behind(cells: list[Sequence[n.Inline]], row: Cursor, context: Context) -> n.Citation:
    names = [name for cell in cells for node in tree.walk(cell) for name in tree.sources_of(node)]
    if not names and isinstance(row.item, Group):
        names = list(row.item.sources)
    sources = context.evaluator.catalog.sources(names)
    return n.Citation([], [n.Cited(source) for source in sources], "bare")
