"""Reads and links a project. Asked again, it redoes only what a change can have touched."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from sourcebook.base.diagnostics import Diagnostic, Log
from sourcebook.base.files import Folder
from sourcebook.base.settings import SETTINGS_FOLDER, load_settings
from sourcebook.evidence.record_warnings import warn_about_keys, warn_about_record
from sourcebook.evidence.typed_figure import TypedFigures
from sourcebook.evidence.verdicts import Verdict, Verifier, report_missing, worst_by_claim
from sourcebook.link.assembly import assemble
from sourcebook.link.book import Book
from sourcebook.link.checks import check_addresses, resolve_links
from sourcebook.link.content import Content, Layout, read_content
from sourcebook.link.documents import Document
from sourcebook.link.labels import Labeller
from sourcebook.link.records import LinkedRecord, link_record
from sourcebook.link.settings_checks import check_fields
from sourcebook.records.catalog import Catalog
from sourcebook.records.loading import Progress, RecordLoader, no_progress
from sourcebook.records.model import Conflict, Fact, Record

T = TypeVar("T")


@dataclass(eq=False)
class Edition:
    """A project at one moment: linked, verified, and with all that is wrong in it."""

    folder: Folder
    book: Book
    # By the key of a record. Empty if the project has no snapshot, and all is unchecked.
    verdicts: Mapping[str, Mapping[Fact | Conflict, Verdict]]
    log: Log

    def verdict(self, fact: Fact, claim: Fact | Conflict | None = None) -> Verdict | None:
        verdicts = self.verdicts.get(fact.record)
        return verdicts.get(claim or fact) if verdicts else None


@dataclass(slots=True)
class _Kept(Generic[T]):
    """A result, what it was made from, and what was wrong."""

    made_from: object
    result: T
    diagnostics: tuple[Diagnostic, ...]


class Project:
    def __init__(self, folder: Folder, layout: Layout) -> None:
        self.folder, self.layout = folder, layout
        self._loader: _Kept[RecordLoader] | None = None
        self._known: Mapping[str, Record] = {}
        self._unread: dict[str, str] = {}
        self._records: dict[str, _Kept[LinkedRecord]] = {}
        self._documents: dict[str, _Kept[Document]] = {}
        self._verdicts: dict[str, _Kept[dict[Fact | Conflict, Verdict]]] = {}
        self._key_warnings: dict[str, Log] = {}

    def catalog(self, log: Log, progress: Progress = no_progress) -> Catalog:
        """The records alone."""
        stamp = [(file.path, file.stamp()) for file in self.folder.walk(SETTINGS_FOLDER, log)]
        if self._loader is None or self._loader.made_from != stamp:
            own = Log()
            loader = RecordLoader(self.folder, load_settings(self.folder, own))
            self._loader = _Kept(stamp, loader, tuple(own))
            self._forget()
        log.extend(self._loader.diagnostics)
        return self._loader.result.load(log, progress)

    def edition(self, progress: Progress = no_progress) -> Edition:
        log = Log()
        catalog = self.catalog(log, progress)
        changed = self._changes(catalog)
        records = self._link_records(catalog, changed, log, progress)
        content = read_content(self.folder, self.layout, log)
        labeller = Labeller(catalog, log)
        documents = self._link_documents(content, catalog, labeller, changed, log)
        book = Book(catalog, records, documents, content.others, labeller)
        resolve_links(book, log)
        check_addresses(book, self.layout, log)
        typed_figures = TypedFigures(catalog, records)
        for document in documents:
            typed_figures.warn(document, log)
        verdicts = self._verify(catalog, log)
        return Edition(self.folder, book, verdicts, log.without(catalog.settings.ignore))

    def _forget(self) -> None:
        self._records, self._documents, self._key_warnings = {}, {}, {}

    def _changes(self, catalog: Catalog) -> set[str]:
        """The keys of the records that changed, and the names of their collections."""
        known, self._known = self._known, catalog.by_key
        unread, self._unread = (
            self._unread,
            {name: one.unread for name, one in catalog.collections.items()},
        )
        # A new or lost id can change what any name means, and an unread file what is said of one.
        if known.keys() != catalog.by_key.keys() or unread != self._unread:
            self._forget()
        records = [record for key, record in catalog.by_key.items() if known.get(key) is not record]
        return {name for record in records for name in (record.key, record.collection)}

    def _link_records(
        self, catalog: Catalog, changed: set[str], log: Log, progress: Progress
    ) -> dict[str, LinkedRecord]:
        for name, collection in catalog.collections.items():
            check_fields(collection, catalog, log)
            if name in changed or name not in self._key_warnings:
                self._key_warnings[name] = Log()
                warn_about_keys(collection, self._key_warnings[name])
            log.extend(self._key_warnings[name])
        for done, (key, record) in enumerate(catalog.by_key.items()):
            kept = self._records.get(key)
            if kept is None or key in changed or not changed.isdisjoint(kept.result.reads):
                progress("Linking", done, len(catalog.by_key))
                own = Log()
                warn_about_record(record, own)
                kept = self._records[key] = _Kept(
                    None, link_record(record, catalog, own), tuple(own)
                )
            if kept.diagnostics:
                log.extend(kept.diagnostics)
        return {key: self._records[key].result for key in catalog.by_key}

    def _link_documents(
        self, content: Content, catalog: Catalog, labeller: Labeller, changed: set[str], log: Log
    ) -> list[Document]:
        documents = {}
        for path, chapters in content.documents.items():
            texts = [(chapter.path, chapter.file.front.origin.locator.text) for chapter in chapters]
            made_from, kept = (texts, labeller.pinned), self._documents.get(path)
            if (
                kept is None
                or kept.made_from != made_from
                or not changed.isdisjoint(kept.result.reads)
            ):
                own = Log()
                kept = _Kept(
                    made_from, assemble(path, chapters, catalog, labeller, own), tuple(own)
                )
            documents[path] = kept
            log.extend(kept.diagnostics)
        self._documents = documents
        return [kept.result for kept in documents.values()]

    def _verify(self, catalog: Catalog, log: Log) -> dict[str, dict[Fact | Conflict, Verdict]]:
        verifier, earlier = Verifier(self.folder, catalog, log), self._verdicts
        self._verdicts = {}
        for key, record in catalog.by_key.items() if verifier.has_snapshots else ():
            made_from = record, verifier.stamp, catalog.sources(record.named_sources)
            kept = earlier.get(key)
            if kept is None or kept.made_from != made_from:
                own, verdicts = Log(), verifier.verdicts(record)
                report_missing(verdicts, own, "warning")
                kept = _Kept(made_from, worst_by_claim(verdicts), tuple(own))
            self._verdicts[key] = kept
            log.extend(kept.diagnostics)
        return {key: kept.result for key, kept in self._verdicts.items()}
