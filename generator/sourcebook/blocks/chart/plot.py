"""The parts of a laid-out chart, in pixels."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from sourcebook.blocks.chart.axes import Axis
from sourcebook.blocks.chart.labels import Point
from sourcebook.expr.result import Result

Segment = tuple[Point, Point]


class ChartFrame(NamedTuple):
    """The room for a chart. Each chart is laid out twice, so that its text need not shrink."""

    width: float  # Of the whole drawing, with its axes and labels.
    height: float  # Between the axes. Bars take the height that they need.
    name_width: float  # The most that a name beside the plot may take.


WIDE, NARROW = ChartFrame(660, 300, 170), ChartFrame(328, 250, 84)


class Label(NamedTuple):
    """A line of text in the plot."""

    text: str
    at: Point
    align: Literal["left", "center", "right"]


class Spot(NamedTuple):
    """Where a value is drawn: the opposite corners of its bar, or its point twice."""

    corners: Segment
    result: Result
    name: str  # That of its row.


@dataclass
class Series:
    """Everything that is drawn in one colour, and has one name."""

    name: str
    line: list[Point] = field(default_factory=list)
    markers: list[Point] = field(default_factory=list)
    bars: list[Segment] = field(default_factory=list)  # Opposite corners.
    whiskers: list[Segment] = field(default_factory=list)  # The ends of each range.
    spots: list[Spot] = field(default_factory=list)
    end_label: list[Label] = field(default_factory=list)  # Its name, at the end of its line.
    leader: list[Point] = field(default_factory=list)  # From the line's end to that name.


@dataclass
class Plot:
    """A chart that is laid out and ready to draw. (0, 0) is the top left corner of its axes."""

    description: str  # For screen readers.
    x: Axis
    y: Axis | None  # None for bars, whose names are in `labels`.
    series: list[Series]
    frame: ChartFrame
    left: float  # The room for text to the left of the axes.
    width: float
    height: float
    labels: list[Label] = field(default_factory=list)
    names_series: bool = False  # In a legend, unless the lines have their own labels.
    is_stacked: bool = False
