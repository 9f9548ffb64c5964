"""What each operator, function and filter does to its operands."""

from functools import reduce

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.expr import arithmetic
from sourcebook.expr.ordering import equal, in_order, sort_order
from sourcebook.expr.parser import COMPARISONS
from sourcebook.expr.syntax import Call, Expression, Filter, ListOf, Literal, Operation
from sourcebook.records.values import (
    NO,
    NOT_APPLICABLE,
    NOT_ESTABLISHED,
    YES,
    Kind,
    Value,
    list_value,
)


def apply(
    node: ListOf | Operation | Call | Filter, values: list[Value], units: tuple[str, ...]
) -> Value:
    """The value of `node`, given those of its operands. n/a and n/d spread."""
    unit = None
    if isinstance(node, Filter) and node.name == "to" and node.argument:
        unit = arithmetic.known_unit(node.argument.text, units)
    if isinstance(node, ListOf):
        if sum(len(value.parts) for value in values) > limits.LIST_ITEMS:
            message = f"the list is past the limit of {limits.LIST_ITEMS:,} items"
            raise Problem("limit", message, "check the formulas that it is made from")
        return list_value(part for value in values for part in value.parts)
    if isinstance(node, Call) and node.function not in ("change", "abs"):
        values = [part for value in values for part in value.parts]
    missing = [value.kind for value in values if value.is_missing]
    if missing and not (isinstance(node, Operation) and any(map(_asks_for_missing, node.operands))):
        return NOT_APPLICABLE if Kind.NOT_APPLICABLE in missing else NOT_ESTABLISHED
    if isinstance(node, Filter):
        return arithmetic.convert_to(values[0], unit) if unit else _filter(node, values[0])
    return _operate(node, values) if isinstance(node, Operation) else _call(node.function, values)


def truth(value: Value) -> bool:
    if value.kind is not Kind.BOOLEAN:
        hint = 'write a comparison, such as `cores > 4` or `vendor = "AWS"`'
        raise Problem("bad-expression", f'"{value.text}" is neither true nor false', hint)
    return bool(value.number)


def _texts(node: Expression) -> list[str]:
    """The quoted texts that an operand consists of."""
    if isinstance(node, ListOf):
        return [text for item in node.items for text in _texts(item)]
    return [node.value.text] if isinstance(node, Literal) and node.value.kind is Kind.TEXT else []


def _asks_for_missing(node: Expression) -> bool:
    """`tdp = "n/d"` is a question about the spelling, and has an answer."""
    return not {"n/d", "n/a"}.isdisjoint(_texts(node))


def _operate(node: Operation, values: list[Value]) -> Value:
    sign = node.operator
    if sign == "negate":
        return arithmetic.negate(values[0])
    if sign in ("not", "and", "or"):
        truths = [truth(value) for value in values]
        holds = {"not": not truths[0], "and": all(truths), "or": any(truths)}[sign]
    elif sign in COMPARISONS:
        left, right = values
        by_spelling = any(map(_texts, node.operands))
        if sign == "in":
            holds = any(equal(a, b, by_spelling) for a in left.parts for b in right.parts)
        elif sign in ("=", "!="):
            holds = equal(left, right, by_spelling) == (sign == "=")
        else:
            holds = in_order(sign, left, right)
    else:
        return reduce(lambda left, right: arithmetic.operate(sign, left, right), values)
    return YES if holds else NO


def _call(function: str, values: list[Value]) -> Value:
    match function:
        case "change":
            return arithmetic.change(*values)
        case "abs":
            return arithmetic.absolute(values[0])
        case "count":
            return arithmetic.whole(len(values))
        case "sum":
            return arithmetic.total(values)
        case "mean":
            return arithmetic.operate("/", arithmetic.total(values), arithmetic.whole(len(values)))
    ordered = [value if value.kind is Kind.DATE else arithmetic.amount(value) for value in values]
    return ordered[sort_order(ordered, descending=function == "max")[0]]


def _filter(node: Filter, value: Value) -> Value:
    if node.name == "number":
        return arithmetic.bare_number(value)
    digits = int(node.argument.number) if node.argument else 0
    return (arithmetic.significant if node.name == "sig" else arithmetic.round_to)(value, digits)
