"""The rows that a table or chart shows.

The settings apply in this order: `from` or `rows`, `where`, `group`, `sort`, `limit`.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from sourcebook.base.diagnostics import Problem, did_you_mean, shorten
from sourcebook.base.shapes import ListOf, Shape, String
from sourcebook.base.spans import InputText
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.blocks.grouping import Grouping
from sourcebook.expr.cursors import Cursor, at_each_record, at_record
from sourcebook.expr.names import Use
from sourcebook.expr.ordering import SERIAL_HINT, sort_order
from sourcebook.expr.parser import parse
from sourcebook.expr.result import Result
from sourcebook.expr.suspicions import GapInTotal
from sourcebook.expr.syntax import Invalid, Path
from sourcebook.records.dates import is_serial
from sourcebook.records.dialects import UNIT_HINT
from sourcebook.records.model import Group
from sourcebook.records.values import Kind, Value

_LIKE_AMOUNT = re.compile(r"([^\w\s])? ?[0-9]+([.,][0-9,.]+)? ?([^\d\s.,].*)?")
SELECTION_KEYS: dict[str, tuple[Shape, str]] = {
    "from": (String(), "A collection, or a path to rows."),
    "rows": (ListOf(String()), "Record ids, in the order to show."),
    "where": (String(), "A condition that each record must meet."),
    "group": (ListOf(String()), "A key or keys. Rows with the same values become one row."),
    "sort": (ListOf(String()), "The column or columns to sort by; a leading - reverses one."),
    "limit": (String(), "How many rows to show, after sorting."),
}


class SortedRow(NamedTuple):
    """A row with the values that it was sorted by."""

    row: Cursor
    keys: tuple[Result, ...]  # One for each key of `sort`.


def select(settings: BlockSettings, context: Context) -> list[Cursor]:
    """The rows to show. A setting with an error is skipped, so the others are still checked."""
    rows, _ = chosen_rows(settings, context)
    grouping = grouped(rows, settings, context)
    order = in_order(grouping.rows, settings, context, grouping.column)
    return [one.row for one in order[: row_limit(settings, context)]]


def chosen_rows(settings: BlockSettings, context: Context) -> tuple[list[Cursor], list[Cursor]]:
    """Apply `from` or `rows`, and `where`. The second list has one row, even if none is chosen."""
    options, evaluator, log = settings.options, context.evaluator, context.log
    name, where = options.get("from", ""), settings.written("where")
    is_collection = name in evaluator.catalog.collections and "rows" not in options
    if is_collection:
        written = settings.written("from")
        context.note_use(Use("collection", name, written.at(*written.whole)))
        if chosen := context.selections.recall(name, where, evaluator):
            return chosen, chosen[:1]
    rows = chosen = _candidates(settings, context)
    if rows and "where" in options:
        with log.catching(span := settings.origin.child("where").span):
            if is_collection:
                chosen, warnings = context.selections.choose(name, where, rows, evaluator)
            else:
                chosen, warnings = evaluator.where(where, rows)
            for warning in warnings:
                log.add(warning, span, "warning")
            if not (chosen or warnings):
                hint = "check the spelling and letter case of its values; n/d never matches"
                log.warning("empty-block", span, "nothing meets this", hint)
    elif is_collection:
        evaluator.reads.add(name)
    return chosen, rows[:1]


def _candidates(settings: BlockSettings, context: Context) -> list[Cursor]:
    options, origin, log = settings.options, settings.origin, context.log
    if ("from" in options) == ("rows" in options):
        hint = "give `from: <collection>` or `rows: [ids]`, and not both"
        if settings.is_sound:
            log.error("bad-block", origin.span, "the block must say what it shows", hint)
        return []
    rows: list[Cursor] = []
    for at, name in enumerate(options.get("rows", ())):
        with log.catching(item := origin.child("rows").child(at)):
            rows.append(at_record(context.record_named(name, item)))
    if "from" in options:
        with log.catching(origin.child("from").span):
            rows = _everything_from(settings.written("from"), context)
            if not (rows or context.evaluator.catalog.has_unread):
                message = f'"{options["from"]}" has no records or rows'
                log.warning("empty-block", origin.child("from").span, message, "add some")
    return rows


def grouped(rows: list[Cursor], settings: BlockSettings, context: Context) -> Grouping:
    """Apply `group`. With a mistake in one of its keys, there are no rows."""
    origin, listed = settings.origin.child("group"), settings.options.get("group", ())
    keys = [Column(origin.child(at).inside(key)) for at, key in enumerate(listed)]
    with context.log.catching(origin):
        return Grouping(rows, keys, context)
    return Grouping([], keys, context)


def in_order(
    rows: list[Cursor],
    settings: BlockSettings,
    context: Context,
    column_named: Callable[[InputText], Column],
) -> list[SortedRow]:
    """Apply `sort`. `column_named` finds the column for one of its keys, which may be a label."""
    order = [SortedRow(row, ()) for row in rows]
    for at, key in reversed(list(enumerate(settings.options.get("sort", ())))):
        with context.log.catching(item := settings.origin.child("sort").child(at)):
            column = column_named(item.inside(key.removeprefix("-").strip()))
            order = _sorted(order, column, key.startswith("-"), context)
    return order


def row_limit(settings: BlockSettings, context: Context) -> int | None:
    """How many rows `limit` keeps, or None for all."""
    text = settings.options.get("limit")
    if text is None:
        return None
    if re.fullmatch(r"[1-9][0-9]{0,8}", digits := text.replace(",", "")):
        return int(digits)
    message = f'"limit" must be a whole number from 1, not "{shorten(text)}"'
    hint = "write `limit: 10` for the first ten rows; for the last ten, reverse `sort`"
    context.log.error("bad-setting", settings.origin.child("limit").span, message, hint)
    return None


def _everything_from(written: InputText, context: Context) -> list[Cursor]:
    name, evaluator, origin = written.text, context.evaluator, written.at(*written.whole)
    paths, collections = evaluator.paths, evaluator.catalog.collections
    if name in collections:
        return at_each_record(collections[name])
    path = parse(name, evaluator.own_units) if any(mark in name for mark in ".[") else None
    if not isinstance(path, Path | Invalid):
        message = f'there is no collection "{shorten(name)}"'
        raise Problem("bad-block", message, did_you_mean(name, collections))
    rows = []
    cursors, warnings = evaluator.follow(written)
    for warning in warnings:
        context.log.add(warning, origin, "warning")
    for found in cursors:
        for row in paths.spread(found):
            if isinstance(row.item, Group):
                rows.append(row._replace(outer=at_record(row.record) if row.path else None, via=()))
            elif not context.evaluator.result_at([row]).value.is_missing:
                hint = "name a collection, a list of mappings, or a `link` field"
                raise Problem("bad-block", f"{shorten(name)} holds no rows", hint)
    return rows


def _are_unread_amounts(values: list[Value]) -> bool:
    """Whether these texts look like amounts with an unknown unit, which sort wrongly as text."""
    shapes = [_LIKE_AMOUNT.fullmatch(value.text) for value in values if not value.is_missing]
    found = [shape for shape in shapes if shape and (shape[1] or shape[3])]
    is_uneven = any(shape[2] for shape in found) or len({shape[3] for shape in found}) > 1
    return 1 < len(found) == len(shapes) and is_uneven


def _sorted(
    rows: list[SortedRow], column: Column, descending: bool, context: Context
) -> list[SortedRow]:
    results = [column.result(one.row, context.evaluator) for one in rows]
    for warning in results[0].warnings if results else ():
        if not isinstance(warning, GapInTotal):
            context.log.add(warning, column.origin.span, "warning")
    values = [result.value for result in results]
    text = next((value for value in values if value.kind is Kind.TEXT and not value.doubt), None)
    sure = (value for value in values if not value.is_inferred)  # `10 A` may be a label.
    if text and any(value.kind in (Kind.AMOUNT, Kind.DATE) for value in sure):
        message = f'"{shorten(text.text)}" is text, so it sorts after every amount and date'
        hint = "correct its spelling, list it under `missing`, or give the field `type: text`"
        context.log.warning("mixed-sort", column.origin.span, message, hint)
    elif text and _are_unread_amounts(values):
        message = f'"{shorten(text.text)}" and its like have no known unit, and sort as text'
        context.log.warning("mixed-sort", column.origin.span, message, UNIT_HINT)
    elif any(value.date for value in values) and (
        serial := next((value.text for value in values if is_serial(value.text)), "")
    ):
        message = f"{serial} is a number, so it sorts after every date"
        context.log.warning("mixed-sort", column.origin.span, message, SERIAL_HINT)
    order = sort_order(values, descending)
    return [SortedRow(rows[at].row, (results[at], *rows[at].keys)) for at in order]
