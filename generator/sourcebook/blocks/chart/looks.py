"""Gives each series a colour, a marker and a dash that it keeps through a document.

A look is a number. There are ten colours, seven shapes and six dashes, so no two of the first 210
looks are alike.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import count

from sourcebook.base.colours import DARK_PAPER, distance, readable
from sourcebook.prose import nodes as n

# These are for paper and the light scheme. 40-figures.css has the dark ones, under the same names.
COLOURS = (
    "#3f51b5", "#d9730d", "#00897b", "#ad1457", "#3d9be0",
    "#6b4423", "#a98f00", "#b56ad8", "#23272f", "#8a919e",
)  # fmt: skip
# The same, dark enough for text.
TEXT_COLOURS = (
    "#3f51b5", "#b35900", "#00796b", "#ad1457", "#1a73b5",
    "#6b4423", "#857000", "#9647bd", "#23272f", "#69707d",
)  # fmt: skip
INK, AXIS, GRID, PAPER, PLAIN = "#1b1f2a", "#7b8291", "#e1e4ec", "#ffffff", "#aab0bc"
PAINT = re.compile(r' (fill|stroke)="(#\w{6})"(?=[^<>]*>)')  # A colour in Vega's SVG.
_VARIABLES = {
    colour: f"--sb-chart-{at}" for part in (COLOURS, TEXT_COLOURS) for at, colour in enumerate(part)
} | {
    INK: "--sb-chart-ink",
    AXIS: "--sb-chart-axis",
    GRID: "--sb-chart-grid",
    PAPER: "--sb-chart-paper",
    PLAIN: "--sb-chart-plain",
}
DASHES: tuple[list[int], ...] = ([], [7, 4], [2, 3], [10, 3, 2, 3], [4, 6], [14, 4])
SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-left")


def in_brand_colours(svg: str, brand_colour: str) -> str:
    new = _replacements(brand_colour)
    return PAINT.sub(lambda m: f' {m[1]}="{new.get(m[2], m[2])}"', svg) if new else svg


def variables(brand_colour: str) -> dict[str, str]:
    """For each colour that a chart may have, the CSS variable that changes it in the dark."""
    return _VARIABLES | {new: _VARIABLES[old] for old, new in _replacements(brand_colour).items()}


def dark_variables(brand_colour: str) -> dict[str, str]:
    """The variables that differ from those in 40-figures.css."""
    new = _replacements(brand_colour)
    return {_VARIABLES[old]: readable(new[old], DARK_PAPER) for old in COLOURS if old in new}


@cache
def _replacements(brand_colour: str) -> dict[str, str]:
    """The brand's colour comes first. The usual first colour replaces the one most like it."""
    if not brand_colour:
        return {}
    first = readable(brand_colour, least=4.5)  # The first series' name has this colour too.
    like = min(range(len(COLOURS)), key=lambda at: distance(COLOURS[at], first))
    return {COLOURS[like]: COLOURS[0], TEXT_COLOURS[like]: COLOURS[0]} | {COLOURS[0]: first}


def looks_in(nodes: Iterable[n.Node]) -> dict[str, int]:
    """A look for each series of the charts among `nodes`, in order of first appearance.

    When the colours run out, a name takes one that the other names in its charts do not have.
    """
    charts_of: dict[str, list[Sequence[str]]] = {}
    for node in nodes:
        if isinstance(node, n.Chart):
            for name in node.series:
                charts_of.setdefault(name, []).append(node.series)
    looks: dict[str, int] = {}
    next_of_colour = list(range(len(COLOURS)))
    for name, charts in charts_of.items():
        near = Counter(looks[one] % len(COLOURS) for each in charts for one in each if one in looks)
        looks[name] = min(next_of_colour, key=lambda look: (near[look % len(COLOURS)], look))
        next_of_colour[looks[name] % len(COLOURS)] += len(COLOURS)
    return looks


def chart_looks(names: Sequence[str], looks: Mapping[str, int]) -> list[int]:
    """The looks of one chart's series. If two share a colour, the later takes a free one."""
    wanted = [looks[name] for name in names]
    used = {look % len(COLOURS) for look in wanted}
    free = [colour for colour in range(len(COLOURS)) if colour not in used]
    spare = count(max(wanted, default=0) + 1)
    given: list[int] = []
    for look in wanted:
        if free and any((look - other) % len(COLOURS) == 0 for other in given):
            look = free.pop(0)
        given.append(next(spare) if look in given else look)
    return given
