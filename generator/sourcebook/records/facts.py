"""Turns the values of one record into facts, groups and rows."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from sourcebook.base.diagnostics import Cause, Problem, shorten
from sourcebook.base.parsed import Raw
from sourcebook.base.settings import PLAIN_FIELD, Field
from sourcebook.base.spans import Keys, without_rows
from sourcebook.records.dialects import TEXT_FIELD
from sourcebook.records.model import (
    NO_EVIDENCE,
    Conflict,
    Evidence,
    Fact,
    Formula,
    Group,
    Item,
    Rows,
)
from sourcebook.records.source_reader import ID_BREAK, SourceReader, is_flat, shared
from sourcebook.records.spelling.misspellings import hint_for_text
from sourcebook.records.units import ONE
from sourcebook.records.values import NOT_ESTABLISHED, Kind, Value, list_value, text_value

_NAMING_SOURCES = frozenset({"source", "sources", "Source", "Sources", "SOURCE", "SOURCES"})
_NOTE_KEYS = frozenset({"at", "quote", "basis", "qualifier", "note", "unchecked"})
EVIDENCE_KEYS = _NOTE_KEYS | {"value", "source", "sources", "conflicts", "searched"}


@lru_cache(maxsize=2**10)
def _paths_under(path: Keys, keys: tuple[str, ...]) -> dict[str, Keys]:
    return {key: shared((*path, key)) for key in keys}


def key_among(key: str, keys: Collection[str]) -> str:
    """The one key in `keys` that equals `key` when letter case is ignored, else `key`."""
    if key in keys:
        return key
    fitting = [one for one in keys if one.casefold() == key.casefold()]
    return fitting[0] if len(fitting) == 1 else key


class FactReader(SourceReader):
    """Reads the facts of one record, and notes each source that they name."""

    def _cause(self, path: Keys) -> Cause:
        """Groups a mistake with the same one in this field of other records and rows."""
        return Cause(".".join((self.record.partition("/")[0], *without_rows(path))), self.record)

    def source_column(self, raw: Raw, key: str, sources: tuple[str, ...]) -> Fact:
        """The text of a top-level key that names sources, as a fact."""
        path = shared((key,))
        value = self.value(raw, path, TEXT_FIELD)
        backing = () if value is NOT_ESTABLISHED else sources
        return Fact(self.record, path, value, backing, self.base, path, PLAIN_FIELD)

    def group(
        self, raw: dict[str, Raw], path: Keys, field: Field, sources: tuple[str, ...], in_row: bool
    ) -> Group:
        """Read a mapping as a group. `sources` backs each fact that names none."""
        taken: set[str] = set()
        if path and (keys := self._source_keys(raw, field)):
            taken.update(keys)
            named = [name for key in keys for name in self.sources(raw[key], (*path, key))]
            sources = shared(tuple(dict.fromkeys(named))) or sources
        declared = field.fields
        for key, child in declared.items():
            if key in raw and is_flat(raw[key]):
                taken.update(key_among(one, raw) for one in child.basis_from + child.source_from)
        items: dict[str, Item] = {}
        known = self.dialects.known_values[PLAIN_FIELD]
        bare_number, paths = self.dialects.bare_number, _paths_under(path, tuple(raw))
        for key, one in raw.items():
            if key in taken:
                continue
            child = declared.get(key, PLAIN_FIELD)
            # Fast path for most cells of a table: an empty one, a number, or a text seen before.
            if child is PLAIN_FIELD and (one is None or type(one) is str):
                value = NOT_ESTABLISHED if one is None else known.get(one) or bare_number(one)
                if value:
                    backing, here = () if value is NOT_ESTABLISHED else sources, paths[key]
                    items[key] = Fact(self.record, here, value, backing, self.base, here, child)
                    continue
            if child.unit_from:
                child = self._with_own_unit(child, key, raw, path)
            item = items[key] = self._item(one, paths[key], child, sources, in_row)
            if (child.basis_from or child.source_from) and isinstance(item, Fact):
                self._take_from_siblings(item, raw, path)
        for key, child in declared.items():
            if child.formula or child.required:
                self._complete(items, key, path, child)
        return Group(items, sources, field)

    def _with_own_unit(self, field: Field, key: str, siblings: dict[str, Raw], path: Keys) -> Field:
        """The settings of the fact at `key`, with the unit that its `unit_from` key holds."""
        inner = siblings[key]
        if isinstance(inner, dict) and key_among(field.unit_from, inner) in inner:
            siblings, path = inner, (*path, key)  # As in `cost: {value: 5, unit: EUR}`.
        unit_key = key_among(field.unit_from, siblings)
        text, origin = siblings.get(unit_key), self.origin((*path, unit_key))
        if not isinstance(text, str | None):
            hint = "write one unit, such as kW"
            self.log.error("bad-record", origin.span, "this is not a unit", hint)
        if not isinstance(text, str) or self.dialects.read(text, TEXT_FIELD).is_missing:
            return field
        return self.dialects.with_unit(field, " ".join(text.split()), origin, self.log)

    def _source_keys(self, raw: dict[str, Raw], field: Field) -> list[str]:
        if field.source_from:
            return [key for one in field.source_from if (key := key_among(one, raw)) in raw]
        if _NAMING_SOURCES.isdisjoint(raw):
            return []
        return [key for key in raw if key in _NAMING_SOURCES and is_flat(raw[key])]

    def _complete(self, items: dict[str, Item], key: str, path: Keys, field: Field) -> None:
        item = items.get(key)
        if item is None or (
            isinstance(item, Fact)
            and item.value is NOT_ESTABLISHED
            and not (item.evidence.notes or item.evidence.searched)
        ):
            if field.formula:
                items[key] = Formula((*path, key), field)
            else:
                message = f'{self.record} lacks the required field "{key}"'
                hint = "give it, or say why not: {value: n/d, note: …}"
                self.log.error(
                    "required-field",
                    self.origin((*path, key)).span,
                    message,
                    hint,
                    self._cause((*path, key)),
                )

    def _item(
        self, raw: Raw, path: Keys, field: Field, sources: tuple[str, ...], in_row: bool
    ) -> Item:
        if isinstance(raw, dict) and raw:
            if not in_row and "value" in raw and is_flat(raw["value"]):
                return self._fact_with_evidence(raw, path, field, sources)
            return self.group(raw, path, field, sources, in_row)
        if isinstance(raw, list) and not is_flat(raw):
            rows = [
                self.group(
                    row if isinstance(row, dict) else {"value": row},
                    (*path, at),
                    field,
                    sources,
                    True,
                )
                for at, row in enumerate(raw)
            ]
            return Rows(rows, field)
        value = self.value(raw, path, field)
        backing = () if value is NOT_ESTABLISHED else sources
        return Fact(self.record, path, value, backing, self.base, path, field)

    def value(self, raw: Raw, path: Keys, field: Field) -> Value:
        if isinstance(raw, str):
            if field.link and len(names := ID_BREAK.split(raw.strip())) > 1:
                return self.value(list(names), path, field)
            try:
                value = self.dialects.read(raw, field)
            except Problem as problem:
                self.log.add(problem, self.origin(path).span, cause=self._cause(path))
                return text_value(raw.strip())
            if field.unit and value.kind is Kind.TEXT and not (value.doubt or field.type):
                message = f'"{shorten(raw)}" is not an amount of {field.unit}, so it stays text'
                hint = hint_for_text(value.text, self.dialects[field])
                self.log.warning(
                    "wrong-type", self.origin(path).span, message, hint, self._cause(path)
                )
            if field.show and value.kind is Kind.AMOUNT and value.unit is ONE:
                message = f"bare numbers cannot be shown in {field.show}"
                span = field.origin.child("show").span
                self.log.warning("unit-mismatch", span, message, "say what they are in with `unit`")
            return value
        if isinstance(raw, list):
            return list_value(self.value(one, (*path, at), field) for at, one in enumerate(raw))
        return NOT_ESTABLISHED

    def _fact_with_evidence(
        self, raw: dict[str, Raw], path: Keys, field: Field, sources: tuple[str, ...]
    ) -> Fact:
        value, own, notes = self._statement(raw, path, field)
        searched: tuple[str, ...] = ()
        conflicts: list[Conflict] = []
        for key, one in raw.items():
            if key.lower() == "searched":
                searched = self.sources(one, (*path, key))
            elif key.lower() == "conflicts" and one:
                listed = enumerate(one if isinstance(one, list) else [one])
                conflicts += [self._conflict(item, (*path, key, at), field) for at, item in listed]
        backing = own or (() if value is NOT_ESTABLISHED else sources)
        has_any = conflicts or searched or notes
        evidence = Evidence(tuple(conflicts), searched, notes) if has_any else NO_EVIDENCE
        return Fact(self.record, path, value, backing, self.base, path, field, evidence)

    def _conflict(self, raw: Raw, path: Keys, field: Field) -> Conflict:
        raw = raw if isinstance(raw, dict) else {"value": raw}
        if "value" not in raw or not is_flat(raw["value"]):
            hint = "write {value: …, source: …}"
            self.log.error("bad-record", self.origin(path).span, "a conflict needs a value", hint)
            raw = {"value": None}
        value, sources, notes = self._statement(raw, path, field)
        return Conflict(value, sources, self.origin(path), notes)

    def _statement(
        self, raw: dict[str, Raw], path: Keys, field: Field
    ) -> tuple[Value, tuple[str, ...], dict[str, Value]]:
        """The value, sources and notes of a mapping with `value`."""
        sources: tuple[str, ...] = ()
        notes: dict[str, Value] = {}
        for key, one in raw.items():
            word = key.lower()
            if word in ("source", "sources") or key in field.source_from:
                sources += self.sources(one, (*path, key))
            elif word in _NOTE_KEYS and one:
                notes |= self._notes(one, word, (*path, key), TEXT_FIELD)
            elif word not in EVIDENCE_KEYS:
                notes |= self._notes(one, key, (*path, key), field.child(key))
        return self.value(raw["value"], (*path, "value"), field), sources, notes

    def _notes(self, raw: Raw, name: str, path: Keys, field: Field) -> dict[str, Value]:
        """Nested notes are kept under dotted names, so that nothing is lost."""
        if is_flat(raw):
            return {name: self.value(raw, path, field)}
        inner = raw.items() if isinstance(raw, dict) else enumerate(raw or ())
        notes: dict[str, Value] = {}
        for key, one in inner:
            shown = key + 1 if isinstance(key, int) else key
            notes |= self._notes(one, f"{name}.{shown}", (*path, key), field)
        return notes

    def _take_from_siblings(self, fact: Fact, siblings: dict[str, Raw], path: Keys) -> None:
        for key in (key_among(one, siblings) for one in fact.field.source_from):
            fact.sources = self.sources(siblings.get(key), (*path, key)) or fact.sources
        for key in (key_among(one, siblings) for one in fact.field.basis_from):
            basis = self.value(siblings.get(key), (*path, key), TEXT_FIELD)
            if not basis.is_missing:
                if earlier := fact.evidence.note("basis"):
                    basis = text_value(f"{earlier} {basis.text}")
                fact.evidence = replace(
                    fact.evidence, notes={**fact.evidence.notes, "basis": basis}
                )
