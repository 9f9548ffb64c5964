"""A project at one moment: everything that the outputs are made from."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

from sourcebook.base.reverse_index import ReverseIndex

if TYPE_CHECKING:  # Importing the workspace must not load the Markdown parser.
    from sourcebook.base.diagnostics import Log
    from sourcebook.base.files import File, Folder
    from sourcebook.base.spans import Span
    from sourcebook.compose.document import ComposedDocument
    from sourcebook.compose.inlines import Destinations
    from sourcebook.evidence.typed_verdicts import TypedVerdicts
    from sourcebook.evidence.verdicts import Verdict
    from sourcebook.link.chapters import LinkedChapter
    from sourcebook.link.documents import Section
    from sourcebook.link.labels import Labeller
    from sourcebook.link.records import LinkedRecord
    from sourcebook.records.catalog import Catalog
    from sourcebook.records.model import Conflict, Fact, Record
    from sourcebook.workspace.mkdocs_yml import SiteSettings


@dataclass(frozen=True, eq=False)
class Edition:
    """A project that has been read, linked, composed and verified. It never changes."""

    folder: Folder  # The files that it was read from.
    site: SiteSettings  # From `mkdocs.yml`.
    catalog: Catalog  # The records as their files give them, and the settings.
    records: Mapping[str, LinkedRecord]  # The same records, linked. By key.
    chapters: Sequence[LinkedChapter]  # Each Markdown file that Sourcebook renders.
    documents: Sequence[ComposedDocument]  # Pages and reports, ready for a renderer.
    others: Mapping[str, File]  # The rest of `content/`, such as images, by path in that folder.
    destinations: Destinations  # Where each link within the site leads.
    labeller: Labeller  # Gives sources their labels, such as D1.
    # By the key of a record. It is empty if the project has no snapshot.
    verdicts: Mapping[str, Mapping[Fact | Conflict, Verdict]]
    # A record's verdicts as `verify` gives them: one for each figure, with or without a snapshot.
    every_verdict: Callable[[Record], Sequence[Verdict]]
    typed: TypedVerdicts  # Of the figures that are typed in chapters, if those are checked.
    log: Log  # Its errors and warnings, except those listed under `ignore`.

    def verdict(self, fact: Fact, claim: Fact | Conflict | None = None) -> Verdict | None:
        """The verdict on a fact, or on one of its conflicts."""
        verdicts = self.verdicts.get(fact.record)
        return verdicts.get(claim or fact) if verdicts else None

    def sources_behind(self, linked: LinkedRecord) -> list[Record]:
        return self.catalog.sources([*linked.record.named_sources, *linked.cited])

    @cached_property
    def uses(self) -> dict[tuple[str, str], list[Span]]:
        """Where each name is written: `uses["field", "pumps.power"]`. `Use` lists the kinds."""
        from sourcebook.link.uses import index_uses

        linked = [one.dependencies for one in self.chapters]
        linked += [one.dependencies for one in self.records.values()]
        return index_uses(self.catalog, linked, self.destinations)

    @cached_property
    def linked_from(self) -> ReverseIndex[list[tuple[Record, str]]]:
        """For the key of a record: each record that links to it, and through which field."""
        return ReverseIndex(partial(_linked_from, self.records))

    @cached_property
    def used_in(self) -> dict[str, list[tuple[ComposedDocument, Section]]]:
        """For the key of a record: the sections that show it or name it."""
        index: dict[str, list[tuple[ComposedDocument, Section]]] = {}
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


def _linked_from(
    records: Mapping[str, LinkedRecord], only: str | None
) -> dict[str, list[tuple[Record, str]]]:
    index: dict[str, list[tuple[Record, str]]] = {}
    for linked in records.values():
        if only is None or only in linked.links:
            for key, how in linked.links.items():
                index.setdefault(key, []).append((linked.record, how))
    return index
