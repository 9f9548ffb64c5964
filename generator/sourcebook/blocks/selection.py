"""The records or rows that a table or chart shows: `from` or `rows`, `where` and `sort`."""

import re
from collections.abc import Mapping

from sourcebook.base.diagnostics import Problem, did_you_mean, shorten
from sourcebook.base.located import Origin
from sourcebook.base.shapes import ListOf, Shape, Text
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import Body, Context
from sourcebook.expr.ordering import SERIAL_HINT, sort_order
from sourcebook.expr.parser import as_condition, parse
from sourcebook.expr.paths import Cursor, at_record
from sourcebook.expr.suspicions import GapInTotal
from sourcebook.expr.syntax import Path
from sourcebook.records.dates import is_serial
from sourcebook.records.dialects import UNIT_HINT
from sourcebook.records.model import Group
from sourcebook.records.values import Kind, Value

_LIKE_AMOUNT = re.compile(r"([^\w\s])? ?[0-9]+([.,][0-9,.]+)? ?([^\d\s.,].*)?")
SELECTION_KEYS: dict[str, tuple[Shape, str]] = {
    "from": (Text(), "A collection, or a path to rows."),
    "rows": (ListOf(Text()), "Record ids, in the order to show."),
    "where": (Text(), "A condition that each record must meet."),
    "sort": (ListOf(Text()), "The column or columns to sort by; a leading - reverses one."),
}


def select(body: Body, context: Context) -> list[Cursor]:
    """The rows to show. After a mistake, those that let the rest of the block be checked."""
    return narrowed(candidates(body, context), body, context, {})


def candidates(body: Body, context: Context) -> list[Cursor]:
    options, origin, log = body.options, body.origin, context.log
    if ("from" in options) == ("rows" in options):
        hint = "give `from: <collection>` or `rows: [ids]`, and not both"
        if body.is_sound:
            log.error("bad-block", origin.place, "the block must say what it shows", hint)
        return []
    rows: list[Cursor] = []
    for at, name in enumerate(options.get("rows", ())):
        with log.catching(origin.child("rows").child(at).place):
            rows.append(at_record(context.evaluator.catalog.record(name)))
            context.evaluator.reads.add(rows[-1].record.key)
    if "from" in options:
        with log.catching(origin.child("from").place):
            rows = _everything_from(options["from"], origin.child("from"), context)
            if not (rows or context.evaluator.catalog.has_unread):
                message = f'"{options["from"]}" has no records or rows'
                log.warning("empty-block", origin.child("from").place, message, "add some")
    return rows


def narrowed(
    rows: list[Cursor], body: Body, context: Context, labelled: Mapping[str, str]
) -> list[Cursor]:
    """After `where` and `sort`. `labelled` has the expression of each column with a label."""
    options, origin, log = body.options, body.origin, context.log
    if rows and "where" in options:
        with log.catching(origin.child("where").place):
            test = as_condition(parse(options["where"], context.evaluator.units))
            with context.evaluator.paths.one_expression() as warnings:
                rows = context.evaluator.select([test], rows)
            for warning in warnings.values():
                log.add(warning, origin.child("where").place, "warning")
            if not (rows or warnings):
                hint = "check the spelling and letter case of its values; n/d never matches"
                log.warning("empty-block", origin.child("where").place, "nothing meets this", hint)
    for key in reversed(options.get("sort", ())):
        with log.catching(origin.child("sort").place):
            name = key.removeprefix("-").strip()
            column = Column(labelled.get(name, name), origin.child("sort"))
            rows = _sorted(rows, column, key.startswith("-"), context)
    return rows


def _everything_from(name: str, origin: Origin, context: Context) -> list[Cursor]:
    paths, collections = context.evaluator.paths, context.evaluator.catalog.collections
    if name in collections:
        return paths.everything_in(name)
    path = parse(name, context.evaluator.units) if any(mark in name for mark in ".[") else None
    if not isinstance(path, Path):
        message = f'there is no collection "{shorten(name)}"'
        raise Problem("bad-block", message, did_you_mean(name, collections))
    rows = []
    with paths.one_expression() as warnings:
        cursors = context.evaluator.follow(path, None)
    for warning in warnings.values():
        context.log.add(warning, origin.place, "warning")
    for found in cursors:
        for row in paths.spread(found):
            if isinstance(row.item, Group):
                rows.append(row._replace(outer=at_record(row.record) if row.path else None, via=()))
            elif not context.evaluator.result_at([row]).value.is_missing:
                hint = "name a collection, a list of mappings, or a `link` field"
                raise Problem("bad-block", f"{shorten(name)} holds no rows", hint)
    return rows


def _are_unread_amounts(values: list[Value]) -> bool:
    """Whether the values look like amounts that an order by spelling would get wrong."""
    shapes = [_LIKE_AMOUNT.fullmatch(value.text) for value in values if not value.is_missing]
    found = [shape for shape in shapes if shape and (shape[1] or shape[3])]
    is_uneven = any(shape[2] for shape in found) or len({shape[3] for shape in found}) > 1
    return 1 < len(found) == len(shapes) and is_uneven


def _sorted(rows: list[Cursor], column: Column, descending: bool, context: Context) -> list[Cursor]:
    results = [column.result(row, context.evaluator) for row in rows]
    for warning in results[0].warnings if results else ():
        if not isinstance(warning, GapInTotal):
            context.log.add(warning, column.origin.place, "warning")
    values = [result.value for result in results]
    text = next((value for value in values if value.kind is Kind.TEXT and not value.doubt), None)
    if text and any(value.kind in (Kind.AMOUNT, Kind.DATE) for value in values):
        message = f'"{shorten(text.text)}" is text, so it sorts after every amount and date'
        hint = "correct its spelling, list it under `missing`, or give the field `type: text`"
        context.log.warning("mixed-sort", column.origin.place, message, hint)
    elif text and _are_unread_amounts(values):
        message = f'"{shorten(text.text)}" and its like have no known unit, and sort as text'
        context.log.warning("mixed-sort", column.origin.place, message, UNIT_HINT)
    elif any(value.date for value in values) and (
        serial := next((value.text for value in values if is_serial(value.text)), "")
    ):
        message = f"{serial} is a number, so it sorts after every date"
        context.log.warning("mixed-sort", column.origin.place, message, SERIAL_HINT)
    return [rows[at] for at in sort_order(values, descending)]
