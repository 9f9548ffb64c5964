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
        if holder := evaluator.paths.scope_with(self.text, row):
            return evaluator.result_at([evaluator.paths.step(holder, self.text)])
        return evaluator.evaluate(self.text, row)

    def label(self, row: Cursor, evaluator: Evaluator) -> str:
        """The label of the field that the column shows, else the column as written."""
        keys = [self.text] if evaluator.paths.scope_with(self.text, row) else self._keys(evaluator)
        holder = evaluator.paths.scope_with(keys[0], row) if keys else None
        if not holder:
            return self.text
        field = holder.item.field if isinstance(holder.item, Group) else PLAIN_FIELD
        return evaluator.catalog.label(field, keys)

    def _keys(self, evaluator: Evaluator) -> list[str]:
        expression = parse(self.text, evaluator.units)
        while isinstance(expression, Filter):
            expression = expression.subject
        if not isinstance(expression, Path):
            return []
        keys = [key for key in expression.head.split(".") if key != "this"]
        return [key for key in (*keys, *expression.steps) if isinstance(key, str)]
