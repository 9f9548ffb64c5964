"""Which values rest on a source, and which records use the values of another.

A total such as `sum(plants.mw)` is one `Step`, which every row may share. Each is looked into only
once, or the work would grow with the square of the rows.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sourcebook.base.reverse_index import ReverseIndex
from sourcebook.expr.result import Step
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact

# A value that reads more records than this is a total. A record's page names this many totals of
# one field, and gives one line for more.
MOST_TOTALS = 12

# Totals, by their collection and field. Each inner dict is a set, and stops growing past the limit.
_Totals = dict[Hashable, dict[Fact, None]]


@dataclass
class ValueUsers:
    """The formulas and notes, in other records, that use one record's values."""

    few: list[Fact] = field(default_factory=list)  # Those that read few records.
    totals: _Totals = field(default_factory=dict)

    def listed(self) -> list[Fact]:
        short = (same for same in self.totals.values() if len(same) <= MOST_TOTALS)
        return [*self.few, *(fact for same in short for fact in same)]

    def summed_up(self) -> list[Fact]:
        """One fact for each field that has too many totals to list."""
        return [next(iter(same)) for same in self.totals.values() if len(same) > MOST_TOTALS]


class Reliance:
    """Follows the formulas and notes of one edition's records down to what they read."""

    def __init__(self, catalog: Catalog, records: Iterable[LinkedRecord]) -> None:
        self._catalog, self._records = catalog, records
        self._source_ids: dict[Fact, frozenset[str]] = {}
        self._step_parts: dict[Step, tuple[list[str], list[Step]]] = {}
        self._users = ReverseIndex(self._find_users)

    def rests_on(self, derived: Fact, source_id: str) -> bool:
        return any(source_id in self._sources(one) for one in _beneath(derived.inputs))

    def users(self, key: str) -> ValueUsers:
        return self._users.get(key, ValueUsers())

    def _sources(self, fact: Fact) -> frozenset[str]:
        if fact.formula and type(fact) is not Step:
            return frozenset()  # `_beneath` gives its inputs too.
        if fact not in self._source_ids:
            sources = self._catalog.sources(fact.all_sources())
            self._source_ids[fact] = frozenset(one.id for one in sources)
        return self._source_ids[fact]

    def _find_users(self, only: str | None) -> dict[str, ValueUsers]:
        records = self._records
        if only:
            names = only, self._catalog.by_key[only].collection
            records = [one for one in records if not one.dependencies.reads.isdisjoint(names)]
        users: dict[str, ValueUsers] = {}
        of_steps: dict[Step, _Totals] = {}

        def of(key: str) -> ValueUsers:
            return users.get(key) or users.setdefault(key, ValueUsers())

        for linked in records:
            for fact, inputs in _readers(linked):
                keys, steps = _parts(inputs)
                steps = self._with_inner(steps)
                if sum(len(self._step_parts[one][0]) for one in steps) <= MOST_TOTALS:
                    keys += [key for one in steps for key in self._step_parts[one][0]]
                    steps = []
                others = [key for key in dict.fromkeys(keys) if key != fact.record]
                for key in others:
                    if steps or len(others) > MOST_TOTALS:
                        _add_total(of(key).totals, fact)
                    else:
                        of(key).few.append(fact)
                for step in steps:
                    _add_total(of_steps.setdefault(step, {}), fact, room=MOST_TOTALS + 2)
        for step, totals in of_steps.items():
            facts = [fact for same in totals.values() for fact in same]
            for key in self._step_parts[step][0]:
                for fact in facts:
                    if fact.record != key:  # The extra room above makes up for this one.
                        _add_total(of(key).totals, fact)
        return users

    def _with_inner(self, steps: list[Step]) -> list[Step]:
        """These steps and all the steps within them, each once."""
        found, pending = dict[Step, None](), steps[::-1]
        while pending:
            if (step := pending.pop()) not in found:
                found[step] = None
                if step not in self._step_parts:
                    self._step_parts[step] = _parts(step.rows)
                pending += self._step_parts[step][1]
        return list(found)


def _add_total(totals: _Totals, fact: Fact, room: int = MOST_TOTALS + 1) -> None:
    same = totals.setdefault((fact.record.partition("/")[0], fact.path), {})
    if len(same) < room:
        same[fact] = None


def _readers(linked: LinkedRecord) -> Iterator[tuple[Fact, Sequence[Fact]]]:
    """Each formula and each piece of Markdown in a record, with the facts that it read."""
    if linked.dependencies.reads <= {linked.record.key}:
        return
    for fact in linked.derived.values():
        yield fact, fact.inputs
    for fact, nodes in linked.prose.items() if linked.dependencies.expressions else ():
        values = (one for one in tree.walk(nodes) if isinstance(one, n.Shown | n.Assertion))
        yield fact, [read for one in values for read in one.result.inputs]


def _parts(facts: Sequence[Fact]) -> tuple[list[str], list[Step]]:
    """The keys of the records that are read outside any step, and the steps."""
    beneath = list(_beneath(facts))
    keys = dict.fromkeys(one.record for one in beneath if type(one) is not Step)
    return list(keys), [one for one in beneath if type(one) is Step]


def _beneath(facts: Sequence[Fact]) -> Iterator[Fact]:
    """The facts, their inputs, and so on, each once. It does not look into a step."""
    seen, pending = set[Fact](), list(reversed(facts))
    while pending:
        if (fact := pending.pop()) not in seen:
            seen.add(fact)
            yield fact
            if type(fact) is not Step:
                pending += reversed(fact.inputs)
