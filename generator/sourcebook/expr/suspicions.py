"""Warnings about valid expressions that are probably mistakes, such as `share < 40`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.base.spans import without_rows
from sourcebook.expr.arithmetic import convert_to
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.operations import quoted_texts
from sourcebook.expr.ordering import SERIAL_HINT
from sourcebook.expr.parser import COMPARISONS
from sourcebook.expr.paths import Paths
from sourcebook.expr.result import Result
from sourcebook.expr.syntax import Call, Expression, ListLiteral, Literal, Operation, Path
from sourcebook.records.dates import is_serial
from sourcebook.records.model import Fact
from sourcebook.records.units import ONE, PERCENT
from sourcebook.records.values import Kind, Value

_OF_LIKE_VALUES = ("min", "max", "sum", "mean", "median", "change")


class GapInTotal(Problem):
    """A total that is n/d because some of its rows are. In a table's cell that is no mistake."""


def in_operands(
    node: Operation | Call, inputs: Sequence[Result], paths: Paths
) -> Iterator[Problem]:
    """Warn of a bare number beside a percentage, and of a year beside a spreadsheet's date."""
    if isinstance(node, Operation) and node.operator in (*COMPARISONS, "+", "-"):
        operands = node.operands
    elif isinstance(node, Call) and node.function in _OF_LIKE_VALUES:
        operands = node.arguments
    else:
        return
    for written in _bare_literals(operands):
        literal = written.value
        if abs(literal.number) > 1 and any(one.value.parts[0].unit is PERCENT for one in inputs):
            message = (
                f"beside a percentage, {literal.text} means {convert_to(literal, PERCENT).text}"
            )
            yield Problem("unit-mismatch", message, f"write {literal.text}%").in_part(written.at)
        elif isinstance(node, Operation) and node.operator in COMPARISONS:
            for result in inputs:
                if result.fact and _is_serial_beside_year(result.fact, literal, paths):
                    yield _serial_date(result.fact).in_part(node.at)


def _bare_literals(nodes: Iterable[Expression]) -> Iterator[Literal]:
    for node in nodes:
        if isinstance(node, ListLiteral):
            yield from _bare_literals(node.items)
        elif (
            isinstance(node, Literal) and node.value.kind is Kind.AMOUNT and node.value.unit is ONE
        ):
            yield node


def _is_serial_beside_year(fact: Fact, literal: Value, paths: Paths) -> bool:
    """Whether a whole column of numbers such as 45366 is being compared with a year."""
    is_year = len(literal.text) == 4 and literal.text.isdigit() and 1950 < literal.number < 2070
    if not (is_year and is_serial(fact.value.text)) or fact.field.type or fact.formula:
        return False
    collection = paths.catalog.collection_of(fact)
    paths.reads.add(collection.name)
    count = collection.serial_dates(without_rows(fact.path))
    return count >= (3 if literal.number == 2000 else 1)  # 2000 is as likely to be an amount.


def _serial_date(fact: Fact) -> Problem:
    key = without_rows(fact.path)[-1]
    message = f'"{key}" holds five-digit numbers, and is compared with what looks like a year'
    return Problem("ambiguous-value", message, f"{SERIAL_HINT}; else `type: number`")


def in_condition(
    test: Expression,
    rows: Sequence[Cursor],
    value_of: Callable[[Path, Cursor], Value],
    paths: Paths,
) -> Iterator[Problem]:
    """Warn of quoted text that matches no row, but would in another letter case."""
    if not isinstance(test, Operation):
        return
    if test.operator in ("and", "or", "not"):
        for operand in test.operands:
            yield from in_condition(operand, rows, value_of, paths)
    path = next((one for one in test.operands if isinstance(one, Path)), None)
    unmatched = {one.value.text: one.at for part in test.operands for one in quoted_texts(part)}
    if test.operator not in ("=", "!=", "in") or not path:
        return
    spellings: dict[str, str] = {}
    for row in rows:
        if not unmatched:
            return
        for part in value_of(path, row).parts:
            for text in (part.written, part.text):
                if unmatched.pop(text, None):  # Without this row there might be a warning.
                    paths.reads.add(row.record.key)
                spellings.setdefault(text.casefold(), text)
    for text in unmatched:
        if meant := spellings.get(text.casefold()):
            message = f'no row has "{shorten(text)}" in this letter case'
            yield Problem("silent-gap", message, f'did you mean "{shorten(meant)}"?').in_part(
                unmatched[text]
            )


def gap_in_total(call: Call, outcome: Value, gaps: Sequence[Cursor]) -> Problem:
    key = gaps[0].path[-1]
    names = list(islice(dict.fromkeys(gap.record.id for gap in gaps), 6))
    listed = ", ".join(names[:5]) + ", …" * (len(names) > 5)
    message = f"this {call.function} is {outcome.text}, because {key} is n/d or n/a in {listed}"
    hint = f"fill the gaps, or leave them out: {call.function}(known(…))"
    return GapInTotal("silent-gap", message, hint).in_part(call.at)
