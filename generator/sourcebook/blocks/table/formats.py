"""Separates what a column computes from how it shows it, for `total` and `unit`."""

from dataclasses import replace

from sourcebook.base.diagnostics import Problem
from sourcebook.blocks.columns import Column
from sourcebook.blocks.table.settings import ColumnSettings
from sourcebook.blocks.table.units import ColumnUnit
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.operations import apply
from sourcebook.expr.parser import parse
from sourcebook.expr.result import Result
from sourcebook.expr.syntax import Filter
from sourcebook.records.values import Value


class ColumnFormat:
    """A column's `unit`, and the filters at the end of its expression, such as `| round(1)`.

    Both cells and total are worked out exactly, converted to the unit, and only then filtered. So
    `round(1)` leaves one decimal in that unit, and shares shown as 33%, 33% and 33% total 100%.
    """

    def __init__(self, settings: ColumnSettings, row: Cursor | None, evaluator: Evaluator) -> None:
        self._written, self._own_units = settings.column.written, evaluator.own_units
        self.unit = ColumnUnit.of(settings, evaluator.own_units)
        self.exact, self._filters = settings.column, list[Filter]()
        if settings.options.keys() & {"total", "unit"}:
            self.exact, self._filters = split_filters(settings.column, row, evaluator)

    def cell(self, exact: Result) -> Result:
        if not self._filters:
            return exact
        formula = " ".join(self._written.text.split())
        value = self.applied(exact.value)
        return Result(value, exact.inputs, formula, warnings=exact.warnings, operands=(exact,))

    def applied(self, value: Value) -> Value:
        if not any(one.name == "to" for one in self._filters):
            value = self.unit.converted(value)
        for one in self._filters:
            try:
                value = apply(one, [value], self._own_units)
            except Problem as problem:
                raise problem.in_part(one.at).within(self._written) from None
        return value


def split_filters(
    column: Column, row: Cursor | None, evaluator: Evaluator
) -> tuple[Column, list[Filter]]:
    """The column without its final filters, and those filters. `row` is any of its rows."""
    node, filters = parse(column.text, evaluator.own_units), list[Filter]()
    while isinstance(node, Filter):
        filters.insert(0, node)
        node = node.subject
    if not filters or evaluator.paths.field_named(column.text, row):
        return column, []
    part = column.written.at(*node.at).inside(column.text[node.at.start : node.at.end])
    return replace(column, written=part), filters
