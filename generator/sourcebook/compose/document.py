"""Composes a document: the one tree that the site and every export spell."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from sourcebook.base.vocabulary import status_word
from sourcebook.base.words import say
from sourcebook.blocks.chart.drawing import drawn
from sourcebook.blocks.chart.looks import looks_in
from sourcebook.compose import inlines
from sourcebook.compose.abbreviations import Abbreviator
from sourcebook.compose.references import reference_text
from sourcebook.compose.section_ends import section_end
from sourcebook.compose.styled_labels import StyledLabels, without_mentioned_names
from sourcebook.link.documents import Document, Section, unfinished_in
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record


@dataclass(frozen=True, eq=False, kw_only=True)
class ComposedSection(Section):
    """A section whose nodes are final."""

    end: n.SectionEnd
    heading_shift: int  # How far its inner headings move down when all sections share one page.


class Appendix(NamedTuple):
    """The source map or the references. In a report's folder, each is also a page of its own.

    The list of abbreviations is one too, but has no page.
    """

    name: str  # That of its page.
    heading: n.Heading
    block: n.SourceMap | n.References | n.Table

    @property
    def title(self) -> str:
        return tree.one_line(self.heading.children)


@dataclass(frozen=True, eq=False)
class ComposedDocument(Document):
    """A document with nothing left to work out. A renderer only spells its nodes."""

    sections: Sequence[ComposedSection]
    appendices: Sequence[Appendix]
    glossary: Appendix | None  # The abbreviations that it uses.

    @property
    def printed_appendices(self) -> Sequence[Appendix]:
        """Those that follow the last section. An empty one is left out."""
        return [one for one in (self.glossary, *self.appendices) if one and one.block.children]


def compose(
    document: Document,
    destinations: inlines.Destinations,
    catalog: Catalog,
    records: Mapping[str, LinkedRecord],
    styled: StyledLabels | None = None,
) -> ComposedDocument:
    """`destinations` has the document's links into the site, and `records` its sources."""
    if styled:
        ordered = [replace(one, sources=styled.in_order(one.sources)) for one in document.sections]
        document = replace(document, labels=styled, sections=ordered)
    sections, abbreviator = [], Abbreviator(document.abbreviations)
    looks = looks_in(node for section in document.sections for node in section.unfinished)
    unfinished = {node for _, node in unfinished_in(document.sections, document.subtitle)}
    runs = [inlines.label_runs(one.sources, document.labels) for one in document.sections]
    colour = catalog.settings.brand.color
    for at, section in enumerate(document.sections):
        finish = _Finisher(document, section.page, unfinished, destinations, looks, colour)
        heading, *body = abbreviator.marked(finish.all(section.nodes))
        final: dict[str, Any] = {"heading": heading, "body": body}
        end = section_end(section, runs[at], document, catalog)
        shift = int(document.kind == "folder" and at > 0)
        sections.append(ComposedSection(**_fields(section) | final, end=end, heading_shift=shift))
    subtitle = _Finisher(document, document.main_page, unfinished, destinations, looks, colour).all(
        document.subtitle
    )
    links = {section: _section_link(section, section is sections[0]) for section in sections}
    anchors = document.anchors
    appendices = [
        Appendix(
            "source-map",
            n.Heading([n.Text(say("Source map"))], 2, anchors.source_map),
            _source_map(runs, links),
        ),
        Appendix(
            "references",
            n.Heading([n.Text(say("References"))], 2, anchors.references),
            _references(document, links, records),
        ),
    ]
    composed: dict[str, Any] = {
        "sections": sections,
        "subtitle": abbreviator.marked(subtitle),
        "glossary": _glossary(abbreviator, anchors.abbreviations),
        "appendices": appendices,
    }
    return ComposedDocument(**_fields(document) | composed)


@dataclass(frozen=True)
class _Finisher:
    """Gives the nodes of one page their anchors, numbers, labels and destinations."""

    document: Document
    page: str
    unfinished: Container[n.Node]  # Any other table is final.
    destinations: inlines.Destinations
    looks: Mapping[str, int]  # Of the series in the document's charts.
    brand_colour: str

    def all(self, nodes: Sequence[tree.N]) -> Sequence[tree.N]:
        finished = tree.rewritten(nodes, self)
        is_styled = isinstance(self.document.labels, StyledLabels)
        return without_mentioned_names(finished) if is_styled else finished

    def __call__(self, node: n.Node) -> Sequence[n.Node] | None:
        if type(node) in (n.Row, n.Cell):  # Most nodes are, so they skip the tests below.
            return None
        anchors = self.document.anchors
        match node:
            case n.Table() if node not in self.unfinished:
                return [node]
            case n.Heading():
                return [replace(tree.inside(node, self), anchor=anchors.of_node[node])]
            case n.Captioned():
                anchor, name = anchors.of_node[node], anchors.block_names[node]
                return [replace(tree.inside(node, self), anchor=anchor, name=name)]
            case n.Math() if node.anchor:
                return [replace(tree.inside(node, self), number=anchors.equation_numbers[node])]
            case n.Chart():
                return [drawn(tree.inside(node, self), self.looks, self.brand_colour)]
            case n.FootnoteMark():
                number = node.number + self.document.pages[self.page].footnotes_before
                return [replace(tree.inside(node, self), number=number)]
            case n.Citation():
                return [inlines.labelled(node, self.document.labels)]
            case n.Html():
                return [inlines.with_html_destinations(node, self.destinations)]
            case n.Link() if not node.is_external:
                return inlines.with_destination(tree.inside(node, self), self.destinations[node])
        return None


def _glossary(abbreviator: Abbreviator, anchor: str) -> Appendix | None:
    heading = n.Heading([n.Text(say("Abbreviations"))], 2, anchor)
    return Appendix("abbreviations", heading, table) if (table := abbreviator.table()) else None


def _section_link(section: Section, is_first: bool) -> n.SectionLink:
    short_title = section.number.rstrip(".:)") or (
        say("the opening") if is_first else section.title
    )
    return n.SectionLink(n.Target(section.page, section.heading.anchor), section.title, short_title)


def _source_map(
    runs: Sequence[Sequence[n.Inline]], links: Mapping[ComposedSection, n.SectionLink]
) -> n.SourceMap:
    rows = [
        n.SourceMapRow(own, link) for own, link in zip(runs, links.values(), strict=True) if own
    ]
    return n.SourceMap(rows, (say("Section"), say("Sources")))


def _references(
    document: Document,
    links: Mapping[ComposedSection, n.SectionLink],
    records: Mapping[str, LinkedRecord],
) -> n.References:
    used_in: dict[Record, list[n.SectionLink]] = {}
    for section, link in links.items():
        for source in section.sources:
            used_in.setdefault(source, []).append(link)

    def reference(source: Record) -> n.Reference:
        label = document.labels[source]
        if isinstance(document.labels, StyledLabels):
            mark, text = document.labels.references[source]
        else:
            mark, text = f"[{label}]", reference_text(records[source.key])
        caveat = source.caveat and say("Status: {status}.", status=status_word(source.caveat))
        sections = used_in.get(source, [])  # None uses a source that only `labels` names.
        return n.Reference(text, source, label, caveat, sections, mark, origin=source.origin)

    groups = document.labels.groups
    lists = [n.ReferenceList(list(map(reference, sources)), title) for title, sources in groups]
    return n.References(lists, say("Used in"))


def _fields(instance: Any) -> dict[str, Any]:
    return {field.name: getattr(instance, field.name) for field in fields(instance)}
