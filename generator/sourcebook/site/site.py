"""Every page and file of the site, each made only when it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

from sourcebook.base.brand import Brand
from sourcebook.base.diagnostics import Log
from sourcebook.base.spans import Span
from sourcebook.blocks.diagram_theme import browser_module
from sourcebook.blocks.drawing import report_undrawn
from sourcebook.compose.document import ComposedDocument
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.records.model import Record
from sourcebook.render import html
from sourcebook.render.html.asset_words import translated_styles, words_script
from sourcebook.render.html.collection_data import data_files
from sourcebook.render.html.collection_index import CollectionIndex
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import SiteFile
from sourcebook.render.html.overview import site_pages
from sourcebook.render.html.records import record_body
from sourcebook.render.html.templating import Templates
from sourcebook.render.html.work_list import WorkList
from sourcebook.site import search
from sourcebook.site.branding import brand_css, brand_files
from sourcebook.site.frames import Frame, frame_page
from sourcebook.site.redirects import former_pages, redirect_file
from sourcebook.workspace import Edition

Job = Callable[[], Iterable[SiteFile]]  # Read each file that it yields before asking for the next.
_ASSETS = Path(html.__file__).parent / "assets"
_RECORDS_IN_JOB = 100


def assets(brand: Brand) -> dict[str, bytes]:
    """The scripts, the brand's files and one style sheet, by their paths in the site."""
    sheets = "\n".join(path.read_text("utf-8") for path in sorted(_ASSETS.glob("*.css")))
    files = {path.name: path.read_text("utf-8") for path in sorted(_ASSETS.glob("*.js"))}
    files["words.js"] = words_script(files["words.js"], files.values())
    files["diagram-theme.js"] = browser_module(brand.color)
    files["sourcebook.css"] = translated_styles(sheets) + brand_css(brand)
    texts = {f"{addresses.ASSETS}/{name}": text.encode() for name, text in files.items()}
    return texts | brand_files(brand)


class Site:
    """The pages and data files of one edition."""

    def __init__(self, edition: Edition, templates: Templates) -> None:
        self.edition, settings = edition, edition.site
        self.urls = settings.urls()
        self.context = PageContext(
            edition,
            Log(),
            self.urls,
            settings.url,
            edition.folder.root,
            templates,
            settings.draws_in_browser,
        )
        collections = self.edition.catalog.collections
        self.indexes = {
            name: CollectionIndex(one, self.context) for name, one in collections.items()
        }
        self.work_list = WorkList(self.context)
        # The pages that go through MkDocs: all but those of records.
        pages = site_pages(self.context, self.indexes, self.work_list, settings.name)
        self.pages = {page.path: page for page in pages}
        self._pdfs: dict[ComposedDocument, bytes] = {}

    @cached_property
    def record_pages(self) -> dict[str, LinkedRecord]:
        """The records that have a page, by its path."""
        records = self.edition.records.items()
        return {addresses.record_page(key): one for key, one in records if one.record.has_page}

    @cached_property
    def former_pages(self) -> dict[str, Record]:
        """The renamed records, by the path of each page that they had."""
        taken = chain(self.pages, self.edition.others, self.record_pages)
        return former_pages(self.edition.catalog, self.urls, taken)

    @cached_property
    def frames(self) -> dict[str, str]:
        """The path of each frame (see frames.py), with the name of its collection."""
        pages = self.record_pages.items()
        kinds = {(one.record.collection, path.count("/")): one.record for path, one in pages}
        return {frame_page(record): record.collection for record in kinds.values()}

    def check_diagrams(self, log: Log) -> None:
        if not self.edition.site.draws_in_browser:
            sections = (one for document in self.edition.documents for one in document.sections)
            notes = (
                one for linked in self.edition.records.values() for one in linked.prose.values()
            )
            bodies = chain((section.body for section in sections), notes)
            report_undrawn(chain.from_iterable(bodies), log)

    def rehearse(self, log: Log, with_templates: bool) -> None:
        """Run the steps that can fail on user input, without writing files. PDFs are cached."""
        self.check_diagrams(log)
        for document in self.edition.documents:
            if document.offers_pdf:
                self.pdf(document, log)
        if with_templates:
            self.rehearse_templates(log)

    def rehearse_templates(self, log: Log) -> None:
        """If the project has its own templates, render every page to find their errors."""
        if self.context.templates.own and not log.fails():
            records = (
                partial(record_body, one, self.context) for one in self.record_pages.values()
            )
            makers: list[Callable[[], object]] = [page.body for page in self.pages.values()]
            makers += records
            for make in makers:
                with log.catching(Span("templates")):
                    make()

    def pdf(self, document: ComposedDocument, log: Log) -> bytes:
        if document not in self._pdfs:
            from sourcebook.render import pdf

            self._pdfs[document] = b""
            with log.catching(document.pages[document.main_page].origin):
                self._pdfs[document] = pdf.render(document, replace(self.context, log=log))
        return self._pdfs[document]

    def record_file(self, linked: LinkedRecord, frames: Mapping[str, Frame]) -> SiteFile:
        record, page = linked.record, addresses.record_page(linked.record.key)
        content = frames[frame_page(record)].stamp(
            record, self.urls.url(page), record_body(linked, self.context)
        )
        return self.urls.output(page), [content]

    def record_jobs(self, frames: Mapping[str, Frame]) -> Iterator[Job]:
        write, records = partial(self.record_file, frames=frames), [*self.record_pages.values()]
        for start in range(0, len(records), _RECORDS_IN_JOB):
            yield partial(map, write, records[start : start + _RECORDS_IN_JOB])
        if former := self.former_pages:
            yield partial(map, partial(redirect_file, urls=self.urls), former, former.values())

    def data_jobs(self, other_pages: Iterable[search.SearchEntry], log: Log) -> dict[str, Job]:
        """Jobs for the search index, JSON files and PDFs, by the prefix of their paths."""
        jobs: dict[str, Job] = {
            search.FOLDER: partial(search.search_files, self.context, other_pages)
        }
        if self.indexes:
            jobs[addresses.WORK_LIST_JSON] = self.work_list.files
        for name, index in self.indexes.items():
            jobs[addresses.collection_folder(name)] = partial(data_files, index)
        for document in self.edition.documents:
            if document.offers_pdf:
                jobs[addresses.pdf_path(document.main_page)] = partial(
                    self._pdf_file, document, log
                )
        return jobs

    def _pdf_file(self, document: ComposedDocument, log: Log) -> list[SiteFile]:
        return [(addresses.pdf_path(document.main_page), [self.pdf(document, log)])]
