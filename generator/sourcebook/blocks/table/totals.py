"""A column's cell in the Total row."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sourcebook.base.diagnostics import shorten
from sourcebook.base.words import listed, phrase, say
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import Context
from sourcebook.blocks.table.formats import ColumnFormat
from sourcebook.blocks.table.settings import ColumnSettings
from sourcebook.expr import arithmetic
from sourcebook.expr.arithmetic import amount
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.operations import apply
from sourcebook.expr.parser import parse
from sourcebook.expr.result import Result, Step, step
from sourcebook.expr.syntax import Call, Expression, Invalid, operands_of
from sourcebook.prose import nodes as n
from sourcebook.records.model import Fact
from sourcebook.records.numbers import decimals_in
from sourcebook.records.values import NOT_ESTABLISHED, Kind, Value

# These follow a total that is not a sum, and tell a screen reader which cell is best.
KIND_WORDS = {
    "mean": phrase("mean"),
    "median": phrase("median"),
    "min": phrase("lowest"),
    "max": phrase("highest"),
}
_FORMULAS = {
    "sum": phrase("sum of {values}"),
    "mean": phrase("mean of {values}"),
    "median": phrase("median of {values}"),
    "min": phrase("min of {values}"),
    "max": phrase("max of {values}"),
}
_FIELD_OF_ROWS = re.compile(r"""\((rows(?:\.[\w.-]+|\["[^"]*"\]))\)""")


def total_cell(
    settings: ColumnSettings,
    column_format: ColumnFormat,
    name: str,
    rows: Sequence[Cursor],
    exact: Sequence[Result],
    context: Context,
) -> Sequence[n.Inline]:
    """The total of a column, given its `exact` result in each of `rows`, and its heading's text."""
    if not rows:
        return ()
    column, unit, own_units = column_format.exact, column_format.unit, context.evaluator.own_units
    function = settings.options["total"]
    skips_gaps = _uses_known(parse(column.text, own_units))
    used = [one for one in exact if not (skips_gaps and one.value.is_missing)]
    value = NOT_ESTABLISHED
    for one in used if function not in ("min", "max") else ():
        if one.value.kind is Kind.TEXT:  # Or a gap would be blamed for a column that has no total.
            amount(one.value)
    call, unformatted = Call(function, (), at=column.written.whole), value
    if used:
        unformatted = apply(call, [one.value for one in used], own_units)
        value = column_format.applied(unformatted)
    if value.is_missing and not skips_gaps:
        _warn_of_gaps(settings, column, value, exact, context)
    cells = (unit.converted(column_format.applied(one.value)) for one in used)
    shown = [part for cell in cells for part in cell.parts]
    value = _with_decimals_of(shown, unit.converted(value), is_sum=function == "sum")

    cells_named = say(
        "“{column}” in the only row",
        "“{column}” in the {count} rows shown",
        column=name,
        count=len(rows),
    )
    formula = say(_FORMULAS[function], values=cells_named)
    operands = tuple(exact if value.is_missing else used)
    working = Result(unformatted, node=call, operands=operands).adjusted(value)
    result = replace(
        working, facts=_inputs(formula, working, rows, exact, skips_gaps), formula=formula
    )
    notes = [say(KIND_WORDS[function])] if function != "sum" else []
    if 0 < len(used) < len(exact):
        notes.append(say("{count} of {rows} known", count=len(used), rows=len(exact)))
    node = context.shown(result, settings.origin.child("total"), in_cell=True)
    return unit.without_unit([replace(node, qualifier=f"({listed(notes)})" if notes else "")])


def _inputs(
    formula: str, total: Result, rows: Sequence[Cursor], cells: Sequence[Result], skips_gaps: bool
) -> tuple[Fact, ...]:
    """The facts beneath the cells, in a Step that says what was left out if anything was.

    A Step that only one cell has, such as its `known(cost)`, is replaced by its facts, or the card
    would list one for each row.
    """
    uses = Counter(fact for cell in cells for fact in cell.inputs)
    facts: dict[Fact, None] = {}
    left_out: list[str] = []
    for row, cell in zip(rows, cells, strict=True):
        if skips_gaps and cell.value.is_missing and not total.value.is_missing:
            left_out += [one.record.key for one in row.members or [row]]
            continue
        for fact in cell.inputs:
            if isinstance(fact, Step) and uses[fact] == 1 and len(cells) > 1:
                facts |= dict.fromkeys(fact.rows)
                left_out += fact.left_out
            else:
                facts[fact] = None
    return step(formula, total.value, tuple(facts), left_out, total) if left_out else tuple(facts)


def _uses_known(node: Expression) -> bool:
    is_known = isinstance(node, Call) and node.function == "known"
    return is_known or any(map(_uses_known, operands_of(node)))


def _warn_of_gaps(
    settings: ColumnSettings,
    column: Column,
    total: Value,
    cells: Sequence[Result],
    context: Context,
) -> None:
    gaps = sum(any(part.is_missing for part in one.value.parts) for one in cells)
    message = (
        f"the {settings.options['total']} of {shorten(column.text)} is {total.text},"
        f" because {gaps:,} of its {len(cells):,} cells {'is' if gaps == 1 else 'are'} n/d or n/a"
    )
    known, count = _FIELD_OF_ROWS.subn(r"(known(\1))", column.text)
    if not count:
        is_expression = not isinstance(parse(column.text, context.evaluator.own_units), Invalid)
        known = f"known({column.text})" if is_expression else f'known(this["{column.text}"])'
    hint = (
        f"fill the gaps, or write `{shorten(known, 80)}` in the column, to total only what is known"
    )
    context.log.warning("silent-gap", settings.origin.child("total").span, message, hint)


def _with_decimals_of(cells: Sequence[Value], total: Value, is_sum: bool) -> Value:
    """Show as many decimals as the cells do: `1,200.5` and `300.25` make `1,500.75`."""
    cells = [one for one in cells if not one.is_missing]
    if total.kind is not Kind.AMOUNT or total.bounds or total.places is not None:
        return total
    if all(one.places is not None and one.unit == total.unit for one in cells):
        return arithmetic.round_to(total, max(one.places or 0 for one in cells))
    if is_sum and not _is_shown_in_full(total) and all(map(_is_shown_in_full, cells)):
        longer = arithmetic.round_to(total, max(decimals_in(one.text) for one in cells))
        return longer if longer.number == total.number else total
    return total


def _is_shown_in_full(value: Value) -> bool:
    return bool((value.number * 10 ** decimals_in(value.text)).denominator == 1)
