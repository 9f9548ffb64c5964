"""The steps from a catalog to an edition. A later run redoes only what has changed."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import count

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Hints, Log
from sourcebook.base.files import Folder
from sourcebook.base.progress import Progress
from sourcebook.compose.document import ComposedDocument, compose
from sourcebook.compose.inlines import Destinations, with_destinations
from sourcebook.compose.styled_labels import StyledLabels
from sourcebook.evidence.typed_verdicts import TypedVerdicts, check_typed
from sourcebook.evidence.verifier import Verifier
from sourcebook.expr.selections import Selections
from sourcebook.expr.sharing import reset_limits
from sourcebook.link.address_clashes import check_addresses
from sourcebook.link.assembly import assemble
from sourcebook.link.chapters import LinkedChapter, link_chapter, math_options, parse_chapter
from sourcebook.link.content import Chapter, Content, read_content
from sourcebook.link.documents import Document
from sourcebook.link.labels import Labeller
from sourcebook.link.records import LinkedRecord
from sourcebook.link.sections import CutSection, cut_sections
from sourcebook.link.targets import Targets
from sourcebook.lints.typed_figure import TypedFigures
from sourcebook.prose.math.reading import MathOptions
from sourcebook.prose.parsing import Prose
from sourcebook.records.catalog import Catalog
from sourcebook.workspace.catalog_change import CatalogChange
from sourcebook.workspace.edition import Edition
from sourcebook.workspace.mkdocs_yml import SiteSettings
from sourcebook.workspace.record_steps import CheckedRecords, RecordSteps


class Pipeline:
    """Links, composes and verifies one project, with a cache for each step."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self._checked, self._readings = Cache[CheckedRecords](), 0
        self._records = RecordSteps(folder)
        self._final_records = Cache[LinkedRecord]()
        self._read_chapters = Cache[Chapter | None]()
        self._parsed_chapters = Cache[Prose]()
        self._linked_chapters = Cache[LinkedChapter]()
        self._selections = Selections()
        self._labellers = Cache[Labeller]()
        self._sections = Cache[list[CutSection]]()
        self._documents = Cache[Document]()
        self._styled = Cache[StyledLabels | None]()
        self._composed = Cache[ComposedDocument]()
        self._typed = Cache[tuple[ComposedDocument, TypedVerdicts]]()

    def run(
        self,
        catalog: Catalog,
        site: SiteSettings,
        log: Log,
        progress: Progress,
        with_prose: bool,
        after_records: Callable[[Log], None] | None,
        has_same_snapshots: bool,
    ) -> Edition:
        self._readings += not has_same_snapshots
        # A catalog serves until a record changes, but its limits are for one reading.
        catalog.hints = Hints()
        reset_limits(catalog)
        # A project that turns `math` on for all pages does not rely on its script.
        math = MathOptions(
            catalog.settings.math, site.has_math_script and not catalog.settings.math
        )
        inputs = catalog, math, self._readings
        check = partial(self._records.run, *inputs, progress, self._drop_stale_chapters)
        records, verifier, verdicts, every_verdict = self._checked.get(None, inputs, check, log)
        if after_records:
            after_records(log)
        content = read_content(self.folder, site.layout, self._read_chapters, log)
        sources = catalog.settings, list(catalog.all_sources())
        labeller = self._labellers.get(None, sources, partial(Labeller, catalog), log)
        chapters = self._link_chapters(content, catalog, math, log, progress)
        documents = self._assemble(chapters, catalog, labeller, log)
        check_addresses(documents, content.others, catalog, site.layout, log)
        typed_figures = TypedFigures(catalog, records)
        for document in documents:
            typed_figures.warn(document, log)

        targets = Targets(documents, content.others, catalog)
        links = [pair for document in documents for pair in document.links]
        with_links = [linked for linked in records.values() if linked.site_links]
        links += [("", link) for linked in with_links for link in linked.site_links]
        destinations = {link: targets.resolve(link, page, log) for page, link in links}
        records = records | self._finish_records(with_links, destinations)
        linked = [chapter for listed in chapters.values() for chapter in listed]
        self._selections.keep_only({name for one in linked for name in one.dependencies.reads})
        composed = [self._compose(one, destinations, catalog, records, log) for one in documents]
        typed: TypedVerdicts = {}
        if with_prose or catalog.settings.verify_prose:
            composed, typed = self._verify_typed(composed, linked, verifier, log, progress)
        return Edition(
            self.folder,
            site,
            catalog,
            records,
            linked,
            composed,
            content.others,
            destinations,
            labeller,
            verdicts,
            every_verdict,
            typed,
            log,
        )

    def _drop_stale_chapters(self, change: CatalogChange) -> None:
        change.update_selections(self._selections)
        self._linked_chapters.drop(change.touches_chapter)

    def _link_chapters(
        self, content: Content, catalog: Catalog, math: MathOptions, log: Log, progress: Progress
    ) -> dict[str, list[LinkedChapter]]:
        """The chapters of each document, by the document's path."""
        source_ids, done = frozenset(catalog.source_ids), count()

        def link(chapter: Chapter, main: Chapter) -> LinkedChapter:
            progress("Reading chapters", next(done), len(paths))
            is_main, own = chapter is main, math_options(chapter, math_options(main, math))
            parse = partial(parse_chapter, chapter, catalog, own)
            prose = self._parsed_chapters.get(chapter.path, (chapter, source_ids, own), parse, log)
            make = partial(link_chapter, chapter, prose, is_main, catalog, own, self._selections)
            return self._linked_chapters.get(chapter.path, (prose, is_main), make, log)

        paths = {chapter.path for listed in content.documents.values() for chapter in listed}
        self._parsed_chapters.keep_only(paths)
        self._linked_chapters.keep_only(paths)
        self._sections.keep_only(paths)
        return {
            path: [link(chapter, listed[0]) for chapter in listed]
            for path, listed in content.documents.items()
        }

    def _assemble(
        self,
        chapters: Mapping[str, Sequence[LinkedChapter]],
        catalog: Catalog,
        labeller: Labeller,
        log: Log,
    ) -> list[Document]:
        self._documents.keep_only(chapters)
        self._styled.keep_only(chapters)
        self._composed.keep_only(chapters)

        def cut(one: LinkedChapter, is_in_folder: bool) -> list[CutSection]:
            inputs = one, is_in_folder
            return self._sections.get(
                one.chapter.path, inputs, lambda _: cut_sections(*inputs), log
            )

        def make(path: str, own: Log) -> Document:
            listed = chapters[path]
            sections = [x for one in listed for x in cut(one, path != listed[0].chapter.path)]
            return assemble(path, listed, sections, catalog, labeller, own)

        # Any source may set its own label, so a change to one gives a new labeller.
        return [
            self._documents.get(path, (listed, labeller), partial(make, path), log)
            for path, listed in chapters.items()
        ]

    def _finish_records(
        self, records: Sequence[LinkedRecord], destinations: Destinations
    ) -> dict[str, LinkedRecord]:
        """The records, with a destination for each link in their Markdown."""

        def finish(linked: LinkedRecord, _: Log) -> LinkedRecord:
            prose = linked.prose.items()
            return replace(
                linked, prose={fact: with_destinations(one, destinations) for fact, one in prose}
            )

        finished = {}
        for linked in records:
            key, inputs = linked.record.key, (linked, [destinations[x] for x in linked.site_links])
            finished[key] = self._final_records.get(key, inputs, partial(finish, linked), Log())
        self._final_records.keep_only(finished)
        return finished

    def _compose(
        self,
        document: Document,
        destinations: Destinations,
        catalog: Catalog,
        records: Mapping[str, LinkedRecord],
        log: Log,
    ) -> ComposedDocument:
        sources = [records[one.key] for _, group in document.labels.groups for one in group]
        styled = self._styled_labels(document, catalog, log)
        inputs = document, sources, [destinations[link] for _, link in document.links], styled
        return self._composed.get(
            document.path,
            inputs,
            lambda _: compose(document, destinations, catalog, records, styled),
            Log(),
        )

    def _styled_labels(self, document: Document, catalog: Catalog, log: Log) -> StyledLabels | None:
        """What the document's citation style makes of its sources, if it has a style."""
        page, settings = document.pages[document.main_page], catalog.settings
        is_own = isinstance(own := page.meta.get("csl"), str)
        if not (name := (own if isinstance(own, str) else settings.csl).strip()):
            return None
        from sourcebook.compose.csl import styled_labels

        origin = (page.origin if is_own else settings.origin).child("csl")
        near = posixpath.dirname(page.origin.path) if is_own else ""

        def make(own: Log) -> StyledLabels | None:
            with own.catching(origin):
                return styled_labels(document, name, self.folder, near)
            return None

        stamps = [self.folder.any_file(posixpath.join(one, name)).stamp() for one in (near, "")]
        return self._styled.get(document.path, (document, settings, stamps), make, log)

    def _verify_typed(
        self,
        documents: Sequence[ComposedDocument],
        chapters: Sequence[LinkedChapter],
        verifier: Verifier,
        log: Log,
        progress: Progress,
    ) -> tuple[list[ComposedDocument], TypedVerdicts]:
        """The documents with their typed figures marked, and the verdicts on those."""
        listed = {one.chapter.path: one.listed_sources for one in chapters}
        checked = []
        for done, one in enumerate(documents):
            progress("Verifying chapters", done, len(documents))
            check = partial(check_typed, one, listed, verifier)
            checked.append(self._typed.get(one.path, (one, verifier.stamp), check, log))
        self._typed.keep_only({one.path for one in documents})
        verdicts = {node: one for _, found in checked for node, one in found.items()}
        return [document for document, _ in checked], verdicts
