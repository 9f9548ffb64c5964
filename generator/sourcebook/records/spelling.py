"""Parses text such as `700 W`, `2024-12` or `n/d` into a value."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.records.dates import date_readings, from_serial, is_serial, utc_offset
from sourcebook.records.intervals import bounded
from sourcebook.records.units import CURRENCY_SIGNS, ONE, Unit, convert, is_small_money, parse_unit
from sourcebook.records.values import (
    NO,
    NOT_APPLICABLE,
    NOT_ESTABLISHED,
    YES,
    Kind,
    Value,
    computed,
    text_value,
    with_unit,
)

_SET = "set {} in the settings of its collection"
DECIMAL_COMMA = _SET.format('`decimal: ","`')
_WORDS = {"": NOT_ESTABLISHED, "n/d": NOT_ESTABLISHED, "n/a": NOT_APPLICABLE}
_TRUTHS = {"true": YES, "false": NO}
_DECLARED_TRUTHS = _TRUTHS | {"yes": YES, "y": YES, "1": YES, "no": NO, "n": NO, "0": NO}
_ODD_SPACES = re.compile(r"[ \u00a0\u2009\u202f]+")
_AMOUNT = re.compile(
    r"(?P<bound>[~≈≤≥]|[<>]=?)? ?(?P<sign>[-+−])?"
    r"(?P<digits>[1-9][0-9]{0,2}(?:[ '’][0-9]{3})+(?![0-9])(?:[.,][0-9]+)?"
    r"|[.,]?[0-9]+(?:[.,][0-9]+)*)"
    r"(?P<exponent>[eE][-+]?[0-9]+)?(?P<gap> ?)(?P<unit>\S*)"
)
_PRICE = re.compile(rf"([^0-9]{{0,3}}?)([{CURRENCY_SIGNS}]) ?([-−]?[0-9][0-9., ]*)(/\S+)?")
_NUMBERS = {
    ".": re.compile(r"([1-9][0-9]{0,2}([, '’][0-9]{3})+|[0-9]*)(\.[0-9]+)?"),
    ",": re.compile(r"([1-9][0-9]{0,2}([. '’][0-9]{3})+|[0-9]*)(,[0-9]+)?"),
}
_WEB_URL = re.compile(r"(https?://[^\s/<>\"]|mailto:[^\s<>\"])[^\s<>\"]*", re.I)
_RELATIVE_URL = re.compile(r"(?![/\\]{2})[^\x00-\x20:]+([/?#][^\x00-\x20]*)?")
_LONGEST_AMOUNT = limits.NUMBER_DIGITS + 40


@dataclass(frozen=True, eq=False)
class Dialect:
    """The settings that say how to parse the values of one field of one collection."""

    units: tuple[str, ...] = ()  # The project's own units.
    decimal: str = ""  # The decimal mark, if the collection sets one.
    dates: str = ""  # `day-first` or `month-first`, if the collection sets it.
    missing: frozenset[str] = frozenset()  # Further spellings of n/d, in lower case.
    type: str = ""  # The field's `type`, if it declares one.
    unit: Unit | None = None  # The unit of a number that is written without one.
    show: Unit | None = None  # The unit that quantities are converted to.


def is_web_url(text: str) -> bool:
    return _WEB_URL.fullmatch(text) is not None


def read_value(text: str, dialect: Dialect) -> Value:
    """The value that `text` spells. Raises Problem if it does not fit the field's declaration."""
    text = text.strip()
    word = text.lower() if len(text) <= _LONGEST_AMOUNT else text
    if word in dialect.missing:
        return NOT_ESTABLISHED
    if word in _WORDS:
        return _WORDS[word]
    if dialect.type:
        return _declared(text, dialect)
    if word in _TRUTHS:
        return _TRUTHS[word]
    if is_web_url(text):
        return Value(Kind.URL, text, text)
    return _amount(text, dialect) or _date(text, dialect) or text_value(text)


def _declared(text: str, dialect: Dialect) -> Value:
    value: Value | None
    match dialect.type:
        case "markdown":
            value = Value(Kind.MARKDOWN, text, text)
        case "url":
            is_safe = is_web_url(text) or _RELATIVE_URL.fullmatch(text)
            value = Value(Kind.URL if is_safe else Kind.TEXT, text, text)
        case "number":
            value = _amount(text, dialect)
        case "date" if re.fullmatch(r"[0-9]{4}", text):
            value = Value(Kind.DATE, text, text, date=(int(text),))
        case "date" if is_serial(text):
            day = from_serial(text)
            value = Value(Kind.DATE, day.isoformat(), text, date=(day.year, day.month, day.day))
        case "date":
            value = _date(text, dialect)
        case "boolean":
            value = _DECLARED_TRUTHS.get(text.lower())
        case _:
            value = text_value(text)
    if value is None:
        hint = "correct it, write n/d, or list this spelling under `missing`"
        raise Problem("wrong-type", f'"{shorten(text)}" is not a {dialect.type}', hint)
    return value


def _date(text: str, dialect: Dialect) -> Value | None:
    if len(text) > 40 or not (text[-1].isdigit() or text[-1] in "ZCTMm"):
        return None
    spaced = _ODD_SPACES.sub(" ", text)
    readings = date_readings(spaced, dialect.dates)
    if len(readings) > 1:
        return doubtful(text, _SET.format("`dates: day-first` or `dates: month-first`"))
    if not readings:
        return None
    offset = utc_offset(spaced) if ":" in text else None
    return Value(Kind.DATE, text, text, date=readings[0], utc_offset=offset)


def _amount(text: str, dialect: Dialect) -> Value | None:
    if len(text) > _LONGEST_AMOUNT or text[0].isalpha():
        return None
    spaced = _ODD_SPACES.sub(" ", text)
    # A price is read as `18.50 €/h`, if the project has made its sign a unit.
    price = _PRICE.fullmatch(spaced) if dialect.units else None
    match = _AMOUNT.fullmatch(price.expand(r"\1\3 \2\4") if price else spaced)
    if not match:
        return None
    if not (unit := _unit(match, dialect)):
        hint = "write M for a million; money takes no prefix below 1"
        return doubtful(text, hint) if is_small_money(match["unit"], dialect.units) else None
    digits, exponent = match["digits"], match["exponent"] or ""
    mark, other = (",", ".") if dialect.decimal == "," else (".", ",")
    if not _NUMBERS[mark].fullmatch(digits):
        may_be_number = _NUMBERS[other].fullmatch(digits)
        return doubtful(text, _SET.format(f'`decimal: "{other}"`')) if may_be_number else None
    plain = re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".")
    if (
        len(exponent) > 5
        or abs((spelled := Decimal(plain + exponent)).adjusted()) >= limits.NUMBER_DIGITS
    ):
        return None
    number = Fraction(spelled) if match["sign"] in (None, "+") else -Fraction(spelled)
    bound = match["bound"] or ""
    if unit is ONE:
        return Value(
            Kind.AMOUNT, text, text, number, rough=bool(bound), bounds=bounded(bound, number)
        )
    if dialect.unit and unit.dimension != dialect.unit.dimension:
        message = f'"{text}" cannot be converted to {dialect.unit.text}, the unit of its field'
        raise Problem("unit-mismatch", message, "correct the value, or the field's `unit`")
    if dialect.show and dialect.show.text != unit.text:
        return _converted(text, bound, number, unit, dialect.show)
    if mark == "." and not exponent and not plain.startswith(("0", ".")):
        digits = f"{Decimal(plain):,f}"
    shown = with_unit(
        bound + (match["sign"] or "") + digits + exponent, unit, bool(price) or not match["unit"]
    )
    return Value(Kind.AMOUNT, shown, text, number, unit, bool(bound), bounds=bounded(bound, number))


def _unit(match: re.Match[str], dialect: Dialect) -> Unit | None:
    spelled = match["unit"]
    if not spelled:
        return dialect.unit or ONE
    unit = parse_unit(spelled, dialect.units)
    # `7B` is seven billion more often than seven bytes.
    if unit and len(spelled) == 1 and not match["gap"] and spelled not in "%" + CURRENCY_SIGNS:
        return unit if dialect.unit and dialect.unit.dimension == unit.dimension else None
    return unit


def _converted(text: str, bound: str, number: Fraction, unit: Unit, show: Unit) -> Value:
    if unit.dimension != show.dimension:
        message = f'"{text}" cannot be shown in {show.text}'
        raise Problem("unit-mismatch", message, "correct the value, or the field's `show`")
    value = computed(convert(number, unit, show), show)
    bounds = bounded(bound, value.number)
    return replace(value, text=bound + value.text, written=text, rough=bool(bound), bounds=bounds)


def doubtful(text: str, hint: str) -> Value:
    """Text that can be read in two ways. It shows as typed, and computing with it gives `hint`."""
    return Value(Kind.TEXT, text, text, doubt=hint)
