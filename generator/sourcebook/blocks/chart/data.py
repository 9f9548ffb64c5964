"""Reads a chart's values from its rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sourcebook.base.names import natural_key
from sourcebook.base.spans import NOWHERE, Origin
from sourcebook.blocks.chart.measures import Measure
from sourcebook.blocks.chart.rows import ChartRows, naming_keys
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.blocks.table import value_column, written_column
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.result import Result, facts_of
from sourcebook.prose import nodes as n
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import text_value


@dataclass(frozen=True)
class ChartData:
    """The values that a chart reads from its rows."""

    rows: list[Cursor]
    name: Measure
    needed: list[Measure]  # `x`, or `peak` and `bandwidth`. A row that lacks one is left out.
    ys: list[Measure]  # A row that lacks them all is left out.
    series: Measure | None  # The key that splits the rows into lines or colours.

    @property
    def x(self) -> Measure:
        return self.needed[0] if self.needed else self.name

    def has_needed(self, at: int) -> bool:
        return not any(one.values[at].is_missing for one in self.needed)

    def is_drawn(self, at: int) -> bool:
        known = [not one.values[at].is_missing for one in self.ys]
        return any(known or [True]) and self.has_needed(at)

    def only(self, rows: Sequence[int]) -> "ChartData":
        """The rows at these positions, in this order."""
        needed, ys = ([one.only(rows) for one in part] for part in (self.needed, self.ys))
        series = self.series and self.series.only(rows)
        return ChartData([self.rows[at] for at in rows], self.name.only(rows), needed, ys, series)

    def drawn(self) -> "ChartData":
        return self.only([at for at in range(len(self.rows)) if self.is_drawn(at)])


def read_data(settings: BlockSettings, chosen: ChartRows, context: Context) -> ChartData | None:
    """None if a key or an expression has a mistake, which is then logged."""
    options, origin = settings.options, settings.origin
    name = _group_names(settings, chosen, context) or _measure("name", NOWHERE, chosen, context)
    keyed = {
        key: _measure(options[key], origin.child(key), chosen, context, name)
        for key in ("x", "peak", "bandwidth", "series")
        if key in options
    }
    ys = [
        _measure(given, origin.child("y").child(at), chosen, context, name)
        for at, given in enumerate(options.get("y", ()))
    ]
    if name is None or None in keyed.values() or None in ys:
        return None
    series = keyed.pop("series", None)
    return ChartData(
        chosen.rows, name, [*filter(None, keyed.values())], [*filter(None, ys)], series
    )


def _group_names(settings: BlockSettings, chosen: ChartRows, context: Context) -> Measure | None:
    """What names each group: its keys, such as `Norland, Coal`. None without `group`."""
    if not (keys := naming_keys(settings, chosen.grouping)):
        return None
    first, *others = (_read(key, chosen.rows, context) for key in keys)
    comma = n.Text(", ")
    for other in others:
        names = [f"{a}, {b}" for a, b in zip(first.names, other.names, strict=True)]
        first = Measure(
            Column(settings.origin.child("group").inside(", ".join(key.text for key in keys))),
            [*first.heading, comma, *other.heading],
            [[*a, comma, *b] for a, b in zip(first.cells, other.cells, strict=True)],
            [
                Result(text_value(name), facts_of(pair))
                for name, *pair in zip(names, first.results, other.results, strict=True)
            ],
            names,
        )
    return first


def _read(column: Column, rows: list[Cursor], context: Context) -> Measure:
    shown = value_column(column, rows, context)
    results = [column.result(row, context.evaluator) for row in rows]
    names = [reader_text(result.value) for result in results]
    return Measure(column, shown.heading, shown.cells or [], results, names)


def _measure(
    given: str | dict[str, Any],
    origin: Origin,
    chosen: ChartRows,
    context: Context,
    name: Measure | None = None,
) -> Measure | None:
    options = written_column(given, origin)
    with context.log.catching(origin.span):
        measure = _read(chosen.grouping.column(options["value"]), chosen.rows, context)
        heading = context.inline(options["label"]) if "label" in options else measure.heading
        return replace(measure, heading=heading, names=(name or measure).names)
    return None


def order_in_files(data: ChartData, context: Context) -> list[int]:
    """The rows' positions in the files' order. Sorting by id would put April before March."""
    collections = context.evaluator.catalog.collections
    records = [[one.record for one in row.members or [row]] for row in data.rows]
    names = dict.fromkeys(one.collection for row in records for one in row)
    listed = (record for name in names for record in collections[name].records.values())
    order = {one: (natural_key(one.origin.path), at) for at, one in enumerate(listed)}
    return sorted(range(len(records)), key=lambda at: min(order[one] for one in records[at]))
