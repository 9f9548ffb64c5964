"""Evaluates expressions and formulas. Every result carries the facts that it read."""

from collections.abc import Sequence
from itertools import takewhile

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.expr import arithmetic, suspicions
from sourcebook.expr.operations import apply, truth
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import Cursor, Paths, at_record
from sourcebook.expr.result import Result, facts_of, of_fact
from sourcebook.expr.syntax import (
    Call,
    Expression,
    Filter,
    ListOf,
    Literal,
    Operation,
    Path,
    Selector,
    paths_in,
)
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Formula, Group, Record, Rows
from sourcebook.records.spelling import Dialect
from sourcebook.records.units import ONE
from sourcebook.records.values import NOT_ESTABLISHED, Kind, Value, list_value


class Evaluator:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.units = catalog, catalog.settings.units
        self.reads: set[str] = set()
        self.paths = Paths(catalog, self.reads)
        # Likely mistakes in formulas, each with its place in the settings.
        self.formula_warnings: list[Problem] = []
        self._derived: dict[Formula, Fact] = {}
        self._deriving: list[Formula] = []

    def evaluate(self, text: str, scope: Cursor | None = None) -> Result:
        expression = parse(text, self.units)
        result = self._evaluate_whole(expression, scope)
        if not isinstance(expression, Path):
            result.formula = " ".join(text.split())
        return result

    def field(self, holder: Cursor, key: str) -> Result:
        """The result of one key, which need not be spelled as an expression would be."""
        if type(holder.item) is Group and type(item := holder.item.items.get(key)) is Fact:
            return Result(item.value, (item,), via=holder.via)
        return self._evaluate_whole(Path("this", (key,)), holder._replace(outer=None))

    def assertion(self, text: str, scope: Cursor | None = None) -> Result:
        """The result of an assertion that holds. Raises Problem for any other."""
        result = self.evaluate(text, scope)
        if result.value.is_missing or not truth(result.value):
            inputs = "; ".join(
                f"{fact_name(fact)} is {fact.value.text}" for fact in result.facts[:8]
            )
            values = [fact.value for fact in result.facts]
            if not result.value.is_missing:
                outcome = "is false"
            elif any(one.bounds for one in values) and not any(one.is_missing for one in values):
                outcome = "holds for only part of what a bound allows"
            else:
                outcome = f"cannot be checked, as it is {result.value.text}"
            hint = f"{inputs}; " * bool(inputs) + "reword the passage, or correct the record"
            raise Problem(
                "false-assertion", f"the assertion {outcome}: {result.formula or text}", hint
            )
        return result

    def select(self, tests: Sequence[Expression], rows: Sequence[Cursor]) -> list[Cursor]:
        """The rows for which every test holds."""
        chosen = list(rows)
        for test in tests:
            chosen = self._matching(test, chosen)
            self.paths.warn(suspicions.in_condition(test, rows, self._value))
        return chosen

    def follow(self, path: Path, scope: Cursor | None) -> list[Cursor]:
        return self.paths.follow(path, scope, self.select)

    def result_at(self, cursors: list[Cursor]) -> Result:
        results = [self._result_at(one) for cursor in cursors for one in self._unless_rows(cursor)]
        if len(results) == 1:
            return results[0]
        parts = (part for result in results for part in result.value.parts)
        facts = tuple({fact: None for result in results for fact in result.facts})
        via = tuple({fact: None for result in results for fact in result.via})
        return Result(list_value(parts), facts, via=via)

    def derive(self, formula: Formula, record: Record) -> Fact:
        """The fact that a formula field is in one record."""
        if formula not in self._derived:
            self._refuse_cycle(formula)
            self._deriving.append(formula)
            try:
                self._derived[formula] = self._derive(formula, record)
            except Problem as problem:
                if problem.place:
                    raise
                if problem.code in ("not-a-number", "division-by-zero", "ambiguous-value"):
                    problem.message += f", in {record.key}"
                raise problem.at(formula.field.origin.child("formula").place) from None
            finally:
                self._deriving.pop()
        return self._derived[formula]

    def _derive(self, formula: Formula, record: Record) -> Fact:
        scope = at_record(record)
        for key in formula.path[:-1]:
            if isinstance(key, str):
                scope = self.paths.step(scope, key)._replace(outer=scope)
            elif isinstance(scope.item, Rows):
                scope = scope._replace(item=scope.item.rows[key])
        dialect = self.catalog.collections[record.collection].dialects[formula.field]
        result = self._in_unit_of_field(parse(formula.field.formula, self.units), scope, dialect)
        value = result.value
        if dialect.show and not value.is_missing and value.unit.text != dialect.show.text:
            value = arithmetic.convert_to(value, dialect.show)
        for warning in result.warnings:
            if not isinstance(warning, suspicions.GapInTotal):
                place = formula.field.origin.child("formula").place
                self.formula_warnings.append(warning.at(place))
        field, text = formula.field, " ".join(formula.field.formula.split())
        return Fact(
            record.key,
            formula.path,
            value,
            (),
            record.origin,
            (),
            field,
            inputs=result.inputs,
            formula=text,
        )

    def _in_unit_of_field(self, node: Expression, scope: Cursor, dialect: Dialect) -> Result:
        """A formula's result in its field's unit. A last `round` or `sig` applies in that unit."""
        if isinstance(node, Filter) and node.name in ("round", "sig"):
            names_its_unit = isinstance(node.subject, Filter) and node.subject.name == "to"
            if not names_its_unit:
                result = self._in_unit_of_field(node.subject, scope, dialect)
                result.value = apply(node, [result.value], self.units)
                return result
        result = self._evaluate_whole(node, scope)
        value, unit = result.value, dialect.unit
        is_bare = all(one.unit is ONE for one in (value, *(fact.value for fact in result.facts)))
        if unit and unit.dimension and value.kind is Kind.AMOUNT and is_bare:
            value = arithmetic.given_unit(value, unit)
        elif (
            (unit := dialect.show or unit) and not value.is_missing and value.unit.text != unit.text
        ):
            value = arithmetic.convert_to(value, unit)
        result.value = value
        return result

    def _refuse_cycle(self, formula: Formula) -> None:
        if formula in self._deriving:
            cycle = self._deriving[self._deriving.index(formula) :]
            # Told from the same field each time, so that it is reported once.
            first = min(cycle, key=lambda one: one.field.origin.place)
            start = cycle.index(first)
            names = " → ".join(str(one.path[-1]) for one in [*cycle[start:], *cycle[:start], first])
            place = first.field.origin.child("formula").place
            hint = "write one of these fields as a fact"
            raise Problem("formula-cycle", f"these formulas form a cycle: {names}", hint, place)
        if len(self._deriving) > limits.NESTING:
            raise _too_deep()

    def _unless_rows(self, cursor: Cursor) -> list[Cursor]:
        return self.paths.spread(cursor) if isinstance(cursor.item, Rows) else [cursor]

    def _result_at(self, cursor: Cursor) -> Result:
        item = cursor.item
        if isinstance(item, Formula):
            item = self.derive(item, cursor.record)
        if isinstance(item, Group):
            name = ".".join((cursor.record.id, *cursor.path))
            hint = "name one of its fields: " + ", ".join(list(item.items)[:12])
            if not cursor.path:
                hint = f"link to it with [[{name}]], or {hint}"
            raise Problem("bad-expression", f"{name} holds several facts, not one value", hint)
        return (
            Result(item.value, (item,), via=cursor.via)
            if isinstance(item, Fact)
            else Result(NOT_ESTABLISHED)
        )

    def _evaluate_whole(self, node: Expression, scope: Cursor | None) -> Result:
        try:
            with self.paths.one_expression() as warnings:
                result = self._evaluate(node, scope)
        except RecursionError:
            raise _too_deep() from None
        result.warnings = tuple(warnings.values())
        return result

    def _value(self, node: Expression, scope: Cursor) -> Value:
        return self._evaluate(node, scope).value

    def _matching(self, test: Expression, rows: list[Cursor]) -> list[Cursor]:
        """Records share their values, so a test of plain keys runs once for each set of values."""
        paths = paths_in(test)
        keys = [path.head for path in paths] if all(one.is_one_key for one in paths) else []
        outcomes: dict[tuple[Value, ...], bool] = {}
        chosen = []
        for row in rows:
            items = row.item.items if type(row.item) is Group else {}
            values = tuple([item.value for key in keys if type(item := items.get(key)) is Fact])
            holds = outcomes.get(values)
            if holds is None:
                value = self._value(test, row)
                holds = not value.is_missing and truth(value)
                if keys and len(values) == len(keys):
                    outcomes[values] = holds
            if holds:
                chosen.append(row)
        return chosen

    def _evaluate(self, node: Expression, scope: Cursor | None) -> Result:
        # A `where` asks for one plain field of every record, so that is tried before all else.
        if type(node) is Path and node.is_one_key and scope and type(scope.item) is Group:
            item = scope.item.items.get(node.head)
            if type(item) is Fact:
                return of_fact(item)
        match node:
            case Path():
                return self.result_at(self.follow(node, scope))
            case Literal(value):
                return Result(value)
            case Call("count", (Path() as path,)):
                return self._count(path, scope)
            case ListOf(parts) | Operation(_, parts) | Call(_, parts):
                inputs = [self._evaluate(part, scope) for part in parts]
            case Filter(subject):
                inputs = [self._evaluate(subject, scope)]
        value = apply(node, [one.value for one in inputs], self.units)
        if isinstance(node, Operation | Call):
            self.paths.warn(suspicions.in_operands(node, inputs, self.catalog))
        if value.is_missing and isinstance(node, Call):
            self._warn_of_gaps(node, inputs, value, scope)
        return Result(value, facts_of(inputs))

    def _warn_of_gaps(
        self, call: Call, inputs: list[Result], outcome: Value, scope: Cursor | None
    ) -> None:
        for path, result in zip(call.arguments, inputs, strict=True):
            if isinstance(path, Path) and len({one.is_missing for one in result.value.parts}) == 2:
                cursors = self.follow(path, scope)
                gaps = [
                    one
                    for one in cursors
                    if any(part.is_missing for part in self.result_at([one]).value.parts)
                ]
                key = gaps[0].path[-1]
                self.paths.warn([suspicions.gap_in_total(call.function, outcome, gaps, key)])

    def _count(self, path: Path, scope: Cursor | None) -> Result:
        """Rows and records can be counted though they have no value."""
        cursors = [one for c in self.follow(path, scope) for one in self._unless_rows(c)]
        selectors = list(takewhile(lambda step: type(step) is Selector, reversed(path.steps)))
        rows = [cursor for cursor in cursors if isinstance(cursor.item, Group)]
        if tests := [test for one in selectors if type(one) is Selector for test in one.tests]:
            scoped = (row._replace(outer=scope) for row in rows)
            read = (self._evaluate(test, row) for row in scoped for test in tests)
            return Result(arithmetic.whole(len(rows)), facts_of(read))
        if rows:
            witnesses = (_witness(row.item) for row in rows if isinstance(row.item, Group))
            return Result(arithmetic.whole(len(rows)), tuple(filter(None, witnesses)))
        result = self.result_at(cursors)
        return Result(apply(Call("count", ()), [result.value], self.units), result.inputs)


def _witness(row: Group) -> Fact | None:
    """A fact that shows that the row exists: undisputed, and if possible from the row's source."""
    facts = [one for one in row.items.values() if type(one) is Fact and not one.evidence.conflicts]
    return next((one for one in facts if one.sources == row.sources), facts[0] if facts else None)


def fact_name(fact: Fact) -> str:
    return f"{fact.record.partition('/')[2]}.{fact.field_name}"


def _too_deep() -> Problem:
    message = f"formulas depend on formulas past the limit of {limits.NESTING} levels"
    return Problem("limit", message, "write one of the fields as a fact")
