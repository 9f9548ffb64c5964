"""Works out the fields that have a `formula` in their collection's settings."""

from collections.abc import Callable

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, Problems
from sourcebook.base.settings import Field
from sourcebook.base.spans import InputText
from sourcebook.expr import arithmetic
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.expr.operations import apply
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import Paths
from sourcebook.expr.result import DerivedFact, Result, Step
from sourcebook.expr.suspicions import GapInTotal
from sourcebook.expr.syntax import Expression, Filter
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Formula, Record, Rows
from sourcebook.records.spelling import Dialect
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind

# These mistakes depend on one record's values, so their message names the record.
_ABOUT_VALUES = ("not-a-number", "division-by-zero", "ambiguous-value")


class Formulas:
    """Turns formulas into facts, each once, and refuses formulas that depend on each other."""

    def __init__(
        self,
        catalog: Catalog,
        paths: Paths,
        evaluate: Callable[[Expression, InputText, Cursor], Result],
        warnings: list[Problem],
    ) -> None:
        self._catalog, self._paths, self._evaluate = catalog, paths, evaluate
        self._warnings = warnings
        self._derived: dict[Formula, Fact] = {}
        self._deriving: list[Formula] = []

    def derive(self, formula: Formula, record: Record) -> Fact:
        """The fact that a formula field is in one record."""
        if formula not in self._derived:
            self._refuse_cycle(formula)
            self._deriving.append(formula)
            written = formula_text(formula.field)
            try:
                self._derived[formula] = self._derive(formula, written, record)
            except Problem as problem:
                placed = problem.within(written).each()
                raise Problems.of(_naming_record(one, record) for one in placed) from None
            finally:
                self._deriving.pop()
        return self._derived[formula]

    def scope_of(self, formula: Formula, record: Record) -> Cursor:
        """The record, group or row that the formula stands in."""
        scope = at_record(record)
        for key in formula.path[:-1]:
            if isinstance(key, str):
                scope = self._paths.step(scope, key)._replace(outer=scope)
            elif isinstance(scope.item, Rows):
                scope = scope._replace(item=scope.item.rows[key])
        return scope

    def _derive(self, formula: Formula, written: InputText, record: Record) -> Fact:
        dialect = self._catalog.collections[record.collection].dialects[formula.field]
        node = parse(written.text, self._catalog.settings.units)
        result = self._in_unit_of_field(node, written, self.scope_of(formula, record), dialect)
        value = result.value
        if dialect.show and not value.is_missing and value.unit.text != dialect.show.text:
            result = result.adjusted(arithmetic.convert_to(value, dialect.show))
        self._warnings += [one for one in result.warnings if not isinstance(one, GapInTotal)]
        fact = DerivedFact(
            record.key, formula.path, result.value, (), record.origin, (), formula.field
        )
        fact.result = result
        fact.inputs, fact.formula = result.inputs, " ".join(written.text.split())
        return fact

    def _in_unit_of_field(
        self, node: Expression, written: InputText, scope: Cursor, dialect: Dialect
    ) -> Result:
        """A formula's result in its field's unit. A last `round` or `sig` applies in that unit."""
        if isinstance(node, Filter) and node.name in ("round", "sig"):
            names_its_unit = isinstance(node.subject, Filter) and node.subject.name == "to"
            if not names_its_unit:
                result = self._in_unit_of_field(node.subject, written, scope, dialect)
                return result.adjusted(apply(node, [result.value], ()), node)
        result = self._evaluate(node, written, scope)
        value, shown_in = result.value, dialect.show or dialect.unit
        read = (
            one for fact in result.facts for one in (fact.inputs if type(fact) is Step else [fact])
        )
        is_bare = all(one.unit is ONE for one in (value, *(fact.value for fact in read)))
        if dialect.unit and dialect.unit.dimension and value.kind is Kind.AMOUNT and is_bare:
            return result.adjusted(arithmetic.given_unit(value, dialect.unit))
        if shown_in and not value.is_missing and value.unit.text != shown_in.text:
            return result.adjusted(arithmetic.convert_to(value, shown_in))
        return result

    def _refuse_cycle(self, formula: Formula) -> None:
        if formula in self._deriving:
            cycle = self._deriving[self._deriving.index(formula) :]
            # Always start at the field that is written first, so the cycle is reported once.
            first = min(cycle, key=lambda one: one.field.origin.span)
            start = cycle.index(first)
            names = " → ".join(str(one.path[-1]) for one in [*cycle[start:], *cycle[:start], first])
            message, hint = (
                f"these formulas form a cycle: {names}",
                "write one of these fields as a fact",
            )
            raise Problem("formula-cycle", message, hint).within(formula_text(first.field))
        if len(self._deriving) > limits.NESTING:
            raise too_deep()


def formula_text(field: Field) -> InputText:
    return field.origin.child("formula").inside(field.formula)


def too_deep() -> Problem:
    message = f"formulas depend on formulas past the limit of {limits.NESTING} levels"
    return Problem("limit", message, "write one of the fields as a fact")


class _InRecord(Problem):
    """A mistake whose message already names the record. Outer formulas pass it on as it is."""


def _naming_record(problem: Problem, record: Record) -> Problem:
    if problem.code not in _ABOUT_VALUES or isinstance(problem, _InRecord):
        return problem
    return _InRecord(
        problem.code, f"{problem.message}, in {record.key}", problem.hint, problem.span
    )
