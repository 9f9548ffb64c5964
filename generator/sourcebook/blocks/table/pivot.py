"""`across`: a column for each value of a key, so that long data becomes a wide table."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.blocks.grouping import Grouping, identities
from sourcebook.blocks.table.settings import ColumnSettings, OuterHeading, one_column
from sourcebook.blocks.table.units import ColumnUnit
from sourcebook.expr.cursors import Cursor, at_group
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.ordering import is_ordinal, sort_order
from sourcebook.expr.result import Result
from sourcebook.prose import nodes as n
from sourcebook.records.values import NOT_ESTABLISHED


@dataclass(frozen=True)
class PivotColumn(Column):
    """The table's `value` for one value of `across`."""

    # For the `id` of each of the table's rows: those of its members that have that value.
    scopes: Mapping[int, Cursor]

    def scope(self, row: Cursor) -> Cursor | None:
        return self.scopes.get(id(row))

    def result(self, row: Cursor, evaluator: Evaluator) -> Result:
        scope = self.scope(row)
        return super().result(scope, evaluator) if scope else Result(NOT_ESTABLISHED)


def pivot_columns(
    settings: BlockSettings, grouping: Grouping, context: Context
) -> list[ColumnSettings]:
    """A column for each value of `across` in any group."""
    across, evaluator = Column(settings.written("across")), context.evaluator
    value = one_column(settings.options["value"], settings.origin.child("value"), grouping)
    if value.is_sources:
        hint = "list `sources` under `columns`"
        raise Problem("bad-block", "the cells cannot be sources", hint, value.origin.span)
    group_of = {id(one): id(row) for row in grouping.rows for one in row.members}
    members: dict[Hashable, dict[int, list[Cursor]]] = {}
    firsts: dict[Hashable, Cursor] = {}
    for row, key in zip(
        grouping.ungrouped, identities(grouping.ungrouped, across, context), strict=True
    ):
        members.setdefault(key, {}).setdefault(group_of[id(row)], []).append(row)
        firsts.setdefault(key, row)
    if len(members) > limits.PIVOT_COLUMNS:
        message = (
            f"{shorten(across.text)} has {len(members):,} values,"
            f" past the limit of {limits.PIVOT_COLUMNS} columns"
        )
        hint = "choose some with `where`, or swap `group` and `across`"
        raise Problem("limit", message, hint, across.origin.span)

    above: tuple[OuterHeading, ...] = ()
    if "label" in value.options:
        label = context.inline(value.written("label"))
        nodes = ColumnUnit.of(value, evaluator.own_units).heading(label)
        above = (OuterHeading(value.options["label"], nodes),)
    keys, parts = [across.result(row, evaluator) for row in firsts.values()], list(members.values())
    columns = []
    for at in _column_order(keys):
        scopes = {row: at_group(part) for row, part in parts[at].items()}
        column = PivotColumn(value.column.written, scopes)
        columns.append(
            replace(value, column=column, above=above, heading=_heading(keys[at], across, context))
        )
    return columns


def _column_order(keys: Sequence[Result]) -> list[int]:
    """Numbers and dates ascend. Texts, such as months, keep their order. n/d and n/a go last."""
    values = [key.value for key in keys]
    if is_ordinal(values):
        return sort_order(values, strict=False)
    return sorted(range(len(values)), key=lambda at: values[at].is_missing)


def _heading(key: Result, across: Column, context: Context) -> Sequence[n.Inline]:
    """The key as text or links. It has no card, which would rest on the first of its rows only."""
    return context.shown(key, across.origin, in_cell=False).children
