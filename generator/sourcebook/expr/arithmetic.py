"""Exact arithmetic, rounding and conversion of values that are neither n/d nor n/a."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.records.dialects import UNIT_HINT
from sourcebook.records.intervals import Interval
from sourcebook.records.numbers import exponent, places_for, rounded, within_limits
from sourcebook.records.units import (
    CURRENCY_SIGNS,
    ONE,
    PERCENT,
    Unit,
    combine,
    convert,
    parse_unit,
    ratio,
)
from sourcebook.records.values import Kind, Value, computed

_YEAR = re.compile(r"1[5-9][0-9]{2}|2[01][0-9]{2}")
_MINUS = Fraction(-1)


def unsettled(value: Value) -> Problem:
    return Problem("ambiguous-value", f'"{value.written}" can be read in two ways', value.doubt)


def amount(value: Value) -> Value:
    """The value itself if it is a number or a quantity. Raises Problem for any other."""
    if value.kind is Kind.AMOUNT:
        return value
    if value.doubt:
        raise unsettled(value)
    if value.kind is Kind.LIST:
        hint = "narrow the selector to one row, or use sum, min, max or mean"
        raise Problem("not-a-number", f"cannot compute with the list {shorten(value.text)}", hint)
    hint = "write a quantity such as `700 W`; add other units under `units` in sourcebook.yml"
    message = f'cannot compute with the {value.kind.value} "{shorten(value.written)}"'
    raise Problem("not-a-number", message, hint)


def mismatch(left: Value, right: Value) -> Problem:
    message = f"{_unit_name(left)} and {_unit_name(right)} do not fit"
    return Problem("unit-mismatch", message, "both must measure the same thing; check the fields")


def _unit_name(value: Value) -> str:
    """Messages name the unit and not the value, so that all records share one message."""
    return value.unit.text or "a bare number"


def operate(operator: str, left: Value, right: Value) -> Value:
    """Apply `+`, `-`, `*` or `/`."""
    if operator in "*/":
        return _product(amount(left), amount(right), 1 if operator == "*" else -1)
    one, other = _year_as_number(left), _year_as_number(right)
    result = total([one, other if operator == "+" else negate(other)])
    year, span = (right, one) if operator == "+" and _is_span_of_years(one) else (left, other)
    if (year.date or _YEAR.fullmatch(year.text)) and _is_span_of_years(span):
        digits = result.text.replace(",", "")
        return replace(result, text=digits, written=digits)
    return result


def _year_as_number(value: Value) -> Value:
    """In a field of `type: date` a year is a date, but can still be added to."""
    if len(value.date) != 1:
        return value
    return Value(Kind.AMOUNT, value.text, value.written, Fraction(value.date[0]))


def _is_span_of_years(value: Value) -> bool:
    return value.unit is ONE and value.number.denominator == 1 and abs(value.number) < 1000


def total(values: Sequence[Value]) -> Value:
    """The sum, in the unit of the first value."""
    first = amount(values[0])
    if len(values) == 1:
        return first
    number, unit = first.number, first.unit
    for value in values[1:]:
        if amount(value).unit.dimension != unit.dimension:
            raise mismatch(first, value)
        number += convert(value.number, value.unit, unit)
        if number.denominator.bit_length() > 64:
            number = within_limits(number)
    bounds = None
    if any(value.bounds for value in values):
        bounds = reduce(
            Interval.plus, (one.interval.scaled(ratio(one.unit, unit)) for one in values)
        )
    return computed(number, unit, any(value.rough for value in values), bounds)


def _product(left: Value, right: Value, power: int) -> Value:
    """`left` times `right` if `power` is 1, or divided by it if -1."""
    if power < 0 and not right.number:
        message = f"{left.text} is divided by zero"
        raise Problem("division-by-zero", message, "write n/a or n/d where there is no figure")
    unit, factor = combine(left.unit, right.unit, power)
    bounds = None
    if left.bounds or right.bounds:
        one, other = (value.interval.with_sign_of(value.number) for value in (left, right))
        bounds = one.times(other if power > 0 else other.inverse()).scaled(factor)
    number = left.number * right.number if power > 0 else left.number / right.number
    return computed(number * factor, unit, left.rough or right.rough, bounds)


def negate(value: Value) -> Value:
    bounds = amount(value).bounds and value.interval.scaled(_MINUS)
    return computed(-value.number, value.unit, value.rough, bounds, value.places)


def change(old: Value, new: Value) -> Value:
    result = convert_to(operate("/", operate("-", new, old), absolute(old)), PERCENT)
    if old.bounds and old.number > 0:
        # `(new - old) / old` uses `old` twice, which widens the bounds. `new / old - 1` does not.
        factor = convert_to(operate("/", new, old), ONE)
        return replace(result, bounds=convert_to(total([factor, whole(-1)]), PERCENT).bounds)
    return result


def absolute(value: Value) -> Value:
    result = negate(value) if amount(value).number < 0 else value
    if not value.bounds:
        return result
    return replace(result, bounds=value.bounds.with_sign_of(value.number).absolute())


def whole(number: int) -> Value:
    return computed(Fraction(number), ONE)


def convert_to(value: Value, unit: Unit) -> Value:
    if amount(value).unit.dimension != unit.dimension:
        hint = "a bare number needs its field's `unit`, and a unit of your own a definition"
        message = f"{_unit_name(value)} cannot be converted to {unit.text}"
        raise Problem("unit-mismatch", message, hint)
    factor = ratio(value.unit, unit)
    places = None
    # A rounded number keeps all its digits if converting only moves the point.
    if value.places is not None and factor == Fraction(10) ** exponent(factor):
        places = value.places - exponent(factor)
    bounds = value.bounds and value.bounds.scaled(factor)
    return computed(value.number * factor, unit, value.rough, bounds, places)


def given_unit(value: Value, unit: Unit) -> Value:
    """A bare number as that many of `unit`."""
    return computed(value.number, unit, value.rough, value.bounds, value.places)


def known_unit(text: str, own_units: tuple[str, ...]) -> Unit:
    if unit := parse_unit(text.replace(" ", ""), own_units):
        return unit
    raise Problem("bad-expression", f'"{shorten(text)}" is no unit', UNIT_HINT)


def round_to(value: Value, places: int) -> Value:
    bounds = amount(value).bounds and value.interval.rounded(lambda end: rounded(end, places))
    return computed(value.number, value.unit, value.rough, bounds, places)


def significant(value: Value, digits: int) -> Value:
    return round_to(value, places_for(amount(value).number, digits))


def bare_number(value: Value) -> Value:
    unit = re.escape(amount(value).unit.text.lstrip(CURRENCY_SIGNS))
    digits = re.sub(rf" ?[{CURRENCY_SIGNS}]| ?{unit}$", "", value.text)
    return replace(value, text=digits, written=digits, unit=ONE)
