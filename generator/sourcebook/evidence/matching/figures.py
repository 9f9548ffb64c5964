"""Pairs each number in a paragraph or a cell with its unit."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal

from sourcebook.evidence.matching.numerals import Numeral, numerals, scaled
from sourcebook.evidence.matching.printed_units import PrintedUnit, unit_at
from sourcebook.records.units import Unit, defined_units, parse_unit
from sourcebook.records.units.names import CURRENCY_SIGNS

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
_COUNTED = re.compile(r"[^\W¹²³⁴-⁹]|\s?×|[-\s](?!(?:to|and|or|with|dense|sparse|max|min)\b)[a-z]")
# Where the unit of a label may start. `Table(s) 3` has no space before its bracket.
_LABEL = re.compile(r"(?<!\S)(?:[(\[](?:in )?|(?=[^\s:]{1,24}:))")
_LABEL_END = re.compile(r"(?:[)\]]|:)[\s:=]{0,3}[~≈<>≤≥]?")
_CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
_CURRENCY_CODE = re.compile(r"\b(USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY) $")
_PER = re.compile(r"\s?/|\sper\s")


@dataclass(frozen=True, slots=True)
class Figure:
    """A number in a snapshot's text, with the unit that is printed for it."""

    number: Decimal
    units: tuple[Unit, ...]  # Empty for a bare number; several if the spelling is ambiguous.
    start: int  # Offsets in the text of its paragraph or cell.
    end: int
    is_word: bool = False  # It is spelled out, as `eight` is.
    is_open: bool = False  # No unit or noun follows it, so it may take a heading's unit.


def read_figures(text: str, own_units: tuple[str, ...] = (), decimal: str = ".") -> list[Figure]:
    """The figures in `text`, which must have no runs of white space."""
    figures = []
    for numeral in numerals(text, decimal):
        figures.append(_figure(text, numeral, own_units))
        if larger := scaled(text, numeral):
            figures[-1] = _figure(text, numeral, own_units, most_words=0)
            if _price(text, numeral, own_units):  # `€5 million` does not say €5.
                figures[-1] = Figure(numeral.number, (), numeral.start, numeral.end)
            figures.append(_figure(text, larger, own_units))
    _share_units(text, figures)
    if figures and any(mark in text for mark in "([:"):
        _take_from_labels(text, figures, own_units)
    return figures


def _figure(
    text: str, numeral: Numeral, own_units: tuple[str, ...], most_words: int = _MOST_WORDS_BETWEEN
) -> Figure:
    number, start, end, is_word = numeral
    if unit := _price(text, numeral, own_units) or _unit_after(
        text, numeral, own_units, most_words
    ):
        return Figure(number, unit.readings, start, unit.end, is_word)
    is_open = not is_word and not _COUNTED.match(text, end) and text[start - 1 : start] != "x"
    return Figure(number, (), start, end, is_word, is_open)


def _unit_after(
    text: str, numeral: Numeral, own_units: tuple[str, ...], most_words: int
) -> PrintedUnit | None:
    touching = _TOUCHING.match(text, numeral.end)
    at = touching.end() if touching else numeral.end
    if unit := unit_at(text, at, own_units):
        is_next_label = text[at - 1] == "\n" and text.startswith(":", unit.end)
        return None if is_next_label else unit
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
        if (unit := unit_at(text, at, own_units)) and unit.is_clear:
            return unit
    return None


def _price(text: str, numeral: Numeral, own_units: tuple[str, ...]) -> PrintedUnit | None:
    """`$21.50 per hour` or `USD 21.50`, for a project that has $ or USD among its units."""
    sign, own = text[numeral.start - 1 : numeral.start], defined_units(own_units)
    code = _CURRENCY_CODE.search(text, max(numeral.start - 5, 0), numeral.start)
    names = (sign * (sign in CURRENCY_SIGNS), _CURRENCIES.get(sign), code and code[1])
    name = next((one for one in names if one in own), None)
    if not name or not (money := parse_unit(name, own_units)):
        return None
    per = _PER.match(text, numeral.end)
    below = unit_at(text, per.end(), own_units) if per else None
    if below and (rate := parse_unit(f"{name}/{below.readings[0].text}", own_units)):
        return PrintedUnit((rate, money), below.end, True)
    return PrintedUnit((money,), numeral.end, True)


def _share_units(text: str, figures: list[Figure]) -> None:
    """In `10–20 GB`, `8, 16 or 32 GB` and `79 BF16 and 20 FP32 TFLOPS` one unit serves all."""
    in_list = False
    for at in range(len(figures) - 2, -1, -1):
        left, right = figures[at], figures[at + 1]
        between = text[left.end : right.start] if right.start - left.end < 60 else ""
        is_joined = _RANGE.fullmatch(between) or _FORMAT_AND.fullmatch(between)
        is_in_name = text[max(left.start - 1, 0) : left.start] == "-"  # `Llama-3-8B`.
        can_share = bool(right.units) and not (left.units or is_in_name)
        in_list = can_share and bool(is_joined or (in_list and between.strip() == ","))
        if in_list:
            figures[at] = replace(left, units=right.units, is_open=False)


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
            figures[at] = replace(figure, units=units, is_open=False)
            if text[figure.end : figure.end + 1] in (" ", "-", "–", "/"):
                labels[figure.end + 1] = units
