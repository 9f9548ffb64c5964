"""Turns a Plot into SVG. This is the only module that uses Vega.

Users' text is passed to Vega as data or as a literal. Vega would interpret it if it were used as
a field name or in an expression.
"""

import html
import json
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from sourcebook.base.diagnostics import Problem
from sourcebook.blocks.chart.axes import Axis
from sourcebook.blocks.chart.kinds import WIDTH, Label, Plot, Series
from sourcebook.blocks.chart.labels import FONT_SIZE, LINE, Point, clipped, width_of, wrapped
from sourcebook.blocks.svg_ids import with_own_ids
from sourcebook.prose.nodes import Drawing

Spec = dict[str, Any]


class _Scheme(NamedTuple):
    """The colours of a chart in the light or the dark theme."""

    text: str
    axis: str
    grid: str
    paper: str
    series: tuple[str, ...]  # For several `y` and for rooflines.
    many_series: tuple[str, ...]  # For `series` and `stack`, where no colour may repeat.


_LIGHT = _Scheme(
    "#1b1f2a", "#7b8291", "#e1e4ec", "#ffffff",
    ("#3f51b5", "#c2570c", "#00796b", "#ad1457", "#5f6675"),
    ("#3f51b5", "#d9730d", "#00897b", "#ad1457", "#3d9be0",
     "#6b4423", "#a98f00", "#b56ad8", "#23272f", "#8a919e"),
)  # fmt: skip
_DARK = _Scheme(
    "#e6e9f2", "#8b93a7", "#383d4b", "#1e2129",
    ("#8c9eff", "#ffab5e", "#4dd0b8", "#f48fb1", "#b8bfce"),
    ("#7385f5", "#ffab5e", "#2fbfa5", "#f0568c", "#93d8ff",
     "#a8734a", "#e8e05a", "#dba3f7", "#f4f5f9", "#858c9c"),
)  # fmt: skip
# Five colours, six dashes and seven shapes: no two of the first 210 series look alike.
_DASHES: tuple[list[int], ...] = ([], [7, 4], [2, 3], [10, 3, 2, 3], [4, 6], [14, 4])
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-left")
# vl-convert bundles Liberation Sans, so layout is the same on every machine. The fallback fonts
# have the same character widths.
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_ENLARGED = 1.15
_CAP = 4  # Half the length of the line across a whisker's end.
_KEY = 26  # The length of a line in the legend.
_TICK_TEXT = 130  # The greatest width of a tick's text.


def draw(plot: Plot) -> Drawing:
    try:
        import vl_convert  # noqa: F401
    except ImportError:
        hint = "run `pip install vl-convert-python`, or add [charts] in requirements-sourcebook.txt"
        raise Problem("missing-extra", "charts need the `charts` extra", hint) from None
    name = clipped(plot.description, 2000)
    return Drawing(*(_svg(json.dumps(_spec(plot, scheme)), name) for scheme in (_LIGHT, _DARK)))


@lru_cache(maxsize=256)
def _svg(spec: str, name: str) -> str:
    import vl_convert

    svg = vl_convert.vega_to_svg(spec, allowed_base_urls=[])
    opening, _, rest = svg.partition(">")
    size = dict(re.findall(r' (width|height)="([\d.]+)"', opening))
    width, height = float(size["width"]), float(size["height"])
    return with_own_ids(
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{html.escape(name)}" '
        f'viewBox="0 0 {width:g} {height:g}" width="{width * _ENLARGED:.0f}" '
        f'height="{height * _ENLARGED:.0f}" style="max-width:100%;height:auto">{rest}'
    )


def _spec(plot: Plot, scheme: _Scheme) -> Spec:
    series, labels = _with_legend(plot)
    text = {"font": _FONT, "fontSize": FONT_SIZE, "fill": scheme.text}
    axes = {"x": plot.x} | ({"y": plot.y} if plot.y else {})
    spans = {"x": [0, plot.width], "y": [plot.height, 0]}
    marks = [mark for at, one in series for mark in _marks(one, at, plot, scheme)]
    rows = [{"text": one.text, "align": one.align, **_xy(one.at)} for one in labels]
    marks.append(_mark("text", rows, baseline="middle"))
    # Markers go over every line.
    marks.sort(key=lambda mark: ("rect", "line", "rule", "symbol", "text").index(mark["type"]))
    data = [{"name": f"d{at}", "values": mark.pop("rows")} for at, mark in enumerate(marks)]
    return {
        "width": plot.width,
        "height": plot.height,
        "padding": 6,
        "config": {
            "aria": False,
            "text": text,
            "style": {"guide-label": text, "guide-title": text | {"fontWeight": "normal"}},
            "axis": {
                "domainColor": scheme.axis,
                "tickColor": scheme.axis,
                "gridColor": scheme.grid,
                "titlePadding": 8,
                "labelPadding": 3,
            },
        },
        "data": data,
        "scales": [scale for key, one in axes.items() for scale in _scales(key, one, spans[key])],
        "axes": [_axis(key, axis, plot) for key, axis in axes.items()],
        "marks": [mark | {"from": {"data": f"d{at}"}} for at, mark in enumerate(marks)],
    }


def _scales(key: str, axis: Axis, span: list[float]) -> list[Spec]:
    positions, texts = (
        [at for at, _ in axis.ticks],
        [clipped(text, _TICK_TEXT) for _, text in axis.ticks],
    )
    return [
        {"name": key, "domain": [0, 1], "range": span},
        {"name": f"{key}_text", "type": "ordinal", "domain": positions, "range": texts},
    ]


def _axis(key: str, axis: Axis, plot: Plot) -> Spec:
    spec = {
        "scale": key,
        "orient": "bottom" if key == "x" else "left",
        "grid": plot.y is not None,
        "values": [at for at, _ in axis.ticks],
        "title": wrapped(axis.title, WIDTH if key == "x" else plot.height),
        "labelOverlap": "greedy",
        "labelSeparation": 5,
        "encode": {"labels": {"update": {"text": {"scale": f"{key}_text", "field": "value"}}}},
    }
    halves = [(at * plot.width, width_of(clipped(text, _TICK_TEXT)) / 2) for at, text in axis.ticks]
    collide = any(at + half + 5 > to - other for (at, half), (to, other) in pairwise(halves))
    if key == "x" and collide and plot.y:
        is_crowded = len(axis.ticks) * LINE * 2 > plot.width
        spec |= {"labelAngle": -90 if is_crowded else -35, "labelOverlap": is_crowded}
        spec |= {"labelAlign": "right", "labelBaseline": "middle", "labelPadding": 6}
    return spec


def _with_legend(plot: Plot) -> tuple[list[tuple[int, Series]], list[Label]]:
    """Add the legend above the plot as ordinary marks, since Vega's own legend cannot wrap."""
    series, labels = list(enumerate(plot.series)), list(plot.labels)
    if not plot.has_legend:
        return series, labels
    start = min(0, plot.width - WIDTH + 60) if plot.y is None else -30
    entries, left, line = [], start, 0
    for one in plot.series:
        text = clipped(one.name, WIDTH - 100)
        width = _KEY * bool(one.line) + 10 * (not one.line) + width_of(text)
        if left > start and left + width > plot.width + 20:
            left, line = start, line + 1
        entries.append((text, left, line))
        left += width + 14
    for at, (one, (text, left, row)) in enumerate(zip(plot.series, entries, strict=True)):
        y, key = (row - line) * (LINE + 4) - 24, _KEY if one.line else 10
        sample: list[Point] = [(left, y), (left + key, y)] if one.line else []
        if plot.is_stacked:
            series.append((at, Series(one.name, bars=[((left - 1, y - 6), (left + 11, y + 6))])))
        else:
            has_marker = one.markers or not one.line
            series.append((at, Series(one.name, sample, [(left + key / 2, y)] * bool(has_marker))))
        labels.append(Label(text, (left + key + 5, y), "left"))
    return series, labels


def _marks(series: Series, at: int, plot: Plot, scheme: _Scheme) -> Iterator[Spec]:
    colours = scheme.many_series if plot.is_split or plot.is_stacked else scheme.series
    colour = colours[at % len(colours)]
    if series.bars:
        rows = [_between(*corners) for corners in series.bars]
        edge = {"stroke": scheme.paper, "strokeWidth": 0.5} if plot.is_stacked else {}
        yield _mark("rect", rows, fill=colour, **edge)
    if series.line:
        dash, rows = _DASHES[at % len(_DASHES)], [*map(_xy, series.line)]
        yield _mark("line", rows, stroke=colour, strokeWidth=2, strokeDash=dash or None)
    if series.whiskers:
        rows = [_between(*line) for ends in series.whiskers for line in _with_caps(*ends)]
        # In its bar's colour, half of a whisker could not be seen.
        yield _mark("rule", rows, stroke=colour if plot.y else scheme.text, strokeWidth=1.5)
    if series.markers:
        most_large = 12 if plot.is_split and series.line else 60
        size = 80 if len(series.markers) <= most_large else 24
        shape = _SHAPES[at % len(_SHAPES)]
        yield _mark("symbol", [*map(_xy, series.markers)], fill=colour, shape=shape, size=size)


def _with_caps(start: Point, end: Point) -> list[tuple[Point, Point]]:
    """A whisker's line, and a short one across each of its ends."""
    dx, dy = (_CAP, 0) if start[0] == end[0] and start[1] != end[1] else (0, _CAP)
    return [(start, end), *(((x - dx, y - dy), (x + dx, y + dy)) for x, y in (start, end))]


def _between(start: Point, end: Point) -> Spec:
    return _xy(start) | {"x2": round(end[0], 2), "y2": round(end[1], 2)}


def _mark(kind: str, rows: list[Spec], **fixed: object) -> Spec:
    encoding: Spec = {key: {"field": key} for key in (rows[0] if rows else ())}
    encoding |= {key: {"value": value} for key, value in fixed.items()}
    return {"type": kind, "rows": rows, "encode": {"enter": encoding}}


def _xy(point: Point) -> Spec:
    return {"x": round(point[0], 2), "y": round(point[1], 2)}
