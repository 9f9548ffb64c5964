"""A value with its evidence: what every expression yields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from sourcebook.base.diagnostics import Problem
from sourcebook.expr.syntax import Expression
from sourcebook.records.model import NO_EVIDENCE, Fact
from sourcebook.records.values import Value


class AbsentFact(NamedTuple):
    """A key that an expression asked for, and that the record lacks. It has no sources."""

    record: str
    path: tuple[str, ...]
    is_unmatched: bool = False  # No row fitted a selector, so `record` is only the first tried.


@dataclass(slots=True, eq=False)
class DerivedFact(Fact):
    """The fact that a formula gives, with the calculation behind it."""

    inputs: tuple[Fact, ...] = ()
    formula: str = ""
    result: "Result | None" = None


@dataclass(slots=True, eq=False)
class Step(DerivedFact):
    """A part of an expression that reads many rows and is shown as one input: `known(plants.cost)`.

    It stands in no file, so it takes its record and path from its first input.
    """

    rows: tuple[Fact, ...] = ()  # All that it read. `inputs` may be fewer: see `sharing.py`.
    left_out: tuple[str, ...] = ()  # For each gap that it passed over, the key of its record.
    # Only if many rows share it: the few facts beneath it that decide its marks of doubt.
    doubtful: tuple[Fact, ...] | None = None


def step(
    formula: str,
    value: Value,
    rows: tuple[Fact, ...],
    left_out: Iterable[str] = (),
    result: "Result | None" = None,
) -> tuple[Step, ...]:
    """One Step, or none if no fact was read."""
    if not rows:
        return ()
    first = rows[0]
    like_first = first.record, first.path, value, (), first.base, first.keys, first.field
    return (Step(*like_first, NO_EVIDENCE, rows, formula, result, rows, tuple(left_out)),)


@dataclass(slots=True, eq=False)
class Result:
    """The value of an expression, with the facts that it rests on."""

    value: Value
    facts: tuple[Fact, ...] = ()  # Those that the expression read.
    formula: str = ""  # The expression, if it did more than name facts.
    via: tuple[Fact, ...] = ()  # The `link` facts that a path followed to them.
    warnings: tuple[Problem, ...] = ()  # Likely mistakes, for the caller to log.
    # The rest only explains the value on its card. Sources and marks of doubt never come from it.
    node: Expression | None = None  # The operation, call or filter that gave the value.
    operands: tuple["Result", ...] = ()  # What the value was made from.
    absent: tuple[AbsentFact, ...] = ()
    counted: bool = False  # It is a count, and each fact only stands for a row.

    @property
    def inputs(self) -> tuple[Fact, ...]:
        return self.facts + self.via

    @property
    def fact(self) -> Fact | None:
        """The one fact that this result is, if it is one."""
        return self.facts[0] if len(self.facts) == 1 and not self.formula else None

    def sources(self) -> Iterator[str]:
        for fact in self.inputs:
            yield from fact.all_sources()

    def records(self) -> Iterator[str]:
        """The key of each record that the result draws on."""
        for fact in self.inputs:
            yield from (one.record for one in (fact, *fact.written_facts()))

    def disputed(self) -> list[Fact]:
        """The facts beneath the result on which sources disagree."""
        written = (one for fact in self.inputs for one in fact.written_facts())
        return [fact for fact in dict.fromkeys(written) if fact.evidence.conflicts]

    def adjusted(self, value: Value, node: Expression | None = None) -> "Result":
        """This result after a conversion or a rounding."""
        return Result(value, self.facts, self.formula, self.via, self.warnings, node, (self,))

    def for_marks(self) -> "Result":
        """A result with the same marks of doubt, without the many sound facts of a shared total."""
        if not any(type(one) is Step and one.doubtful is not None for one in self.inputs):
            return self
        parts = (
            one.doubtful if type(one) is Step and one.doubtful is not None else (one,)
            for one in self.inputs
        )
        return Result(self.value, tuple(fact for part in parts for fact in part))


def of_fact(fact: Fact) -> Result:
    return Result(fact.value, (fact,))


def facts_of(results: Iterable[Result]) -> tuple[Fact, ...]:
    return tuple({fact: None for result in results for fact in result.inputs})
