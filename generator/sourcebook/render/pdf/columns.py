"""Fits a table to the paper: upright or on its side, its type size, and each column's width."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sourcebook.render.pdf.source import BREAK

# In points: A4 inside the margins that style.typ sets.
UPRIGHT, SIDEWAYS = 453, 751
_UPRIGHT_SIZES, _SIDEWAYS_SIZES = (9, 8.5, 8), (9, 8.5, 8, 7.5, 7)
_PADDING = 0.9  # In ems, both sides of a cell together.
_PROSE = 12  # In ems: sentences are hard to read in less.
_SHORT = 8  # In ems: a cell such as `2,517 TFLOPS` is better kept on one line.
_RUN = re.compile(rf"[^ {BREAK}]+?(?:(?<=[^\W\d]-)(?=[^\W\d])|(?=[ {BREAK}]|$))")


class _Need(NamedTuple):
    """Widths of a column, in ems, from the least that prevents overprinting upward."""

    least: float
    readable: float
    good: float
    whole: float


@dataclass(frozen=True)
class Part:
    """Some columns, by position, which stand side by side."""

    columns: list[int]
    widths: list[float]
    tallest_row: float  # In points, roughly; so is the height.
    height: float


@dataclass(frozen=True)
class Fit:
    is_sideways: bool
    size: float
    parts: list[Part]


def fit(rows: Sequence[Sequence[str]], glyphs: Mapping[str, float], upright: float) -> Fit:
    """`rows` holds the text of each cell, the header first."""

    def width(text: str) -> float:
        return sum(max(glyphs[one], _at_least(one)) for one in text if one != BREAK)

    wholes = [[width(cell) for cell in row] for row in rows]
    needs = []
    for at in range(len(rows[0])):
        runs = {run for row in rows for run in _RUN.findall(row[at])}
        least = min(max(map(width, runs), default=0), 2 * _PROSE)
        head, *body = (row[at] for row in wholes)
        longest = max(body, default=0)
        readable = max(least, min(longest / 3, _PROSE))
        good = max(readable, min(longest, _SHORT), min(head / 2 + 1, head, _SHORT))
        needs.append(
            _Need(*(one + _PADDING for one in (least, readable, good, max(head, longest, good))))
        )

    def part(columns: list[int], room: float, size: float) -> Part:
        widths = _shared([needs[at] for at in columns], room / size)
        lines = [
            max(
                math.ceil(row[at] / (ems - _PADDING + 0.01))
                for at, ems in zip(columns, widths, strict=True)
            )
            for row in wholes
        ]
        heights = [(1.25 * count + 0.8) * size for count in lines]
        return Part(columns, [one * size for one in widths], max(heights), sum(heights))

    every = list(range(len(needs)))
    tries = [(False, upright, size, "good") for size in _UPRIGHT_SIZES]
    tries += [(False, upright, size, "readable") for size in _UPRIGHT_SIZES[1:]]
    tries += [(True, SIDEWAYS, size, "readable") for size in _SIDEWAYS_SIZES]
    for is_sideways, room, size, level in tries:
        if sum(getattr(need, level) for need in needs) * size <= room:
            return Fit(is_sideways, size, [part(every, room, size)])
    size = _UPRIGHT_SIZES[-1]
    return Fit(True, size, [part(one, SIDEWAYS, size) for one in _split(needs, SIDEWAYS / size)])


def _at_least(character: str) -> float:
    """A glyph from one of the machine's fonts has not been measured."""
    return 1.25 if unicodedata.east_asian_width(character) in "WF" else 0


def _shared(needs: Sequence[_Need], room: float) -> list[float]:
    """Every column gets each level of width before any gets more; the rest is shared out."""
    widths = [need.least for need in needs]
    for wanted in [*zip(*needs, strict=True)][1:]:
        spare, lacking = room - sum(widths), sum(wanted) - sum(widths)
        share = max(min(spare / lacking, 1), 0) if lacking else 0
        widths = [has + (want - has) * share for has, want in zip(widths, wanted, strict=True)]
    spare = max(room - sum(widths), 0) / len(widths)
    return [one + spare for one in widths]


def _split(needs: Sequence[_Need], room: float) -> list[list[int]]:
    """Too many columns for any page: parts of like width, each of which repeats the first."""
    room -= needs[0].readable
    total = sum(need.readable for need in needs[1:])
    even = total / math.ceil(total / room * 1.05)
    parts, used = [[0]], 0.0
    for at, need in enumerate(needs[1:], 1):
        if used >= even or used + need.readable > room:
            parts.append([0])
            used = 0
        parts[-1].append(at)
        used += need.readable
    return parts
