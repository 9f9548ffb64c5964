"""Reads one value from each row, by a field's key or, if no field has that key, an expression."""

from collections.abc import Hashable
from dataclasses import dataclass

from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.base.spans import InputText, Origin
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.ordering import value_identity
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import GROUP_ROWS
from sourcebook.expr.result import Result
from sourcebook.expr.syntax import Call, Filter, Key, Path
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Group


@dataclass(frozen=True)
class Column:
    """What a table's column, a chart's axis or a `sort` reads from each row."""

    written: InputText

    @property
    def text(self) -> str:
        return self.written.text

    @property
    def origin(self) -> Origin:
        return self.written.at(*self.written.whole)

    def scope(self, row: Cursor) -> Cursor | None:
        """What the column's cell in this row reads from, or None if the cell is empty."""
        return row

    def result(self, row: Cursor, evaluator: Evaluator) -> Result:
        if found := evaluator.paths.field_named(self.text, row):
            return evaluator.field(self.written, *found)
        return evaluator.evaluate(self.written, row)

    def label(self, row: Cursor, evaluator: Evaluator) -> str:
        """The label of the field that the column shows, else the column as written."""
        paths, is_group = evaluator.paths, bool(row.members)
        row = row.members[0] if is_group else row
        keys = [self.text] if paths.field_named(self.text, row) else self._keys(evaluator)
        keys = keys[1:] if is_group and keys[:1] == [GROUP_ROWS] else keys
        found = paths.field_named(keys[0], row) if keys else None
        if not found:
            return self.text
        holder, first = found
        field = holder.item.field if isinstance(holder.item, Group) else PLAIN_FIELD
        # If the field has no settings, keep the author's letter case: `Power`, not a CSV's `POWER`.
        return evaluator.catalog.label(field, [first, *keys[1:]] if first in field.fields else keys)

    def _keys(self, evaluator: Evaluator) -> list[str]:
        expression = parse(self.text, evaluator.own_units)
        while isinstance(expression, Filter):
            expression = expression.subject
        match expression:
            case Call("known", (only,)):  # It shows the same cells as the field does.
                expression = only
        if not isinstance(expression, Path):
            return []
        keys = (*(key for key in expression.head if key.name != "this"), *expression.steps)
        return [key.name for key in keys if isinstance(key, Key)]


def identity(result: Result, catalog: Catalog) -> Hashable:
    """Equal for results that are the same value, however they are spelled.

    `1 kW` is `1,000 W`, two links to one record are the same, and so are `[a, b]` and `[b, a]`.
    """
    fact = result.facts[0] if result.facts and not result.formula else None
    if fact and fact.field.link:
        parts = result.value.parts
        return frozenset(catalog.linked(fact, part) or value_identity(part) for part in parts)
    return frozenset(map(value_identity, result.value.parts))
