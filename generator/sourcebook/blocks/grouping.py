"""Splits rows by the value of a key, for `group` and `across`."""

from collections.abc import Hashable, Sequence

from sourcebook.base.diagnostics import shorten
from sourcebook.blocks.columns import Column, identity
from sourcebook.blocks.context import Context
from sourcebook.expr.paths import Cursor
from sourcebook.records.values import Kind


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
