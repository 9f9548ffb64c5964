"""Comparing and sorting values."""

import math
import re
from collections.abc import Hashable, Sequence
from fractions import Fraction
from typing import Any

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.base.names import natural_key
from sourcebook.expr.arithmetic import amount, mismatch, unsettled
from sourcebook.records.dates import Date, is_serial, shifted
from sourcebook.records.intervals import Interval
from sourcebook.records.units import ONE, convert
from sourcebook.records.values import Kind, Value, text_value

_STARTS_LIKE_AMOUNT = re.compile(r"\W{0,3}[0-9]")
_CODE = re.compile(r"[0-9]+(?:–[0-9]+| [A-Za-z])")
SERIAL_HINT = "if it is a spreadsheet's number for a date, give its field `type: date`"


def as_date(value: Value) -> Date:
    """The date, in UTC if it has a zone, or the year that a number such as 2019 stands for."""
    if value.kind is not Kind.AMOUNT:
        return shifted(value.date, -value.utc_offset) if value.utc_offset else value.date
    number = value.number
    is_year = value.unit is ONE and number.denominator == 1 and 1000 <= number.numerator <= 9999
    return (number.numerator,) if is_year else ()


def value_identity(value: Value) -> Hashable:
    """Equal for two spellings of one value, such as `1 kW` and `1,000 W`."""
    if value.kind is Kind.AMOUNT:
        bounds = value.bounds and value.bounds.scaled(value.unit.scale)
        return value.magnitude, value.unit.dimension, bool(value.rough), bounds
    return as_date(value) if value.kind is Kind.DATE else value.text


def equal(left: Value, right: Value, by_spelling: bool) -> bool | None:
    """Whether two values are equal, or None if a bound leaves that open."""
    if by_spelling:
        return not {left.written, left.text}.isdisjoint((right.written, right.text))
    if left.items or right.items:
        if len(left.parts) != len(right.parts):
            return False
        parts = [equal(a, b, False) for a, b in zip(left.parts, right.parts, strict=True)]
        return False if False in parts else None if None in parts else True
    if left.kind is Kind.BOOLEAN or right.kind is Kind.BOOLEAN:
        return left.text == right.text.lower() or right.text == left.text.lower()
    if left.is_inferred or right.is_inferred:
        # Either may be a label, such as `10 A` or `3–5`.
        if left.is_inferred and right.is_inferred and left.written == right.written:
            return True
        if left.unit.dimension != right.unit.dimension and ONE not in (left.unit, right.unit):
            return False
    if not (keys := _comparable(left, right)):
        return left.written == right.written
    return keys[0].equals(keys[1]) if type(keys[0]) is Interval else bool(keys[0] == keys[1])


def in_order(sign: str, left: Value, right: Value) -> bool | None:
    """Whether `<`, `<=`, `>` or `>=` holds, or None if it holds for only part of a bound."""
    keys = _comparable(left, right)
    if not keys and left.kind is right.kind is Kind.TEXT:
        for value in (left, right):
            if _STARTS_LIKE_AMOUNT.match(value.text):
                amount(value)  # Raises: by spelling, `2,100 pcs` would be less than `45 pcs`.
        keys = natural_key(left.text), natural_key(right.text)
    if not keys:
        message = f'"{shorten(left.text)}" and "{shorten(right.text)}" have no order'
        hint = "compare numbers with numbers and dates with dates, and write them without quotes"
        has_serial = is_serial(left.written) or is_serial(right.written)
        raise Problem("not-a-number", message, SERIAL_HINT if has_serial else hint)
    # `a > b` is `b < a`, and `a <= b` is `not b < a`.
    lower, upper = keys if sign in ("<", ">=") else keys[::-1]
    is_below = lower.is_below(upper) if type(lower) is Interval else bool(lower < upper)
    return is_below if is_below is None or "=" not in sign else not is_below


def _comparable(left: Value, right: Value) -> tuple[Any, Any] | None:
    """Two numbers, intervals or dates that compare as the values do. None if there are none."""
    for value in (left, right):
        if value.doubt:
            raise unsettled(value)
    if left.kind is right.kind is Kind.AMOUNT:
        if left.unit.dimension != right.unit.dimension and not _is_zero(left, right):
            raise mismatch(left, right)
        unit = right.unit if left.unit is ONE else left.unit
        if left.bounds or right.bounds:
            return left.bounds_in(unit), right.bounds_in(unit)
        return convert(left.number, left.unit, unit), convert(right.number, right.unit, unit)
    # Beside a date with no zone, a time counts as it is written.
    are_instants = left.utc_offset is not None and right.utc_offset is not None
    first, second = (
        as_date(one) if are_instants else one.date or as_date(one) for one in (left, right)
    )
    # Dates compare as far as both are known: 2024-12 is in 2024, not after it.
    shared = min(len(first), len(second))
    return (first[:shared], second[:shared]) if shared else None


def _as_float(number: Fraction) -> float:
    try:
        return number.numerator / number.denominator
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def _is_zero(*values: Value) -> bool:
    """A bare 0 fits every unit."""
    return any(value.unit is ONE and not value.number for value in values)


def _is_like_a_code(value: Value) -> bool:
    return value.is_inferred and _CODE.fullmatch(value.text) is not None


def is_ordinal(values: Sequence[Value]) -> bool:
    """Whether the values have an order of their own, as years do."""
    return all(one.is_missing or one.kind in (Kind.AMOUNT, Kind.DATE) for one in values)


def sort_order(values: Sequence[Value], descending: bool = False, strict: bool = True) -> list[int]:
    """The positions of `values` in sorted order: dates, amounts, text, then n/d and n/a.

    An ambiguous value or a unit that does not fit raises Problem, or unless `strict` sorts apart.
    """
    if all(one.kind is Kind.AMOUNT and one.unit is ONE and not one.doubt for one in values):
        numbers = [(_as_float(one.number), one.number) for one in values]
        return sorted(range(len(values)), key=numbers.__getitem__, reverse=descending)
    if all(one.kind is Kind.TEXT and not one.doubt for one in values):
        keys = [natural_key(one.text) for one in values]
        return sorted(range(len(values)), key=keys.__getitem__, reverse=descending)
    firsts = [value.parts[0] for value in values]
    if any(one.kind is Kind.TEXT and one.text[:1].isdigit() for one in firsts):
        # Beside `2–1` or `10 C`, which are text, `1–2` is a score and `9 A` is a name.
        firsts = [text_value(one.text) if _is_like_a_code(one) else one for one in firsts]
    has_dates = any(value.kind is Kind.DATE for value in firsts)
    amounts: dict[int, Any] = {}
    dates: dict[int, Any] = {}
    texts: dict[int, Any] = {}
    sample = next((one for one in firsts if one.unit is not ONE), None)
    # Beside text, `10 A` and `12 V` may be labels, so their units need not fit.
    if has_text := any(value.kind is Kind.TEXT for value in firsts):
        sample = next((one for one in firsts if one.unit is not ONE and not one.is_inferred), None)
    for at, value in enumerate(firsts):
        if value.doubt and strict:
            raise unsettled(value)
        if has_dates and (date := as_date(value)):
            dates[at] = date
        elif value.kind is Kind.AMOUNT:
            is_label = has_text and value.is_inferred
            sample = sample or (None if is_label else value)
            fits = bool(sample and sample.unit.dimension == value.unit.dimension) or _is_zero(value)
            if strict and sample and not (fits or is_label):
                raise mismatch(sample, value)
            # Floats compare many times faster than fractions, which only break their ties.
            size = value.magnitude
            amounts[at] = () if fits else value.unit.dimension, _as_float(size), size
        elif not value.is_missing:
            texts[at] = natural_key(values[at].text)
    known = [
        at
        for alike in (dates, amounts, texts)
        for at in sorted(alike, key=alike.__getitem__, reverse=descending)
    ]
    return known + [at for at, value in enumerate(firsts) if value.is_missing]
