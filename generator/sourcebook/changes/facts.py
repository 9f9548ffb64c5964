"""Compares the records of two books, fact by fact."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from sourcebook.changes.model import Detail, FactChange, RecordChange, change_of
from sourcebook.changes.pairing import pair
from sourcebook.changes.reading import spelling
from sourcebook.link.book import Book
from sourcebook.link.records import LinkedRecord
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Conflict, Fact, Formula, Group, Rows
from sourcebook.records.values import Kind, Value

_OWN = ("name", "status", "confidence", "updated", "notes")


@dataclass
class _Stated:
    """A fact with all that is said of it, free of how the file spelled and ordered that."""

    fact: Fact
    value: Hashable
    details: dict[str, tuple[Hashable, str]]  # By name: what to compare, and what to show.

    @property
    def key(self) -> Hashable:
        return self.value, frozenset((name, key) for name, (key, _) in self.details.items())


@dataclass
class _Flat:
    """A record or a row, by dotted names, so that a sheet's `a.b` meets YAML's nested keys."""

    facts: dict[str, _Stated] = field(default_factory=dict)
    rows: dict[str, list["_Flat"]] = field(default_factory=dict)

    def values(self) -> frozenset[Hashable]:
        own = ((name, one.value) for name, one in self.facts.items() if not one.fact.formula)
        inner = ((name, row.values()) for name, rows in self.rows.items() for row in rows)
        return frozenset((*own, *inner))

    def words(self) -> Hashable:
        """What names a row while its figures change. A row with no words matches no other."""
        facts = self.facts.items()
        words = {(name, one.value) for name, one in facts if one.fact.value.kind is Kind.TEXT}
        return frozenset(words) or id(self)

    def key(self) -> Hashable:
        return self.values(), frozenset((name, one.key) for name, one in self.facts.items())


def compare_records(
    old: Book, new: Book
) -> tuple[list[RecordChange], list[FactChange], list[FactChange]]:
    """The records that came or went, the written facts that differ, and the derived ones."""
    records: list[RecordChange] = []
    written: list[FactChange] = []
    derived: list[FactChange] = []
    for key in sorted({*old.records, *new.records}):
        was, now = old.records.get(key), new.records.get(key)
        is_kept = was is not None and now is not None
        if not is_kept:
            record = (now or old.records[key]).record
            records.append(RecordChange(change_of(was, now), key, record.name, record.origin.place))
        for fact, change in _compare(_of_record(was, old), _of_record(now, new)):
            if not fact.formula and (is_kept or fact.path != ("name",)):
                written.append(change)
            elif is_kept:
                derived.append(change)
    return records, written, derived


def _compare(old: _Flat, new: _Flat) -> Iterator[tuple[Fact, FactChange]]:
    for name in new.facts | old.facts:
        was, now = old.facts.get(name), new.facts.get(name)
        if not (was and now and was.key == now.key):
            fact = (now or old.facts[name]).fact
            yield fact, _change(fact, was, now)
    for name in new.rows | old.rows:
        before, after = old.rows.get(name, []), new.rows.get(name, [])
        keys = _Flat.key, _Flat.values, _Flat.words
        for old_row, new_row in pair(before, after, *keys, traits=_Flat.values):
            yield from _compare(old_row or _Flat(), new_row or _Flat())


def _change(fact: Fact, was: _Stated | None, now: _Stated | None) -> FactChange:
    old, new = was.fact.value.text if was else None, now.fact.value.text if now else None
    if was and now and was.value == now.value:
        old = new
    elif was and now and old == new:  # Rounded alike by the field's `show`.
        old, new = was.fact.value.written, now.fact.value.written
    before, after = was.details if was else {}, now.details if now else {}
    details = []
    for name in after | before:
        old_key, old_text = before.get(name, (None, None))
        new_key, new_text = after.get(name, (None, None))
        if old_key != new_key:
            details.append(Detail(name, old_text, new_text))
    place = fact.origin.place
    return FactChange(change_of(was, now), fact.record, fact.field_name, place, old, new, details)


def _of_record(linked: LinkedRecord | None, book: Book) -> _Flat:
    flat = _Flat()
    if linked:
        own = linked.record.own
        flat.facts = {name: _stated(own[name], book.catalog) for name in _OWN if name in own}
        _fill(flat, linked.record.facts, "", linked, book.catalog)
    return flat


def _fill(flat: _Flat, group: Group, prefix: str, linked: LinkedRecord, catalog: Catalog) -> _Flat:
    for key, item in group.items.items():
        name = prefix + key
        if isinstance(item, Group):
            _fill(flat, item, f"{name}.", linked, catalog)
        elif isinstance(item, Rows):
            flat.rows[name] = [_fill(_Flat(), row, "", linked, catalog) for row in item.rows]
        elif fact := linked.derived.get(item) if isinstance(item, Formula) else item:
            stated = _stated(fact, catalog)
            # An empty cell in a sheet says no more than a key that is left out.
            if stated.details or fact.value.kind is not Kind.NOT_ESTABLISHED:
                flat.facts[name] = stated
    return flat


def _stated(fact: Fact, catalog: Catalog) -> _Stated:
    if fact.formula:
        return _Stated(fact, spelling(fact.value), {"formula": (fact.formula, fact.formula)})
    evidence = fact.evidence
    details = {name: (_exact(note), note.text) for name, note in evidence.notes.items()}
    for name, names in (("sources", fact.sources), ("searched", evidence.searched)):
        if ids := _ids(names, catalog):
            details[name] = ids, ids
    if evidence.conflicts:
        keys, texts = zip(*(_conflict(one, catalog) for one in evidence.conflicts), strict=True)
        details["conflicts"] = frozenset(keys), "; ".join(texts)
    return _Stated(fact, _exact(fact.value), details)


def _conflict(conflict: Conflict, catalog: Catalog) -> tuple[Hashable, str]:
    ids = _ids(conflict.sources, catalog)
    notes = ", ".join(f"{name}: {note.text}" for name, note in sorted(conflict.notes.items()))
    text = conflict.value.text + (ids and f" in {ids}") + (notes and f" ({notes})")
    return (_exact(conflict.value), ids, " ".join(notes.split())), text


def _exact(value: Value) -> Hashable:
    """With the number, which a field's `show` may have rounded out of the spelling."""
    return spelling(value), value.number


def _ids(names: Iterable[str], catalog: Catalog) -> str:
    ids = {source.id if (source := catalog.find_source(name)) else name for name in names}
    return ", ".join(sorted(ids))
