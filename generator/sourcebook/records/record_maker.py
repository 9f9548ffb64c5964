"""Makes a Record: reads its special keys, such as `id` and `name`, and then its facts."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.names import slug
from sourcebook.base.parsed import Raw
from sourcebook.base.settings import PLAIN_FIELD, CollectionSettings, Field
from sourcebook.base.spans import Origin
from sourcebook.records.dialects import MARKDOWN_FIELD, TEXT_FIELD
from sourcebook.records.facts import FactReader, key_among
from sourcebook.records.model import FORMERLY, MEANINGS, OWN_KEYS, SOURCES, Fact, Record
from sourcebook.records.raw_records import RawRecord
from sourcebook.records.row_dialects import RowDialects
from sourcebook.records.source_reader import is_flat, shared, source_names
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Value, text_value

_NOTHING: Mapping[str, Raw] = {}
_LABELS = ("id", "name", "title")


@lru_cache(maxsize=2**10)  # All rows of a table have the same keys.
def _special_keys(keys: tuple[str, ...]) -> list[tuple[str, str]]:
    """Those of `keys` that have a meaning, each in lower case and as written."""
    return [(key.lower(), key) for key in keys if key.lower() in MEANINGS]


@dataclass
class RecordMaker:
    """Turns the raw records of one collection into Records."""

    collection: str
    settings: CollectionSettings
    dialects: RowDialects
    _chosen: dict[str, tuple[str, ...]] = field(init=False)
    _default_sources: dict[str, Origin] = field(init=False)  # From the setting `source`.
    # For each key under `fields`, its other spellings in the records.
    _spellings: dict[str, dict[str, None]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._chosen = {
            "id": self.settings.id_from,
            "name": self.settings.name_from,
            "notes": self.settings.notes_from,
            "sources": self.settings.sources_from,
            "source text": self.settings.source_text_from,
        }
        origin = self.settings.origin.child("source")
        listed = enumerate(self.settings.source)
        self._default_sources = {
            name: origin.child(at) for at, text in listed for name in source_names(text.strip())
        }

    def make(self, entry: RawRecord, log: Log, given_id: str = "") -> Record:
        data = entry.data
        spelled = self._meaningful_keys(entry, log)
        id_keys = self._text_keys("id", data, spelled, "id")
        name_keys = self._text_keys("name", data, spelled, "name", "title")
        if not (id_keys or name_keys or entry.implied_id):
            name_keys = [key for key in list(data)[:1] if self._is_text(data[key])]
        name = " ".join(" ".join(str(data[key]).split()) for key in name_keys)
        record_id = given_id or self._id(entry, id_keys, name)
        reader = FactReader(f"{self.collection}/{record_id}", entry.origin, self.dialects, log)
        own: dict[str, Fact] = {}
        rest, root = dict(data), self._root_for(data)
        source_keys, sources = self._sources(data, spelled, reader)

        def keep(meaning: str, value: Value, keys: list[str], is_backed: bool = False) -> None:
            path, written = shared((meaning,)), shared(tuple(keys[:1]))
            backing = sources if is_backed else ()
            own[meaning] = Fact(
                reader.record, path, value, backing, entry.origin, written, PLAIN_FIELD
            )
            if len(keys) == 1:
                own[keys[0]] = own[meaning]
                rest.pop(keys[0], None)

        for meaning, text, keys in (("id", record_id, id_keys), ("name", name, name_keys)):
            figure = self._figure_in(keys[0], data, root) if len(keys) == 1 else None
            if figure:
                keep(meaning, replace(figure, text=text), keys, keys[0].lower() not in _LABELS)
            else:
                keep(meaning, text_value(text or record_id), keys)
        note_keys = self._text_keys("notes", data, spelled, "notes")
        texts = [entry.origin.child(key).inside(str(data[key]).strip("\n")) for key in note_keys]
        if note_keys:
            notes = "\n\n".join(one.text for one in texts)
            keep("notes", Value(Kind.MARKDOWN, notes, notes), note_keys)
            own["notes"].field = MARKDOWN_FIELD
            for key in note_keys:
                rest.pop(key, None)
        for meaning in ("status", "confidence", "updated"):
            if meaning in spelled and (value := self._own_value(meaning, data[spelled[meaning]])):
                keep(meaning, value, [spelled[meaning]], is_backed=True)
        for key in source_keys:
            rest.pop(key, None)
        for key in spelled.values():
            if key in rest and not rest[key]:
                del rest[key]
        # One text, such as a column of former names, stays a fact.
        former = rest.get(FORMERLY)
        if isinstance(former, list) and is_flat(former) and FORMERLY not in root.fields:
            keep(FORMERLY, reader.value(former, (FORMERLY,), TEXT_FIELD), [FORMERLY])
        facts = reader.group(rest, (), root, sources, False)
        # Keys that hold sources are no facts of the record, but expressions can still read them.
        beside = (key for one in root.fields.values() for key in one.source_from)
        for key in (*source_keys, *(key_among(one, data) for one in beside)):
            is_free = key not in own and key not in facts.items and key not in OWN_KEYS
            if is_free and key in data and is_flat(data[key]):
                own[key] = reader.source_column(data[key], key, sources)
        shown = name or record_id
        return Record(
            self.collection,
            record_id,
            shown,
            entry.origin,
            facts,
            own,
            reader.named_sources,
            reader.source_lists,
            reader.source_texts,
            self.settings.pages,
            note_texts=tuple(texts) if len(note_keys) > 1 else (),
            as_written=data if self.collection == SOURCES else _NOTHING,
        )

    def settings_as_used(self, keys: Collection[str]) -> CollectionSettings:
        """The settings, with each key under `fields` spelled as in the records' `keys`."""
        if not self._spellings:
            return self.settings
        fields: dict[str, Field] = {}
        for key, declared in self.settings.root.fields.items():
            others = [one for one in self._spellings.get(key, ()) if one in keys]
            fields |= dict.fromkeys([key] if key in keys or not others else [], declared)
            fields |= dict.fromkeys(others, declared)
        return replace(self.settings, root=replace(self.settings.root, fields=fields))

    def _root_for(self, data: dict[str, Raw]) -> Field:
        """The declared fields under this record's keys, which may differ in letter case."""
        root, respelled = self.settings.root, {}
        for key, declared in root.fields.items():
            # A formula `mass` may compute from a column `Mass`.
            if not declared.formula and (found := key_among(key, data)) not in root.fields:
                respelled[key] = found
                self._spellings.setdefault(key, {})[found] = None
        if not respelled:
            return root
        return replace(root, fields={respelled.get(k, k): one for k, one in root.fields.items()})

    def _chosen_keys(self, meaning: str, data: dict[str, Raw]) -> list[str]:
        """Those keys of a record that a setting such as `name_from` names."""
        keys = []
        for key in self._chosen[meaning]:
            if (found := key if key == "none" else key_among(key, data)) in data:
                keys.append(found)
        return keys

    def _figure_in(self, key: str, data: dict[str, Raw], root: Field) -> Value | None:
        """The number or date in an id or name column, such as a year. None for plain text."""
        with suppress(Problem):
            if isinstance(raw := data[key], str) and any(map(str.isdigit, raw)):
                value = self.dialects.read(raw, root.child(key))
                # Names such as `3 GB` and `5 W` stay text: as quantities they could not be sorted.
                if key.lower() in _LABELS and (value.doubt or value.unit is not ONE):
                    return None
                return value if value.doubt or value.kind in (Kind.AMOUNT, Kind.DATE) else None
        return None

    def _meaningful_keys(self, entry: RawRecord, log: Log) -> dict[str, str]:
        """The special keys that the record has, by lower-case name: `{"name": "Name"}`."""
        spelled: dict[str, str] = {}
        for word, key in _special_keys(tuple(entry.data)):
            if spelled.setdefault(word, key) != key:
                message = f'"{spelled[word]}" and "{key}" are the same key'
                span = entry.origin.child(key).key_span
                log.error("repeated-key", span, message, "remove or rename one of them")
        return spelled

    def _is_text(self, raw: Raw) -> bool:
        return isinstance(raw, str) and not self.dialects.is_missing(raw)

    def _text_keys(
        self, meaning: str, data: dict[str, Raw], spelled: dict[str, str], *usual: str
    ) -> list[str]:
        """The keys for `meaning`, such as "name": those in the settings, else one of `usual`."""
        if self._chosen[meaning]:
            return [key for key in self._chosen_keys(meaning, data) if self._is_text(data[key])]
        keys = (spelled[word] for word in usual if word in spelled)
        return [key for key in keys if self._is_text(data[key])][:1]

    def _sources(
        self, data: dict[str, Raw], spelled: dict[str, str], reader: FactReader
    ) -> tuple[list[str], tuple[str, ...]]:
        """The keys that hold the record's sources, and those sources: else the collection's."""
        text_keys = self._chosen_keys("source text", data)
        keys = [key for key in self._source_keys(data, spelled) if key not in text_keys]
        names = [name for key in keys for name in reader.sources(data[key], (key,))]
        names += (name for key in text_keys for name in reader.sources_in_text(data[key], key))
        if not names:
            reader.named_sources |= self._default_sources
        return keys + text_keys, shared(tuple(dict.fromkeys(names or self._default_sources)))

    def _source_keys(self, data: dict[str, Raw], spelled: dict[str, str]) -> list[str]:
        if self._chosen["sources"]:
            return self._chosen_keys("sources", data)
        usual = () if self.collection == SOURCES else ("source", "sources")
        return [spelled[word] for word in usual if word in spelled and is_flat(data[spelled[word]])]

    def _own_value(self, meaning: str, raw: Raw) -> Value | None:
        if not isinstance(raw, str):
            return None
        if meaning == "status":
            value = self.dialects.read(raw, TEXT_FIELD)
            return value if len(raw) <= 40 and not value.is_missing else None
        value = self.dialects.read(raw, PLAIN_FIELD)
        if meaning == "updated":
            return value if value.kind is Kind.DATE or re.fullmatch(r"\d{4}", value.text) else None
        is_share = value.kind is Kind.AMOUNT and (value.unit is ONE or value.unit.text == "%")
        return value if is_share and 0 <= value.magnitude <= 1 else None

    def _id(self, entry: RawRecord, keys: list[str], name: str) -> str:
        written = "-".join(str(entry.data[key]).strip() for key in keys) or entry.implied_id.strip()
        if written:
            record_id = written.removeprefix(self.collection + "/") or written
            if ".." in re.split(r"[/\\]", record_id):
                span = (entry.origin.child(keys[0]) if keys else entry.origin).span
                message = f'the id "{shorten(record_id)}" has .. in its path'
                raise Problem("bad-id", message, "choose an id without it", span)
            return record_id
        if not name:
            hint = "give it an `id` or a `name`, or set `id_from` for the collection"
            raise Problem("bad-id", "this record has no id and no name", hint, entry.origin.span)
        return slug(name) or "record"

    def has_own_id(self, entry: RawRecord) -> bool:
        spelled = dict(_special_keys(tuple(entry.data)))
        return bool(entry.implied_id or self._text_keys("id", entry.data, spelled, "id"))
