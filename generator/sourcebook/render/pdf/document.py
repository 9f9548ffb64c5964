"""A whole document as Typst: its title, its sections, the source map and the references."""

from sourcebook.link.addresses import reference_anchor
from sourcebook.link.documents import Section
from sourcebook.prose import nodes as n
from sourcebook.records.model import Record
from sourcebook.render.apparatus import DISPUTED_MARK, reconciliation, reference
from sourcebook.render.pdf.blocks import BlockWriter
from sourcebook.render.pdf.landscape import Block
from sourcebook.render.pdf.source import array, call, content, one_line, string


class DocumentWriter(BlockWriter):
    def setup(self) -> str:
        return f"#show: report.with({string(one_line(self.document.title))})\n"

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
            Block(call("source-map", array(rows))),
            self._own_heading(document.references_anchor, "References"),
        ]
        for title, sources in document.labels.groups:
            if title:
                blocks.append(Block(self.titled("", 2, [n.Text(title)]), is_heading=True))
            blocks.append(Block(call("references", array([*map(self._reference, sources)]))))
        return blocks

    def _section(self, section: Section) -> list[Block]:
        document, self.page = self.document, section.page
        is_first = section is document.sections[0]
        # A section is on level 1, whether a file or a `##` starts it.
        self.heading_shift = 0 if document.kind == "folder" else -1
        with self.written_at(n.Spot(document.pages[self.page].origin, "", 1)):
            heading = (
                self._title(section)
                if is_first
                else self.heading(section.heading, 1, section.number)
            )
            blocks = [self._block(heading, is_heading=True)]
            for node in section.body:
                if markup := self.block(node):
                    blocks.append(self._block(markup, isinstance(node, n.Heading)))
            if ending := self._ending(section):
                blocks.append(Block(ending, is_ending=True))
        return blocks

    def _block(self, markup: str, is_heading: bool) -> Block:
        sideways, self.sideways = self.sideways, ()
        return Block(markup, sideways, is_heading)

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
            parts.append(call("sources", content(self.labels(section.sources))))
        return "\n\n".join(parts)

    def _own_heading(self, anchor: str, title: str) -> Block:
        name = self.destinations.name("", anchor)
        return Block(self.titled(name, 1, [n.Text(title)]), is_heading=True)

    def _section_link(self, section: Section, text: str) -> str:
        name = self.destinations.name(section.page, section.heading.anchor)
        return self.linked("go", name, [n.Text(text)])

    def _reference(self, source: Record) -> str:
        document = self.document
        uses = [
            content(self._section_link(one, one.number or self._unnumbered(one)))
            for one in document.sections_using(source)
        ]
        with self.written_at(source.origin):
            name = string(self.destinations.name("", reference_anchor(source.id)))
            label = self.line([n.Text(f"[{document.labels[source]}]")])
            return array([name, label, self.line(reference(source, self.book)), array(uses)]) + "\n"

    def _unnumbered(self, section: Section) -> str:
        return "the opening" if section is self.document.sections[0] else section.title
