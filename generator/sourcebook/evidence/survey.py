"""Counts a collection's sourced and verified facts, and finds its gaps, for the evidence page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from sourcebook.base.spans import Keys
from sourcebook.evidence.verdicts import Verdict
from sourcebook.records.catalog import Collection
from sourcebook.records.model import SOURCES, Conflict, Fact, Record
from sourcebook.records.values import NOT_ESTABLISHED


@dataclass
class Survey:
    """The counts for one collection. Only written facts count, not the results of formulas."""

    known: int = 0  # Facts that are not n/d.
    sourced: int = 0  # Known facts that have a source.
    found: int = 0  # Figures with the verdict `found`, counted as `verify` does.
    missing: int = 0  # Likewise for `missing`.
    disputed: list[Fact] = field(default_factory=list)  # Facts that have `conflicts`.
    # Each field that is n/d in some record -> the records that do have it. Rows are left out.
    gaps: dict[Keys, set[Record]] = field(default_factory=dict)


def survey(collection: Collection, verdicts_of: Callable[[Record], Sequence[Verdict]]) -> Survey:
    result = Survey()
    settled: dict[Keys, set[Record]] = {}
    for record in collection.records.values():
        for verdict in verdicts_of(record):
            result.found += verdict.verdict == "found"
            result.missing += verdict.verdict == "missing"
        for fact in record.written:
            holders = settled.setdefault(fact.path, set())
            if fact.evidence.conflicts:
                result.disputed.append(fact)
            if fact.value is not NOT_ESTABLISHED:
                holders.add(record)
                result.known += 1
                result.sourced += bool(fact.sources)
    groups = {group for path in settled for group in _groups_above(path)}
    for path, holders in settled.items():
        if path not in groups and all(isinstance(key, str) for key in path):
            # If a whole group is n/a, none of its facts is a gap.
            holders = holders.union(*(settled.get(group, ()) for group in _groups_above(path)))
            if len(holders) < len(collection.records):
                result.gaps[path] = holders
    return result


def unsourced_claims(record: Record) -> Iterator[tuple[Fact, Fact | Conflict]]:
    """Each fact or conflict that has a value and no source, after the fact that it belongs to."""
    for fact in () if record.collection == SOURCES else record.written:
        if not (fact.sources or fact.value.is_missing):
            yield fact, fact
        for conflict in fact.evidence.conflicts:
            if not (conflict.sources or conflict.value.is_missing):
                yield fact, conflict


def _groups_above(path: Keys) -> Iterator[Keys]:
    return (path[:length] for length in range(1, len(path)))
