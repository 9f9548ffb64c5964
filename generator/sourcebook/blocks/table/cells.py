"""Works out one column of a table: its heading, cells, total and best cells."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sourcebook.base.spans import Origin
from sourcebook.base.words import say
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import Context
from sourcebook.blocks.table.formats import ColumnFormat
from sourcebook.blocks.table.marks import best_positions
from sourcebook.blocks.table.settings import ColumnSettings, OuterHeading
from sourcebook.blocks.table.totals import total_cell
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.result import Result
from sourcebook.prose import nodes as n
from sourcebook.prose import tree


@dataclass(frozen=True)
class TableColumn:
    """A column's heading, and the content of its cell in each row."""

    heading: Sequence[n.Inline]
    cells: list[Sequence[n.Inline]] | None  # None for `sources`, which needs the other cells first.
    above: tuple[OuterHeading, ...] = ()  # The headings that span it, outermost first.
    total: Sequence[n.Inline] = ()  # Its cell in the Total row.
    best: Literal["", "max", "min"] = ""
    best_rows: Container[int] = ()  # The positions of the cells that have the best value.


def value_column(column: Column, rows: Sequence[Cursor], context: Context) -> TableColumn:
    """A column of plain values, headed by its field's label."""
    results = (column.result(row, context.evaluator) for row in rows)
    cells = [_value_cell(result, column.origin, context) for result in results]
    return TableColumn(_default_heading(column, rows, context), cells)


def table_column(settings: ColumnSettings, rows: Sequence[Cursor], context: Context) -> TableColumn:
    column, options = settings.column, settings.options
    if settings.heading is not None:
        heading = settings.heading
    elif "label" in options:
        heading = context.inline(settings.written("label"))
    elif settings.is_sources:
        heading = [n.Text(say("Sources"))]
    else:
        heading = [] if settings.is_text else _default_heading(column, rows, context)
    if settings.is_sources:
        return TableColumn(heading, None, settings.above)
    if settings.is_text:
        scopes = map(column.scope, rows)
        texts = [context.inline(column.written, scope) if scope else () for scope in scopes]
        return TableColumn(heading, texts, settings.above)
    return _with_values(settings, heading, rows, context)


def _with_values(
    settings: ColumnSettings, heading: Sequence[n.Inline], rows: Sequence[Cursor], context: Context
) -> TableColumn:
    column, options, evaluator = settings.column, settings.options, context.evaluator
    column_format = ColumnFormat(settings, rows[0] if rows else None, evaluator)
    unit = column_format.unit
    # By position. A pivot's cell that no row falls in has no result, and stays empty.
    filled = {at: row for at, row in enumerate(rows) if column.scope(row)}
    exact = [column_format.exact.result(row, evaluator) for row in filled.values()]
    results = dict(zip(filled, map(column_format.cell, exact), strict=True))
    cells = [
        unit.without_unit(_value_cell(results[at], column.origin, context)) if at in results else ()
        for at in range(len(rows))
    ]
    name = ": ".join(tree.one_line(one) for one in (*(o.nodes for o in settings.above), heading))
    if settings.heading is None or not settings.above:  # Else the pivot's label has the unit.
        heading = unit.heading(heading)
    made = TableColumn(heading, cells, settings.above)
    if "total" in options:
        with context.log.catching(settings.origin.child("total")):
            total = total_cell(settings, column_format, name, [*filled.values()], exact, context)
            made = replace(made, total=total)
    if "best" in options:
        with context.log.catching(origin := settings.origin.child("best")):
            values = {at: result.value for at, result in results.items()}
            best = best_positions(values, options["best"], origin, context.log)
            made = replace(made, best=options["best"], best_rows=best)
    return made


def _value_cell(result: Result, origin: Origin, context: Context) -> Sequence[n.Inline]:
    """The value with its evidence. A record's name is a link, as is each one in `rows.name`."""
    links: list[n.Inline] = []
    is_plain = not result.formula and len(result.facts) == len(result.value.parts)
    for fact in result.facts if is_plain else ():
        owner = context.evaluator.catalog.by_key[fact.record]
        if fact not in (owner.own["name"], owner.own["id"]):
            links = []
            break
        links += [n.Text(say("list::, ")), n.RecordLink(owner, fact.value.text, origin=origin)]
    return links[1:] or [context.shown(result, origin, in_cell=True)]


def _default_heading(column: Column, rows: Sequence[Cursor], context: Context) -> list[n.Inline]:
    return [n.Text(column.label(rows[0], context.evaluator) if rows else column.text)]
