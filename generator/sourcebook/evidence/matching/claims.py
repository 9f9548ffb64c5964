"""What is looked for in a snapshot: a value, whose it is, and what it measures."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto

from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import NO_MEASURE, Mention, measure, size
from sourcebook.evidence.matching.numerals import POWERS
from sourcebook.evidence.matching.roster import Roster
from sourcebook.records.numbers import DECIMALS, as_decimal
from sourcebook.records.units import ONE, PERCENT, Unit, convert
from sourcebook.records.units.names import SCALE_WORDS
from sourcebook.records.units.products import without_scale_words
from sourcebook.records.values import Kind, Value

# Text that is a figure all the same: `7B`, `~8x`, `40 mph`.
_SUFFIXED = re.compile(
    r"[~≈<>≤≥]? ?(?P<digits>(?:[0-9]{1,3}(?:,[0-9]{3}){1,5}|[0-9]{1,15})(?:\.[0-9]{1,9})?)"
    r" ?(?P<suffix>[^\W\d][\w/%·^-]{0,15}|×)"
)
TABLE_SCALES = (1, 10**3, 10**6)  # What a table may be in, if its caption was not saved.
_EXACT = Decimal(0)
_ORDINALS = ("st", "nd", "rd", "th")


class Match(Enum):
    """How a mention gives a number."""

    EQUAL = auto()
    DIGITS = (
        auto()
    )  # It has the same digits, but its unit or its scale is not shown to be the same.
    ROUNDED = auto()  # The number is a fair rounding of it.


@dataclass(eq=False)
class Sought:
    """One number to look for."""

    number: Decimal
    unit: Unit = ONE
    digits: Decimal | None = None  # As written, if a scale word follows: the 4.2 of `€4.2 bn`.
    suffix: str = ""  # What follows the number, if that is no known unit.
    step: Decimal = _EXACT  # What it is rounded to, in its unit. 0 if it is exact.

    def __post_init__(self) -> None:
        self.measure, self.size = measure(self.unit), size(self.number, self.unit)

    @lazy
    def tolerance(self) -> Decimal:
        """Half a step, in base units."""
        return abs(size(self.number + self.step / 2, self.unit) - self.size)

    @lazy
    def _forms(self) -> frozenset[Decimal]:
        """A mention that gives it without rounding has one of these among its `numbers`."""
        number = self.number
        scaled = (number / 100, number * 1000, number / 1000)
        return frozenset((number, self.digits or number, self.size, *scaled))

    @property
    def has_strict_unit(self) -> bool:
        """Units such as `GB` must be printed. Those such as `days` have too many spellings."""
        return self.unit is not ONE and not self.unit.is_everyday

    def is_kind_of(self, mention: Mention) -> bool:
        """Whether the mention could be a value of the same field."""
        is_bare = not mention.has_sure_unit
        if self.suffix and not mention.passage.cell:
            return self._has_suffix(mention)
        if self.measure == NO_MEASURE:
            return is_bare or bool(mention.passage.cell)
        return self.measure in mention.measures or (is_bare and bool(mention.passage.cell))

    def matches(self, mentions: Iterable[Mention]) -> Iterator[tuple[Mention, Match]]:
        """Those that give the number, and how."""
        lacks = self._forms.isdisjoint
        for one in mentions:
            if (self.step or not lacks(one.numbers)) and (match := self.match(one)):
                yield one, match

    def match(self, mention: Mention) -> Match | None:
        if not self.step and self._forms.isdisjoint(mention.numbers):
            return None
        figures, written = mention.figures, self.digits or self.number
        if self.unit is ONE:
            sizes = [one.number for one in figures]
            if self.number in sizes:
                return Match.EQUAL if self._has_suffix(mention) else Match.DIGITS
            # `5` may stand for the 5 of `5 million`, and `5M` for a 5 under an unread heading.
            is_scaled = self.digits is not None
            if any(written == (one.digits if not is_scaled else one.number) for one in figures):
                return Match.DIGITS
        else:
            sizes = [amount for kind, amount in mention.amounts if kind == self.measure]
            if self.size in sizes:
                return Match.EQUAL
            is_other_kind = not sizes and (self.unit.is_everyday or not mention.has_sure_unit)
            numbers = (self.number, written, *[self.number / 100] * (self.unit is PERCENT))
            if mention.passage.cell and not mention.measures:  # 25000 may be 25 t, in kg.
                numbers += (self.number * 1000, self.number / 1000)
            if is_other_kind and any(
                x in numbers for one in figures for x in (one.number, one.digits)
            ):
                return Match.DIGITS
        if not self.step:
            return None
        if any(abs(one - self.size) <= self.tolerance for one in sizes):
            return Match.ROUNDED
        is_unscaled = self.digits and mention.passage.cell and figures[0].digits is None
        scales = TABLE_SCALES if is_unscaled else (1,) * mention.is_bare
        readings = (one.number * scale for one in figures for scale in scales)
        return (
            Match.DIGITS if any(abs(x - self.number) <= self.step / 2 for x in readings) else None
        )

    def _has_suffix(self, mention: Mention) -> bool:
        if not self.suffix:
            return True
        passage, wanted = mention.passage, self.suffix.lower().replace("×", "x").removesuffix("s")
        after = passage.text[mention.start : mention.end + len(wanted) + 2].lower()
        labels = (*passage.cell.row_labels, *passage.cell.column_labels) if passage.cell else ()
        in_label = re.compile(rf"(?<!\w){re.escape(wanted)}s?(?!\w)", re.I)
        is_after = after.replace("×", "x").lstrip("0123456789.,- \u00a0").startswith(wanted)
        return is_after or any(map(in_label.search, labels))


def numbers_of(value: Value) -> tuple[Sought, ...]:
    """What a source must give: both ends of `2–4 W`, but the 3 of `3 ± 1 W`. None for most text."""
    if value.kind is Kind.TEXT and (text := _SUFFIXED.fullmatch(value.text)):
        digits, suffix = Decimal(text["digits"].replace(",", "")), text["suffix"]
        if suffix in ("k", "K", "M", "B", "T"):
            number = digits.scaleb(POWERS[suffix.lower()], DECIMALS)
            return (Sought(number, digits=digits, step=last_digit(number)),)
        return () if suffix in _ORDINALS else (Sought(digits, suffix=suffix),)
    if value.kind is not Kind.AMOUNT:
        return ()
    unit = without_scale_words(value.unit)
    word = next((one for one in value.text.split() if one in SCALE_WORDS and unit is ONE), "")
    is_estimate = bool(value.rough) and not value.bounds
    has_scale = unit is not value.unit or bool(word)
    found = []
    for written in (value.low, value.high) if value.spread == "–" else (value.number,):
        number = as_decimal(convert(written, value.unit, unit))
        printed = as_decimal(written / SCALE_WORDS.get(word, 1)) if has_scale else None
        is_rounded = has_scale or (is_estimate and len(str(written).strip("0")) > 1)
        found.append(
            Sought(number, unit, printed, step=last_digit(number) if is_rounded else _EXACT)
        )
    return tuple(found)


def last_digit(number: Decimal) -> Decimal:
    """The place of the last digit that is not 0: 100 for 4,200."""
    return Decimal(1).scaleb(int(number.normalize().as_tuple().exponent))


@dataclass(slots=True, eq=False)
class Claim:
    """That a thing has a value for a property."""

    value: Value
    numbers: tuple[Sought, ...]
    quote: str = ""
    record: str = ""  # The thing's key in the roster.
    roster: Roster | None = None
    wordings: tuple[str, ...] = ()  # Each names the property: a key, a label, an alias.
    qualifiers: tuple[str, ...] = ()  # Further words that hold for it: `dense`, `Table 2`.
    other_properties: tuple[str, ...] = ()  # The labels of the record's other fields.
    companions: tuple[Sought, ...] = ()  # The source may give these too, such as a list's.
    # For a figure in a sentence, which has no record: the words of other clauses, which count less.
    background: tuple[str, ...] | None = None
    is_item: bool = False  # It is one of several values, so its quote need not hold it.
    is_input: bool = False  # It is a figure in a working, so it measures something else.
