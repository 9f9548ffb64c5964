"""The numbers that a bound such as `>5` may stand for, and arithmetic on them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from math import inf
from typing import NamedTuple, TypeAlias

Extended: TypeAlias = Fraction | float  # The only floats are infinity and minus infinity.
_ZERO = Fraction(0)


class Interval(NamedTuple):
    """All numbers from `low` to `high`. An open end is not itself included."""

    low: Extended
    high: Extended
    is_low_open: bool = False
    is_high_open: bool = False

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def ends(self) -> tuple[tuple[Extended, bool], tuple[Extended, bool]]:
        return (self.low, self.is_low_open), (self.high, self.is_high_open)

    def plus(self, other: "Interval") -> "Interval":
        return Interval(
            self.low + other.low,
            self.high + other.high,
            self.is_low_open or other.is_low_open,
            self.is_high_open or other.is_high_open,
        )

    def times(self, other: "Interval") -> "Interval":
        return _spanning(
            (
                a * b if a and b else _ZERO,
                (a_open or b_open) and (a_open or a != 0) and (b_open or b != 0),
            )
            for a, a_open in self.ends()
            for b, b_open in other.ends()
        )

    def scaled(self, factor: Fraction) -> "Interval":
        return self.times(point(factor))

    def shifted(self, amount: Fraction) -> "Interval":
        return self.plus(point(amount)) if amount else self

    def inverse(self) -> "Interval":
        """The interval of `1 / x` for every `x` in this one."""
        if self.low < 0 < self.high:
            return Interval(-inf, inf, True, True)
        at_zero = inf if self.high > 0 else -inf
        return _spanning(
            (at_zero, True) if not end else (_ZERO if abs(end) == inf else 1 / end, is_open)
            for end, is_open in self.ends()
        )

    def absolute(self) -> "Interval":
        ends = [(max(end, -end), is_open) for end, is_open in self.ends()]
        return _spanning([*ends, (_ZERO, False)] if self.low < 0 < self.high else ends)

    def with_sign_of(self, number: Fraction) -> "Interval":
        """Cut off at zero, so that `≤288 GB` does not include negative amounts of memory."""
        if number > 0 and self.low == -inf:
            return self._replace(low=_ZERO, is_low_open=False)
        if number < 0 and self.high == inf:
            return self._replace(high=_ZERO, is_high_open=False)
        return self

    def rounded(self, round_end: Callable[[Fraction], Fraction]) -> "Interval":
        low, high = (end if isinstance(end, float) else round_end(end) for end in self[:2])
        return Interval(low, high, low == -inf, high == inf)

    def is_below(self, other: "Interval") -> bool | None:
        """Whether `x < y` for all `x` here and `y` in `other`. None if it holds for only some."""
        touch = self.high == other.low and (self.is_high_open or other.is_low_open)
        if self.high < other.low or touch:
            return True
        return False if self.low >= other.high else None

    def equals(self, other: "Interval") -> bool | None:
        if self.is_below(other) or other.is_below(self):
            return False
        return True if self.is_point and other.is_point else None


def point(number: Fraction) -> Interval:
    return Interval(number, number)


def bounded(sign: str, number: Fraction) -> Interval | None:
    """The interval that a sign before a number means. An estimate (`~5`) has none."""
    if sign in (">", ">=", "≥"):
        return Interval(number, inf, sign == ">", True)
    return Interval(-inf, number, True, sign == "<") if sign in ("<", "<=", "≤") else None


def greatest(intervals: Iterable[Interval]) -> Interval:
    """The interval of the maximum of several numbers, given the interval of each."""
    lows, highs = zip(*(one.ends() for one in intervals), strict=True)
    low, is_low_open = max(lows)
    high, is_high_open = max(highs, key=lambda end: (end[0], not end[1]))
    return Interval(low, high, is_low_open, is_high_open)


def _spanning(ends: Iterable[tuple[Extended, bool]]) -> Interval:
    """The smallest interval that contains these ends. A closed end wins over an equal open one."""
    listed = list(ends)
    low, is_low_open = min(listed)
    high, is_high_open = max(listed, key=lambda end: (end[0], not end[1]))
    return Interval(low, high, is_low_open, is_high_open)
