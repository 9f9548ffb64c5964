"""Everything in a project, linked: the one index that all rendering reads."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sourcebook.base.files import File
from sourcebook.link.documents import Document, Section
from sourcebook.link.labels import Labeller
from sourcebook.link.records import LinkedRecord
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record


@dataclass(eq=False)
class Book:
    catalog: Catalog
    records: Mapping[str, LinkedRecord]  # By key.
    documents: list[Document]
    others: Mapping[str, File]  # The files in `content/` that are no chapters.
    labeller: Labeller

    @cached_property
    def linked_from(self) -> dict[str, list[tuple[Record, str]]]:
        """For the key of a record: each record that links to it, and through which field."""
        index: dict[str, list[tuple[Record, str]]] = {}
        for linked in self.records.values():
            for key, how in linked.links.items():
                index.setdefault(key, []).append((linked.record, how))
        return index

    @cached_property
    def used_in(self) -> dict[str, list[tuple[Document, Section]]]:
        index: dict[str, list[tuple[Document, Section]]] = {}
        for document in self.documents:
            for section in document.sections:
                for key in section.uses:
                    index.setdefault(key, []).append((document, section))
        return index

    @cached_property
    def resting_on(self) -> dict[str, list[LinkedRecord]]:
        """For the id of a source: the records that name or cite it."""
        index: dict[str, list[LinkedRecord]] = {}
        for linked in self.records.values():
            for source in self.sources_behind(linked):
                index.setdefault(source.id, []).append(linked)
        return index

    def sources_behind(self, linked: LinkedRecord) -> list[Record]:
        return self.catalog.sources([*linked.record.named_sources, *linked.cited])
