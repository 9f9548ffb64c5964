"""The parts of a laid-out chart, in pixels, and the layout of lines, scatters and rooflines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, NamedTuple

from sourcebook.blocks.chart.axes import Axis, AxisStyle, axis_of, category_axis
from sourcebook.blocks.chart.labels import NAME_WIDTH, Point, Space, clipped
from sourcebook.blocks.chart.measures import Measure, ends_of, exactly, known
from sourcebook.records.values import Value

# With its axes a chart is about 450 wide, so that its text is still 10 px on a phone.
WIDTH, HEIGHT = 380, 250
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
    whiskers: list[tuple[Point, Point]] = field(default_factory=list)  # The ends of each range.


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
    is_stacked: bool = False
    is_split: bool = False  # Its series come from the key `series`.


def points(
    x: Measure, ys: Sequence[Measure], x_style: AxisStyle | None, y_style: AxisStyle, is_line: bool
) -> Plot:
    """A line or scatter chart. Without an `x_style`, the values of `x` are evenly spaced labels."""
    has_categories = x_style is None
    across = axis_of(x_style, x.values) if x_style else category_axis(x.label, x.values)
    up = axis_of(y_style, known(ys))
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
        pairs = zip(x.values, y.values, strict=True)
        whiskers = [
            whisker
            for one, other in pairs
            if not other.is_missing
            for whisker in _whiskers(across, one, up, other, has_categories)
        ]
        series.append(Series(y.label, line, markers, whiskers=whiskers))
        named += [(point, name) for point, name in found if name and uses[name] == 1]
    labels = []
    if len(named) <= _MOST_LABELS and not has_categories and not (is_line and len(ys) > 1):
        for one in series:
            for line_or_whisker in (one.line, *one.whiskers):
                space.add_line(line_or_whisker)
            for point in one.markers:
                space.add_marker(point)
        for point, name in named:
            text = clipped(name, NAME_WIDTH)
            if at := space.claim(text, point):
                labels.append(Label(text, at, "center"))
    description = f"{'Line' if is_line else 'Scatter'} chart of {listed(ys)} against {x.label}"
    return Plot(description, across, up, series, labels, has_legend=len(ys) > 1)


def roofline(peak: Measure, ridge: Measure) -> Plot:
    """A line for each record, which rises to its ridge point and then stays at its peak."""
    knees = [end for value in ridge.values for end in ends_of(value) or [value]]
    least, most = (pick(knees, key=lambda value: value.number) for pick in (min, max))
    left, right = _times(least, Fraction("0.2")), _times(most, Fraction(3))
    across = axis_of(AxisStyle("Arithmetic intensity", is_log=True), [left, right])
    # The axis starts at a round tick before `left`. Find that value, so that lines start there.
    decades = 1 / (across.position(_times(left, Fraction(10))) - across.position(left))
    start = left.number / Fraction(10 ** (across.position(left) * decades))
    pairs = list(zip(peak.values, ridge.values, strict=True))
    feet = [_times(top, start / knee.number) for top, knee in pairs]
    headroom = [_times(top, Fraction("1.1")) for top in peak.values]
    ends = [end for top in peak.values for end in ends_of(top)]
    up = axis_of(AxisStyle("Attainable rate", is_log=True), feet + headroom + ends)
    series = []
    for name, foot, (top, knee) in zip(peak.names, feet, pairs, strict=True):
        corner = _point(across, knee, up, top)
        line = [(0, (1 - up.position(foot)) * HEIGHT), corner, (WIDTH, corner[1])]
        series.append(Series(name, line, [corner], whiskers=_whiskers(across, knee, up, top)))
    return Plot(f"Roofline chart of {peak.label}", across, up, series, has_legend=True)


def _point(across: Axis, x: Value, up: Axis, y: Value) -> Point:
    return across.position(x) * WIDTH, (1 - up.position(y)) * HEIGHT


def _whiskers(
    across: Axis, x: Value, up: Axis, y: Value, has_categories: bool = False
) -> list[tuple[Point, Point]]:
    """A line through a point for each of its values that is a range."""
    level = [_point(across, end, up, y) for end in ([] if has_categories else ends_of(x))]
    upright = [_point(across, x, up, end) for end in ends_of(y)]
    return [(ends[0], ends[1]) for ends in (level, upright) if ends]


def _times(value: Value, factor: Fraction) -> Value:
    return exactly(value, value.number * factor)


def listed(measures: Sequence[Measure]) -> str:
    return ", ".join(measure.label for measure in measures)
