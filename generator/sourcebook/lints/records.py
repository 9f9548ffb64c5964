"""Runs the lints of records. After an edit, it reads only the records that matter to it."""

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Log
from sourcebook.lints.near_misses import has_free_keys, warn_about_evidence_keys, warn_about_keys
from sourcebook.lints.record_warnings import non_numbers, warn_about_non_numbers, warn_about_record
from sourcebook.records.catalog import Collection
from sourcebook.records.key_layout import key_layout
from sourcebook.records.model import Fact, Record


class _Linted(NamedTuple):
    """What the lints of a whole collection need from one record."""

    layout: int | None  # Equal for records with the same keys. None if its keys are not checked.
    non_numbers: tuple[Fact, ...]


class CollectionLints:
    """The lints of one collection."""

    def __init__(self) -> None:
        self._records, self._keys = Cache[_Linted](), Cache[None]()
        self._layouts: dict[Hashable, int] = {}

    def warn(self, collection: Collection, log: Log) -> None:
        linted = self._records.get_each(collection.records, self._lint, log)
        # A third record with the same keys tells nothing new about them.
        samples, seen, odd = list[Record](), dict[int, int](), list[Fact]()
        for record, (layout, facts) in zip(collection.records.values(), linted, strict=True):
            if layout is not None and (count := seen.get(layout, 0)) < 2:
                seen[layout] = count + 1
                samples.append(record)
            odd += facts
        warn = partial(warn_about_keys, collection, samples)
        self._keys.get(None, (samples, collection.settings), warn, log)
        warn_about_non_numbers(collection, odd, log)

    def _lint(self, record: Record, log: Log) -> _Linted:
        warn_about_record(record, log)
        layout = None
        if has_free_keys(record):
            warn_about_evidence_keys(record, log)
            layout = self._layouts.setdefault(key_layout(record), len(self._layouts))
        return _Linted(layout, non_numbers(record))
