"""Builds a `table` block: chooses its rows, then works out each column."""

from collections.abc import Sequence
from itertools import takewhile

from sourcebook.base.diagnostics import Problem, did_you_mean, shorten
from sourcebook.base.spans import InputText
from sourcebook.base.words import say
from sourcebook.blocks import selection
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import BlockSettings, Context, read_settings
from sourcebook.blocks.grouping import Grouping, KeyColumn
from sourcebook.blocks.table.cells import TableColumn, table_column
from sourcebook.blocks.table.formats import split_filters
from sourcebook.blocks.table.layout import table_of, transposed
from sourcebook.blocks.table.marks import rank_cells
from sourcebook.blocks.table.pivot import pivot_columns
from sourcebook.blocks.table.settings import SHAPE, ColumnSettings, has_its_keys, listed_columns
from sourcebook.prose import nodes as n
from sourcebook.prose import tree


def build(fence: n.Fence, context: Context) -> n.Captioned:
    settings = read_settings(fence, SHAPE, context.log)
    tables = _table(settings, context) if has_its_keys(settings, context.log) else []
    return settings.captioned("Table", tables, context)


def _table(settings: BlockSettings, context: Context) -> list[n.Table]:
    chosen, sample = selection.chosen_rows(settings, context)
    # With nothing to show, one row is still needed to check and name each column.
    grouping = selection.grouped(chosen or sample, settings, context)
    listed = _columns(settings, grouping, context)

    def column_named(name: InputText) -> Column:
        if not (found := _labelled(name.text, listed)):
            return grouping.column(name)
        if not (settings.options.keys() & {"rank", "limit"} or "unit" in found.options):
            return found.column
        # Rounding must not decide which row ranks higher, or is cut.
        return split_filters(found.column, next(iter(grouping.rows), None), context.evaluator)[0]

    order = selection.in_order(grouping.rows if chosen else [], settings, context, column_named)
    rows = [one.row for one in order[: selection.row_limit(settings, context)]]

    columns = []
    for one in listed:
        # A pivot has no column for a value that only the rows cut by `limit` have.
        if one.heading is None or any(map(one.column.scope, rows)):
            with context.log.catching(one.origin):
                columns.append(table_column(one, rows or grouping.rows, context))
    if not columns:
        return []
    keys = list(takewhile(lambda one: isinstance(one.column, KeyColumn), listed))
    names = range(min(len(keys), len(columns)) or 1)
    if settings.options.get("rank"):
        ranks = rank_cells(order, len(rows), settings, context)
        columns.insert(0, TableColumn([n.Text(say("rank::#"))], ranks))
        names = range(1, names.stop + 1)
    table = table_of(rows, columns, context, names)
    return [transposed(table) if settings.options.get("transpose") else table]


def _columns(settings: BlockSettings, grouping: Grouping, context: Context) -> list[ColumnSettings]:
    """In a pivot, the keys of `group` come first, then the values of `across`, then the rest."""
    options, origin = settings.options, settings.origin
    listed = list(
        listed_columns(options.get("columns", ()), origin.child("columns"), grouping, context)
    )
    if "across" not in options:
        return listed
    # A key that is also listed under `columns` has the label that it gets there.
    first = [
        next((one for one in listed if grouping.is_same(one.column.text, key.column.text)), key)
        for key in listed_columns(options["group"], origin.child("group"), grouping, context)
    ]
    rest = [one for one in listed if one not in first]
    with context.log.catching(origin.child("across")):
        first += pivot_columns(settings, grouping, context) if grouping.rows else []
    return first + rest


def _labelled(name: str, listed: Sequence[ColumnSettings]) -> ColumnSettings | None:
    """The column that a key of `sort` names by its label, if any."""
    values = [one for one in listed if not (one.is_text or one.is_sources)]
    found = [one for one in values if name in _labels(one)]
    if len(found) > 1 and all(one.above for one in found):
        message = f'{len(found)} columns have the label "{shorten(name)}"'
        raise Problem(
            "bad-block", message, f'name one in full, in quotes: "{_labels(found[0])[-1]}"'
        )
    if found:
        return next((one for one in reversed(found) if not one.above), found[0])
    headings = [_labels(one)[0] for one in values if one.heading is not None]
    if headings and name[:1].isdigit() and " " not in name:
        # As an expression, `2021` would be the same in every row, and so sort nothing.
        message = f'there is no column "{shorten(name)}" to sort by'
        raise Problem("bad-block", message, did_you_mean("", headings))
    return None


def _labels(column: ColumnSettings) -> list[str]:
    """The ways to name a column: `Size`, `Size (GW)`, and under a spanning heading `2020: Size`."""
    label = column.options.get("label") if column.heading is None else tree.one_line(column.heading)
    if label is None:
        return []
    unit = [f"{label} ({column.options['unit']})"] if "unit" in column.options else []
    return [label, *unit, ": ".join([*(outer.label for outer in column.above), label])]
