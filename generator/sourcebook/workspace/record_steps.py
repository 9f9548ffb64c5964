"""The steps that need only the records and snapshots. A later run redoes what has changed."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.progress import Progress
from sourcebook.evidence.verdicts import Verdict, report_missing, worst_by_claim
from sourcebook.evidence.verifier import Verifier
from sourcebook.link.records import LinkedRecord, link_record
from sourcebook.link.settings_checks import check_fields
from sourcebook.lints.records import CollectionLints
from sourcebook.prose.math.reading import MathOptions
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Conflict, Fact, Record
from sourcebook.workspace.catalog_change import CatalogChange

_Verdicts = dict[Fact | Conflict, Verdict]


class CheckedRecords(NamedTuple):
    """What follows from the records and snapshots alone. See `Edition`."""

    records: dict[str, LinkedRecord]
    verifier: Verifier
    verdicts: dict[str, _Verdicts]
    every_verdict: Callable[[Record], list[Verdict]]


class RecordSteps:
    """Links and verifies one project's records, with a cache for each step."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._last_catalog: Catalog | None = None
        self._last_math: MathOptions | None = None
        self._last_reading = 0
        self._lints = defaultdict[str, CollectionLints](CollectionLints)
        self._warnings = Cache[None]()
        self._linked_records = Cache[LinkedRecord]()
        self._verifier: Verifier | None = None
        self._snapshot_log = Log()  # What making the verifier logged.
        self._stamps: dict[str, tuple[str, object]] = {}  # Each record's key and `stamp_for`.
        self._verdicts = Cache[tuple[list[Verdict], _Verdicts]]()

    def run(
        self,
        catalog: Catalog,
        math: MathOptions,
        reading: int,
        progress: Progress,
        on_change: Callable[[CatalogChange], None],
        log: Log,
    ) -> CheckedRecords:
        """The snapshots are looked at again unless `reading` is that of the last run."""
        last, self._last_catalog = self._last_catalog, catalog
        change = CatalogChange(last or catalog, catalog)
        if change.is_any:
            self._linked_records.drop(change.touches_record)
            on_change(change)
        records = self._link_records(catalog, math, log, progress)
        is_same_reading, self._last_reading = reading == self._last_reading, reading
        is_in_place = is_same_reading and change.is_in_place
        verifier, asked = self._next_verifier(catalog, change.edited if is_in_place else None)
        log.extend(self._snapshot_log)
        return CheckedRecords(records, verifier, *self._verify(verifier, asked, log, progress))

    def _link_records(
        self, catalog: Catalog, math: MathOptions, log: Log, progress: Progress
    ) -> dict[str, LinkedRecord]:
        for name, collection in catalog.collections.items():
            check_fields(collection, catalog, log)
            self._warnings.get(name, collection, partial(self._lints[name].warn, collection), log)
        if math != self._last_math:
            self._last_math, self._linked_records = math, Cache()
        done = count()

        def link(record: Record, own: Log) -> LinkedRecord:
            progress("Linking", next(done), len(catalog.by_key))
            return link_record(record, catalog, math, own)

        linked = self._linked_records.get_each(catalog.by_key, link, log)
        return dict(zip(catalog.by_key, linked, strict=True))

    def _next_verifier(
        self, catalog: Catalog, edited: Sequence[Record] | None
    ) -> tuple[Verifier, Sequence[Record]]:
        """A verifier, and the records whose verdicts may have changed.

        `edited` has the only records that differ from the last catalog's, if nothing else does.
        """
        if self._verifier and edited is not None and self._verifier.serves_for(edited):
            self._verifier = self._verifier.with_catalog(catalog)
            return self._verifier, edited
        self._snapshot_log, self._stamps = Log(), {}
        self._verifier = Verifier(self.folder, catalog, self._snapshot_log, self._verifier)
        return self._verifier, list(catalog)

    def _verify(
        self, verifier: Verifier, records: Sequence[Record], log: Log, progress: Progress
    ) -> tuple[dict[str, _Verdicts], Callable[[Record], list[Verdict]]]:
        """The edition's `verdicts` and `every_verdict`. Only those of `records` may be new."""
        if not verifier.has_snapshots:  # Every figure is `unchecked`, and few callers need a list.
            return {}, lambda one: verifier.verdicts([one])
        stamps = self._stamps
        stamps |= {one.key: (one.key, verifier.stamp_for(one)) for one in records}
        stale = [one for one in records if not self._verdicts.has(one.key, stamps[one.key])]
        fresh: dict[str, list[Verdict]] = {record.key: [] for record in stale}
        for verdict in verifier.verdicts(stale, progress):
            fresh[verdict.fact.record].append(verdict)

        def keep(stamp: tuple[str, object], own: Log) -> tuple[list[Verdict], _Verdicts]:
            report_missing(verdicts := fresh[stamp[0]], own, "warning")
            return verdicts, worst_by_claim(verdicts)

        keys, found = list(stamps), self._verdicts.get_each(stamps, keep, log)
        by_key = cache(lambda: dict(zip(keys, found, strict=True)))  # Few pages need it.
        worst = dict(zip(keys, [worst for _, worst in found], strict=True))
        return worst, lambda one: by_key()[one.key][0]
