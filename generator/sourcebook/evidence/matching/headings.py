"""Gives the bare numbers of a table the unit and the scale that its labels or caption name."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sourcebook.evidence.matching.cells import is_data
from sourcebook.evidence.matching.figures import Figure, read_figures
from sourcebook.evidence.matching.numerals import CURRENCY_CODES, POWERS, RAISED
from sourcebook.evidence.matching.passages import Passage
from sourcebook.evidence.matching.printed_units import unit_at
from sourcebook.records.numbers import DECIMALS
from sourcebook.records.units import Unit
from sourcebook.records.units.names import CURRENCY_SIGN, CURRENCY_SIGNS

_WORD_START = re.compile(rf"(?<![\w/-])[^\W\d_]|(?<=[⁰¹²³⁴-⁹])[^\W\d_⁰¹²³⁴-⁹]|[%°{CURRENCY_SIGNS}]")
_SET_OFF = re.compile(
    r"(?:^|[(\[,;\\]|\bin|\bof|\s/|[⁰¹²³⁴-⁹]|10\^\d+|illions?|thousands?)\s?$", re.I
)
_MONEY = rf"(?:{CURRENCY_SIGN}|\b(?:{CURRENCY_CODES}))"
_SCALE = re.compile(
    r"(?<![0-9.] )(?<!per )\b(?P<word>(?i:thousand|[mb]illion|trillion|bn|mn|mio))(?i:s)?\b"
    r"|(?<![0-9.,])10(?:\^\{?(?P<power>-?[0-9]{1,2})|(?P<raised>⁻?[⁰¹²³⁴-⁹]{1,2}))"
    rf"|(?:['’(]|{_MONEY} ?|[×x] ?1,?|\(1,?|\bin 1,?|\bin )(?P<zeros>000)s?(?![0-9,])"
    rf"|{_MONEY} ?(?P<after>[kKmMB]|bn)\b|\b(?P<before>[kmM]){_MONEY}"
    r"|[(\[]\^?(?P<letter>[KMBG])[)\]]"
)
# A column with such a heading holds ratios, so it does not take the unit of the row.
_COMPARES = re.compile(r"\b(?:factor|ratio|speed-?up)\b", re.I)
_UNIT_NOTE = re.compile(r"\(?(?:all \w+ )?in \S+$", re.I)  # A cell such as `in kilograms`.
_IS_UNIT_COLUMN = re.compile(r"units?", re.I)
_LOSS = re.compile(rf"[{CURRENCY_SIGNS} ]*\([{CURRENCY_SIGNS} ]*[0-9.,]+ ?%?\) ?%?")


class NamedUnit(NamedTuple):
    """What a label says about the numbers under it: `Mass (10²⁴ kg)`."""

    units: tuple[Unit, ...] = ()
    power: int = 0  # Of ten.


def apply_headings(rows: list[list[Passage]], own_units: tuple[str, ...]) -> None:
    """The cells must have their labels."""
    sign = _sign_of_accounts(rows, own_units)
    notes = [cell.text for row in rows for cell in row[:2] if _UNIT_NOTE.match(cell.text)][:1]
    for row in rows:
        corner = row[0].cell.column_labels if row and row[0].cell else ()
        unit_cells = [
            f"({cell.text})"
            for cell in row
            if cell.cell and any(map(_IS_UNIT_COLUMN.fullmatch, cell.cell.column_labels))
        ]
        for passage in row:
            if not (passage.figures and (cell := passage.cell)):
                continue
            if _LOSS.fullmatch(passage.text):
                passage.figures += [one._replace(number=-one.number) for one in passage.figures]
            if not any(one.is_open or _takes_scale(one) for one in passage.figures):
                continue
            near = [*unit_cells, *reversed(cell.column_labels)]
            if not any(map(_COMPARES.search, cell.column_labels)):
                near += (one for one in cell.row_labels[:3] if not one.endswith(corner))
            around = passage.around
            far = (*cell.groups, *corner, *notes, *around.leads, *around.headings[:1])
            sure = _first(tuple(near), own_units, False)
            likely = _first(far if cell.column else (), own_units, True)
            likely = NamedUnit(likely.units or sign, likely.power)
            passage.figures = [
                reading for one in passage.figures for reading in _readings(one, sure, likely)
            ]


def _sign_of_accounts(rows: list[list[Passage]], own_units: tuple[str, ...]) -> tuple[Unit, ...]:
    """Accounts print `$` only in their first row of figures, often in a cell of its own."""
    first = next((row for row in rows if any(map(is_data, row[1:])) and row[0].text), [])
    signs = (re.match(CURRENCY_SIGN, cell.text) for cell in first)
    unit = next((unit_at(sign[0], 0, own_units) for sign in signs if sign), None)
    return unit.readings if unit else ()


def _readings(figure: Figure, sure: NamedUnit, likely: NamedUnit) -> list[Figure]:
    """`sure` is from the cell's row or column. `likely` is for the table, which has exceptions."""
    takes_scale = _takes_scale(figure)
    if not (figure.is_open or takes_scale):
        return [figure]
    own = figure.units or sure.units
    is_percent = any(unit.text == "%" for unit in own)
    has_other_unit = bool(sure.units) and not _is_money(own) and sure.units != likely.units
    power = sure.power or (0 if is_percent or has_other_unit else likely.power)
    read = figure._replace(units=own or likely.units, is_unit_sure=bool(own), is_open=False)
    if not (power and takes_scale):
        return [read]
    scaled = read._replace(number=figure.number.scaleb(power, DECIMALS), digits=figure.number)
    # "In millions, except per share": those are the amounts with cents.
    is_exception = (not sure.power or _is_money(own)) and figure.number.as_tuple().exponent == -2
    return [scaled, read] if is_exception else [scaled]


def _takes_scale(figure: Figure) -> bool:
    return figure.digits is None and (figure.is_open or _is_money(figure.units))


def _is_money(units: tuple[Unit, ...]) -> bool:
    return any(unit.is_money for unit in units)


@lru_cache(maxsize=1024)
def _first(labels: Sequence[str], own_units: tuple[str, ...], is_prose: bool) -> NamedUnit:
    if not is_prose:  # A column called `A` is in amperes only if no other label gives a unit.
        labels = sorted(labels, key=lambda label: len(label) == 1 and label.isalpha())
    named = [named_unit(label, own_units, is_prose) for label in labels]
    units = next((one.units for one in named if one.units), ())
    return NamedUnit(units, next((one.power for one in named if one.power), 0))


@lru_cache(maxsize=4096)
def named_unit(text: str, own_units: tuple[str, ...], is_prose: bool = False) -> NamedUnit:
    """The unit in `Memory (GB)`, `Power, W` or `Peak TFLOPS`. In prose, it must be set off."""
    power = 0
    if scale := _SCALE.search(text):
        word = scale["word"] or scale["after"] or scale["before"] or scale["letter"] or "k"
        digits = scale["power"] or scale["raised"]
        power = int(digits.translate(RAISED)) if digits else POWERS[word.lower()]
    # The unit of `64 GB model` belongs to its own number.
    own = [one for one in read_figures(text, own_units) if one.units]
    taken = [one for one in own if not (scale and scale.start() <= one.start < scale.end())]
    found: tuple[Unit, ...] = ()
    end = 0
    for word in _WORD_START.finditer(text):
        at = word.start()
        if at < end or any(figure.start - 1 <= at < figure.end for figure in taken):
            continue
        if not (unit := unit_at(text, at, own_units)):
            continue
        end = unit.end
        if scale and scale["letter"] and at == scale.start("letter"):
            is_count = re.search(r"param|token|count|number|#|size|op", text, re.I)
            return NamedUnit(found, power) if is_count else NamedUnit(unit.readings)
        is_closed = text[end : end + 1] in ")],;.:" or text.startswith((" per ", "/", " in "), end)
        is_alone = not at and end == len(text)
        is_set_off = _SET_OFF.search(text, 0, at) and is_closed and (at or is_alone)
        if is_set_off and not (is_alone and unit.is_word):
            return NamedUnit(unit.readings, power)
        if (
            _is_money(unit.readings)
            or (unit.is_clear and not (is_prose or unit.is_word))
            or unit.readings[0].text == "%"
        ):
            found = found or unit.readings
    return NamedUnit(found, power)
