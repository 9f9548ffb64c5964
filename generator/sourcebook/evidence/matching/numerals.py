"""Numbers as they are printed: `1,299`, `4,9`, `1.2 × 10^15`, `eight`, `80 billion`."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from sourcebook.base import limits
from sourcebook.records.numbers import DECIMALS

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: number for number, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * number for number, word in enumerate(_TENS.split(), 2)}
POWERS = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
POWERS |= {"quadrillion": 15, "k": 3, "m": 6, "b": 9, "g": 9, "t": 12}
POWERS |= {"mm": 6, "mn": 6, "mio": 6, "mln": 6, "bn": 9, "bln": 9, "mrd": 9, "tn": 12}
_ONES = "|".join(_SMALL.split()[1:10])
_BELOW_HUNDRED = rf"(?:(?:{_TENS.replace(' ', '|')})[- ](?:{_ONES})|{'|'.join(_WORDS)})"

CURRENCY_CODES = "USD|EUR|GBP|CHF|JPY|CNY|RMB"
_NUMERAL = re.compile(
    # Digits after a letter belong to a name (`FP8`, `v2.5`), except in `8x128` and `x16`.
    rf"\[\^[^\]\s]{{1,12}}\]|\b(?:{CURRENCY_CODES})(?=[0-9])"
    r"|(?P<name>(?!(?<=[0-9])x[0-9]|\bx[0-9])[A-Za-z_][A-Za-z_]*[0-9](?:\w|\.[0-9])*)"
    r"|(?P<digits>(?:(?<![\w.)])\.)?[0-9]+(?:[.,][0-9]+|['’\u00a0\u2009\u202f][0-9]{3}(?![0-9]))*)"
    r"(?:[eE](?P<e>[-+]?[0-9]{1,2})(?!\w)"
    r"|\s?[×x·⋅]\s?10(?:\^(?P<power>[-−]?[0-9]{1,2})|(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2})))?"
    rf"|\b(?P<words>(?ai:(?:(?:{_ONES})[- ]hundred(?: and)?[- ])?{_BELOW_HUNDRED}))\b"
    # Any other word is passed over, together with the plain words after it.
    rf"|(?!(?<=[0-9])x[0-9]|\bx[0-9])[A-Za-z_]+(?:,? (?!{'|'.join(_WORDS)})[a-z]++(?!\w))*"
)
_SCALE_WORD = (
    r"[\s-]?(?ai:(hundred|thousand|[mb]illion|trillion|quadrillion|[mb]l?n|mio|mrd|tn))s?\b"
)
_SCALE = re.compile(rf"{_SCALE_WORD}|(\s?[kKMBT]|G)(?![\w/])")
_PRICE_SCALE = re.compile(rf"{_SCALE_WORD}|\s?([kKmMbBT]|MM)\b")
YEAR = re.compile(r"(?:1[89]|20)[0-9]{2}")
RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--")
_GROUPING = re.compile(r"['’\u00a0\u2009\u202f]")
_SPACED = re.compile(r"(?: [0-9]{3}){1,6}(?:[.,][0-9]+)?(?![0-9]|[.,][0-9])")
# With a point, digits may also be grouped as in India: `7,92,756`.
_FORMS = {
    ".": re.compile(
        r"([1-9][0-9]{0,2}(,[0-9]{3})+|[1-9][0-9]?(,[0-9]{2})+,[0-9]{3}|[0-9]*)(\.[0-9]+)?"
    ),
    ",": re.compile(r"([1-9][0-9]{0,2}(\.[0-9]{3})+|[0-9]*)(,[0-9]+)?"),
}


class Numeral(NamedTuple):
    """A number without its unit, and its offsets in the text."""

    number: Decimal
    start: int
    end: int
    is_word: bool = False


def numerals(text: str, decimal: str = ".") -> Iterator[Numeral]:
    """Every number in `text`. `decimal` settles those, like `1,299`, that read both ways."""
    grouped_until = 0
    for match in _NUMERAL.finditer(text):
        start, end = match.span()
        if match["words"]:
            yield Numeral(_spelled(match["words"]), start, end, is_word=True)
        if not (digits := match["digits"]) or len(digits) > limits.NUMBER_DIGITS:
            continue
        if start < grouped_until and digits.startswith("0"):
            continue
        # `1 299` may be one number or two, so yield both readings.
        may_group = len(digits) <= 3 and digits.isdigit() and start >= grouped_until
        if may_group and (rest := _SPACED.match(text, end)):
            grouped_until = rest.end()
            if (whole := _number(digits + rest[0].replace(" ", ""), decimal)) is not None:
                yield _signed(text, whole, start, rest.end())
        number = _number(digits, decimal)
        if number is None:
            if "." not in digits:  # `1,2,4` is a list, where `1.2.4` is a version.
                for part in re.finditer(r"[0-9]+", digits):
                    yield Numeral(Decimal(part[0]), start + part.start(), start + part.end())
            continue
        if power := match["e"] or match["power"] or match["raised"]:
            number = number.scaleb(int(power.translate(RAISED)), DECIMALS)
        yield _signed(text, number, start, end)


def scaled(text: str, numeral: Numeral, is_price: bool = False) -> Numeral | None:
    """The number with the word or letter after it: `80 billion`, `128K`."""
    match = (_PRICE_SCALE if is_price else _SCALE).match(text, numeral.end)
    if not match:
        return None
    number = numeral.number.scaleb(POWERS[(match[1] or match[2]).strip().lower()], DECIMALS)
    return numeral._replace(number=number, end=match.end())


def _spelled(words: str) -> Decimal:
    total = 0
    for word in re.findall(r"[a-z]+", words.lower()):
        total = total * 100 if word == "hundred" else total + _WORDS.get(word, 0)
    return Decimal(total)


def _number(digits: str, decimal: str) -> Decimal | None:
    digits = _GROUPING.sub("", digits)
    for mark in (decimal, "," if decimal == "." else "."):
        if _FORMS[mark].fullmatch(digits):
            return Decimal(digits.replace("," if mark == "." else ".", "").replace(",", "."))
    return None


def _signed(text: str, number: Decimal, start: int, end: int) -> Numeral:
    """A dash is a minus only at the start of a word: `10-20` is a range."""
    before = text[max(start - 2, 0) : start].rjust(2)
    if before[1] in "-−–" and (before[0].isspace() or before[0] in "([~≈=:<>≤≥"):
        return Numeral(number.copy_negate(), start - 1, end)
    return Numeral(number, start, end)
