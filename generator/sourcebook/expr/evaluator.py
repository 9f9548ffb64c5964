"""Evaluates expressions and formulas. Every result carries the facts that it read."""

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.expr import arithmetic
from sourcebook.expr.operations import apply, truth
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import Cursor, Paths, at_record
from sourcebook.expr.result import Result, facts_of, of_fact
from sourcebook.expr.syntax import Call, Expression, Filter, ListOf, Literal, Operation, Path
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Formula, Group, Record, Rows
from sourcebook.records.units import ONE
from sourcebook.records.values import NOT_ESTABLISHED, Kind, computed, list_value


class Evaluator:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.units = catalog, catalog.settings.units
        self.reads: set[str] = set()
        self.paths = Paths(catalog, self.reads)
        self._derived: dict[Formula, Fact] = {}
        self._deriving: list[Formula] = []

    def evaluate(self, text: str, scope: Cursor | None = None) -> Result:
        expression = parse(text, self.units)
        try:
            result = self._evaluate(expression, scope)
        except RecursionError:
            raise _too_deep() from None
        if not isinstance(expression, Path):
            result.formula = " ".join(text.split())
        return result

    def assertion(self, text: str, scope: Cursor | None = None) -> Result:
        """The result of an assertion that holds. Raises Problem for any other."""
        result = self.evaluate(text, scope)
        if result.value.is_missing or not truth(result.value):
            inputs = "; ".join(
                f"{fact_name(fact)} is {fact.value.text}" for fact in result.facts[:8]
            )
            outcome = (
                f"cannot be checked, as it is {result.value.text}"
                if result.value.is_missing
                else "is false"
            )
            hint = f"{inputs}; " * bool(inputs) + "reword the passage, or correct the record"
            raise Problem(
                "false-assertion", f"the assertion {outcome}: {result.formula or text}", hint
            )
        return result

    def holds(self, expression: Expression, scope: Cursor) -> bool:
        value = self._evaluate(expression, scope).value
        return not value.is_missing and truth(value)

    def follow(self, path: Path, scope: Cursor | None) -> list[Cursor]:
        return self.paths.follow(path, scope, self.holds)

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
        result = self.evaluate(formula.field.formula, scope)
        value = result.value
        dialect = self.catalog.collections[record.collection].dialects[formula.field]
        is_bare = all(one.unit is ONE for one in (value, *(fact.value for fact in result.facts)))
        if dialect.unit and dialect.unit.dimension and value.kind is Kind.AMOUNT and is_bare:
            value = computed(value.number, dialect.unit, value.rough)
        unit = dialect.show or dialect.unit
        if unit and not value.is_missing and value.unit.text != unit.text:
            value = arithmetic.convert_to(value, unit)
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
        return Result(apply(node, [one.value for one in inputs], self.units), facts_of(inputs))

    def _count(self, path: Path, scope: Cursor | None) -> Result:
        """Rows and records can be counted though they have no value."""
        cursors = [one for c in self.follow(path, scope) for one in self._unless_rows(c)]
        if rows := [cursor.item for cursor in cursors if isinstance(cursor.item, Group)]:
            firsts = (next(iter(row.items.values()), None) for row in rows)
            return Result(
                arithmetic.whole(len(rows)), tuple(f for f in firsts if isinstance(f, Fact))
            )
        result = self.result_at(cursors)
        if path.steps and not isinstance(path.steps[-1], str):
            return Result(arithmetic.whole(0))
        return Result(apply(Call("count", ()), [result.value], self.units), result.inputs)


def fact_name(fact: Fact) -> str:
    return f"{fact.record.partition('/')[2]}.{fact.field_name}"


def _too_deep() -> Problem:
    message = f"formulas depend on formulas past the limit of {limits.NESTING} levels"
    return Problem("limit", message, "write one of the fields as a fact")
