"""Evaluates expressions. Every result carries the facts that it read."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import repeat
from typing import TypeVar, assert_never

from sourcebook.base.diagnostics import Problem, Problems
from sourcebook.base.spans import InputText
from sourcebook.expr import arithmetic, suspicions
from sourcebook.expr.cursors import Cursor, written_at
from sourcebook.expr.formulas import Formulas, too_deep
from sourcebook.expr.operations import apply, truth
from sourcebook.expr.parser import as_condition, parse
from sourcebook.expr.paths import Paths
from sourcebook.expr.result import AbsentFact, Result, facts_of, of_fact
from sourcebook.expr.row_functions import RowFunctions, try_each
from sourcebook.expr.sharing import names_collection, shared
from sourcebook.expr.syntax import (
    Call,
    Expression,
    Filter,
    Invalid,
    Key,
    ListLiteral,
    Literal,
    Operation,
    Path,
    paths_in,
)
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Formula, Group
from sourcebook.records.values import NOT_ESTABLISHED, Value, list_value

T = TypeVar("T")


class Evaluator:
    """Evaluates the expressions of one chapter or record, and notes what they read.

    A `scope` is the row or record whose fields an expression may name directly. Each public
    method raises a Problem that has the span of the mistake, or Problems if there are several.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.own_units = catalog, catalog.settings.units
        self.paths = Paths(catalog, set())
        # Each expression with the first scope that it had: all that the index of uses needs.
        self.evaluated: dict[InputText, Cursor | None] = {}
        self.formula_warnings: list[Problem] = []
        self._text = ""  # Of the expression at hand.

    # These two refer back to the evaluator, which keeps it alive. Most records need neither.

    @cached_property
    def formulas(self) -> Formulas:
        return Formulas(self.catalog, self.paths, self._evaluate_tree, self.formula_warnings)

    @cached_property
    def _rows(self) -> RowFunctions:
        return RowFunctions(self.paths, self._evaluate, self._follow, self.result_at, self._part)

    @property
    def reads(self) -> set[str]:
        """The keys of the records, and the names of the collections, that were looked at."""
        return self.paths.reads

    @property
    def has_used_formulas(self) -> bool:
        return "formulas" in vars(self)

    def evaluate(self, written: InputText, scope: Cursor | None = None) -> Result:
        node = parse(written.text, self.own_units)
        self.evaluated.setdefault(written, scope)
        result = self._evaluate_tree(node, written, scope)
        if not isinstance(node, Path):
            result.formula = " ".join(written.text.split())
        return result

    def field(self, written: InputText, holder: Cursor, key: str) -> Result:
        """The result of one key, such as `TDP (W)`, which need not be a valid expression."""
        self.evaluated.setdefault(written, holder)
        if type(holder.item) is Group and type(item := holder.item.items.get(key)) is Fact:
            return Result(item.value, (item,), via=holder.via)
        at = written.whole
        path = Path((Key("this", at=at),), (Key(key, at=at),), at=at)
        return self._evaluate_tree(path, written, holder._replace(outer=None))

    def where(
        self, written: InputText, rows: Sequence[Cursor]
    ) -> tuple[list[Cursor], list[Problem]]:
        """The rows that meet a condition, and any warnings about it."""
        test = as_condition(parse(written.text, self.own_units))
        self.evaluated.setdefault(written, rows[0] if rows else None)
        return self._run(written, lambda: self._select([test], rows))

    def follow(
        self, written: InputText, scope: Cursor | None = None
    ) -> tuple[list[Cursor], list[Problem]]:
        """Where the path in `written` leads, and any warnings about it."""
        node = parse(written.text, self.own_units)
        self.evaluated.setdefault(written, scope)
        return self._run(written, lambda: self._check(node, scope))

    def result_at(self, cursors: list[Cursor]) -> Result:
        results = [
            self._result_at(one) for cursor in cursors for one in self.paths.each_row(cursor)
        ]
        if len(results) == 1:
            return results[0]
        parts = (part for result in results for part in result.value.parts)
        facts = tuple({fact: None for result in results for fact in result.facts})
        via = tuple({fact: None for result in results for fact in result.via})
        absent = tuple(one for result in results for one in result.absent)
        return Result(list_value(parts), facts, via=via, absent=absent)

    def _run(self, written: InputText, work: Callable[[], T]) -> tuple[T, list[Problem]]:
        """Do the work of one expression, and give its mistakes and warnings their spans."""
        outer, self._text = self._text, written.text
        try:
            with self.paths.one_expression() as warnings:
                outcome = work()
        except RecursionError:
            raise too_deep().within(written) from None
        except Problem as problem:
            raise problem.within(written) from None
        finally:
            self._text = outer
        return outcome, [warning.within(written) for warning in warnings.values()]

    def _evaluate_tree(self, node: Expression, written: InputText, scope: Cursor | None) -> Result:
        result, warnings = self._run(written, lambda: self._evaluate(node, scope))
        result.warnings = tuple(warnings)
        return result

    def _evaluate(self, node: Expression, scope: Cursor | None) -> Result:
        # A `where` asks for one plain field of every record, so that is tried before all else.
        if type(node) is Path and scope and type(scope.item) is Group and (key := node.only_key):
            item = scope.item.items.get(key)
            if type(item) is Fact:
                self.paths.note_scope(scope)
                return of_fact(item)
        if isinstance(node, Path) and node.is_outer and scope:
            node, scope = replace(node, is_outer=False), scope.outer
            is_one_key = len(node.head) == 2 and not node.steps
            if scope and is_one_key and (fact := written_at(scope, node.head[1].name)):
                self.paths.note_scope(scope, node.head[1].name)
                return Result(fact.value, (fact,), via=scope.via)
        if scope and isinstance(node, Call | Path) and names_collection(node, self.catalog):
            return shared(node, self._text, scope, self.paths, lambda: self._compute(node, scope))
        return self._compute(node, scope)

    def _compute(self, node: Expression, scope: Cursor | None) -> Result:
        try:
            match node:
                case Path():
                    return self._rows.path(node, scope)
                case Literal(value):
                    return Result(value)
                case Call("count", (Path() as path,)):
                    return replace(self._rows.count(path, scope), node=node)
                case Call("count", (Call("known") as inner,)):
                    known = self._evaluate(inner, scope)
                    count = arithmetic.whole(sum(not one.is_missing for one in known.value.parts))
                    return Result(count, known.inputs, node=node, operands=(known,))
                case Call("known"):
                    return self._rows.known(node, scope)
                case ListLiteral() | Operation() | Call() | Filter():
                    return self._apply(node, scope)
                case Invalid():
                    _, problems = try_each(node.parts, lambda part: self._check(part, scope))
                    raise Problems.of([node.problem, *problems])
                case _:
                    assert_never(node)
        except Problem as problem:
            raise problem.in_part(node.at) from None

    def _part(self, node: Expression) -> str:
        """A part of the expression at hand, as it is written."""
        return " ".join(self._text[node.at.start : node.at.end].split())

    def _apply(self, node: ListLiteral | Operation | Call | Filter, scope: Cursor | None) -> Result:
        inputs = self._rows.operands(node, scope)
        value = apply(node, [one.value for one in inputs], self.own_units)
        if isinstance(node, Operation | Call):
            self.paths.warn(suspicions.in_operands(node, inputs, self.paths))
        if value.is_missing and isinstance(node, Call):
            self._warn_of_gaps(node, inputs, value, scope)
        return Result(value, facts_of(inputs), node=node, operands=tuple(inputs))

    def _check(self, node: Expression, scope: Cursor | None) -> list[Cursor]:
        """Raise the mistakes in `node`. A path need not lead to a value, so it is only followed."""
        if isinstance(node, Path):
            return self._follow(node, scope)
        self._evaluate(node, scope)
        return []

    def _follow(self, path: Path, scope: Cursor | None) -> list[Cursor]:
        if path.pick:
            return self.paths.take_steps(
                self._rows.pick(path.pick, scope), path.steps, scope, self._select
            )
        return self.paths.follow(path, scope, self._select)

    def _value(self, node: Expression, scope: Cursor) -> Value:
        return self._evaluate(node, scope).value

    def _select(self, tests: Sequence[Expression], rows: Sequence[Cursor]) -> list[Cursor]:
        """The rows for which every test holds."""
        if len(tests) > 1 and rows:  # So that a mistake in a later test is reported too.
            _, problems = try_each(tests, lambda test: self._evaluate(test, rows[0]))
            if problems := [one for one in problems if one.code in _ABOUT_NAMES]:
                raise Problems.of(problems)
        chosen = list(rows)
        for test in tests:
            chosen = self._matching(test, chosen)
            self.paths.warn(suspicions.in_condition(test, rows, self._value, self.paths))
        return chosen

    def _matching(self, test: Expression, rows: list[Cursor]) -> list[Cursor]:
        """Equal values are one object, so a test of plain keys runs once for each combination."""
        alone = rows[0]._replace(outer=None) if rows else None
        keys = [
            path.only_key
            for path in paths_in(test)
            # A name from outside the selector has one value for all these rows.
            if not path.is_outer
            and (not path.only_key or self.paths.field_named(path.only_key, alone))
        ]
        held = [row.item.items if type(row.item) is Group else {} for row in rows]
        columns = [
            [item.value if type(item := items.get(key)) is Fact else None for items in held]
            for key in keys
        ]
        outcomes: dict[tuple[Value | None, ...], bool] = {}
        chosen = []
        for row, values in zip(
            rows, zip(*columns, strict=True) if keys else repeat(()), strict=False
        ):
            holds = outcomes.get(values)
            if holds is None:
                value = self._value(test, row)
                holds = not value.is_missing and truth(value)
                if None not in values:
                    outcomes[values] = holds
            if holds:
                chosen.append(row)
        return chosen

    def _result_at(self, cursor: Cursor) -> Result:
        item = cursor.item
        if isinstance(item, Formula):
            item = self.formulas.derive(item, cursor.record)
        if isinstance(item, Group):
            name = ".".join((cursor.record.id, *cursor.path))
            hint = "name one of its fields: " + ", ".join(list(item.items)[:12])
            if not cursor.path:
                hint = f"link to it with [[{name}]], or {hint}"
            raise Problem("bad-expression", f"{name} holds several facts, not one value", hint)
        if isinstance(item, Fact):
            return Result(item.value, (item,), via=cursor.via)
        absent = AbsentFact(cursor.record.key, cursor.path, cursor.is_unmatched)
        return Result(NOT_ESTABLISHED, absent=(absent,))

    def _warn_of_gaps(
        self, call: Call, inputs: list[Result], outcome: Value, scope: Cursor | None
    ) -> None:
        for path, result in zip(call.arguments, inputs, strict=True):
            if isinstance(path, Path) and len({one.is_missing for one in result.value.parts}) == 2:
                gaps = [
                    one
                    for one in self._follow(path, scope)
                    if any(part.is_missing for part in self.result_at([one]).value.parts)
                ]
                self.paths.warn([suspicions.gap_in_total(call, outcome, gaps)])


# Mistakes that do not depend on a row's values.
_ABOUT_NAMES = ("bad-expression", "unknown-field", "unknown-record", "ambiguous-record")
