"""Warns about keys in records that look like typos, such as `sorce` (`near-miss-key`)."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from sourcebook.base.diagnostics import Log, shorten
from sourcebook.base.settings import Field
from sourcebook.base.spans import Keys, Origin
from sourcebook.lints.slips import SlipIndex
from sourcebook.records.catalog import Collection
from sourcebook.records.model import MEANINGS, NO_EVIDENCE, SOURCES, Group, Record, Rows

_SOURCE_MEANINGS = (
    *MEANINGS,
    *("url", "kind", "publisher", "authors", "published", "accessed", "archived_url"),
    *("label", "snapshot", "local_copy"),
)
_ROW_MEANINGS = ("source", "sources")
_GROUP_MEANINGS = ("value", *_ROW_MEANINGS)
_EVIDENCE_MEANINGS = (
    *_ROW_MEANINGS,
    *("conflicts", "searched", "at", "quote", "basis", "qualifier", "note", "notes", "unchecked"),
)


class _KeyUse(NamedTuple):
    """One group of keys in one record, and the path to it."""

    record: Record
    path: Keys
    group: Group


@dataclass(slots=True)
class _Level:
    """The groups found at one key path, across all records of a collection."""

    meanings: tuple[str, ...]  # The keys that Sourcebook itself reads here, such as `source`.
    declared: Field  # What the collection's settings declare here.
    # By the group's keys.
    shapes: dict[tuple[str, ...], list[_KeyUse]] = field(default_factory=dict)
    below: dict[str, "_Level"] = field(default_factory=dict)

    def child(self, key: str, meanings: tuple[str, ...]) -> "_Level":
        if key not in self.below:
            self.below[key] = _Level(meanings, self.declared.child(key))
        return self.below[key]

    def all(self) -> Iterator["_Level"]:
        yield self
        for level in self.below.values():
            yield from level.all()


def has_free_keys(record: Record) -> bool:
    """BibTeX and RIS have their own keys. There, `note` is not a typo for `notes`."""
    return not record.origin.path.lower().endswith((".bib", ".ris"))


def warn_about_keys(collection: Collection, records: Iterable[Record], log: Log) -> None:
    """Compare the keys of these records of a collection."""
    meanings = _SOURCE_MEANINGS if collection.name == SOURCES else MEANINGS
    top = _Level(meanings, collection.settings.root)
    for record in records:
        _gather(record, (), record.facts, top)
    for level in top.all():
        _check_level(level, log)


def warn_about_evidence_keys(record: Record, log: Log) -> None:
    """Check the keys beside each `value`."""
    for fact in record.written:
        if fact.evidence is not NO_EVIDENCE:
            _check_notes(fact.evidence.notes, fact.origin, fact.field, log)
            for conflict in fact.evidence.conflicts:
                _check_notes(conflict.notes, conflict.origin, fact.field, log)


def _gather(record: Record, path: Keys, group: Group, level: _Level) -> None:
    uses = level.shapes.setdefault(tuple(group.items), [])
    # Keep two records at most: that is enough to know that a key is shared.
    if len(uses) < 2 and not (uses and uses[0].record is record):
        uses.append(_KeyUse(record, path, group))
    for key, item in group.items.items():
        if type(item) is Group:
            _gather(record, (*path, key), item, level.child(key, _GROUP_MEANINGS))
        elif type(item) is Rows:
            below = level.child(key, _ROW_MEANINGS)
            for at, row in enumerate(item.rows):
                _gather(record, (*path, key, at), row, below)


def _check_notes(notes: Mapping[str, object], origin: Origin, declared: Field, log: Log) -> None:
    for name in notes:
        if name not in _EVIDENCE_MEANINGS:
            key = name.partition(".")[0]  # Nested notes have dotted names.
            meant = _meaning(key, _EVIDENCE_MEANINGS)
            if meant and meant not in notes and key not in declared.fields:
                _warn(log, origin.child(key), key, meant, "which has a meaning beside `value`")


def _check_level(level: _Level, log: Log) -> None:
    users: dict[str, dict[Record, _KeyUse]] = {}
    for keys, uses in level.shapes.items():
        for key in keys:
            known = users.setdefault(key, {})
            for use in uses if len(known) < 2 else ():
                known.setdefault(use.record, use)
    declared = level.declared.fields
    index: SlipIndex | None = None
    for key, by_record in users.items():
        if key in declared or key.lower() in level.meanings:
            continue
        use = next(iter(by_record.values()))
        origin = Origin(use.record.origin.input, (*use.record.origin.keys, *use.path, key))
        meant = _meaning(key, level.meanings)
        if meant and _lacks_meaning(use, key, meant, is_shared=len(by_record) > 1):
            _warn(log, origin, key, meant, "which has a meaning")
        elif len(by_record) == 1:
            index = index or SlipIndex([*declared, *(one for one in users if len(users[one]) > 1)])
            if meant := _first_absent(index.meant_by(key), use, users):
                whose = "the collection declares" if meant in declared else "other records have"
                _warn(log, origin, key, meant, f"which {whose}")
            else:
                index.add(key)  # If two spellings each occur once, report the later.


def _first_absent(
    keys: Iterable[str], use: _KeyUse, users: dict[str, dict[Record, _KeyUse]]
) -> str:
    """The first of `keys` that the record lacks. If it has both spellings, both are intended."""
    for key in keys:
        if key not in use.group.items and list(users.get(key, ())) != [use.record]:
            return key
    return ""


def _lacks_meaning(use: _KeyUse, key: str, meant: str, is_shared: bool) -> bool:
    if meant in map(str.lower, use.group.items):
        return False
    own = use.record.own
    if not use.path and meant in own and own[meant].origin != use.record.origin:
        return False
    # `note`, `author` and `values` are real words, so they need more evidence than `sorce` does.
    if key.lower()[: len(meant) - 1] == meant[:-1] and key.lower()[len(meant) :] in ("", "s", "d"):
        is_beside_evidence = any(one in _EVIDENCE_MEANINGS for one in use.group.items)
        return not is_shared and (meant != "value" or is_beside_evidence)
    return True


@lru_cache(maxsize=4096)
def _meaning(key: str, meanings: tuple[str, ...]) -> str:
    return "" if key.lower() in meanings else next(iter(_index(meanings).meant_by(key)), "")


@lru_cache(maxsize=8)
def _index(meanings: tuple[str, ...]) -> SlipIndex:
    return SlipIndex(meanings)


def _warn(log: Log, origin: Origin, key: str, meant: str, why: str) -> None:
    message = f'the key "{shorten(key)}" is a slip away from "{meant}", {why}'
    hint = f'did you mean "{meant}"? If not, declare it under `fields` for the collection'
    log.warning("near-miss-key", origin.key_span, message, hint)
