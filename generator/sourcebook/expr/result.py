"""A value with its evidence: what every expression yields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sourcebook.base.diagnostics import Problem
from sourcebook.records.model import NO_EVIDENCE, Fact
from sourcebook.records.values import Value


@dataclass(slots=True, eq=False)
class Step(Fact):
    """A part of an expression that reads many rows and is shown as one input: `known(plants.cost)`.

    It stands in no file, so it takes its record and path from its first input.
    """

    rows: tuple[Fact, ...] = ()  # All that it read. `inputs` may be fewer: see `sharing.py`.
    left_out: tuple[str, ...] = ()  # For each gap that it passed over, the key of its record.
    # Only if many rows share it: the few facts beneath it that decide its marks of doubt.
    doubtful: tuple[Fact, ...] | None = None


def step(
    formula: str, value: Value, rows: tuple[Fact, ...], left_out: Iterable[str] = ()
) -> tuple[Step, ...]:
    """One Step, or none if no fact was read."""
    if not rows:
        return ()
    first = rows[0]
    like_first = first.record, first.path, value, (), first.base, first.keys, first.field
    return (Step(*like_first, NO_EVIDENCE, rows, formula, rows, tuple(left_out)),)


@dataclass(slots=True, eq=False)
class Result:
    """The value of an expression, with the facts that it rests on."""

    value: Value
    facts: tuple[Fact, ...] = ()  # Those that the expression read.
    formula: str = ""  # The expression, if it did more than name facts.
    via: tuple[Fact, ...] = ()  # The `link` facts that a path followed to them.
    warnings: tuple[Problem, ...] = ()  # Likely mistakes, for the caller to log.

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
