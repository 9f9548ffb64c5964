"""Gives the bare numbers of a table the unit in their row or column heading."""

import re
from dataclasses import dataclass, replace

from sourcebook.evidence.matching.figures import Figure
from sourcebook.evidence.matching.printed_units import PrintedUnit, unit_at
from sourcebook.records.units import Unit

_MOST_HEADING_ROWS = 4
_LONGEST_HEADING = 120
_WORD_START = re.compile(r"(?<![\w/-])[^\W\d_]|%")
_SET_OFF = re.compile(r"(?:^|\s)[(\[]$|(?:,|\bin|\s/)\s$")
# A column with such a heading holds ratios, so it does not take the unit of the row.
_COMPARES = re.compile(r"\b(?:factor|ratio|speed-?up)\b", re.I)


@dataclass(slots=True)
class Passage:
    """A paragraph or a cell."""

    text: str
    starts: list[int]  # The offset in `text` at which each line starts.
    lines: list[int]  # The number of each of those lines in the snapshot.
    figures: list[Figure]
    heading: str = ""  # For a cell: the words of its row's and its column's heading.


def apply_headings(rows: list[list[Passage]], own_units: tuple[str, ...]) -> None:
    names: dict[int, str] = {}
    column_units: dict[int, tuple[Unit, ...]] = {}
    in_head = True
    for number, row in enumerate(rows):
        # A first row may hold numbers and still be headings: years, or model numbers.
        has_data = any(_is_data(cell) for cell in row) or any(_has_unit(cell) for cell in row[1:])
        in_head = in_head and number < _MOST_HEADING_ROWS and (not has_data or not names)
        _fill_row(row, names, column_units, own_units)
        if in_head and len(row) > 1:
            is_first = not names
            for column, cell in enumerate(row):
                if is_first:
                    names[column] = "" if _has_unit(cell) else cell.text[:_LONGEST_HEADING]
                if unit := _named_unit(cell, own_units):
                    column_units[column] = unit.readings


def _fill_row(
    row: list[Passage],
    names: dict[int, str],
    column_units: dict[int, tuple[Unit, ...]],
    own_units: tuple[str, ...],
) -> None:
    row_units = _unit_cell(row, names, own_units)
    row_name = row[0].text if row and len(row[0].text) <= _LONGEST_HEADING else ""
    for column, cell in enumerate(row):
        name = names.get(column, "")
        if cell.figures and len(cell.text) <= 40:
            cell.heading = ", ".join(filter(None, (row_name if column else "", name)))
        units = column_units.get(column) or (() if _COMPARES.search(name) else row_units)
        if unit := _named_unit(cell, own_units):
            row_units = unit.readings
        elif units:
            cell.figures = [
                replace(figure, units=units) if figure.is_open else figure
                for figure in cell.figures
            ]


def _is_data(cell: Passage) -> bool:
    return any(figure.is_open and figure.start <= 1 for figure in cell.figures)


def _has_unit(cell: Passage) -> bool:
    return any(figure.units and figure.start <= 1 for figure in cell.figures)


def _unit_cell(
    row: list[Passage], names: dict[int, str], own_units: tuple[str, ...]
) -> tuple[Unit, ...]:
    """The unit in this row's cell under `Unit`, a column that data sheets often have."""
    for column, cell in enumerate(row):
        is_unit_column = names.get(column, "").lower() in ("unit", "units")
        if is_unit_column and (unit := unit_at(cell.text, 0, own_units)):
            return unit.readings
    return ()


def _named_unit(cell: Passage, own_units: tuple[str, ...]) -> PrintedUnit | None:
    """The unit that a heading names: `Memory (GB)`, `Power, W` or `Peak TFLOPS`."""
    text = cell.text
    if len(text) > _LONGEST_HEADING or _is_data(cell):
        return None
    found: PrintedUnit | None = None
    end = 0
    for word in _WORD_START.finditer(text):
        at = word.start()
        if at < end or any(figure.start <= at < figure.end for figure in cell.figures):
            continue
        if unit := unit_at(text, at, own_units):
            end = unit.end
            if _SET_OFF.search(text, 0, at) and text[end : end + 1] in ")],;":
                return unit
            if unit.is_clear or word[0] == "%":
                found = found or unit
    return found
