"""Marks numbers as ambiguous when another value of their field has a decimal comma."""

import re
from collections.abc import Sequence

from sourcebook.base.spans import without_rows
from sourcebook.records.model import Record
from sourcebook.records.spelling import doubtful
from sourcebook.records.spelling.dialect import DECIMAL_COMMA
from sourcebook.records.spelling.misspellings import needs_decimal_comma
from sourcebook.records.values import Kind, Value

_THOUSANDS_OR_DECIMALS = re.compile(r"[^0-9]*[1-9][0-9]{0,2}[.,][0-9]{3}(?![0-9.,])")


def spread_doubt(records: Sequence[Record]) -> None:
    """In a field that holds `4,9`, neither `1,250` nor `1.250` can be trusted."""
    facts = [fact for record in records for fact in record.written]
    fields = {without_rows(fact.path) for fact in facts if fact.value.doubt == DECIMAL_COMMA}
    # `4,9 L` is plain text, and casts doubt only on its like, such as `1,250 L`.
    everyday = {without_rows(fact.path) for fact in facts if has_decimal_comma(fact.value)}
    for fact in facts if fields or everyday else ():
        value = fact.value
        is_open = value.kind is Kind.AMOUNT and _THOUSANDS_OR_DECIMALS.match(value.written)
        if is_open and (
            without_rows(fact.path) in fields
            or (value.is_inferred and without_rows(fact.path) in everyday)
        ):
            fact.value = doubtful(value.written, DECIMAL_COMMA)


def has_decimal_comma(value: Value) -> bool:
    return value.kind is Kind.TEXT and needs_decimal_comma(value.text, ())
