"""How well the written facts of a collection are backed, and which are still open."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sourcebook.base.spans import Keys
from sourcebook.evidence.verdicts import Verdict
from sourcebook.records.catalog import Collection
from sourcebook.records.model import Conflict, Fact, Record, written_facts
from sourcebook.records.values import NOT_ESTABLISHED


@dataclass
class Survey:
    known: int = 0
    sourced: int = 0
    found: int = 0
    missing: int = 0
    disputed: list[Fact] = field(default_factory=list)
    # Each field outside rows that is n/d somewhere, with the records in which it is not.
    gaps: dict[Keys, set[Record]] = field(default_factory=dict)


def survey(
    collection: Collection, verdicts: Mapping[str, Mapping[Fact | Conflict, Verdict]]
) -> Survey:
    result = Survey()
    settled: dict[Keys, set[Record]] = {}
    for record in collection.records.values():
        judged = verdicts.get(record.key, {})
        for fact in written_facts(record):
            holders = settled.setdefault(fact.path, set())
            if fact.evidence.conflicts:
                result.disputed.append(fact)
            if fact.value is not NOT_ESTABLISHED:
                holders.add(record)
                result.known += 1
                result.sourced += bool(fact.sources)
            if verdict := judged.get(fact):
                result.found += verdict.verdict == "found"
                result.missing += verdict.verdict == "missing"
    groups = {group for path in settled for group in _groups_above(path)}
    for path, holders in settled.items():
        if path not in groups and all(isinstance(key, str) for key in path):
            # A group that is n/a as a whole settles each of its facts.
            holders = holders.union(*(settled.get(group, ()) for group in _groups_above(path)))
            if len(holders) < len(collection.records):
                result.gaps[path] = holders
    return result


def _groups_above(path: Keys) -> Iterator[Keys]:
    return (path[:length] for length in range(1, len(path)))
