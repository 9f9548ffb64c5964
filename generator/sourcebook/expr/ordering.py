"""Comparing and sorting values."""

import operator
import re
from collections.abc import Callable, Sequence
from decimal import Context
from typing import Any

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.base.names import natural_key
from sourcebook.expr.arithmetic import amount, mismatch, unsettled
from sourcebook.records.dates import Date
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Value

# Fewer digits than arithmetic keeps, so that 1 / 3 * 3 equals 1.
_COMPARING = Context(prec=50)
_STARTS_LIKE_AMOUNT = re.compile(r"\W{0,3}[0-9]")
_ORDERS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def as_date(value: Value) -> Date:
    """The date, or the year that a plain number such as 2019 stands for; else nothing."""
    is_year = value.kind is Kind.AMOUNT and value.unit is ONE and 1000 <= value.number <= 9999
    return (int(value.number),) if is_year and not value.number % 1 else value.date


def equal(left: Value, right: Value, by_spelling: bool) -> bool:
    if by_spelling:
        return not {left.written, left.text}.isdisjoint((right.written, right.text))
    if left.kind is right.kind is Kind.AMOUNT and left.unit is right.unit:
        return _COMPARING.plus(left.number) == _COMPARING.plus(right.number)
    if left.items or right.items:
        pairs = zip(left.parts, right.parts, strict=False)
        return len(left.parts) == len(right.parts) and all(equal(a, b, False) for a, b in pairs)
    if left.kind is Kind.BOOLEAN or right.kind is Kind.BOOLEAN:
        return left.text == right.text.lower() or right.text == left.text.lower()
    if keys := _comparable(left, right):
        return bool(keys[0] == keys[1])
    return left.written == right.written


def in_order(sign: str, left: Value, right: Value) -> bool:
    keys = _comparable(left, right)
    if not keys and left.kind is right.kind is Kind.TEXT:
        for value in (left, right):
            if _STARTS_LIKE_AMOUNT.match(value.text):
                amount(value)  # Raises: by spelling, `2,100 L` would be less than `45 L`.
        keys = natural_key(left.text), natural_key(right.text)
    if not keys:
        message = f'"{shorten(left.text)}" and "{shorten(right.text)}" have no order'
        hint = "compare numbers with numbers and dates with dates, and write them without quotes"
        raise Problem("not-a-number", message, hint)
    return _ORDERS[sign](*keys)


def _comparable(left: Value, right: Value) -> tuple[Any, Any] | None:
    for value in (left, right):
        if value.doubt:
            raise unsettled(value)
    if left.kind is right.kind is Kind.AMOUNT:
        if left.unit.dimension != right.unit.dimension and not _is_zero(left, right):
            raise mismatch(left, right)
        return _COMPARING.plus(left.magnitude), _COMPARING.plus(right.magnitude)
    first, second = as_date(left), as_date(right)
    # Dates compare as far as both are known: 2024-12 is in 2024, not after it.
    shared = min(len(first), len(second))
    return (first[:shared], second[:shared]) if shared else None


def _is_zero(*values: Value) -> bool:
    """A bare 0 fits every unit."""
    return any(value.unit is ONE and not value.number for value in values)


def sort_order(values: Sequence[Value], descending: bool = False, strict: bool = True) -> list[int]:
    """The positions of `values` in sorted order: dates, amounts, text, then n/d and n/a.

    An ambiguous value or a unit that does not fit raises Problem, or unless `strict` sorts apart.
    """
    firsts = [value.parts[0] for value in values]
    has_dates = any(value.kind is Kind.DATE for value in firsts)
    amounts: dict[int, Any] = {}
    dates: dict[int, Any] = {}
    texts: dict[int, Any] = {}
    sample = next((one for one in firsts if one.unit is not ONE), None)
    for at, value in enumerate(firsts):
        if value.doubt and strict:
            raise unsettled(value)
        if has_dates and (date := as_date(value)):
            dates[at] = date
        elif value.kind is Kind.AMOUNT:
            sample = sample or value
            fits = sample.unit.dimension == value.unit.dimension or _is_zero(value)
            if strict and not fits:
                raise mismatch(sample, value)
            amounts[at] = () if fits else value.unit.dimension, value.magnitude
        elif not value.is_missing:
            texts[at] = natural_key(values[at].text)
    known = [
        at
        for keys in (dates, amounts, texts)
        for at in sorted(keys, key=keys.__getitem__, reverse=descending)
    ]
    return known + [at for at, value in enumerate(firsts) if value.is_missing]
