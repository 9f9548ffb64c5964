"""The catalog: every collection and record of a project, with look-ups by id."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import chain, islice

from sourcebook.base.cache import Cache
from sourcebook.base.codes import Code
from sourcebook.base.diagnostics import Correction, FollowOnProblem, Hints, Log, Problem, shorten
from sourcebook.base.language import Language
from sourcebook.base.names import natural_key, slug
from sourcebook.base.settings import (
    PLAIN_COLLECTION,
    PLAIN_FIELD,
    CollectionSettings,
    Field,
    Settings,
)
from sourcebook.base.spans import Keys
from sourcebook.base.vocabulary import key_label
from sourcebook.base.words import current_language
from sourcebook.records.dates import is_serial
from sourcebook.records.dialects import Dialects
from sourcebook.records.implied_sources import index_sources
from sourcebook.records.model import FORMERLY, OWN_KEYS, SOURCES, Fact, Group, Item, Record, Rows
from sourcebook.records.values import Value


@dataclass(eq=False)
class Collection:
    """The records of one collection, with its settings."""

    name: str
    settings: CollectionSettings
    dialects: Dialects  # How the values of each field are parsed.
    records: dict[str, Record]  # By id, in the order of the files and of the rows in each.
    # The names and text of the files that could not be read, as a slug. An unknown id that occurs
    # in it is probably in such a file, and is not reported again.
    unread: str = ""
    _keys: dict[tuple[str, ...], dict[str, None]] = field(default_factory=dict)
    _written: dict[tuple[str, ...], dict[str, None]] = field(default_factory=dict)
    _serial_dates: dict[tuple[str, ...], int] = field(default_factory=dict)

    @property
    def title(self) -> str:
        return self.settings.title or PLAIN_FIELD.label_for(self.name)

    @cached_property
    def in_order(self) -> list[Record]:
        """By id, with numbers in ids as numbers, unless the settings say `order: file`."""
        if self.settings.order == "file":
            return list(self.records.values())
        return [self.records[one] for one in _in_natural_order(tuple(self.records))]

    def former_ids(self, record: Record) -> list[str]:
        """What `formerly` lists for the record, in the record itself and in the settings."""
        fact = record.own.get(FORMERLY) or record.facts.items.get(FORMERLY)
        parts = fact.value.parts if isinstance(fact, Fact) else ()
        written = [part.written for part in parts if not part.is_missing]
        return [*written, *self.settings.formerly.get(record.id, ())]

    @cached_property
    def renamed(self) -> dict[str, Record]:
        """The record for each former id, unless another has taken that id."""
        found = {old: one for one in self.records.values() for old in self.former_ids(one)}
        return {old: record for old, record in found.items() if old not in self.records}

    def keys_under(self, path: tuple[str, ...]) -> dict[str, None]:
        """Every key that is declared, or that any record has, at `path`."""
        if path not in self._keys:
            declared = self.settings.root.at(path)
            usual = () if path else OWN_KEYS
            self._keys[path] = self.written_keys(path) | dict.fromkeys([*declared.fields, *usual])
        return self._keys[path]

    def written_keys(self, path: tuple[str, ...]) -> dict[str, None]:
        """Every key that any record has at `path`."""
        if path not in self._written:
            keys: dict[str, object] = {}
            for held in self._mappings(path):
                keys.update(held)
            self._written[path] = dict.fromkeys(keys)
        return self._written[path]

    def serial_dates(self, path: tuple[str, ...]) -> int:
        """The number of a field's values if all are dates or serial dates (45000), else 0."""
        if path not in self._serial_dates:
            items = (held.get(path[-1]) for held in self._mappings(path[:-1]))
            values = [one.value for one in items if type(one) is Fact and not one.value.is_missing]
            are_dates = all(value.date or is_serial(value.text) for value in values)
            self._serial_dates[path] = len(values) if are_dates else 0
        return self._serial_dates[path]

    def has_key(self, path: tuple[str, ...], key: str, times: int = 1) -> bool:
        """Whether at least `times` records or rows have `key` at `path`."""
        holders = (held for held in self._mappings(path) if key in held)
        return len(list(islice(holders, times))) == times

    def _mappings(self, path: tuple[str, ...]) -> Iterator[Mapping[str, object]]:
        for record in self.records.values():
            items: list[Item] = [record.facts]
            for key in path:
                items = [group.items[key] for group in _groups(items) if key in group.items]
            yield from (group.items for group in _groups(items))
            yield from (item.evidence.notes for item in items if isinstance(item, Fact))
            if not path:
                yield record.own


@lru_cache(maxsize=16)
def _in_natural_order(ids: tuple[str, ...]) -> list[str]:
    """Cached, because most edits leave a collection's ids as they were."""
    return sorted(ids, key=natural_key)


def _groups(items: Iterable[Item]) -> Iterator[Group]:
    for item in items:
        if isinstance(item, Group):
            yield item
        elif isinstance(item, Rows):
            yield from item.rows


class Catalog:
    """All collections of a project. Finds records by id, and sources by id or URL."""

    def __init__(
        self, collections: Iterable[Collection], settings: Settings, implied: Cache[Record]
    ) -> None:
        self.settings = settings
        self.collections = {collection.name: collection for collection in collections}
        self._sources = self._index_sources(implied)
        self.by_key = {record.key: record for record in self}
        self.hints = Hints()
        self._labels: dict[tuple[Collection, Keys, Language], str] = {}

    def __iter__(self) -> Iterator[Record]:
        return chain.from_iterable(one.records.values() for one in self.collections.values())

    @property
    def has_unread(self) -> bool:
        return any(collection.unread for collection in self.collections.values())

    @property
    def source_ids(self) -> Mapping[str, Record]:
        return self.collections[SOURCES].records if SOURCES in self.collections else {}

    def find(self, name: str) -> Record | None:
        """The record that `id` or `collection/id` names. Raises Problem if two have the id."""
        if record := self.by_key.get(name):
            return record
        matches = self._with_id(name)
        if len(matches) > 1:
            hint = "write " + " or ".join(record.key for record in matches)
            raise Problem("ambiguous-record", f'"{name}" is an id in several collections', hint)
        return matches[0] if matches else None

    def is_unique(self, record_id: str) -> bool:
        return len(self._with_id(record_id)) == 1

    def record(self, name: str) -> Record:
        if record := self.find(name):
            return record
        raise self.unknown(name)

    def collection_of(self, fact: Fact) -> Collection:
        return self.collections[fact.collection]

    def linked(self, fact: Fact, value: Value) -> Record | None:
        """The record that one value of a `link` field names."""
        collection = fact.field.link
        return self.by_key.get(f"{collection}/{value.written.removeprefix(collection + '/')}")

    def source(self, name: str) -> Record:
        """The source that an id or a URL names."""
        if source := self.find_source(name):
            return source
        raise self.unknown(name, SOURCES)

    def check_sources(self, record: Record, log: Log) -> None:
        """Report each source that the record names and that does not exist."""
        for name, origin in record.named_sources.items():
            if not self.find_source(name):
                problem = self.unknown(name, SOURCES)
                is_own = origin.input is record.origin.input  # Not from the setting `source`.
                is_top_level = is_own and len(origin.keys) == len(record.origin.keys) + 2
                if is_top_level and problem.hint.startswith("add"):
                    problem.hint += (
                        f"; if the key holds free text, set `source_text_from: {origin.keys[-2]}`,"
                        " and if it names no source, `sources_from: none`"
                    )
                log.add(problem, origin.word(name))

    def find_source(self, name: str) -> Record | None:
        return self._sources.get(name) or self._sources.get(name.removeprefix(SOURCES + "/"))

    def all_sources(self) -> Iterable[Record]:
        return self.collections[SOURCES].records.values() if SOURCES in self.collections else ()

    def sources(self, names: Iterable[str]) -> list[Record]:
        """The sources with those ids or URLs, each once. Skips names that are unknown."""
        return [source for source in dict.fromkeys(map(self.find_source, names)) if source]

    def label(self, field: Field, keys: Iterable[str | int]) -> str:
        """The label of the fact at `keys` under `field`. By default `a.b_c` gives "A b c"."""
        words: list[str] = []
        for key in keys:
            if isinstance(key, int):
                words.append(str(key + 1))
                continue
            if linked := self.collections.get(field.link):
                field = linked.settings.root
            is_in_row = bool(words) and words[-1].isdigit()
            field = field.child(key)
            words = [*words * (is_in_row or not field.label), field.label or key.replace("_", " ")]
        label = " ".join(words)
        return label if words == [field.label] else key_label(label[:1].upper() + label[1:])

    def fact_label(self, fact: Fact) -> str:
        collection = self.collection_of(fact)
        if (key := (collection, fact.path, current_language())) not in self._labels:
            self._labels[key] = self.label(collection.settings.root, fact.path)
        return self._labels[key]

    def unknown(self, name: str, collection: str = "") -> Problem:
        """The error for an unknown record or source, with a hint at what was meant."""
        code: Code = "unknown-source" if collection == SOURCES else "unknown-record"
        where = f" in {collection}" if collection not in ("", SOURCES) else ""
        message = f'there is no {code.removeprefix("unknown-")} "{shorten(name)}"{where}'
        own_id = slug(name.rpartition("/")[2])
        if own_id and any(own_id in one.unread for one in self.collections.values()):
            return FollowOnProblem(code, message, "its file cannot be read")
        if collection == SOURCES and (others := self._with_id(name)):
            path = others[0].origin.path
            return Problem(code, message, f"it is in {path}; sources belong in records/sources/")
        if hint := self._new_name(name, collection):
            return Problem(code, message, hint)
        if collection == SOURCES and (file := self._groups_in_sources.get(name)):
            hint = f"it is a key in {file}, which is one source; put several in records/sources.yml"
            return Problem(code, message, hint)
        known: Iterable[str] = self.by_key if "/" in name else self._ids
        if collection:
            known = self.collections[collection].records if collection in self.collections else ()
        hint = self.hints.give(name, known, f"add it under records/{collection}")
        # An id that is a letter away, such as `mueller`, may be a record that is still to be added.
        if isinstance(hint, Correction) and slug(hint.meant) != slug(name):
            hint = Correction(hint, name, hint.meant)
        return Problem(code, message, hint)

    def _with_id(self, record_id: str) -> list[Record]:
        collections = self.collections.values()
        return [one.records[record_id] for one in collections if record_id in one.records]

    @cached_property
    def _ids(self) -> dict[str, None]:
        return dict.fromkeys(record.id for record in self)

    def _new_name(self, name: str, collection: str) -> str:
        """The hint for a name that a record had before it was renamed, else nothing."""
        found = [
            record.key if old != name else record.id
            for one in self.collections.values()
            if collection in ("", one.name)
            and (record := one.renamed.get(old := name.removeprefix(f"{one.name}/")))
        ]
        return Correction(f'it is now "{found[0]}"', name, found[0], not found[1:]) if found else ""

    @cached_property
    def _groups_in_sources(self) -> dict[str, str]:
        """The file of each key that holds a mapping in a source, and may be meant as a source."""
        return {
            key: source.origin.path
            for source in self.source_ids.values()
            for key, item in source.facts.items.items()
            if isinstance(item, Group)
        }

    def _index_sources(self, made: Cache[Record]) -> dict[str, Record]:
        """Index the sources by each name that records use, and add the implied sources."""
        settings = self.settings.collections.get(SOURCES, PLAIN_COLLECTION)
        index, implied = index_sources(self.source_ids, list(self), settings.pages, made)
        if implied:
            known = self.collections.get(SOURCES) or Collection(
                SOURCES, PLAIN_COLLECTION, Dialects(PLAIN_COLLECTION, (), Log()), {}
            )
            records = known.records | implied
            known = Collection(SOURCES, known.settings, known.dialects, records, known.unread)
            self.collections = dict(sorted((self.collections | {SOURCES: known}).items()))
        return index
