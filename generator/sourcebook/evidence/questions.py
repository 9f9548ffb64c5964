"""Turns a record's fact into a claim: the names of its thing, and the words for its property."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from sourcebook.base.settings import Field
from sourcebook.base.spans import Keys
from sourcebook.evidence.matching.claims import Claim, numbers_of
from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.roster import Roster
from sourcebook.records.catalog import Collection
from sourcebook.records.model import Conflict, Fact, Group, Record, Rows
from sourcebook.records.units.names import Dimension
from sourcebook.records.values import Kind, Value

_MOST_OTHER_FIELDS = 60
_CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")


def names_in(collection: Collection) -> dict[str, tuple[str, ...]]:
    """Each record's name, id and aliases, by its key."""
    return {record.key: names_of(record) for record in collection.records.values()}


def names_of(record: Record) -> tuple[str, ...]:
    aliases = record.fact("aliases")
    return record.name, record.id, *(one.text for one in (aliases.value.parts if aliases else ()))


def note(notes: Mapping[str, Value], key: str) -> str:
    return notes[key].text if key in notes and not notes[key].is_missing else ""


class ClaimWriter:
    """Words the facts of one record as claims."""

    def __init__(self, record: Record, roster: Roster) -> None:
        self._record, self._roster = record, roster
        # The labels of its fields, by what they measure.
        self._labels: dict[Dimension, dict[str, None]] = {}
        for fact in record.written:
            if fact.value.kind is Kind.AMOUNT:
                labels = self._labels.setdefault(fact.value.unit.dimension, {})
                if len(labels) < _MOST_OTHER_FIELDS:
                    labels[_wordings(record.facts.field, fact.path, fact.field)[0]] = None

    def claim(self, fact: Fact, stated: Fact | Conflict, value: Value, is_input: bool) -> Claim:
        notes = stated.notes
        wordings = _wordings(self._record.facts.field, fact.path, fact.field)
        qualifiers = (note(notes, "qualifier"), note(notes, "at"), *self._row_keys(fact))
        claims: list[Fact | Conflict] = [fact, *fact.evidence.conflicts]
        others = (part for one in claims for part in one.value.parts if part is not value)
        return Claim(
            value,
            numbers_of(value),
            note(notes, "quote"),
            self._record.key,
            self._roster,
            wordings,
            tuple(filter(None, qualifiers)),
            tuple(one for one in self._labels.get(value.unit.dimension, ()) if one != wordings[0]),
            tuple(number for one in others for number in numbers_of(one)),
            is_item=is_input or value is not stated.value,
            is_input=is_input,
        )

    def _row_keys(self, fact: Fact) -> Iterator[str]:
        """What tells a row from the others, such as its `year` or `region`."""
        item: object = self._record.facts
        for key in fact.path[:-1]:
            if isinstance(item, Group) and isinstance(key, str):
                item = item.items.get(key)
            elif isinstance(item, Rows) and isinstance(key, int):
                item = row = item.rows[key]
                for cell in row.items.values():
                    if isinstance(cell, Fact) and cell is not fact and _is_key(cell.value):
                        yield cell.value.text


@lru_cache(maxsize=4096)
def _wordings(root: Field, path: Keys, own: Field) -> tuple[str, ...]:
    """The label, the key and the aliases. A fact in a group takes the group's words too."""
    field, labels, keys = root, [], []
    for key in path:
        if isinstance(key, str):
            field = field.child(key)
            keys.append(_CAMEL_CASE.sub(" ", key))
            labels.append(field.label or keys[-1])
    return tuple(dict.fromkeys((" ".join(labels), " ".join(keys), *own.aliases)))


def _is_key(value: Value) -> bool:
    is_year = YEAR.fullmatch(value.text)
    return bool(is_year) or (value.kind in (Kind.TEXT, Kind.DATE) and len(value.text) <= 40)
