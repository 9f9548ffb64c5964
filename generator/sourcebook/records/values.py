"""A value: its spelling, and what it is for sorting and arithmetic."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Context, Decimal
from enum import Enum

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.records.dates import Date
from sourcebook.records.units import CURRENCY_SIGNS, ONE, PERCENT, Unit, rescale

_SHOWING = Context(prec=4 * limits.NUMBER_DIGITS, rounding=ROUND_HALF_UP)


class Kind(Enum):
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
    """Never changed once made; not frozen only because frozen classes are slow to make."""

    kind: Kind
    text: str  # As readers see it.
    written: str  # As the file spells it.
    number: Decimal = Decimal(0)
    unit: Unit = ONE
    rough: bool = False  # A bound or an estimate, or computed from one.
    date: Date = ()
    items: tuple["Value", ...] = ()
    doubt: str = ""  # For text that may be a number or a date: the setting that settles it.
    is_missing: bool = field(init=False)  # Whether it is n/d or n/a.

    def __post_init__(self) -> None:
        self.is_missing = self.kind in _MISSING

    @property
    def parts(self) -> tuple["Value", ...]:
        """The items of a list, else the value alone."""
        return self.items or (self,)

    @property
    def magnitude(self) -> Decimal:
        """The amount in base units, so that 820 GiB/s is less than 2.9 TB/s."""
        return self.number if self.unit is ONE else rescale(self.number, self.unit.scale)


NOT_ESTABLISHED = Value(Kind.NOT_ESTABLISHED, "n/d", "n/d")
NOT_APPLICABLE = Value(Kind.NOT_APPLICABLE, "n/a", "n/a")
YES = Value(Kind.BOOLEAN, "yes", "true", Decimal(1))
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
    """`digits` may start with a bound and a sign, which a currency sign follows: `~-€5/h`."""
    if sign_first and unit.terms and unit.text[0] in CURRENCY_SIGNS and unit.text[1:2] in ("", "/"):
        bare = digits.lstrip("~≈≤≥<>=+-−")
        return f"{digits.removesuffix(bare)}{unit.text[0]}{bare}{unit.text[1:]}"
    return digits + unit.text if unit is ONE or unit is PERCENT else f"{digits} {unit.text}"


def rounded(number: Decimal, places: int) -> Decimal:
    return number.quantize(Decimal(1).scaleb(-places), context=_SHOWING)


def places_for(number: Decimal, digits: int) -> int:
    """The decimal places that show `digits` significant digits."""
    if not number:
        return digits - 1
    return digits - 1 - rounded(number, digits - 1 - number.adjusted()).adjusted()


def computed(number: Decimal, unit: Unit, rough: bool = False, places: int | None = None) -> Value:
    """A result. Without `places` it shows four significant digits and all before the point."""
    if number and abs(number.adjusted()) >= limits.NUMBER_DIGITS:
        message = f"the result is past the limit of {limits.NUMBER_DIGITS} digits"
        raise Problem("limit", message, "check the expression and its units")
    shown = rounded(number, max(places_for(number, 4), 0) if places is None else places)
    digits = f"{shown or shown.copy_abs():,f}"
    if places is None and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    text = ("~" if rough else "") + with_unit(digits, unit)
    return Value(Kind.AMOUNT, text, text, number if places is None else shown, unit, rough)
