"""Parses units such as `GiB/s`, converts between them, and multiplies and divides them."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem

Dimension: TypeAlias = tuple[tuple[str, int], ...]

_PREFIXES = (
    {"": Fraction(1), "n": Fraction(1, 10**9), "m": Fraction(1, 1000)}
    | dict.fromkeys("µμ", Fraction(1, 10**6))
    | {letter: Fraction(1000**power) for power, letter in enumerate("kMGTPE", 1)}
    | {letter + "i": Fraction(1024**power) for power, letter in enumerate("KMGTPE", 1)}
)


class _Base(NamedTuple):
    """What a unit's name means without a prefix: `h` is 3600 of the dimension `s`."""

    scale: Fraction
    dimension: Dimension
    per_second_of: str = ""  # FLOPS is FLOP/s, which matters when seconds cancel.


def _base(scale: Fraction | int = 1, per_second_of: str = "", **powers: int) -> _Base:
    return _Base(Fraction(scale), tuple(sorted(powers.items())), per_second_of)


_BASES = {
    **dict.fromkeys(("B", "byte", "bytes"), _base(B=1)),
    **dict.fromkeys(("b", "bit", "bits"), _base(Fraction(1, 8), B=1)),
    **dict.fromkeys(("s", "sec"), _base(s=1)),
    "bps": _base(Fraction(1, 8), "b", B=1, s=-1),
    "FLOP": _base(FLOP=1),
    "FLOPS": _base(1, "FLOP", FLOP=1, s=-1),
    "OP": _base(OP=1),
    "OPS": _base(1, "OP", OP=1, s=-1),
    "T": _base(),
    "J": _base(J=1),
    "W": _base(J=1, s=-1),
    "Hz": _base(s=-1),
    "h": _base(3600, s=1),
    "m": _base(m=1),
    "g": _base(g=1),
}
_PERCENT = _base(Fraction(1, 100))
CURRENCY_SIGNS = "$€£¥₹"
# Each spells a common unit, so it is never read as a prefix and another: `min` is no milli-inch.
_NEVER_PREFIXED = frozenset(
    """min mins minute minutes mi mil mile miles mph mpg mo month months mol mt mT nT µT μT nmi nit
    kn kph Pa PS Gy Gal MPH MPG mb mbit mbits mbps""".split()  # noqa: SIM905
)
_CURRENCY = re.compile(rf"[{CURRENCY_SIGNS}]|[A-Z]{{3}}")
_NAME = re.compile(r"[^\d\s*/^][^\s*/^]*")
_DEFINITION = re.compile(r"([0-9]{1,20}(?:\.[0-9]{1,20})?) ?(\S*)")
_TERM = re.compile(r"([*/]?)([^*/^\s]+)(?:\^(-?[1-9]))?")


class Symbol(NamedTuple):
    """One word of a unit: `GiB` is the prefix `Gi` and the name `B`."""

    prefix: str
    name: str
    base: _Base

    @property
    def scale(self) -> Fraction:
        return _PREFIXES["k" if self.prefix == "K" else self.prefix] * self.base.scale


Terms: TypeAlias = tuple[tuple[Symbol, int], ...]


@dataclass(frozen=True, eq=False)
class Unit:
    """A product of symbols raised to powers, such as `GB/s`."""

    text: str  # How it is shown.
    terms: Terms  # Each symbol with its power: `GB` to the 1, `s` to the -1.

    @cached_property
    def scale(self) -> Fraction:
        """The size of this unit in the base units of its dimension."""
        scale = Fraction(1)
        for symbol, power in self.terms:
            scale *= symbol.scale**power
        return scale

    @cached_property
    def dimension(self) -> Dimension:
        powers: dict[str, int] = {}
        for symbol, power in self.terms:
            for name, own in symbol.base.dimension:
                powers[name] = powers.get(name, 0) + own * power
        return tuple(sorted((name, power) for name, power in powers.items() if power))


ONE = Unit("", ())
PERCENT = Unit("%", ((Symbol("", "%", _PERCENT), 1),))
_SECOND = Symbol("", "s", _BASES["s"])


@lru_cache(maxsize=4096)
def parse_unit(text: str, own_units: tuple[str, ...] = ()) -> Unit | None:
    """The unit that `text` spells, or None. `own_units` is the setting `units`."""
    if text == "%":
        return PERCENT
    spelled = text.removeprefix("1") if text.startswith("1/") else "*" + text
    terms, position = [], 0
    while position < len(spelled):
        match = _TERM.match(spelled, position)
        if not match or not match[1] or not (symbol := _symbol(match[2], own_units)):
            return None
        terms.append((symbol, int(match[3] or 1) * (-1 if match[1] == "/" else 1)))
        position = match.end()
    return Unit(text, tuple(terms)) if 0 < len(terms) <= 8 else None


@lru_cache(maxsize=256)
def defined_units(own_units: tuple[str, ...]) -> dict[str, _Base]:
    """The project's units by name. A faulty one is left out; `define` says what is wrong."""
    if not own_units:
        return {}
    with suppress(Problem):
        return defined_units(own_units[:-1]) | define(own_units[-1], own_units[:-1])
    return defined_units(own_units[:-1])


def define(entry: str, earlier: tuple[str, ...]) -> dict[str, _Base]:
    """The unit that an entry of `units` adds: `EUR`, or `min=60 s` in earlier units."""
    name, _, definition = entry.partition("=")
    match = _DEFINITION.fullmatch(definition)
    unit = match and (parse_unit(match[2], earlier) if match[2] else ONE)
    if not _NAME.fullmatch(name) or (definition and not (match and unit and Fraction(match[1]))):
        hint = "write one word, or define it by earlier units, as in `min: 60 s`"
        raise Problem("bad-setting", f'"{name}" cannot be made a unit', hint)
    if not (match and unit):
        return {name: _Base(Fraction(1), ((name, 1),))}
    scale = Fraction(match[1]) * unit.scale
    is_too_high = any(abs(power) > limits.UNIT_POWER for _, power in unit.dimension)
    if is_too_high or max(scale.as_integer_ratio()) >= 10**limits.NUMBER_DIGITS:
        message = (
            f'the unit "{name}" is past the limit of {limits.NUMBER_DIGITS} digits'
            f" or a power of {limits.UNIT_POWER}"
        )
        raise Problem("limit", message, "define it with smaller numbers and powers")
    return {name: _Base(scale, unit.dimension)}


def is_small_money(text: str, own_units: tuple[str, ...]) -> bool:
    """Whether a unit starts like `m€`, where `m` may mean a million or a thousandth."""
    word = re.split(r"[*/^]", text)[0]
    base = defined_units(own_units).get(word[1:])
    return bool(base and _PREFIXES.get(word[0], 1) < 1 and _is_money(base))


def _is_money(base: _Base) -> bool:
    return len(base.dimension) == 1 and _CURRENCY.fullmatch(base.dimension[0][0]) is not None


def _symbol(word: str, own_units: tuple[str, ...]) -> Symbol | None:
    if word == "%":
        return PERCENT.terms[0][0]
    for cut in (0,) if word in _NEVER_PREFIXED else (0, 1, 2):
        prefix, name = word[:cut], word[cut:]
        base = defined_units(own_units).get(name) or _BASES.get(name)
        if base and (prefix in _PREFIXES or (prefix == "K" and name[0] in "Bb")):
            is_ambiguous = _PREFIXES.get(prefix, 1) < 1 and _is_money(base)
            return None if is_ambiguous else Symbol(prefix, name, base)
    return None


def convert(number: Fraction, unit: Unit, target: Unit) -> Fraction:
    """`number` of `unit` as a number of `target`, which has the same dimension."""
    return number if unit is target else number * ratio(unit, target)


@lru_cache(maxsize=1024)
def ratio(unit: Unit, target: Unit) -> Fraction:
    """How many of `target` make one of `unit`."""
    return unit.scale / target.scale


@lru_cache(maxsize=1024)
def combine(left: Unit, right: Unit, sign: int) -> tuple[Unit, Fraction]:
    """The unit of a product (`sign` 1) or quotient (-1), and the factor that its number takes."""
    if right is ONE:
        return left, Fraction(1)
    terms = [*left.terms, *((symbol, power * sign) for symbol, power in right.terms)]
    if any(abs(power) > limits.UNIT_POWER for _, power in terms):
        message = f"a unit is raised past the limit of {limits.UNIT_POWER}"
        raise Problem("limit", message, "check the units of the inputs")
    whole = Unit("", tuple(terms))
    if not whole.dimension:
        simple: Terms = ()
    else:
        shortest = min(_merged(terms), _merged(_with_seconds(terms)), key=len)
        simple = _without_counts(shortest)
    unit = Unit(_spell(simple), simple) if simple else ONE
    return unit, whole.scale / unit.scale


def _merged(terms: Iterable[tuple[Symbol, int]]) -> Terms:
    """Merge terms of one dimension, keeping the first symbol: `GB * MB` gives `GB^2`."""
    joined: dict[object, tuple[Symbol, int]] = {}
    for symbol, power in terms:
        kind = symbol.base.dimension or symbol.name
        first, total = joined.get(kind, (symbol, 0))
        joined[kind] = first, total + power
    return tuple(term for term in joined.values() if term[1])


def _with_seconds(terms: Iterable[tuple[Symbol, int]]) -> Iterable[tuple[Symbol, int]]:
    for symbol, power in terms:
        if name := symbol.base.per_second_of:
            yield Symbol(symbol.prefix, name, _BASES[name]), power
            yield _SECOND, -power
        else:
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
