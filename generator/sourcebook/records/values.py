"""The class `Value`, and functions that make values."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction

from sourcebook.records.dates import Date
from sourcebook.records.intervals import Interval, point
from sourcebook.records.numbers import digits_of, places_for, rounded, within_limits
from sourcebook.records.units import CURRENCY_SIGNS, ONE, PERCENT, Unit


class Kind(Enum):
    """What a value is. Messages use these words."""

    AMOUNT = "amount"  # A number, or with a unit a quantity.
    DATE = "date"
    BOOLEAN = "boolean"
    TEXT = "text"
    URL = "url"
    MARKDOWN = "markdown"
    LIST = "list"
    NOT_ESTABLISHED = "n/d"
    NOT_APPLICABLE = "n/a"


_MISSING = (Kind.NOT_ESTABLISHED, Kind.NOT_APPLICABLE)


@dataclass(slots=True, eq=False)
class Value:
    """A number, quantity, date, text or list, both as it is shown and as it is computed with.

    A value never changes once it is made. The class is not frozen because frozen classes are slow.
    """

    kind: Kind
    text: str  # What readers see. It may be rounded, so never compute with it.
    written: str  # How the file spells it.
    number: Fraction = Fraction(0)  # The exact amount, in `unit`.
    unit: Unit = ONE
    rough: bool = False  # It is a bound or an estimate, or was computed from one.
    date: Date = ()
    items: tuple["Value", ...] = ()  # The values of a list.
    doubt: str = ""  # For text that can be read in two ways: the hint that says how to settle it.
    bounds: Interval | None = None  # For `>5 W` and results from it: where the amount may lie.
    utc_offset: int | None = None  # For a time with a zone: seconds ahead of UTC.
    places: int | None = None  # The decimal places that `round` or `sig` left.
    is_missing: bool = field(init=False)  # It is n/d or n/a.

    def __post_init__(self) -> None:
        self.is_missing = self.kind in _MISSING

    @property
    def parts(self) -> tuple["Value", ...]:
        """The items of a list, else the value alone."""
        return self.items or (self,)

    @property
    def magnitude(self) -> Fraction:
        """The amount in base units, so that 820 GiB/s is less than 2.9 TB/s."""
        return self.number if self.unit is ONE else self.number * self.unit.scale

    @property
    def interval(self) -> Interval:
        """Where the amount may lie, in `unit`: a single point, unless it is a bound."""
        return self.bounds or point(self.number)


NOT_ESTABLISHED = Value(Kind.NOT_ESTABLISHED, "n/d", "n/d")
NOT_APPLICABLE = Value(Kind.NOT_APPLICABLE, "n/a", "n/a")
YES = Value(Kind.BOOLEAN, "yes", "true", Fraction(1))
NO = Value(Kind.BOOLEAN, "no", "false")


def text_value(text: str) -> Value:
    return Value(Kind.TEXT, text, text)


def list_value(items: Iterable[Value]) -> Value:
    items = tuple(items)
    if not items:
        return NOT_ESTABLISHED
    text = ", ".join(item.text for item in items)
    return Value(Kind.LIST, text, text, items=items)


def with_unit(digits: str, unit: Unit, sign_first: bool = True) -> str:
    """Join digits and a unit. A currency sign goes after any bound or minus: `~-€5/h`."""
    if sign_first and unit.terms and unit.text[0] in CURRENCY_SIGNS and unit.text[1:2] in ("", "/"):
        bare = digits.lstrip("~≈≤≥<>=+-−")
        return f"{digits.removesuffix(bare)}{unit.text[0]}{bare}{unit.text[1:]}"
    return digits + unit.text if unit is ONE or unit is PERCENT else f"{digits} {unit.text}"


def computed(
    number: Fraction,
    unit: Unit,
    rough: bool = False,
    bounds: Interval | None = None,
    places: int | None = None,
) -> Value:
    """The result of a calculation.

    With `places`, the number itself is rounded. Without, it stays exact, and its text shows four
    significant digits and every digit before the point.
    """
    number = within_limits(number)
    if places is None:
        digits = digits_of(number, max(places_for(number, 4), 0))
        digits = digits.rstrip("0").rstrip(".") if "." in digits else digits
    else:
        number, digits = rounded(number, places), digits_of(number, places)
    text = ("~" if rough else "") + with_unit(digits, unit)
    return Value(Kind.AMOUNT, text, text, number, unit, rough, bounds=bounds, places=places)
