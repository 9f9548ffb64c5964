"""Chooses a chart's rows as a table would, except that `series` splits each group further."""

from collections.abc import Sequence
from typing import NamedTuple

from sourcebook.base.spans import NOWHERE, InputText
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.blocks.grouping import Grouping, split
from sourcebook.blocks.selection import chosen_rows, grouped, in_order, row_limit
from sourcebook.blocks.table import written_column
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import GROUP_ROWS
from sourcebook.expr.syntax import paths_in


class ChartRows(NamedTuple):
    """The rows to draw, and the grouping that they come from."""

    rows: list[Cursor]
    grouping: Grouping


def chart_rows(settings: BlockSettings, context: Context) -> ChartRows:
    options = settings.options
    rows, _ = chosen_rows(settings, context)
    grouping = grouped(rows, settings, context)
    order = in_order(
        grouping.rows,
        settings,
        context,
        lambda name: _sort_column(name, settings, grouping, context),
    )
    rows, limit = [one.row for one in order], row_limit(settings, context)
    if "series" not in options:
        return ChartRows(rows[:limit], grouping)
    with context.log.catching(settings.origin):
        if limit and options.get("stack"):
            # Count whole bars, since a bar that lost some of its parts would be too short.
            bars = split(rows, _bar_keys(settings, grouping), context)[:limit]
            rows, limit = [row for parts in bars for row in parts], None
        key = Column(_written(settings, "series"))
        if not grouping.keys or _reads_group(key, context):
            return ChartRows(rows[:limit], grouping)
        members = [one for row in rows[:limit] for one in row.members]
        grouping = Grouping(members, [*grouping.keys, key], context)
        return ChartRows(grouping.rows, grouping)
    return ChartRows([], grouping)


def naming_keys(settings: BlockSettings, grouping: Grouping) -> Sequence[Column]:
    """The keys of `group`, without that of `series` unless it is the only one."""
    series = _written(settings, "series").text.casefold()
    keys = [key for key in grouping.keys if key.text.casefold() != series] or grouping.keys[:1]
    return [grouping.column(key.written) for key in keys]


def _written(settings: BlockSettings, key: str) -> InputText:
    """The key or expression of a setting that may also have a label."""
    return written_column(settings.options.get(key, ""), settings.origin.child(key))["value"]


def _bar_keys(settings: BlockSettings, grouping: Grouping) -> Sequence[Column]:
    """The keys whose values tell the bars apart."""
    if "x" in settings.options:
        return [grouping.column(_written(settings, "x"))]
    return naming_keys(settings, grouping) or [Column(NOWHERE.inside("id"))]


def _reads_group(key: Column, context: Context) -> bool:
    """Whether the key is about a whole group, as `count(rows) > 5` is."""
    paths = paths_in(parse(key.text, context.evaluator.own_units))
    return any(step.name == GROUP_ROWS for path in paths for step in path.head[:1])


def _sort_column(
    name: InputText, settings: BlockSettings, grouping: Grouping, context: Context
) -> Column:
    """A field of that name, else the `y` with that label, else the name as an expression."""
    if grouping.rows and not context.evaluator.paths.field_named(name.text, grouping.rows[0]):
        for at, given in enumerate(settings.options.get("y", ())):
            y = written_column(given, settings.origin.child("y").child(at))
            if "label" in y and y["label"].text == name.text:
                return grouping.column(y["value"])
    return grouping.column(name)
