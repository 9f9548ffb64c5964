"""The functions that must know which row each value is from: `known`, `highest` and others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple, TypeVar

from sourcebook.base.diagnostics import Problem, Problems, shorten
from sourcebook.base.words import say
from sourcebook.expr import arithmetic
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.operations import apply
from sourcebook.expr.ordering import in_order, sort_order, value_identity
from sourcebook.expr.parser import LIST_FUNCTIONS
from sourcebook.expr.paths import Paths
from sourcebook.expr.result import Result, facts_of, step
from sourcebook.expr.syntax import Call, Expression, Path, Selector, operands_of, paths_in
from sourcebook.records.model import Fact, Group
from sourcebook.records.values import Kind, Value, list_value, text_value

T = TypeVar("T")
_MOST_NAMED = 5


class ListEntry(NamedTuple):
    """One value of a list, with the result and the record that it is from."""

    value: Value
    result: Result
    record: str  # Empty for a value that was typed or computed.


@dataclass(frozen=True)
class RowFunctions:
    """The part of an Evaluator that works on rows. It is given the evaluator's own methods."""

    paths: Paths
    evaluate: Callable[[Expression, Cursor | None], Result]
    follow: Callable[[Path, Cursor | None], list[Cursor]]
    result_at: Callable[[list[Cursor]], Result]
    text_of: Callable[[Expression], str]

    def path(self, path: Path, scope: Cursor | None) -> Result:
        """The value at a path. A field of a group is the value that all its rows share."""
        if group := self.paths.group_of(path, scope):
            self.paths.note_scope(group)
            each = (self.follow(path, one._replace(outer=group.outer)) for one in group.members)
            return _shared_value(list(map(self.result_at, each)), self.text_of(path))
        cursors = self.follow(path, scope)
        if path.pick and not (path.steps or cursors[0].path) and cursors[0].item:
            cursors = [self.paths.step(cursors[0], "name")]
        return self.result_at(cursors)

    def operands(self, node: Expression, scope: Cursor | None) -> list[Result]:
        parts, function = operands_of(node), node.function if isinstance(node, Call) else ""
        if function == "weighted":
            return self._paired(parts, scope)
        if (
            scope
            and scope.members
            and function in LIST_FUNCTIONS
            and len(parts) == 1
            and not _is_known(parts[0])
        ):
            return [_as_list(self._entries(parts[0], scope))]
        return _all(parts, lambda one: self.evaluate(one, scope))

    def count(self, path: Path, scope: Cursor | None) -> Result:
        """Rows and records can be counted though they have no value."""
        cursors = [one for at in self.follow(path, scope) for one in self.paths.each_row(at)]
        keys = path.head if path.pick else self.paths.start(path, scope)[1]
        steps = self.paths.steps_of(path, keys, scope)
        selectors = takewhile(lambda step: type(step) is Selector, reversed(steps))
        rows = [cursor for cursor in cursors if isinstance(cursor.item, Group)]
        if tests := [test for one in selectors if type(one) is Selector for test in one.tests]:
            if scope and any(one.is_outer for test in tests for one in paths_in(test)):
                # Its fact is an input, so no other row can share this.
                self.paths.note_scope(scope)
            scoped = (row._replace(outer=scope) for row in rows)
            read = (self.evaluate(test, row) for row in scoped for test in tests)
            return Result(arithmetic.whole(len(rows)), facts_of(read))
        if rows:
            witnesses = (_witness(row.item) for row in rows if isinstance(row.item, Group))
            return Result(arithmetic.whole(len(rows)), tuple(filter(None, witnesses)), counted=True)
        result = self.result_at(cursors)
        return Result(apply(Call("count", (), at=path.at), [result.value], ()), result.inputs)

    def known(self, call: Call, scope: Cursor | None) -> Result:
        entries = self._entries(call, scope)
        result = _without(entries, _gaps_in(entries), self.text_of(call))
        if len(entries) == 1:  # One value stays a value, and one n/a stays n/a.
            result.value = entries[0].value
        return result

    def pick(self, call: Call, scope: Cursor | None) -> list[Cursor]:
        """The row with the `highest` or `lowest` key. An empty cursor if no row has the key."""
        among, key = call.arguments
        found = self.follow(among, scope) if isinstance(among, Path) else []
        rows = [row._replace(outer=scope) for cursor in found for row in self.paths.spread(cursor)]
        if not rows or any(
            isinstance(one.item, Fact) and not one.item.value.is_missing for one in rows
        ):
            message = f"{call.function} needs records or rows"
            hint = f"write {call.function}(pumps, power).name, or for a value use max or min"
            raise Problem("bad-expression", message, hint).in_part(among.at)
        keys = [self.evaluate(key, row) for row in rows]
        best = _best(call.function, rows, keys, self.text_of(call))
        return [best or rows[0]._replace(item=None, outer=None, is_unmatched=True)]

    def _paired(self, parts: Sequence[Expression], scope: Cursor | None) -> list[Result]:
        """Values and weights. A `known` around either drops the whole row, to keep them in step."""
        lists = _all(parts, lambda one: self._entries(one, scope))
        _check_paired(*lists)
        both = list(zip(parts, lists, strict=True))
        gaps = {at for part, entries in both if _is_known(part) for at in _gaps_in(entries)}
        return [
            _without(entries, gaps, self.text_of(part)) if gaps else _as_list(entries)
            for part, entries in both
        ]

    def _entries(self, node: Expression, scope: Cursor | None) -> list[ListEntry]:
        """The values of a list one by one. For `known(…)`, those of its arguments, gaps too.

        In a group, an expression is worked out for each row, so `sum(mw)` is as in SQL.
        """
        if isinstance(node, Call) and _is_known(node):
            return [entry for one in node.arguments for entry in self._entries(one, scope)]
        if isinstance(node, Path):
            cursors = (one for at in self.follow(node, scope) for one in self.paths.each_row(at))
            results = [(self.result_at([one]), one.record.key) for one in cursors]
        elif scope and any(self.paths.group_of(one, scope) is scope for one in paths_in(node)):
            self.paths.note_scope(scope)
            rows = (one._replace(outer=scope) for one in scope.members)
            results = [(self.evaluate(node, row), row.record.key) for row in rows]
        else:
            results = [(self.evaluate(node, scope), "")]
        return [ListEntry(part, one, key) for one, key in results for part in one.value.parts]


def try_each(
    nodes: Iterable[Expression], work: Callable[[Expression], T]
) -> tuple[list[T], list[Problem]]:
    """Go on after a mistake in one node, so that those in the others are found too."""
    outcomes, problems = [], []
    for node in nodes:
        try:
            outcomes.append(work(node))
        except Problem as problem:
            if problem.code == "limit":
                raise
            problems.append(problem)
    return outcomes, problems


def _all(nodes: Iterable[Expression], work: Callable[[Expression], T]) -> list[T]:
    outcomes, problems = try_each(nodes, work)
    if problems:
        raise Problems.of(problems)
    return outcomes


def _is_known(node: Expression) -> bool:
    return isinstance(node, Call) and node.function == "known"


def _as_list(entries: Sequence[ListEntry]) -> Result:
    results = tuple(dict.fromkeys(one.result for one in entries))
    absent = tuple(one for result in results for one in result.absent)
    values = list_value(one.value for one in entries)
    return Result(values, facts_of(results), operands=results, absent=absent)


def _without(entries: Sequence[ListEntry], gaps: set[int], formula: str) -> Result:
    """The list less the entries at those positions, with a Step that says what was left out."""
    kept = _as_list([one for at, one in enumerate(entries) if at not in gaps])
    if len(gaps) == len(entries):
        return Result(kept.value, operands=_as_list(entries).operands)
    count = text_value(say("{part} of {count}", part=len(entries) - len(gaps), count=len(entries)))
    left_out = (entries[at].record for at in sorted(gaps))
    return Result(kept.value, step(formula, count, kept.facts, left_out))


def _gaps_in(entries: Sequence[ListEntry]) -> set[int]:
    return {at for at, one in enumerate(entries) if one.value.is_missing}


def _check_paired(values: Sequence[ListEntry], weights: Sequence[ListEntry]) -> None:
    """Raises Problem unless each value has a weight, from its own row if both have rows."""
    hint = "take both from the same rows: weighted(plants.cost, plants.mw)"
    if len(values) != len(weights):
        message = f"there are {len(values):,} values, but {len(weights):,} weights"
        raise Problem("bad-expression", message, hint)
    for value, weight in zip(values, weights, strict=True):
        is_same_collection = value.record.partition("/")[0] == weight.record.partition("/")[0]
        if is_same_collection and value.record != weight.record:
            message = f"the value of {value.record} would get the weight of {weight.record}"
            raise Problem("bad-expression", message, hint)


def _best(
    function: str, rows: Sequence[Cursor], keys: Sequence[Result], formula: str
) -> Cursor | None:
    """The row with the `highest` or `lowest` key, or None if no row has one."""
    known = [at for at, key in enumerate(keys) if not key.value.is_missing]
    if not known:
        return None
    values = [keys[at].value for at in known]
    for value in values:
        if value.kind is not Kind.DATE:
            arithmetic.amount(value)
    first, *rest = sort_order(values, descending=function == "highest")
    best, sign = values[first], ">" if function == "highest" else "<"
    if rivals := [at for at in rest if not in_order(sign, best, values[at])]:
        named = [f"{rows[known[at]].record.id} ({values[at].text})" for at in (first, *rivals)]
        listed = ", ".join(named[:_MOST_NAMED]) + ", …" * (len(named) > _MOST_NAMED)
        hint = "name one of them, narrow the rows with a selector, or use max or min for the value"
        raise Problem("ambiguous-record", f"no one row is the {function}: {listed}", hint)
    row = rows[known[first]]
    compared: tuple[Fact, ...] = facts_of(keys[at] for at in (known[first], *known))
    gaps = (one.record.key for one, key in zip(rows, keys, strict=True) if key.value.is_missing)
    return row._replace(outer=None, via=(*row.via, *step(formula, best, compared, gaps)))


def _shared_value(results: Sequence[Result], name: str) -> Result:
    """The value that all rows of a group have for one field."""
    first = results[0]
    identity = value_identity(first.value)
    for other in results:
        if other.value is not first.value and value_identity(other.value) != identity:
            message = f'the rows of a group differ in "{shorten(name)}"'
            instead = f"sum(rows.{name})" if first.value.kind is Kind.AMOUNT else f"rows.{name}"
            hint = f"write {instead}, or add it to `group`"
            raise Problem("bad-expression", message, hint)
    return first


def _witness(row: Group) -> Fact | None:
    """A fact that shows that the row exists: undisputed, and if possible from the row's source."""
    facts = [one for one in row.items.values() if type(one) is Fact and not one.evidence.conflicts]
    return next((one for one in facts if one.sources == row.sources), facts[0] if facts else None)
