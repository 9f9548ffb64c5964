"""Keeps lines apart: names at their ends, and turns where several run along one path."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from sourcebook.blocks.chart.labels import LINE, Point, clipped, width_of
from sourcebook.blocks.chart.plot import ChartFrame, Label, Segment, Series

LABEL_GAP = 20  # Between the end of the longest line and the names.
_MOST_NAME_LINES = 3
_TURN = 8  # How far across one line is on top before the next takes its turn.
_SAME_PATH = 1.0  # Lines that are closer than this hide each other.


def end_names(names: Sequence[str], frame: ChartFrame) -> list[list[str]]:
    """Each name as lines of text. Empty if they do not all fit whole, so a legend is needed."""
    wrapped = [_broken(name, frame.name_width) for name in names]
    lines = [line for name in wrapped for line in name]
    fits = (
        all(0 < len(name) <= _MOST_NAME_LINES for name in wrapped)
        and max(map(width_of, lines)) <= frame.name_width * 1.15
        and len(lines) * LINE + len(names) * 2 <= frame.height
    )
    return wrapped if fits else []


def _broken(name: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in clipped(name, 10 * width).split():
        if lines and width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def label_ends(series: Sequence[Series], names: Sequence[list[str]], height: float) -> None:
    """Put each name level with the end of its line, or as near as the other names allow."""
    named = [(one, name) for one, name in zip(series, names, strict=True) if one.line]
    named.sort(key=lambda pair: pair[0].line[-1][1])
    left = max(one.line[-1][0] for one, _ in named) + LABEL_GAP
    sizes = [len(name) * LINE + 2 for _, name in named]
    tops = _spread([one.line[-1][1] for one, _ in named], sizes, height)
    for (one, name), top, size in zip(named, tops, sizes, strict=True):
        (x, y), middle = one.line[-1], top + size / 2
        one.end_label = [
            Label(text, (left, top + 1 + (at + 0.5) * LINE), "left") for at, text in enumerate(name)
        ]
        one.leader = [(x + 6, y), (left - LABEL_GAP + 7, y), (left - 3, middle)]


def _spread(middles: Sequence[float], sizes: Sequence[int], height: float) -> list[float]:
    """The tops of boxes that want these ascending middles, moved apart so that none overlap."""
    runs: list[tuple[float, float, list[float]]] = []  # Top, size, and the top each box asks for.
    for middle, own_size in zip(middles, sizes, strict=True):
        size, wishes = float(own_size), [middle - own_size / 2]
        while True:
            top = max(-LINE / 2, min(sum(wishes) / len(wishes), height + 3 - size))
            if not runs or runs[-1][0] + runs[-1][1] <= top:
                break
            _, above, earlier = runs.pop()
            size, wishes = size + above, earlier + [wish - above for wish in wishes]
        runs.append((top, size, wishes))
    tops: list[float] = []
    for top, _, wishes in runs:
        for _ in wishes:
            tops.append(top)
            top += sizes[len(tops) - 1]
    return tops


def turns(lines: Sequence[list[Point]], width: float) -> list[list[Segment]]:
    """For each line, the pieces to draw again on top, so that coinciding lines alternate."""
    found: list[list[Segment]] = [[] for _ in lines]
    across = [[x for x, _ in line] for line in lines]
    for turn, start in enumerate(range(0, int(width), _TURN)):
        stops = (start, start + _TURN / 2, start + _TURN)
        heights = sorted(
            ([_height(line, xs, stop) for stop in stops], at)
            for at, (line, xs) in enumerate(zip(lines, across, strict=True))
            if xs and xs[0] <= start and stops[-1] <= xs[-1]
        )
        bundles: list[tuple[list[float], dict[int, list[float]]]] = []
        for ys, at in heights:
            if not bundles or any(
                abs(a - b) > _SAME_PATH for a, b in zip(ys, bundles[-1][0], strict=True)
            ):
                bundles.append((ys, {}))
            bundles[-1][1][at] = ys
        for _, members in bundles:
            if len(members) > 1:
                at = sorted(members)[turn % len(members)]
                xs, ys = across[at], members[at]
                corners = lines[at][bisect_left(xs, start) : bisect_left(xs, stops[-1])]
                found[at] += pairwise([(start, ys[0]), *corners, (stops[-1], ys[-1])])
    return found


def _height(line: Sequence[Point], xs: Sequence[float], x: float) -> float:
    """The line's y at an x between its ends."""
    after = bisect_left(xs, x)
    if xs[after] == x:
        return line[after][1]
    (from_x, from_y), (to_x, to_y) = line[after - 1], line[after]
    return from_y + (to_y - from_y) * (x - from_x) / (to_x - from_x)
