"""A figure that its author worked out: `{value: 450 GB/s, formula: 900 GB/s / 2}`.

`formula` may also be a free note, such as `C6H12O6` or `a + b`. It counts as a working only if it
is arithmetic on written figures, and its result is the same kind of quantity as the value.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.spans import InputText
from sourcebook.expr.arithmetic import convert_to
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.parser import parse
from sourcebook.expr.syntax import Expression, Literal, operands_of, paths_in
from sourcebook.records.catalog import Catalog
from sourcebook.records.intervals import Extended
from sourcebook.records.model import NO_EVIDENCE, Conflict, Fact, Record
from sourcebook.records.numbers import exponent
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Rough, Value, computed

_DIGITS = re.compile(r"[.,]?[0-9](?:[0-9]|[.,'’\s](?=[0-9]))*")


class Working(NamedTuple):
    """The arithmetic behind one written value."""

    key: str  # `formula`, in the letter case that the file has.
    text: str
    inputs: tuple[Value, ...]  # The figures in it that a source should give.
    result: Value  # In the unit of the written value, and with as many decimals.
    agrees: bool  # The result, rounded to the digits of the written value, is that value.


def working_of(fact: Fact, claim: Fact | Conflict, catalog: Catalog) -> Working | None:
    """The working of a fact, or of one of its conflicts. None if `formula` is absent or a note."""
    notes = claim.notes
    key = next((key for key in notes if key.lower() == "formula"), "")
    if not key or claim.value.kind is not Kind.AMOUNT:
        return None
    text, value = notes[key].written, claim.value
    # Expressions always have a decimal point, so they would misread this collection's `1.500 W`.
    collection = catalog.collection_of(fact)
    if collection.settings.decimal == "," and re.search("[0-9][.,][0-9]", text):
        return None
    node = parse(text, catalog.settings.units)
    figures = list(_figures_in(node))
    if paths_in(node) or isinstance(node, Literal) or not figures:
        return None
    try:
        result = Evaluator(catalog).evaluate(InputText("", text)).value
        if result.kind is not Kind.AMOUNT or result.unit.dimension != value.unit.dimension:
            return None
        converted = convert_to(result, value.unit)
    except Problem:
        return None
    agrees = _agrees(converted, value)
    if not agrees and result.unit is ONE and _has_same_digits(result.number, value):
        return None
    places = max(-exponent(_last_digit(value)), 0)
    shown = converted if converted.bounds else computed(converted.number, value.unit, places=places)
    return Working(key, text, _inputs(figures), shown, agrees)


def check_workings(record: Record, catalog: Catalog, log: Log) -> None:
    """Warn about each value whose working gives another."""
    for fact in record.written:
        if fact.evidence is NO_EVIDENCE:
            continue
        claims: list[Fact | Conflict] = [fact, *fact.evidence.conflicts]
        for claim in claims:
            if (working := working_of(fact, claim, catalog)) and not working.agrees:
                gives = f"{shorten(working.text)} gives {working.result.text}"
                message = f"{fact.field_name} is {shorten(claim.value.text)}, but {gives}"
                hint = "correct the value or the formula; if you rounded 451 to 450, write ~450"
                log.warning("wrong-working", claim.origin.child(working.key).span, message, hint)


def _figures_in(node: Expression) -> Iterator[Value]:
    if isinstance(node, Literal) and node.value.kind is Kind.AMOUNT:
        yield node.value
    for operand in operands_of(node):
        yield from _figures_in(operand)


def _inputs(figures: list[Value]) -> tuple[Value, ...]:
    """Leave out the author's own factors, such as the 2 in `900 GB/s / 2`.

    Where no figure has a unit, these are taken to be the numbers below ten and the powers of ten.
    """
    quantities = [one for one in figures if one.unit is not ONE]
    numbers = [one for one in figures if not re.fullmatch("[0-9]|10+", str(abs(one.number)))]
    return tuple({one.text: one for one in quantities or numbers or figures}.values())


def _agrees(result: Value, value: Value) -> bool:
    """Whether the two differ by at most half of the last digit written."""
    allowed, got = value.interval, result.interval
    if got.is_point and allowed.low <= result.number <= allowed.high:
        return True
    pairs: list[tuple[Extended, Extended]] = [(result.number, value.number)]
    if value.bounds and result.bounds:
        pairs = [(got.low, allowed.low), (got.high, allowed.high)]
    step = _last_digit(value)
    # If the result had to be rounded anyway, the zero of `330` may come from rounding too.
    if not value.bounds and result.number % step:
        step = _last_digit(replace(value, rough=Rough.ESTIMATE))
    half = step / 2
    return all(b - half <= a <= b + half for a, b in pairs)


def _has_same_digits(number: Fraction, value: Value) -> bool:
    """Whether a formula only leaves out a `%` or a scale word: `90 / 2` beside `45%`."""
    digits = re.sub("[^0-9.]", "", _digits(value))
    whole, _, decimals = digits.rpartition(".") if "." in digits else (digits, "", "")
    written = int(whole.replace(".", "") + decimals or 0)
    sign = -1 if value.number < 0 else 1
    return abs(number * Fraction(10) ** len(decimals) - sign * written) * 2 <= 1


def _last_digit(value: Value) -> Fraction:
    """What the last digit written is worth: 0.1 in `4.5`, 1 in `450`, and 10 in `~450`."""
    digits = _digits(value)
    if value.rough and not value.bounds and re.fullmatch(r"[0-9]+|[0-9]{1,3}(,[0-9]{3})+", digits):
        digits = digits.replace(",", "").rstrip("0")
    # The digits of a range such as `2.5–4 W` are those of its lower end.
    low = value.interval.low
    first = low if isinstance(low, Fraction) and not re.search(r"±|\+/?-", value.written) else None
    whole, number = int(re.sub("[^0-9]", "", digits) or 0), abs(first or value.number)
    if whole and number:
        return number / whole
    return Fraction(1, 10 ** max(digits.count("0") - 1, 0))


def _digits(value: Value) -> str:
    match = _DIGITS.search(value.written)
    return match[0] if match else ""
