"""The pages of reports and articles."""

from collections.abc import Iterator
from functools import partial

from markupsafe import Markup

from sourcebook.link.addresses import pdf_path
from sourcebook.link.documents import Document, Section
from sourcebook.prose import nodes as n
from sourcebook.records.model import Record
from sourcebook.render.apparatus import reconciliation
from sourcebook.render.html.pages import Body, Entry, Link, Press, Reference, SitePage, link_to

_MADE_TITLES = {"source-map": "Source map", "references": "References", "full": "On one page"}


def document_pages(document: Document, press: Press) -> Iterator[SitePage]:
    for path, page in document.pages.items():
        yield SitePage(path, page.title, partial(_body, document, path, press))
    for name, path in document.made_pages.items():
        yield SitePage(path, _MADE_TITLES[name], partial(_body, document, path, press))


def _body(document: Document, path: str, press: Press) -> Body:
    return _DocumentPage(document, path, press).body()


class _DocumentPage:
    def __init__(self, document: Document, path: str, press: Press) -> None:
        self.document, self.path, self.press = document, path, press
        self.writer = press.writer(path, document.labels, document)
        self.is_whole = self.writer.is_joined or document.kind != "folder"
        self.contents: list[Entry] = []

    def body(self) -> Body:
        document, made = self.document, self.document.made_pages
        parts = [
            self.section(one) for one in document.sections if self.is_whole or one.page == self.path
        ]
        if self.path == document.main_page and document.kind == "folder":
            parts.append(self.table_of_contents())
        parts.append(self.writer.footnote_list())
        has_foot = self.is_whole and bool(document.labels.groups)
        if has_foot or self.path == made.get("source-map"):
            parts += [self.heading("Source map", document.map_anchor), self.source_map()]
        if has_foot or self.path == made.get("references"):
            parts += [self.heading("References", document.references_anchor), self.references()]
        return Body("".join([*parts, self.writer.cards.element()]), self.contents)

    def heading(self, title: str, anchor: str) -> str:
        level = 2 if self.is_whole else 1
        self.contents.append(Entry(level, title, anchor))
        spot = self.document.sections[0].heading.spot
        self.writer.source_page = ""
        return self.writer.heading(n.Heading([n.Text(title)], level, spot, anchor), level)

    def section(self, section: Section) -> str:
        document, writer = self.document, self.writer
        is_first = section is document.sections[0]
        level = 2 if self.is_whole and not is_first else 1
        writer.source_page = section.page
        writer.heading_shift = int(writer.is_joined and not is_first)
        self.contents.append(
            Entry(level, section.title, writer.anchor(section.page, section.heading.anchor))
        )
        for node in section.body:
            if isinstance(node, n.Heading):
                anchor = writer.anchor(section.page, node.anchor)
                self.contents.append(
                    Entry(
                        max(node.level + writer.heading_shift, 2), n.one_line(node.children), anchor
                    )
                )
        html = writer.heading(section.heading, level, section.number)
        if is_first and (document.subtitle or document.date or self.editions()):
            subtitle = Markup(writer.inlines(document.subtitle))
            html += str(
                self.press.templates.render(
                    "title.html", subtitle=subtitle, date=document.date, editions=self.editions()
                )
            )
        html += writer.blocks(section.body)
        shows_sources = self.press.catalog.settings.section_sources
        ending = self.press.templates.render(
            "section-end.html",
            disputes=[
                Markup(writer.inlines(reconciliation(one, self.press.book)))
                for one in section.disputed
            ],
            sources=Markup(writer.label_links(section.sources) if shows_sources else ""),
        )
        return html + str(ending)

    def editions(self) -> list[Link]:
        links = []
        if not self.is_whole:
            links.append(link_to(self.writer, "Read on one page", self.document.made_pages["full"]))
        if self.document.offers_pdf:
            links.append(
                link_to(self.writer, "Download the PDF", pdf_path(self.document.main_page))
            )
        return links

    def link(self, section: Section) -> Link:
        return link_to(self.writer, section.title, section.page, section.heading.anchor)

    def table_of_contents(self) -> str:
        made = self.document.made_pages
        return str(
            self.press.templates.render(
                "contents.html",
                sections=[self.link(section) for section in self.document.sections[1:]],
                appendices=[
                    link_to(self.writer, _MADE_TITLES[name], made[name])
                    for name in ("source-map", "references")
                ],
            )
        )

    def source_map(self) -> str:
        sections = [
            (self.link(one), Markup(self.writer.label_links(one.sources)))
            for one in self.document.sections
            if one.sources
        ]
        return str(self.press.templates.render("source-map.html", sections=sections))

    def reference(self, source: Record) -> Reference:
        used_in = [self.link(section) for section in self.document.sections_using[source]]
        return self.press.reference(source, self.writer, used_in)

    def references(self) -> str:
        level = 3 if self.is_whole else 2
        groups = []
        for at, (title, sources) in enumerate(self.document.labels.groups, 1):
            entries = [self.reference(source) for source in sources]
            groups.append({"title": title, "anchor": f"refs:{at}", "references": entries})
            self.contents += [Entry(level, title, f"refs:{at}")] if title else []
        return str(self.press.templates.render("references.html", groups=groups, level=level))
