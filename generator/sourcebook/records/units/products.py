"""Multiplies and divides units, and simplifies the result."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.records.units import ONE, Symbol, Terms, Unit
from sourcebook.records.units.names import CORE_UNITS


@lru_cache(maxsize=1024)
def combine(left: Unit, right: Unit, sign: int) -> tuple[Unit, Fraction]:
    """The unit of a product (`sign` 1) or quotient (-1), and the factor that its number takes."""
    if right is ONE:
        return left, Fraction(1)
    if left is ONE and sign == 1 and right.is_everyday and right.text:
        return right, Fraction(1)
    terms = [*left.terms, *((symbol, power * sign) for symbol, power in right.terms)]
    if any(abs(power) > limits.UNIT_POWER for _, power in terms):
        message = f"a unit is raised past the limit of {limits.UNIT_POWER}"
        raise Problem("limit", message, "check the units of the inputs")
    whole = Unit("", tuple(terms))
    if not whole.dimension:
        simple: Terms = ()
    else:
        shortest = min(_merged(terms), _merged(_in_parts(terms)), key=len)
        simple = _without_counts(shortest)
    # A rate of warming times a time is a difference, and no temperature.
    unit = Unit(_spell(simple), simple).as_difference if simple else ONE
    return unit, whole.scale / unit.scale


@lru_cache(maxsize=1024)
def without_scale_words(unit: Unit) -> Unit:
    """`EUR/MWh` for `bn EUR/MWh`."""
    if not any(symbol.has_scale_word for symbol, _ in unit.terms):
        return unit
    terms = tuple(
        (symbol._replace(prefix="") if symbol.has_scale_word else symbol, power)
        for symbol, power in unit.terms
    )
    return Unit(_spell(terms), terms)


def _merged(terms: Iterable[tuple[Symbol, int]]) -> Terms:
    """Merge terms of one dimension, keeping the first symbol: `GB * MB` gives `GB^2`."""
    joined: dict[object, tuple[Symbol, int]] = {}
    for symbol, power in terms:
        kind = symbol.base.dimension or symbol.name
        first, total = joined.get(kind, (symbol, 0))
        joined[kind] = first, total + power
    return tuple(term for term in joined.values() if term[1])


def _in_parts(terms: Iterable[tuple[Symbol, int]]) -> Iterable[tuple[Symbol, int]]:
    """Split `TFLOPS` into `TFLOP/s` and `kWh` into `kW*h`, so that the parts can cancel."""
    for symbol, power in terms:
        for at, (name, own) in enumerate(symbol.base.parts):
            yield Symbol("" if at else symbol.prefix, name, CORE_UNITS[name]), power * own
        if not symbol.base.parts:
            yield symbol, power


def _without_counts(terms: Terms) -> Terms:
    """Drop `%` and `T` (transfers) if another unit remains: `MT/s * B` gives `MB/s`."""
    real = [term for term in terms if term[0].base.dimension]
    above = next((at for at, (_, power) in enumerate(real) if power > 0), None)
    if above is None:
        return terms
    prefix = next((s.prefix for s, power in terms if s.name == "T" and power == 1), "")
    symbol, power = real[above]
    if power == 1 and not symbol.prefix:
        real[above] = symbol._replace(prefix=prefix), 1
    return tuple(real)


def _spell(terms: Terms) -> str:
    def word(symbol: Symbol, power: int) -> str:
        return symbol.prefix + symbol.name + (f"^{power}" if power > 1 else "")

    above = "*".join(word(symbol, power) for symbol, power in terms if power > 0)
    return "/".join([above or "1", *(word(symbol, -power) for symbol, power in terms if power < 0)])
