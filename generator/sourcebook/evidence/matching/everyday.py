"""Looks for money, ranges and everyday units, which the index of a snapshot does not read.

Such a value has many spellings in print, so it is `weak`, not `missing`, if only its digits occur.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction

from sourcebook.evidence.matching.figures import Figure
from sourcebook.evidence.matching.headings import Passage
from sourcebook.records.numbers import as_decimal
from sourcebook.records.spelling.amounts import longest_amount
from sourcebook.records.spelling.dialect import Dialect
from sourcebook.records.units import ONE, Unit, convert
from sourcebook.records.units.names import CURRENCY_SIGN, Dimension
from sourcebook.records.units.products import without_scale_words
from sourcebook.records.values import Value

_CURRENCY_BEFORE = re.compile(rf"(?:{CURRENCY_SIGN}|\b[A-Z]{{3}}) ?\Z")
_SCALE_AFTER = re.compile(r"\s?(?:thousand|[mb]illion|trillion|bn)\b", re.I)


class EverydayAmounts:
    """The figures of a snapshot, each read by the rules for the values of a record."""

    def __init__(self, passages: Iterable[Passage], dialect: Dialect) -> None:
        # Each maps to figures, with the index of their passage.
        self._by_size: dict[tuple[Dimension, Fraction], list[tuple[int, Figure]]] = {}
        self._by_digits: dict[Decimal, list[tuple[int, Figure, Unit]]] = {}
        for at, passage in enumerate(passages):
            for figure in passage.figures:
                value = _value_at(passage.text, figure, dialect)
                unit = value.unit if value else ONE
                for number in stated_numbers(value) if value else ():
                    self._by_size.setdefault(_size(number, unit), []).append((at, figure))
                if not _SCALE_AFTER.match(passage.text, figure.end):
                    self._by_digits.setdefault(figure.number, []).append((at, figure, unit))
        self._sizes = sorted(self._by_size)
        self.dimensions = {dimension for dimension, _ in self._by_size}

    def equal_to(self, number: Fraction, unit: Unit) -> list[tuple[int, Figure]]:
        return self._by_size.get(_size(number, unit), [])

    def rounding_to(self, number: Fraction, unit: Unit) -> list[tuple[int, Figure]]:
        """Figures that give `number` when rounded to its digits: 4,187 for 4,200."""
        margin = Fraction(10) ** int(as_decimal(number).normalize().as_tuple().exponent) / 2
        at = bisect_left(self._sizes, _size(number - margin, unit))
        is_near = at < len(self._sizes) and self._sizes[at] < _size(number + margin, unit)
        return self._by_size[self._sizes[at]] if is_near else []

    def with_digits(self, number: Fraction, unit: Unit) -> Iterator[tuple[int, Figure]]:
        """Figures with the same number, except those whose unit shows that they differ."""
        for digits in dict.fromkeys((number, convert(number, unit, without_scale_words(unit)))):
            for at, figure, printed in self._by_digits.get(as_decimal(digits), ()):
                if printed is ONE or printed.dimension != unit.dimension:
                    yield at, figure


def stated_numbers(value: Value) -> tuple[Fraction, ...]:
    """The numbers that a source must give: both ends of `2–4 W`, but the 3 of `3 ± 1 W`."""
    return (value.low, value.high) if value.spread == "–" else (value.number,)


def _size(number: Fraction, unit: Unit) -> tuple[Dimension, Fraction]:
    return unit.dimension, number * unit.scale + unit.zero


def _value_at(text: str, figure: Figure, dialect: Dialect) -> Value | None:
    currency = _CURRENCY_BEFORE.search(text, max(figure.start - 4, 0), figure.start)
    for start in (currency.start(), figure.start) if currency else (figure.start,):
        if found := longest_amount(text, start, dialect):
            return found[0]
    return None
