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
    series: tuple[str, ...]


_LIGHT = _Scheme(
    "#1b1f2a", "#7b8291", "#e1e4ec", ("#3f51b5", "#c2570c", "#00796b", "#ad1457", "#5f6675")
)
_DARK = _Scheme(
    "#e6e9f2", "#8b93a7", "#383d4b", ("#8c9eff", "#ffab5e", "#4dd0b8", "#f48fb1", "#b8bfce")
)
# Five colours, six dashes and seven shapes: no two of the first 210 series look alike.
_DASHES: tuple[list[int], ...] = ([], [7, 4], [2, 3], [10, 3, 2, 3], [4, 6], [14, 4])
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-left")
# vl-convert bundles Liberation Sans, so layout is the same on every machine. The fallback fonts
# have the same character widths.
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
_ENLARGED = 1.15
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
    marks = [mark for at, one in series for mark in _marks(one, at, scheme)]
    rows = [{"text": one.text, "align": one.align, **_xy(one.at)} for one in labels]
    marks.append(_mark("text", rows, baseline="middle"))
    # Markers go over every line.
    marks.sort(key=lambda mark: ("rect", "line", "symbol", "text").index(mark["type"]))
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
        series.append((at, Series(one.name, sample, [(left + key / 2, y)])))
        labels.append(Label(text, (left + key + 5, y), "left"))
    return series, labels


def _marks(series: Series, at: int, scheme: _Scheme) -> Iterator[Spec]:
    colour = scheme.series[at % len(scheme.series)]
    if series.bars:
        rows = [_xy(one) | {"x2": round(x, 2), "y2": round(y, 2)} for one, (x, y) in series.bars]
        yield _mark("rect", rows, fill=colour)
    if series.line:
        dash, rows = _DASHES[at % len(_DASHES)], [*map(_xy, series.line)]
        yield _mark("line", rows, stroke=colour, strokeWidth=2, strokeDash=dash or None)
    if series.markers:
        size = 80 if len(series.markers) <= 60 else 24
        shape = _SHAPES[at % len(_SHAPES)]
        yield _mark("symbol", [*map(_xy, series.markers)], fill=colour, shape=shape, size=size)


def _mark(kind: str, rows: list[Spec], **fixed: object) -> Spec:
    encoding: Spec = {key: {"field": key} for key in (rows[0] if rows else ())}
    encoding |= {key: {"value": value} for key, value in fixed.items()}
    return {"type": kind, "rows": rows, "encode": {"enter": encoding}}


def _xy(point: Point) -> Spec:
    return {"x": round(point[0], 2), "y": round(point[1], 2)}
