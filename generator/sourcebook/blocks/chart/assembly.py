"""Checks a chart's data, and makes its drawing, its table and its note on what is left out."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sourcebook.base.diagnostics import Problem
from sourcebook.base.words import listed, say
from sourcebook.blocks.chart import bars, gaps, kinds, repeats, series, stacks
from sourcebook.blocks.chart.axes import AxisStyle, position_keys
from sourcebook.blocks.chart.data import ChartData, order_in_files
from sourcebook.blocks.chart.drawing import undrawn
from sourcebook.blocks.chart.measures import Measure, are_amounts, check_roofline, ridge_points
from sourcebook.blocks.chart.plot import NARROW, WIDE, ChartFrame, Plot
from sourcebook.blocks.chart.series import MOST_SERIES, RowSet, WideData, sets_of
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.blocks.grouping import identities
from sourcebook.blocks.table import TableColumn, table_of
from sourcebook.blocks.table.settings import OuterHeading
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.ordering import is_ordinal
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import Kind

_MOST_PRINTED_ROWS = 20

_FRAMES = WIDE, NARROW
_MOST_MARKERS = 30  # On one line of a `series`. More would hide the line and its dashes.


def chart_of(data: ChartData, settings: BlockSettings, context: Context) -> list[n.Chart]:
    """The chart, or none if its data has a mistake, which is then logged."""
    if not data.drawn().rows:
        hint = "check its keys; records with n/d or n/a are left out"
        span = settings.origin.span
        context.log.warning("empty-block", span, "the chart has nothing to draw", hint)
        return [n.Chart([], gaps.left_out(data))]
    if not (parts := _Assembly(settings.options, context).parts(data)):
        return []
    note = gaps.left_out(data, parts.summaries, parts.summarised)
    prints_table = settings.options.get("data", _is_worth_printing(parts.table))
    return [undrawn(n.Chart([parts.table], note, prints_table), parts.plots)]


def _is_worth_printing(table: n.Table) -> bool:
    """A long table crowds out the text. But only the table shows which points are disputed."""
    shown = (one for one in tree.walk([table]) if isinstance(one, n.Shown))
    return len(table.children) - 1 <= _MOST_PRINTED_ROWS or any(one.is_disputed for one in shown)


@dataclass(frozen=True)
class _Parts:
    """A chart before it is drawn."""

    plots: Sequence[Plot]  # One for each of _FRAMES.
    table: n.Table
    summaries: Sequence[str] = ()  # Of the gaps in the rows below, for `gaps.left_out`.
    summarised: Sequence[Cursor] = ()


class _Assembly:
    """The steps from a chart's data to its parts."""

    def __init__(self, options: dict[str, Any], context: Context) -> None:
        self.options, self.context = options, context
        self.kind, self.log_axes = options["kind"], options.get("log", ())
        self.is_stacked = options.get("stack", False)
        self.is_sorted = "sort" in options or "rows" in options  # The author chose the order.
        self.has_categories = self.kind == "bar"  # `x` names slots, and is not measured.

    def parts(self, data: ChartData) -> _Parts | None:
        if self.kind == "roofline":
            return self._roofline(data.drawn())
        # A row with no `y` still has a cell in the table of a chart with `series`.
        rows = range(len(data.rows))
        data = (
            data.only([at for at in rows if data.has_needed(at)]) if data.series else data.drawn()
        )
        has_words = self._has_words(data)
        if self.kind == "line" and has_words and not (self.is_sorted or data.series):
            data = data.only(order_in_files(data, self.context))
        self.has_categories |= self.kind == "line" and has_words and "x" not in self.log_axes
        if not self._can_be_drawn(data):
            return None
        if data.series:
            return self._split(data, data.series)
        if self.kind == "line":
            repeats.check_lines(
                data, self._slot_keys(data), [[*range(len(data.rows))]], self.context
            )
        wide = WideData(data.x, data.ys)
        if self.is_stacked:
            return self._stack_of_ys(data)
        title = data.ys[0].label if len(data.ys) == 1 else ""
        return _Parts(self._plots(wide, title), self._long_table(data))

    def _has_words(self, data: ChartData) -> bool:
        """Whether `x` holds labels. Some look like amounts, as `18–24` and `7 days` do."""
        values = data.x.values
        if not all(one.is_inferred or (one.kind is Kind.TEXT and not one.doubt) for one in values):
            return False
        is_single = all(one.kind is Kind.AMOUNT and not one.spread for one in values)
        can_measure = is_single and len({one.unit.dimension for one in values}) == 1
        # Released projects have plain line charts that space such labels evenly.
        return not (can_measure and (data.series or data.rows[0].members))

    def _can_be_drawn(self, data: ChartData) -> bool:
        log, axes = self.context.log, self.log_axes
        is_x_sound = self.has_categories or are_amounts([data.x], "x" in axes, log, or_dates=True)
        return are_amounts(data.ys, "y" in axes, log, self.kind != "bar") and is_x_sound

    def _roofline(self, data: ChartData) -> _Parts | None:
        peak, bandwidth = data.needed
        checks = [are_amounts([one], True, self.context.log) for one in data.needed]
        if not all(checks):
            return None
        check_roofline(peak, bandwidth)
        ridge = ridge_points(peak, bandwidth, self.context)
        return _Parts(
            [kinds.roofline(peak, ridge, frame) for frame in _FRAMES], self._long_table(data, ridge)
        )

    def _stack_of_ys(self, data: ChartData) -> _Parts:
        ys, context = data.ys, self.context
        if len(ys) > MOST_SERIES:
            message = f"a stack can tell at most {MOST_SERIES} parts apart, and this has {len(ys)}"
            hint = "add the smallest up, as in {label: Other, value: oil + gas}"
            raise Problem("limit", message, hint, ys[MOST_SERIES].column.origin.span)
        labels = [y.column.label(data.rows[0], context.evaluator) for y in ys]
        title, totals = stacks.unit_in_labels(ys, labels, context), stacks.totals(ys, context)
        if title:  # The parts' own labels may lack the unit.
            totals = replace(totals, heading=[*totals.heading, n.Text(f" ({title})")])
        wide = WideData(data.x, ys)
        plots, table = self._plots(wide, title, totals), self._long_table(data, totals)
        return _Parts(plots, table, gaps.summaries(wide, is_stacked=True), data.rows)

    def _split(self, data: ChartData, key: Measure) -> _Parts:
        """A chart with `series`."""
        context, (y,), keys = self.context, data.ys, self._slot_keys(data)
        members = series.series_of(data, key, self.is_sorted, context)
        repeat = repeats.first_repeat(keys, members)
        if repeat and self.kind == "bar":
            raise repeats.repeated_bar(data, repeat)
        if repeat and self.kind == "line":
            repeats.check_lines(data, keys, members, context)
        slots = self._in_order(sets_of(keys), members, data)
        # A column for each series is of use only if the series share their `x` values.
        is_wide = not repeat and len(slots) < len(keys)
        if self.kind == "scatter":
            is_wide &= len(slots) * len(members) < 2 * len(keys)
        if not is_wide:
            rows = [row for slot in slots for row in slot]
            slots = [[row] for row in (sorted(rows) if self.kind == "scatter" else rows)]
        slots = [slot for slot in slots if any(map(data.is_drawn, slot))]
        wide = series.widened(data, slots, members, context)
        totals = stacks.totals(wide.ys, context) if self.is_stacked else None
        plots = self._plots(wide, y.label, totals)
        for plot in plots:
            plot.names_series, plot.description = True, self._about(plot, data)
            for one in plot.series:
                if len(one.line) > _MOST_MARKERS:
                    one.markers = []
        if not is_wide:
            return _Parts(plots, self._long_table(data.only([slot[0] for slot in slots])))
        above = (OuterHeading(y.label, y.heading),)
        columns = [TableColumn(wide.x.heading, wide.x.cells)]
        columns += [TableColumn(one.heading, one.cells, above) for one in (*wide.ys, totals) if one]
        table = table_of([data.rows[slot[0]] for slot in slots], columns, context)
        in_table = [data.rows[at] for slot in slots for at in slot]
        return _Parts(plots, table, gaps.summaries(wide, self.is_stacked), in_table)

    def _in_order(
        self, slots: list[RowSet], members: list[RowSet], data: ChartData
    ) -> list[RowSet]:
        """The `x` values in the author's order, else ascending, else as the files list them."""
        if self.is_sorted or not (data.needed or data.rows[0].members):
            return series.in_shared_order(slots, members)
        if is_ordinal(data.x.values):
            return series.ascending(slots, data.x)
        rank = {row: at for at, row in enumerate(order_in_files(data, self.context))}
        slots = sorted(slots, key=lambda slot: min(rank[row] for row in slot))
        return series.in_shared_order(slots, [sorted(one, key=rank.__getitem__) for one in members])

    def _about(self, plot: Plot, data: ChartData) -> str:
        english = kinds.DESCRIPTIONS["stack" if self.is_stacked else self.kind]
        chart = say(english, y=data.ys[0].label, x=data.x.label)
        names = listed([one.name for one in plot.series])
        return say("{chart}, for {names}", chart=chart, names=names)

    def _slot_keys(self, data: ChartData) -> list[Hashable]:
        """Equal for rows that are drawn at one `x`."""
        if not self.has_categories:
            return position_keys(data.x.values)
        if self.kind == "bar" and data.needed:
            return identities(data.rows, data.x.column, self.context)
        if self.kind == "bar" and not data.rows[0].members:
            return [row.record for row in data.rows]  # Two records may have one name.
        return [value.text for value in data.x.values]

    def _plots(self, wide: WideData, title: str, totals: Measure | None = None) -> list[Plot]:
        return [self._plot(wide, title, totals, frame) for frame in _FRAMES]

    def _plot(self, wide: WideData, title: str, totals: Measure | None, frame: ChartFrame) -> Plot:
        # Without its table, only the drawing can show which value is disputed.
        marks_disputes = not self.options.get("data", True)
        prefers_words = not self.options.keys().isdisjoint(("series", "stack", "group"))
        style = AxisStyle(title, "y" in self.log_axes, prefers_words)
        if totals:
            return bars.stacked(*wide, totals, style, frame, marks_disputes)
        if self.kind == "bar":
            return bars.side_by_side(*wide, style, frame, marks_disputes)
        across = AxisStyle(wide.x.label, "x" in self.log_axes, prefers_words)
        styles = None if self.has_categories else across, style
        is_line, has_names = self.kind == "line", len(wide.ys) > 1 or "series" in self.options
        return kinds.points(*wide, styles, frame, is_line=is_line, names_series=has_names)

    def _long_table(self, data: ChartData, *computed: Measure) -> n.Table:
        """A table with a row for each row of the data."""
        measures = [data.name] * self._needs_names(data) + data.needed
        if data.series and all(one.column.text != data.series.column.text for one in measures):
            measures.append(data.series)
        columns = [TableColumn(one.heading, one.cells) for one in (*measures, *data.ys, *computed)]
        return table_of(data.rows, columns, self.context)

    def _needs_names(self, data: ChartData) -> bool:
        """Whether the table starts with a column of the rows' names."""
        if not data.needed:
            return True
        texts = list(map(reader_text, data.x.values))
        if data.rows[0].members:
            return texts != data.name.names
        if data.x.column.text == "name" or (self.is_stacked and len(set(texts)) == len(texts)):
            return False
        # Rows inside one record would all repeat its name.
        return len(set(data.name.names)) > 1 or not data.rows[0].path
