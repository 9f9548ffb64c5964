"""Finds rows of a table that are probably not data: totals, units, titles and remarks.

A correct table must give no warning, so a word alone is seldom enough: a company may be called
Total, and a record may have only a name.
"""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from sourcebook.base.parsed import Formatted
from sourcebook.records.readers.tables.sheet_row import SheetRow
from sourcebook.records.units import parse_unit


class StrayRow(NamedTuple):
    """A row that is probably not data, with the column of the cell to point at."""

    kind: Literal["total", "units", "remark"]
    row: SheetRow
    column: int


_FIGURE = re.compile(r"[^\w(\[]{0,3}(\d[\d.,' ]*)")
_SUM_WORD = re.compile(
    r"\b(?:(?:sub)?totaa?l[es]?|sum(?:me|a)?|somme|(?:ins)?gesamt\w*|zwischensumme|toplam|итого"
    r"|всего|overall|(?P<mean>average|mean|avg))\b|^all\b|[合总總小][计計]",
    re.I,
)
_TOTAL = re.compile(r"(grand )?totals?:?|sub-?total\b.*", re.I)
_REMARK = re.compile(
    r"(sources?|notes?|remarks?|n\.?b\.?) ?(:|$)|[*†‡©]|# |\(\w\) |\d\) |[¹²³]", re.I
)
_UNIT = re.compile(r"\(.+\)|\[.+\]|in \S+|[$€£¥].*|USD|EUR|GBP|pcs|min|years?|days?|[-–]")
_LONGEST_LABEL = 40
_SAMPLE_ROWS = 1000
TITLE_LABEL = re.compile(r".*:|\w+ed (by|on|at)|as (of|at)", re.I)  # As in `Exported by,Ann`.


def has_figure(row: SheetRow) -> bool:
    return any(map(_FIGURE.match, row.cells.values()))


def stray_rows(rows: Sequence[SheetRow], first_column: int) -> list[StrayRow]:
    """The rows below the header that are probably not data."""
    totals = {stray.row.line: stray for stray in _totals(rows)}
    others = [row for row in rows if row.line not in totals]
    usual = _UsualRows(others, first_column, max(totals, default=math.inf))
    short = (row for row in others if len(row.cells) < 3 or not has_figure(row))
    return [*totals.values(), *filter(None, map(usual.stray, short))]


def _totals(rows: Sequence[SheetRow]) -> Iterator[StrayRow]:
    """Rows with a word such as Total, whose figures add up the rows above or below them."""
    labels = {at: found for at, row in enumerate(rows) if (found := _sum_word(row))}
    if not labels or len(rows) < 2:
        return
    groups = [_Sums()]  # The rows between those with such a word.
    everything = _Sums()
    for at, row in enumerate(rows):
        if at in labels:
            groups.append(_Sums())
        else:
            figures = _figures(row)
            groups[-1].add(figures)
            everything.add(figures)
    last = max((at for at, row in enumerate(rows) if len(row.cells) > 1), default=len(rows) - 1)
    for number, (at, (column, is_mean)) in enumerate(labels.items()):
        row = rows[at]
        word = _TOTAL.fullmatch(row.cells[column]) if column == min(row.cells) else None
        is_sure = word and (at >= last or word[0].lower() != "total")
        sums = (groups[number], groups[number + 1], everything)
        fewest = 1 if row.cells[column].lower().endswith("total") else 2
        if is_sure or any(one.explains(_figures(row), is_mean, fewest) for one in sums):
            yield StrayRow("total", row, column)


def _sum_word(row: SheetRow) -> tuple[int, bool] | None:
    """The column of a label such as `North total`, and whether it names a mean."""
    for column, cell in row.cells.items():
        if cell[0].isdigit() and cell[-1].isdigit():
            continue
        if len(cell) <= _LONGEST_LABEL and (word := _SUM_WORD.search(cell)):
            return column, bool(word["mean"])
    return None


def _figures(row: SheetRow) -> dict[int, float]:
    """The number that each cell starts with, read loosely: it only decides on a warning."""
    figures = {}
    for column, cell in row.cells.items():
        if match := _FIGURE.match(cell.exact if isinstance(cell, Formatted) else cell):
            digits = re.sub(r"[' ]|[.,](?=.*[.,])|,(?=\d{3}\b)", "", match[1][:40])
            sign = -1 if re.search("[-−]", match[0]) else 1
            figures[column] = sign * float(digits.replace(",", "."))
    return figures


class _Sums:
    """The sum and the count of the figures in each column of some rows."""

    def __init__(self) -> None:
        self.sums: dict[int, float] = {}
        self.counts: Counter[int] = Counter()

    def add(self, figures: dict[int, float]) -> None:
        self.counts.update(figures.keys())
        for column, figure in figures.items():
            self.sums[column] = self.sums.get(column, 0) + figure

    def explains(self, figures: dict[int, float], is_mean: bool, fewest_rows: int) -> bool:
        """Whether half of `figures` or more are these sums, or means, give or take rounding."""
        fitting = sum(
            math.isclose(figure * (count if is_mean else 1), self.sums[column], rel_tol=0.005)
            for column, figure in figures.items()
            if figure and (count := self.counts[column]) >= fewest_rows
        )
        return 2 * fitting >= len(figures) > 0


@dataclass
class _UsualRows:
    """Statistics of a table's rows, used to tell rows of units and remarks from data."""

    rows: Sequence[SheetRow]
    first_column: int
    last_total_line: float

    @cached_property
    def full(self) -> list[SheetRow]:
        return [row for row in self.rows if len(row.cells) > 1 and has_figure(row)]

    @cached_property
    def share_of_figures(self) -> dict[int, float]:
        """For each column, the share of its cells that start with a number."""
        cells = [item for row in self.full[:_SAMPLE_ROWS] for item in row.cells.items()]
        held = Counter(column for column, _ in cells)
        figures = Counter(column for column, cell in cells if _FIGURE.match(cell))
        return {column: count / held[column] for column, count in figures.items()}

    @cached_property
    def most_words(self) -> float:
        names = (row.cells.get(self.first_column, "") for row in self.rows if len(row.cells) > 1)
        return max((len(name.split()) for name in names), default=math.inf)

    @cached_property
    def has_few_blanks(self) -> bool:
        return 2 * sum(row.follows_blank for row in self.rows) <= len(self.rows)

    def stray(self, row: SheetRow) -> StrayRow | None:
        column = min(row.cells)
        # Words where the other rows have numbers.
        misfits = [
            cell
            for at, cell in row.cells.items()
            if not (_FIGURE.match(cell) or cell.lower() in ("n/a", "n/d"))
            and self.share_of_figures.get(at, 0) > 0.5
        ]
        if misfits and not has_figure(row) and self._holds_units(row, misfits):
            return StrayRow("units", row, column)
        return StrayRow("remark", row, column) if self._is_remark(row, misfits) else None

    def _holds_units(self, row: SheetRow, misfits: list[str]) -> bool:
        label = row.cells.get(self.first_column, "")
        if label.lower().strip("(:)[]") in ("unit", "units"):
            return True
        unlike = [cell for cell in row.cells.values() if not _is_unit(cell)]
        if not label or _UNIT.fullmatch(label):  # The row has no name.
            return len(unlike) < len(misfits) and all(cell in misfits for cell in unlike)
        units = (parse_unit(cell[:20].strip("()[]"), ()) for cell in misfits)
        return row is self.rows[0] and all(units)

    def _is_remark(self, row: SheetRow, misfits: list[str]) -> bool:
        text, is_alone = row.cells[min(row.cells)], len(row.cells) == 1
        if has_figure(row) and not is_alone:  # As in `Exported:,2026-03-01`.
            first = self.rows[0].cells.get(self.first_column, "")
            return bool(TITLE_LABEL.fullmatch(text)) and not TITLE_LABEL.fullmatch(first)
        if not (is_alone or misfits):
            return False
        if self.full and (
            (row.follows_blank and self.has_few_blanks)
            or row.line > self.last_total_line > self.full[-1].line
            or (is_alone and misfits and len(self.full) > 1)
        ):
            return True
        is_marked = _REMARK.match(text) and self.most_words < math.inf
        return bool(is_marked) or (is_alone and _is_prose(text, self.most_words))


def _is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell) or parse_unit(cell[:20], ()))


def _is_prose(text: str, most_words: float) -> bool:
    """Whether `text` looks like a sentence, given that names have up to `most_words` words."""
    words = text.split()
    is_wordy = len(words) > most_words + 1 and sum(word.islower() for word in words) > 1
    is_sentence = text.endswith(".") and words[-1].islower() and len(words) > most_words
    return is_wordy or is_sentence or (text.endswith(":") and most_words < math.inf)
