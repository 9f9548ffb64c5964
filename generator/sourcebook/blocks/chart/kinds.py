"""Lays out each kind of chart as lines, markers, bars and labels, in pixels."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, NamedTuple

from sourcebook.blocks.chart.axes import Axis, axis_of, category_axis
from sourcebook.blocks.chart.labels import LINE, Point, Space, clipped, width_of, wrapped
from sourcebook.blocks.chart.measures import Measure, known
from sourcebook.records.values import Value

# With its axes a chart is about 450 wide, so that its text is still 10 px on a phone.
WIDTH, HEIGHT = 380, 250
_NAME_WIDTH = 130
_BAR = 18
_MOST_LABELS = 40  # With more points than this, it is unclear which one a label belongs to.


class Label(NamedTuple):
    """A line of text in the plot."""

    text: str
    at: Point
    align: Literal["left", "center", "right"]


@dataclass
class Series:
    """Everything that is drawn in one colour, and has one entry in the legend."""

    name: str
    line: list[Point] = field(default_factory=list)
    markers: list[Point] = field(default_factory=list)
    bars: list[tuple[Point, Point]] = field(default_factory=list)  # Opposite corners.


@dataclass
class Plot:
    """A chart that is laid out and ready to draw. (0, 0) is the top left corner of its axes."""

    description: str  # For screen readers.
    x: Axis
    y: Axis | None  # None for bars, whose names are in `labels`.
    series: list[Series]
    labels: list[Label] = field(default_factory=list)
    has_legend: bool = False
    width: float = WIDTH
    height: float = HEIGHT


def bars(x: Measure, ys: Sequence[Measure], is_log: bool) -> Plot:
    """Bars are horizontal, so that names of any number and length can be read."""
    axis = _value_axis(ys, is_log, from_zero=True)
    names = [wrapped(value.text, _NAME_WIDTH) for value in x.values]
    has_markers = len(ys) > 1
    gap = 16 if has_markers else 5
    texts = [clipped(value.text, _NAME_WIDTH) for value in known(ys)]
    room = max(width_of(line) for name in names for line in name) + max(map(width_of, texts))
    width = WIDTH + 50 - room - gap
    series, labels, top = [Series(y.label) for y in ys], [], 0.0
    for at, name in enumerate(names):
        height = max(len(ys) * (_BAR + 2), len(name) * LINE) + 10
        middle = top + height / 2
        for line, text in enumerate(name):
            labels.append(Label(text, (-8, middle + (line - (len(name) - 1) / 2) * LINE), "right"))
        for index, (one, y) in enumerate(zip(series, ys, strict=True)):
            level, value = middle + (index - (len(ys) - 1) / 2) * (_BAR + 2), y.values[at]
            start = end = axis.zero * width
            if not value.is_missing:
                start, end = sorted((start, axis.position(value) * width))
                one.bars.append(((start, level - _BAR / 2), (end, level + _BAR / 2)))
            one.markers += [(end + 8, level)] * has_markers
            labels.append(Label(clipped(value.text, _NAME_WIDTH), (end + gap, level), "left"))
        top += height
    description = f"Bar chart of {_listed(ys)}"
    return Plot(description, axis, None, series, labels, has_markers, width, top)


def points(
    x: Measure, ys: Sequence[Measure], log: Container[str], is_line: bool, has_categories: bool
) -> Plot:
    across = (
        category_axis(x.label, x.values)
        if has_categories
        else axis_of(x.label, x.values, "x" in log)
    )
    up = _value_axis(ys, "y" in log)
    space, series, named = Space(WIDTH, HEIGHT), [], []
    uses = Counter(x.names)
    for y in ys:
        found = [
            (_point(across, one, up, other), name)
            for one, other, name in zip(x.values, y.values, x.names, strict=True)
            if not other.is_missing
        ]
        markers = [point for point, _ in found]
        line = sorted(markers, key=lambda point: point[0]) if is_line else []
        series.append(Series(y.label, line, markers))
        named += [(point, name) for point, name in found if uses[name] == 1]
    labels = []
    if len(named) <= _MOST_LABELS and not has_categories and not (is_line and len(ys) > 1):
        for one in series:
            space.add_line(one.line)
            for point in one.markers:
                space.add_marker(point)
        for point, name in named:
            text = clipped(name, _NAME_WIDTH)
            if at := space.claim(text, point):
                labels.append(Label(text, at, "center"))
    description = f"{'Line' if is_line else 'Scatter'} chart of {_listed(ys)} against {x.label}"
    return Plot(description, across, up, series, labels, has_legend=len(ys) > 1)


def roofline(peak: Measure, ridge: Measure) -> Plot:
    """A line for each record, which rises to its ridge point and then stays at its peak."""
    least, most = (pick(ridge.values, key=lambda value: value.number) for pick in (min, max))
    left, right = _times(least, Fraction("0.2")), _times(most, Fraction(3))
    across = axis_of("Arithmetic intensity", [left, right], is_log=True)
    # The axis starts at a round tick before `left`. Find that value, so that lines start there.
    decades = 1 / (across.position(_times(left, Fraction(10))) - across.position(left))
    start = left.number / Fraction(10 ** (across.position(left) * decades))
    pairs = list(zip(peak.values, ridge.values, strict=True))
    feet = [_times(top, start / knee.number) for top, knee in pairs]
    headroom = [_times(top, Fraction("1.1")) for top in peak.values]
    up = axis_of("Attainable rate", feet + headroom, is_log=True)
    series = []
    for name, foot, (top, knee) in zip(peak.names, feet, pairs, strict=True):
        corner = _point(across, knee, up, top)
        line = [(0, (1 - up.position(foot)) * HEIGHT), corner, (WIDTH, corner[1])]
        series.append(Series(name, line, [corner]))
    return Plot(f"Roofline chart of {peak.label}", across, up, series, has_legend=True)


def _value_axis(ys: Sequence[Measure], is_log: bool, from_zero: bool = False) -> Axis:
    return axis_of(ys[0].label if len(ys) == 1 else "", known(ys), is_log, from_zero)


def _point(across: Axis, x: Value, up: Axis, y: Value) -> Point:
    return across.position(x) * WIDTH, (1 - up.position(y)) * HEIGHT


def _times(value: Value, factor: Fraction) -> Value:
    return replace(value, number=value.number * factor)


def _listed(measures: Sequence[Measure]) -> str:
    return ", ".join(measure.label for measure in measures)
