"""Operators, functions and filters on values that are known (neither n/d nor n/a)."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.records.dialects import UNIT_HINT
from sourcebook.records.units import (
    ARITHMETIC,
    CURRENCY_SIGNS,
    ONE,
    PERCENT,
    Unit,
    combine,
    convert,
    parse_unit,
    rescale,
)
from sourcebook.records.values import Kind, Value, computed, places_for


def unsettled(value: Value) -> Problem:
    hint = f"set {value.doubt} in the settings of its collection"
    return Problem("ambiguous-value", f'"{value.written}" can be read in two ways', hint)


def amount(value: Value) -> Value:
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
    """Not the value: a formula's mistake is then the same in every record, and told once."""
    return value.unit.text or "a bare number"


def _in_unit_of(left: Value, right: Value) -> Decimal:
    if amount(left).unit.dimension != amount(right).unit.dimension:
        raise mismatch(left, right)
    return convert(right.number, right.unit, left.unit)


def operate(operator: str, left: Value, right: Value) -> Value:
    rough = amount(left).rough or amount(right).rough
    if operator in "+-":
        apply = ARITHMETIC.add if operator == "+" else ARITHMETIC.subtract
        return computed(apply(left.number, _in_unit_of(left, right)), left.unit, rough)
    if operator == "/" and not right.number:
        message = f"{left.text} is divided by zero"
        raise Problem("division-by-zero", message, "write n/a or n/d where there is no figure")
    unit, factor = combine(left.unit, right.unit, 1 if operator == "*" else -1)
    apply = ARITHMETIC.multiply if operator == "*" else ARITHMETIC.divide
    return computed(rescale(apply(left.number, right.number), factor), unit, rough)


def negate(value: Value) -> Value:
    return computed(amount(value).number.copy_negate(), value.unit, value.rough)


def change(old: Value, new: Value) -> Value:
    return convert_to(operate("/", operate("-", new, old), absolute(old)), PERCENT)


def absolute(value: Value) -> Value:
    return negate(value) if amount(value).number < 0 else value


def total(values: Sequence[Value]) -> Value:
    return reduce(lambda left, right: operate("+", left, right), values[1:], amount(values[0]))


def whole(number: int) -> Value:
    return computed(Decimal(number), ONE)


def convert_to(value: Value, unit: Unit) -> Value:
    if amount(value).unit.dimension != unit.dimension:
        hint = "a bare number needs its field's `unit`, and a unit of your own a definition"
        raise Problem(
            "unit-mismatch", f"{_unit_name(value)} cannot be converted to {unit.text}", hint
        )
    return computed(convert(value.number, value.unit, unit), unit, value.rough)


def known_unit(text: str, extra: tuple[str, ...]) -> Unit:
    if unit := parse_unit(text.replace(" ", ""), extra):
        return unit
    raise Problem("bad-expression", f'"{shorten(text)}" is no unit', UNIT_HINT)


def round_to(value: Value, places: int) -> Value:
    return computed(amount(value).number, value.unit, value.rough, places)


def significant(value: Value, digits: int) -> Value:
    return round_to(value, places_for(amount(value).number, digits))


def bare_number(value: Value) -> Value:
    unit = re.escape(amount(value).unit.text.lstrip(CURRENCY_SIGNS))
    digits = re.sub(rf" ?[{CURRENCY_SIGNS}]| ?{unit}$", "", value.text)
    return replace(value, text=digits, written=digits, unit=ONE)
