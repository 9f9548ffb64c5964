"""Splits rows by the value of a key, for `group` and `across`."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from sourcebook.base.diagnostics import shorten
from sourcebook.base.spans import InputText
from sourcebook.blocks.columns import Column, identity
from sourcebook.blocks.context import Context
from sourcebook.expr.cursors import Cursor, at_group
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.result import Result
from sourcebook.records.values import Kind


class Grouping:
    """A block's rows after `group`. With no keys, they are the rows as they were given."""

    def __init__(self, rows: list[Cursor], keys: Sequence[Column], context: Context) -> None:
        self.keys, self.ungrouped, self._paths = keys, rows, context.evaluator.paths
        self.rows = [at_group(members) for members in split(rows, keys, context)] if keys else rows

    def column(self, written: InputText) -> Column:
        is_key = any(self.is_same(key.text, written.text) for key in self.keys)
        return KeyColumn(written) if is_key else Column(written)

    def is_same(self, one: str, other: str) -> bool:
        """Whether two columns are the same expression, or name one field in any letter case."""
        row = self.ungrouped[0] if self.ungrouped else None
        first, second = (self._paths.field_named(text, row) for text in (one, other))
        return one == other or bool(first and second and first[1] == second[1])


@dataclass(frozen=True)
class KeyColumn(Column):
    """A column that shows a key of `group`, as the group's first row spells it.

    The key may be an expression such as `mw > 100`, whose fields differ within a group.
    """

    def result(self, row: Cursor, evaluator: Evaluator) -> Result:
        each = [Column.result(self, one, evaluator) for one in row.members]
        facts = {fact: None for one in each for fact in one.facts}
        via = {fact: None for one in each for fact in one.via}
        return replace(each[0], facts=tuple(facts), via=tuple(via))


def split(rows: Sequence[Cursor], keys: Sequence[Column], context: Context) -> list[list[Cursor]]:
    """The rows that agree on all the keys, for each group in order of first appearance."""
    groups: dict[Hashable, list[Cursor]] = {}
    by_key = [identities(rows, key, context) for key in keys]
    for row, *values in zip(rows, *by_key, strict=True):
        groups.setdefault(tuple(values), []).append(row)
    return list(groups.values())


def identities(rows: Sequence[Cursor], key: Column, context: Context) -> list[Hashable]:
    """The `identity` of the key in each row. Warns of texts that differ only in letter case."""
    results = [key.result(row, context.evaluator) for row in rows]
    for warning in results[0].warnings if results else ():
        context.log.add(warning, key.origin, "warning")
    found = [identity(result, context.evaluator.catalog) for result in results]
    spellings: dict[str, str] = {}
    for result in dict(zip(found, results, strict=True)).values():
        text = result.value.text
        if result.value.kind is Kind.TEXT:
            first = spellings.setdefault(" ".join(text.casefold().split()), text)
            if first != text:
                both = f'"{shorten(first)}" and "{shorten(text)}"'
                message = f"{both} differ only in letter case or spaces, and make two groups"
                hint = "if they are the same thing, spell them alike in the records"
                context.log.warning("ambiguous-value", key.origin.span, message, hint)
                break
    return found
