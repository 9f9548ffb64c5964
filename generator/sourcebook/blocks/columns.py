"""A column: a key, else an expression."""

from dataclasses import dataclass

from sourcebook.base.located import Origin
from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import Cursor
from sourcebook.expr.result import Result
from sourcebook.expr.syntax import Filter, Path
from sourcebook.records.model import Group


@dataclass(frozen=True)
class Column:
    text: str
    origin: Origin

    def result(self, row: Cursor, evaluator: Evaluator) -> Result:
        if found := evaluator.paths.field_named(self.text, row):
            return evaluator.field(*found)
        return evaluator.evaluate(self.text, row)

    def label(self, row: Cursor, evaluator: Evaluator) -> str:
        """The label of the field that the column shows, else the column as written."""
        paths = evaluator.paths
        keys = [self.text] if paths.field_named(self.text, row) else self._keys(evaluator)
        found = paths.field_named(keys[0], row) if keys else None
        if not found:
            return self.text
        holder, first = found
        field = holder.item.field if isinstance(holder.item, Group) else PLAIN_FIELD
        # A heading in capitals is no better a label than the author's own spelling of it.
        return evaluator.catalog.label(field, [first, *keys[1:]] if first in field.fields else keys)

    def _keys(self, evaluator: Evaluator) -> list[str]:
        expression = parse(self.text, evaluator.units)
        while isinstance(expression, Filter):
            expression = expression.subject
        if not isinstance(expression, Path):
            return []
        keys = [key for key in expression.head.split(".") if key != "this"]
        return [key for key in (*keys, *expression.steps) if isinstance(key, str)]
