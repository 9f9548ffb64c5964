"""A whole document as Typst: its title, its sections, the source map and the references."""

from dataclasses import replace

from sourcebook.link.addresses import reference_anchor
from sourcebook.link.documents import Section
from sourcebook.prose import nodes as n
from sourcebook.records.model import Record
from sourcebook.render.apparatus import DISPUTED_MARK, reconciliation, reference
from sourcebook.render.pdf.blocks import BlockWriter
from sourcebook.render.pdf.landscape import Block
from sourcebook.render.pdf.source import array, call, content, one_line, string

_NEEDS_THE_PAGE = (n.Table, n.Captioned, n.Diagram, n.CodeBlock, n.Image, n.FootnoteMark)


class DocumentWriter(BlockWriter):
    def setup(self) -> str:
        title = string(one_line(self.document.title))
        return f"#let sideways = sideways.with({title})\n#show: report.with({title})\n"

    def front(self) -> str:
        """The title page and the contents, which an article does without."""
        document = self.document
        if document.kind == "article":
            return ""
        title = self.line([n.Text(document.title)])
        page = call("title-page", title, *self._subtitle_and_date())
        return f"{page}\n{'#contents' * (len(document.sections) > 1)}\n"

    def body(self) -> list[Block]:
        return [block for section in self.document.sections for block in self._section(section)]

    def back(self) -> list[Block]:
        document = self.document
        if not document.labels.groups:
            return []
        rows = [
            array([content(self._section_link(one, one.title)), content(self.labels(one.sources))])
            for one in document.sections
            if one.sources
        ]
        blocks = [
            self._own_heading(document.map_anchor, "Source map"),
            call("source-map", array(rows)),
            self._own_heading(document.references_anchor, "References"),
        ]
        for title, sources in document.labels.groups:
            blocks += [self.titled("", 2, [n.Text(title)])] if title else []
            blocks.append(call("references", array([*map(self._reference, sources)])))
        return [Block(markup, "") for markup in blocks]

    def _section(self, section: Section) -> list[Block]:
        document, self.page = self.document, section.page
        is_first = section is document.sections[0]
        title = "" if is_first else one_line(section.title)
        # A section is on level 1, whether a file or a `##` starts it.
        self.heading_shift = 0 if document.kind == "folder" else -1
        with self.written_at(n.Spot(document.pages[self.page].origin, "", 1)):
            if is_first:
                heading = self._title(section)
            else:
                heading = self.heading(section.heading, 1, section.number)
            blocks = [self._block(heading, title, section.heading)]
            for node in section.body:
                if markup := self.block(node):
                    blocks.append(self._block(markup, title, node))
            if ending := self._ending(section):
                if section.body and isinstance(section.body[-1], n.Paragraph):
                    # A line of sources should not start a page.
                    markup = call("with-next", content(blocks[-1].markup))
                    blocks[-1] = replace(blocks[-1], markup=markup)
                blocks.append(Block(ending, title, is_prose=True))
        return blocks

    def _block(self, markup: str, section: str, node: n.Node) -> Block:
        sideways, self.sideways = self.sideways, ()
        is_prose = not any(isinstance(one, _NEEDS_THE_PAGE) for one in n.walk([node]))
        return Block(markup, section, sideways, isinstance(node, n.Heading), is_prose)

    def _title(self, section: Section) -> str:
        name = string(self.destinations.name(section.page, section.heading.anchor))
        below = self._subtitle_and_date() if self.document.kind == "article" else ("[]", "[]")
        return call("opening", name, self.line(section.heading.children), *below)

    def _subtitle_and_date(self) -> tuple[str, str]:
        return self.line(self.document.subtitle), self.line([n.Text(self.document.date)])

    def _ending(self, section: Section) -> str:
        parts, disputes = [], []
        for fact in section.disputed:
            with self.written_at(fact.origin):
                disputes.append(self.line(reconciliation(fact, self.book)))
        if disputes:
            title = string(f"{DISPUTED_MARK} Source reconciliation")
            parts.append(call("reconciliation", title, array(disputes)))
        if section.sources and self.book.catalog.settings.section_sources:
            parts = [call("with-next", content(part)) for part in parts]
            parts.append(call("sources", content(self.labels(section.sources))))
        return "\n\n".join(parts)

    def _own_heading(self, anchor: str, title: str) -> str:
        return self.titled(self.destinations.name("", anchor), 1, [n.Text(title)])

    def _section_link(self, section: Section, text: str) -> str:
        name = self.destinations.name(section.page, section.heading.anchor)
        return self.linked("go", name, [n.Text(text)])

    def _reference(self, source: Record) -> str:
        document = self.document
        uses = [
            content(self._section_link(one, one.number or self._unnumbered(one)))
            for one in document.sections_using[source]
        ]
        with self.written_at(source.origin):
            name = string(self.destinations.name("", reference_anchor(source.id)))
            label = self.line([n.Text(f"[{document.labels[source]}]")])
            return array([name, label, self.line(reference(source, self.book)), array(uses)]) + "\n"

    def _unnumbered(self, section: Section) -> str:
        return "the opening" if section is self.document.sections[0] else section.title
