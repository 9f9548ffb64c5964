"""Applies one condition to many records or rows."""

from collections.abc import Iterable

from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.paths import Cursor
from sourcebook.expr.syntax import Expression, paths_in
from sourcebook.records.model import Fact, Group
from sourcebook.records.values import Value


def matching(test: Expression, rows: Iterable[Cursor], evaluator: Evaluator) -> list[Cursor]:
    """The rows for which `test` holds.

    Records share their values, so a test of a row's own facts is run once for each set of values.
    """
    paths = paths_in(test)
    if not all(path.is_one_key for path in paths):
        return [row for row in rows if evaluator.holds(test, row)]
    keys, chosen = [path.head for path in paths], []
    outcomes: dict[tuple[Value, ...], bool] = {}
    for row in rows:
        items = row.item.items if type(row.item) is Group else {}
        values = tuple([item.value for key in keys if type(item := items.get(key)) is Fact])
        holds = outcomes.get(values)
        if holds is None:
            holds = evaluator.holds(test, row)
            if len(values) == len(keys):
                outcomes[values] = holds
        if holds:
            chosen.append(row)
    return chosen
