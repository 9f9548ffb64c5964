"""What a table's cells hold, for alignment and sorting."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import groupby

from sourcebook.base.words import current_language
from sourcebook.expr.ordering import sort_order
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.spelling import Dialect, read_value
from sourcebook.records.values import Kind, Value, is_non_number, text_value

_DIALECTS = {mark: Dialect(decimal=mark) for mark in ".,"}


def grid(table: n.Table) -> list[Sequence[n.Cell]]:
    """The cells of a table by row, the header first."""
    return [row.children for row in table.children]


def spanning_rows(
    table: n.Table, columns: Sequence[int]
) -> list[list[tuple[n.SpanningHeading | None, int]]]:
    """The rows of headings above the header, for some of a table's columns.

    Each cell is a heading and how many of `columns` it spans, or (None, 1) above a column that has
    no heading on that level.
    """
    levels: list[dict[int, n.SpanningHeading]] = []
    for heading in table.spanning:
        levels += [{}] * (heading.level == len(levels))
        levels[heading.level] |= dict.fromkeys(heading.columns, heading)
    rows = []
    for level in levels:
        row: list[tuple[n.SpanningHeading | None, int]] = []
        for above, run in groupby(columns, level.get):
            count = len(list(run))
            row += [(above, count)] if above else [(None, 1)] * count
        rows += [row] if any(above for above, _ in row) else []
    return rows


def total_cells(table: n.Table) -> set[n.InlineParent]:
    rows = grid(table)
    last = [row[-1] for row in rows] if table.is_transposed else rows[-1]
    return set(last if table.has_total else ())


def without_note(
    cell: n.InlineParent, totals: Container[n.InlineParent]
) -> tuple[Sequence[n.Inline], str]:
    """On paper a total's note, such as `(mean)`, gets its own line, so that digits stay in line."""
    if cell in totals and cell.children and isinstance(last := cell.children[-1], n.Shown):
        return [*cell.children[:-1], replace(last, qualifier="")], last.qualifier
    return cell.children, ""


def cell_value(cell: n.Cell) -> Value:
    """The value that a cell starts with, else what its text reads as to the project's readers."""
    first = cell.children[0] if cell.children else None
    if isinstance(first, n.Shown):
        return first.result.value
    if isinstance(first, n.Citation):
        return text_value(" ".join(one.source.id for one in first.cited))
    notation = current_language().notation
    dialect = _DIALECTS["," if notation and notation.decimal == "," else "."]
    return read_value(tree.one_line(cell.children), dialect)


def is_numeric(values: Sequence[Value]) -> bool:
    """Whether a column holds only amounts, apart from n/d, n/a, `NaN` and the like."""
    others = [one for one in values if one.kind is not Kind.AMOUNT]
    return len(others) < len(values) and all(x.is_missing or is_non_number(x) for x in others)


def alignments(table: n.Table) -> list[str]:
    """Each column's alignment: the author's, else `right` if each cell is one amount, else ""."""
    found = []
    for at, (head, *cells) in enumerate(zip(*grid(table), strict=True)):
        cells = cells[:-1] if table.has_total else cells
        aligns = (
            at not in table.name_columns
            and not table.is_transposed
            and all(len(cell.children) <= 1 for cell in cells)
            and is_numeric([cell_value(cell) for cell in cells])
        )
        found.append(head.align or ("right" if aligns else ""))
    return found


def ranks(values: Sequence[Value]) -> list[int | None]:
    """Each value's position in the sorted column.

    None for those that always stay last: n/d, n/a, and among numbers `NaN` and the like.
    """
    found: list[int | None] = [None] * len(values)
    has_amounts = any(value.kind is Kind.AMOUNT for value in values)
    for rank, at in enumerate(sort_order(values, strict=False)):
        is_last = values[at].is_missing or (has_amounts and is_non_number(values[at]))
        found[at] = None if is_last else rank
    return found
