"""Reads a project's collections into a catalog. Later calls read only the changed files."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, count
from typing import TYPE_CHECKING

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Cause, Log, Problem, did_you_mean
from sourcebook.base.files import File, Folder
from sourcebook.base.names import folded, slug
from sourcebook.base.parsed import Raw
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.settings import KEY_SETTINGS, PLAIN_COLLECTION, CollectionSettings, Settings
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.discovery import RecordFile, find_collections
from sourcebook.records.doubts import spread_doubt
from sourcebook.records.facts import key_among
from sourcebook.records.model import SOURCES, Record
from sourcebook.records.own_units import usable_units
from sourcebook.records.raw_records import RawRecord, raw_records
from sourcebook.records.readers import READ_TOGETHER, read_files
from sourcebook.records.record_maker import RecordMaker
from sourcebook.records.row_dialects import RowDialects
from sourcebook.records.source_reader import shared

if TYPE_CHECKING:
    from sourcebook.records.schema import Schema

_Stamped = tuple[RecordFile, tuple[int | str, ...]]  # A file, with its `stamp`.
_DECIMAL = re.compile(r"[-+]?\d*[.,]\d+")


@dataclass
class _Batch:
    """The records of one file, or of all files of a format that are read together."""

    records: list[Record]
    slugged: dict[Record, RawRecord]  # Ids made from names. A repeated one gets a number.
    unread: str  # If reading failed: the file's name and text, in which to look for ids.
    key_lists: frozenset[tuple[str, ...]]  # The top-level keys of each entry, as written.

    @property
    def outline(self) -> object:
        """All that joining it with other batches looks at, unless ids clash."""
        return [record.id for record in self.records], self.key_lists, self.unread

    @cached_property
    def identifying_keys(self) -> tuple[str, ...]:
        """One or two of the first keys that tell the records apart, to suggest for `id_from`."""
        rows = [entry.data for entry in self.slugged.values()]
        keys = [key for key in [*rows[0]][:5] if all(_is_label(row.get(key)) for row in rows)]
        # Data files start with their keys, so try (a), (b), (a, b), (c), (a, c) and so on.
        choices = [*combinations(keys, 1), *combinations(keys, 2)]
        for chosen in sorted(choices, key=lambda one: (keys.index(one[-1]), len(one))):
            if len({tuple(str(row[key]).casefold() for key in chosen) for row in rows}) == len(
                rows
            ):
                return chosen
        return ()


def _is_label(raw: Raw) -> bool:
    """Whether a value could be part of an id: short text, and no measurement such as 2.5."""
    return isinstance(raw, str) and 0 < len(raw) <= 60 and not _DECIMAL.fullmatch(raw)


class RecordLoader:
    """Loads the records of a project. Make a new one when the settings change."""

    def __init__(self, folder: Folder, settings: Settings) -> None:
        self.folder, self._setup_log = folder, Log()
        self.settings = replace(settings, units=usable_units(settings, self._setup_log))
        self._collections: dict[str, _CollectionLoader] = {}
        self._listed: list[_CollectionLoader] = []  # Those that the last listing found.
        self._listing_log: Log | None = None
        self._catalogs, self._implied_sources = Cache[Catalog](), Cache[Record]()

    def load(
        self, log: Log, progress: Progress = no_progress, edited: Sequence[str] | None = None
    ) -> Catalog:
        """With `edited`, only the files at those real paths are looked at. Each must exist."""
        if edited is None or self._listing_log is None:
            self._listing_log = Log(self._setup_log)
            self._list_files(self._listing_log)
        log.extend(self._listing_log)
        collections = [one.load(edited or (), log, progress) for one in self._listed]
        return self._catalogs.get(
            None,
            collections,
            lambda _: Catalog(collections, self.settings, self._implied_sources),
            log,
        )

    def has_file(self, real_path: str) -> bool:
        """Whether the last listing found records in the file."""
        return any(real_path in one.batch_keys for one in self._listed)

    def _list_files(self, log: Log) -> None:
        self._listed = []
        for name, files in find_collections(self.folder, self.settings, log).items():
            if name not in self._collections:
                self._collections[name] = _CollectionLoader(name, self.folder, self.settings)
            self._collections[name].set_files(files)
            self._listed.append(self._collections[name])


class _CollectionLoader:
    """Loads one collection, and caches the records of each file."""

    def __init__(self, name: str, folder: Folder, settings: Settings) -> None:
        self.name, self.folder = name, folder
        self.settings: CollectionSettings = settings.collections.get(name, PLAIN_COLLECTION)
        self.setup_log = Log()
        self.dialects = RowDialects(self.settings, settings.units, self.setup_log)
        self.maker = RecordMaker(name, self.settings, self.dialects)
        self.batches, self.whole = Cache[_Batch](), Cache[Collection]()
        self.schema: Schema | None = None
        self.batch_keys: dict[str, str] = {}  # By the real path of each file.
        self._files: dict[str, list[_Stamped]] = {}  # By the key of their batch.
        # The last collection with its batches, if joining them found no mistake.
        self._joined: tuple[Sequence[_Batch], Collection] | None = None

    def set_files(self, files: Iterable[RecordFile]) -> None:
        self.batch_keys, self._files = {}, {}
        for entry in files:
            file, suffix = entry.file, entry.file.suffix
            key = suffix if suffix in READ_TOGETHER else file.path
            self.batch_keys[file.real or os.path.realpath(file.location)] = key
            self._files.setdefault(key, []).append((entry, file.stamp()))

    def load(self, edited: Iterable[str], log: Log, progress: Progress) -> Collection:
        log.extend(self.setup_log)
        if self.settings.schema:
            self._load_schema(log)
        for key in filter(None, map(self.batch_keys.get, edited)):
            stamped = [(entry, entry.file.stamp()) for entry, _ in self._files[key]]
            self._files = self._files | {key: stamped}
        return self.whole.get(None, self._files, partial(self._gathered, progress), log)

    def _gathered(self, progress: Progress, log: Log) -> Collection:
        done = count()

        def read(group: list[_Stamped], own: Log) -> _Batch:
            progress(f"Reading {self.name}", next(done), len(self._files))
            return self._read(group, own)

        batches = self.batches.get_each(self._files, read, log)
        own = Log()
        collection = self._with_edits(batches) or self._join(batches, own)
        self._joined = None if any(own) else (batches, collection)
        log.extend(own)
        return collection

    def _with_edits(self, batches: Sequence[_Batch]) -> Collection | None:
        """The last collection with the edited records, if their ids and keys are as they were."""
        if not self._joined or len(self._joined[0]) != len(batches):
            return None
        earlier, last = self._joined
        pairs = [(old, new) for old, new in zip(earlier, batches, strict=True) if old is not new]
        if any(old.outline != new.outline for old, new in pairs):
            return None
        records = last.records | {one.id: one for _, new in pairs for one in new.records}
        return Collection(self.name, last.settings, self.dialects, records, last.unread)

    def _join(self, batches: Sequence[_Batch], log: Log) -> Collection:
        records = self._with_unique_ids(batches, log)
        key_lists = {keys for own in {batch.key_lists for batch in batches} for keys in own}
        if records:
            self._check_chosen_keys(key_lists, log)
        settings = self.maker.settings_as_used(set[str]().union(*key_lists))
        unread = "".join([batch.unread for batch in batches])
        return Collection(self.name, settings, self.dialects, records, unread)

    def _load_schema(self, log: Log) -> None:
        from sourcebook.records.schema import Schema  # Few projects need its library.

        if not (self.schema and self.schema.is_current()):
            self.schema = Schema(self.folder, self.settings)
            self.batches, self.whole = Cache(), Cache()
        log.extend(self.schema.log)

    def _read(self, group: list[_Stamped], log: Log) -> _Batch:
        records: list[Record] = []
        slugged: dict[Record, RawRecord] = {}
        key_lists: set[tuple[str, ...]] = set()
        files = [entry.file._replace(encoding=self.settings.encoding) for entry, _ in group]
        parsed_files = read_files(
            files, self.name == SOURCES, log, self.settings.decimal, self.settings.skip_rows
        )
        for parsed in parsed_files:
            found = list(raw_records(parsed, group[0][0].path_id, log))
            if self.schema:
                self.schema.check(parsed, [entry.origin for entry in found], log)
            for entry in found:
                key_lists.add(tuple(entry.data))
                try:
                    records.append(self.maker.make(entry, log))
                except Problem as problem:
                    log.add(problem, entry.origin.span)
                    continue
                if not self.maker.has_own_id(entry):
                    slugged[records[-1]] = entry
        if self.dialects.has_met_doubt and not self.settings.decimal:
            spread_doubt(records)
        unread = "" if parsed_files else _remains(files[0])
        return _Batch(records, slugged, unread, shared(frozenset(key_lists)))

    def _with_unique_ids(self, batches: Sequence[_Batch], log: Log) -> dict[str, Record]:
        """The records by id, in file order. An explicit id wins over one made from a name."""
        records = [record for batch in batches for record in batch.records]
        unique = {record.id: record for record in records}
        if len(set(map(folded, unique))) == len(records):
            return unique
        seen: dict[str, Record] = {}
        for batch in batches:
            for record in batch.records:
                if record in batch.slugged:
                    continue
                if (first := seen.setdefault(folded(record.id), record)) is not record:
                    how = "" if first.id == record.id else f' (as "{first.id}")'
                    message = f'the id "{record.id}" is already used{how} at {first.origin.span}'
                    hint = "ids must differ in more than letter case"
                    log.error(
                        "repeated-id", record.own["id"].origin.span, message, hint, Cause(first.key)
                    )
        last_numbers: dict[str, int] = {}
        unique = {}
        for batch in batches:
            for record in batch.records:
                if record in batch.slugged and folded(record.id) in seen:
                    record = self._renumbered(record, batch, seen, last_numbers, log)
                if seen.setdefault(folded(record.id), record) is record:
                    unique[record.id] = record
        return unique

    def _renumbered(
        self,
        record: Record,
        batch: _Batch,
        seen: dict[str, Record],
        last: dict[str, int],
        log: Log,
    ) -> Record:
        number = last.get(record.id, 1) + 1
        while folded(f"{record.id}-{number}") in seen:
            number += 1
        last[record.id] = number
        new_id = f"{record.id}-{number}"
        message = f'"{record.name}" has the slug of another record, and becomes {new_id}'
        entry, hint = batch.slugged[record], "give it an `id`"
        if batch.identifying_keys:
            hint += f", or set `id_from: [{', '.join(batch.identifying_keys)}]` for the collection"
        hint += ", so that its address does not depend on the order"
        cause = Cause(record.origin.path, message)
        log.warning("repeated-slug", entry.origin.span, message, hint, cause)
        return self.maker.make(entry, Log(), new_id)

    def _check_chosen_keys(self, key_lists: set[tuple[str, ...]], log: Log) -> None:
        """Report a setting such as `name_from` that names a key which no record has."""
        for setting in KEY_SETTINGS:
            for key in getattr(self.settings, setting):
                if key != "none" and not any(key_among(key, one) in one for one in key_lists):
                    hint = did_you_mean(key, sorted(set[str]().union(*key_lists)))
                    message = f'no record in {self.name} has the key "{key}"'
                    log.error(
                        "unknown-field", self.settings.origin.child(setting).span, message, hint
                    )


def _remains(file: File) -> str:
    text = ""
    with suppress(Problem):
        text = file.bytes()[: 2**20].decode(errors="replace")
    return slug(f"{file.path} {text}")
