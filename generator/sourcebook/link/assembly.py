"""Joins the linked chapters of one document, and gives it numbers, labels and anchors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from sourcebook.base.diagnostics import Log, shorten
from sourcebook.link.anchors import assign_anchors
from sourcebook.link.chapters import LinkedChapter
from sourcebook.link.documents import Document, Page, Section, unfinished_in
from sourcebook.link.labels import Labeller, own_labels
from sourcebook.link.numbering import numbered
from sourcebook.link.sections import CutSection
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog


def assemble(
    path: str,
    chapters: Sequence[LinkedChapter],
    cut: Sequence[CutSection],
    catalog: Catalog,
    labeller: Labeller,
    log: Log,
) -> Document:
    """`cut` has the sections of all the chapters."""
    main = chapters[0]
    kind: Literal["folder", "report", "article"] = "report" if main.chapter.is_report else "article"
    kind = "folder" if path != main.chapter.path else kind
    sections = [one.section for one in cut]
    sections[1:] = numbered(sections[1:], kind != "article")
    _warn_of_idle_appendices(sections, log)
    sources = {
        section: catalog.sources(one.source_names)
        for section, one in zip(sections, cut, strict=True)
    }
    own = own_labels((one for chapter in chapters for one in chapter.labels), log)
    labels = labeller.label((source for used in sources.values() for source in used), own)
    endings = ["source-map"] * any(sources.values()) + ["references"] * bool(labels.groups)
    nodes = list(unfinished_in(sections, main.subtitle))
    anchors = assign_anchors(nodes, () if kind == "folder" else endings, log)
    sections = [
        replace(
            one,
            sources=labels.in_order(sources[one]),
            uses=list(dict.fromkeys([*one.uses, *(source.key for source in sources[one])])),
        )
        for one in sections
    ]
    pages = {page.path: page for page in _pages(chapters, sections)}
    return Document(
        path,
        kind,
        pages,
        sections,
        main.subtitle,
        main.date,
        main.offers_pdf,
        labels,
        anchors,
        main.authors,
        _abbreviations(chapters, log),
    )


def _abbreviations(chapters: Sequence[LinkedChapter], log: Log) -> dict[str, str]:
    meanings: dict[str, str] = {}
    for one in (one for chapter in chapters for one in chapter.abbreviations):
        if (first := meanings.setdefault(one.text, one.meaning)) != one.meaning:
            message = f'{one.text} already means "{shorten(first)}" in this document'
            log.warning("repeated-key", one.origin.span, message, "keep one of the two")
    return meanings


def _warn_of_idle_appendices(sections: Sequence[Section], log: Log) -> None:
    inner = (node for section in sections for node in section.body)
    for node in (sections[0].heading, *inner):
        if isinstance(node, n.Heading) and node.role == "appendix":
            message = "this heading starts no section, so it cannot be an appendix"
            hint = "mark a ## heading, or in a report's folder the # heading of a chapter"
            log.warning("foreign-syntax", node.origin.word("appendix", r"\.").span, message, hint)


def _pages(chapters: Sequence[LinkedChapter], sections: Sequence[Section]) -> Iterator[Page]:
    footnotes = 0
    for one, section in zip(chapters, sections, strict=False):
        own_title = f"{one.title} ".removeprefix(section.heading.typed_number)
        file, title = one.chapter.file, f"{section.number} {own_title}".strip()
        yield Page(one.chapter.path, file.front.origin, file.meta, title, footnotes)
        footnotes += one.footnote_count
