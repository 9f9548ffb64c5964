"""Text on a chart: measuring it, cutting it to fit, and finding free room for it."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

FONT_SIZE = 13
LINE = 15
NAME_WIDTH = 130  # The greatest width of a name, a value or a tick's text in the plot.
Point = tuple[float, float]
_Box = tuple[float, float, float, float]
_UNFIT_FOR_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_MARKER = 5
_CELL = 3


def width_of(text: str) -> float:
    """A slight overestimate of the width in Arial, in pixels. It needs no installed font."""
    return FONT_SIZE * sum(map(_em, text))


def _em(character: str) -> float:
    if character in "mwMW%@" or unicodedata.east_asian_width(character) in "WF":
        return 1
    return 0.33 if character in " iIjltfr.,:;'|()-/" else 0.73 if character.isupper() else 0.57


def clipped(text: str, width: float) -> str:
    """The text as one line with no control characters, cut with … if it is too wide."""
    text = " ".join(_UNFIT_FOR_XML.sub(" ", text[:300]).split())
    if width_of(text) <= width:
        return text
    while text and width_of(text + "…") > width:
        text = text[:-1]
    return text.rstrip() + "…"


def wrapped(text: str, width: float) -> list[str]:
    """The text as one line if it fits, else as two."""
    text = clipped(text, 3 * width)
    if width_of(text) <= width:
        return [text]
    first = textwrap.wrap(text, len(clipped(text, width)))[0]
    return [first, clipped(text[len(first) :], width)]


@dataclass
class Space:
    """Tracks which cells of a grid over the plot are drawn on, so that labels can avoid them."""

    width: float
    height: float
    taken: set[tuple[int, int]] = field(default_factory=set)

    def add_marker(self, point: Point) -> None:
        x, y = point
        self.taken.update(_cells((x - _MARKER, y - _MARKER, x + _MARKER, y + _MARKER)))

    def add_line(self, points: Sequence[Point]) -> None:
        for (x, y), (to_x, to_y) in pairwise(points):
            steps = int(max(abs(to_x - x), abs(to_y - y))) + 1
            for share in (at / steps for at in range(steps)):
                here = x + (to_x - x) * share, y + (to_y - y) * share
                self.taken.update(_cells((*here, *here)))

    def claim(self, text: str, near: Point) -> Point | None:
        """Reserve room for a label beside a marker. Returns its centre, or None if none is free."""
        across, down = width_of(text) / 2, FONT_SIZE / 2 - 1
        beside, over, (x, y) = across + _MARKER + _CELL, down + _MARKER + _CELL, near
        shifts = [(beside, 0.0), (-beside, 0), (0, -over), (0, over)]
        shifts += [(side * across, up * over) for up in (-1, 1) for side in (1, -1)]
        for right, low in shifts:
            box = (x + right - across, y + low - down, x + right + across, y + low + down)
            is_inside = box[0] >= 0 and box[2] <= self.width + 8 and -12 <= box[1] <= self.height
            if is_inside and box[3] <= self.height and self.taken.isdisjoint(_cells(box)):
                self.taken.update(_cells(box))
                return x + right, y + low
        return None


def _cells(box: _Box) -> Iterable[tuple[int, int]]:
    left, top, right, bottom = (int(edge // _CELL) for edge in box)
    return ((x, y) for x in range(left, right + 1) for y in range(top, bottom + 1))
