"""Pairs each number in a paragraph or a cell with its unit."""

import re
from decimal import Decimal
from typing import NamedTuple

from sourcebook.evidence.matching.numerals import YEAR, Numeral, numerals, scaled
from sourcebook.evidence.matching.printed_units import PrintedUnit, unit_at
from sourcebook.records.units import Unit, parse_unit
from sourcebook.records.units.names import CURRENCY_SIGN

_MOST_WORDS_BETWEEN = 4
_TOUCHING = re.compile(r"\+?(?:[*†‡]{1,2}(?=\s))?(?:\s|[-‑])?")
# A word that describes a figure, as in `1,299 dense FP8 TFLOPS`, or some in brackets.
_BETWEEN = re.compile(r"([^\W\d_](?:[\w+-]|/\s?(?=[^\W\d_]))*|\([^\W\d_][^()]{0,30}\))\s")
# The search for a number's unit stops at these words, and at any word that ends in -s.
_PHRASE_END = re.compile(
    r"a|an|and|are|as|at|be|but|by|each|for|from|has|have|in|is|its|of|on|or|over|per|than|that"
    r"|the|to|use[sd]?|vs|was|were|when|which|while|with|(?-i:[a-z]+[^Ss]s)",
    re.I,
)
_RANGE = re.compile(r"\s?[-–—/]\s?|,?\s(?:to|and|or|through|vs\.?|versus)\s")
_FORMAT_AND = re.compile(r"\s[A-Z]+[0-9][\w/]*(?:,|,?\s(?:and|or))\s")
_UNCOUNTED = "(?:to|and|or|with|per|for|at|in|on|each|dense|sparse|max|min)"
_COUNTED = re.compile(rf"[^\W¹²³⁴-⁹]|\s?×|[-\s](?!{_UNCOUNTED}\b)[a-z]")
# Where the unit of a label may start. `Table(s) 3` has no space before its bracket.
_LABEL = re.compile(r"(?<!\S)(?:[(\[](?:in )?|(?=[^\s:]{1,24}:))")
_LABEL_END = re.compile(r"(?:[)\]]|:)[\s:=]{0,3}[~≈<>≤≥]?")
_CURRENCY = re.compile(rf"(?:({CURRENCY_SIGN})|\b([A-Z]{{3}})) ?\(?\Z")
_PER = re.compile(r"\s?/\s?|\s(?:per|an?)\s")
_MARGIN = re.compile(r"\s?(?:±|\+/[-−])\s?")


class Figure(NamedTuple):
    """A number in a snapshot's text, with the unit that is printed for it."""

    number: Decimal
    units: tuple[Unit, ...]  # Empty for a bare number; several if the spelling is ambiguous.
    start: int  # Offsets in the text of its paragraph or cell.
    end: int
    is_word: bool = False  # It is spelled out, as `eight` is.
    is_open: bool = False  # No unit or noun follows it, so it may take a heading's unit.
    digits: Decimal | None = None  # If `number` includes a scale: the 5 of `5 million`.
    is_unit_sure: bool = True  # False for the unit of a whole table, which may not hold for it.
    is_joined: bool = False  # It is one statement with the next figure: `10–20 W`, `8 or 16 GB`.


def read_figures(text: str, own_units: tuple[str, ...] = (), decimal: str = ".") -> list[Figure]:
    """The figures in `text`, which must have no runs of white space."""
    figures = []
    for numeral in numerals(text, decimal):
        price = _price(text, numeral, own_units)
        if not (larger := scaled(text, numeral, bool(price))):
            figures.append(_figure(text, numeral, price or _unit_after(text, numeral, own_units)))
            continue
        # `5 B` may be bytes and `300 K` kelvins, but `€5 million` does not say €5.
        if not price and (unit := _unit_after(text, numeral, own_units, most_words=0)):
            figures.append(_figure(text, numeral, unit))
        unit = _price(text, larger, own_units) or _unit_after(text, larger, own_units)
        figures.append(_figure(text, larger, unit)._replace(digits=numeral.number))
    _share_units(text, figures)
    if figures and any(mark in text for mark in "([:"):
        _take_from_labels(text, figures, own_units)
    return figures


def _figure(text: str, numeral: Numeral, unit: PrintedUnit | None) -> Figure:
    number, start, end, is_word = numeral
    if unit:
        return Figure(number, unit.readings, start, unit.end, is_word)
    is_open = not is_word and not _COUNTED.match(text, end) and text[start - 1 : start] != "x"
    return Figure(number, (), start, end, is_word, is_open)


def _unit_after(
    text: str, numeral: Numeral, own_units: tuple[str, ...], most_words: int = _MOST_WORDS_BETWEEN
) -> PrintedUnit | None:
    touching = _TOUCHING.match(text, numeral.end)
    at = touching.end() if touching else numeral.end
    if unit := unit_at(text, at, own_units):
        is_next_label = text[at - 1] == "\n" and text.startswith(":", unit.end)
        # A sign before the next number is that number's: `2023 $5`.
        is_next_price = unit.readings[0].is_money and re.match(r"[0-9]", text[unit.end :][:1])
        return None if is_next_label or is_next_price else unit
    if not text[at - 1].isspace():
        return None
    for _ in range(most_words):
        word = _BETWEEN.match(text, at)
        if not word or _PHRASE_END.fullmatch(word[1]):
            return None
        # A capital after a line break starts the next entry of a list more often than not.
        if text[at - 1] == "\n" and word[1].istitle() and word[1].isalpha():
            return None
        at = word.end()
        if (unit := unit_at(text, at, own_units)) and unit.is_clear and not unit.is_word:
            return unit
    return None


def _price(text: str, numeral: Numeral, own_units: tuple[str, ...]) -> PrintedUnit | None:
    """The unit of `$21.50 per hour` or `USD 21.50`."""
    sign = _CURRENCY.search(text, max(numeral.start - 5, 0), numeral.start)
    money = unit_at(sign[1] or sign[2], 0, own_units) if sign else None
    if not money or money.is_word or not money.readings[0].is_money:
        return None
    per = _PER.match(text, numeral.end)
    below = unit_at(text, per.end(), own_units) if per else None
    if not below or below.readings[0].is_money:  # `$3/$15` is two prices.
        return PrintedUnit(money.readings, numeral.end, True)
    names = (f"{one.text}/{below.readings[0].text}" for one in money.readings)
    rates = filter(None, (parse_unit(name, own_units) for name in names))
    return PrintedUnit((*rates, *money.readings), below.end, True)


def _share_units(text: str, figures: list[Figure]) -> None:
    """In `10–20 GB`, `$5–8 million` and `79 BF16 and 20 FP32 TFLOPS` one unit serves all."""
    in_list = False
    for at in range(len(figures) - 2, -1, -1):
        left, right = figures[at], figures[at + 1]
        between = text[left.end : right.start] if right.start - left.end < 60 else ""
        between = between.rstrip("$€£")
        is_side = between.strip() in ("x", "×") and any(map(_is_length, right.units))
        is_range = is_side or _RANGE.fullmatch(between) or _MARGIN.fullmatch(between)
        is_in_name = text[max(left.start - 1, 0) : left.start] == "-"  # `Llama-3-8B`.
        is_shared = bool(is_range or (in_list and between.strip() == ",")) and not is_in_name
        is_price = bool(left.units) and left.units[0].is_money
        if is_shared and is_price and not right.units:
            figures[at + 1] = right = right._replace(units=left.units, is_open=False)
        is_dash = is_shared and between.strip() in ("-", "–", "to", "±")
        if is_shared and (is_dash or not left.units):
            figures[at] = left = left._replace(is_joined=True)
        has_no_scale = left.digits is None and (is_price or not left.units)
        if is_shared and right.digits and has_no_scale and left.number < right.digits:
            number = left.number * right.number / right.digits
            figures[at] = left = left._replace(number=number, digits=left.number)
        is_year = YEAR.fullmatch(text, left.start, left.end) and right.number < 1000
        can_share = bool(right.units) and not (left.units or is_in_name or is_year)
        in_list = can_share and bool(is_shared or _FORMAT_AND.fullmatch(between))
        if in_list:
            figures[at] = left._replace(units=right.units, is_open=False)


def _is_length(unit: Unit) -> bool:
    return unit.dimension == (("m", 1),)


def _take_from_labels(text: str, figures: list[Figure], own_units: tuple[str, ...]) -> None:
    """Give numbers the unit in the label before them: `Bandwidth (TB/s) 0.8`, `Power, W: 700`."""
    labels: dict[int, tuple[Unit, ...]] = {}
    taken = {figure.end for figure in figures if figure.units}
    for start in _LABEL.finditer(text):
        unit = unit_at(text, start.end(), own_units)
        if not unit or unit.end in taken:
            continue
        is_set_off = bool(start[0]) or text.endswith((", ", " in "), 0, start.end())
        if (is_set_off or unit.is_clear) and (end := _LABEL_END.match(text, unit.end)):
            labels[end.end()] = unit.readings
    for at, figure in enumerate(figures):
        if figure.is_open and (units := labels.get(figure.start)):
            figures[at] = figure._replace(units=units, is_open=False)
            if text[figure.end : figure.end + 1] in (" ", "-", "–", "/"):
                labels[figure.end + 1] = units
