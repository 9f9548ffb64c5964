"""Puts finished columns together as a Table node."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from sourcebook.base.words import say
from sourcebook.blocks.context import Context
from sourcebook.blocks.table.cells import TableColumn
from sourcebook.expr.cursors import Cursor
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.phrases import named_nodes, say_nodes
from sourcebook.records.model import SOURCES, Group


def table_of(
    rows: Sequence[Cursor],
    columns: Sequence[TableColumn],
    context: Context,
    name_columns: range = range(1),
) -> n.Table:
    """A table with a row for each of `rows`, and a Total row if any column has a total."""
    first = name_columns.start
    lines = [n.Row([n.Cell(column.heading) for column in columns])]
    for at, row in enumerate(rows):
        cells = [column.cells[at] if column.cells else () for column in columns]
        if cells and row.record.collection == SOURCES and row.item is row.record.facts:
            cells[first] = [*cells[first], n.Citation([], [n.Cited(row.record)], "silent")]
        own = row.item.sources if isinstance(row.item, Group) else ()
        _add_sources(cells, columns, own, context)
        bests = (column.best if at in column.best_rows else "" for column in columns)
        lines.append(
            n.Row([n.Cell(cell, best=best) for cell, best in zip(cells, bests, strict=True)])
        )
    totals = [column.total for column in columns]
    if has_total := bool(rows) and any(totals):
        # The word goes under the names. If those have a total too, it shares their cell.
        at = 0 if totals[first] else first
        is_shared = bool(totals[at]) or columns[at].cells is None
        totals[at] = named_nodes(say("Total"), totals[at]) if is_shared else say_nodes("Total")
        _add_sources(totals, columns, (), context)
        lines.append(n.Row([n.Cell(cell) for cell in totals]))
    spanning = list(_spanning(columns, range(len(columns)), 0))
    return n.Table(lines, spanning=spanning, name_columns=name_columns, has_total=has_total)


def transposed(table: n.Table) -> n.Table:
    """Each row becomes a column. The names come first, because they become the header."""
    rows = [table.flat_header(), *(row.children for row in table.children[1:])]
    lines = [n.Row(cells) for cells in zip(*rows, strict=True)]
    lines.insert(0, lines.pop(table.name_columns.start))
    return replace(table, children=lines, is_transposed=True, spanning=(), name_columns=range(1))


def _spanning(
    columns: Sequence[TableColumn], positions: range, level: int
) -> Iterator[n.SpanningHeading]:
    for above, run in groupby(positions, lambda at: columns[at].above[level : level + 1]):
        under = list(run)
        for heading in above:
            spanned = range(under[0], under[-1] + 1)
            yield n.SpanningHeading(heading.nodes, spanned, level)
            yield from _spanning(columns, spanned, level + 1)


def _add_sources(
    cells: list[Sequence[n.Inline]],
    columns: Sequence[TableColumn],
    otherwise: Sequence[str],
    context: Context,
) -> None:
    """Fill a row's `sources` cells with the sources of its other cells, else with `otherwise`."""
    for at, column in enumerate(columns):
        if column.cells is None:
            nodes = (node for cell in cells for node in tree.walk(cell))
            names = [name for node in nodes for name in tree.sources_of(node)]
            sources = context.evaluator.catalog.sources(names or otherwise)
            context.evaluator.reads.update(one.key for one in sources)
            cells[at] = [*cells[at], n.Citation([], [n.Cited(one) for one in sources], "bare")]
