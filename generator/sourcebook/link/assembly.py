"""Turns the chapters of one document into sections, with anchors, numbers and evidence."""

import posixpath
import re
from collections import Counter
from typing import Any, Literal

from sourcebook.base.diagnostics import Log, closest
from sourcebook.base.front_matter import is_yes
from sourcebook.base.shapes import Flag, ListOf, Options, Text
from sourcebook.link.addresses import is_index
from sourcebook.link.anchors import assign_anchors
from sourcebook.link.content import Chapter
from sourcebook.link.documents import Document, Page, Section
from sourcebook.link.labels import Labeller
from sourcebook.link.resolver import Resolver
from sourcebook.prose import nodes as n
from sourcebook.prose.parsing import parse_blocks
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record

_WITHOUT_EVIDENCE = frozenset({n.Text, n.Break, n.Cell, n.Row})
FRONT_MATTER = Options(
    {
        "type": (Text(), "`report` makes the file, or as index.md its folder, a report."),
        "title": (Text(), "The title."),
        "subtitle": (Text(), "A report's subtitle."),
        "date": (Text(), "A report's date."),
        "sources": (ListOf(Text()), "Sources that back the section, with no mark in its text."),
        "pdf": (Flag(), "Whether the site offers the document as a PDF."),
    }
)


def assemble(
    path: str, chapters: list[Chapter], catalog: Catalog, labeller: Labeller, log: Log
) -> Document:
    resolver = Resolver(catalog, log)
    main = chapters[0]
    kind: Literal["folder", "report", "article"] = "report" if main.is_report else "article"
    kind = "folder" if path != main.path else kind
    options = [_front_matter(chapter, log) for chapter in chapters]
    subtitle = resolver.inline(
        options[0].get("subtitle", ""), main.file.front.origin.child("subtitle")
    )
    pages: dict[str, Page] = {}
    sections: list[Section] = []
    for chapter, given in zip(chapters, options, strict=True):
        section, pages[chapter.path] = _read(chapter, given, resolver)
        sections += [section] if kind == "folder" else _split(section)
    for number, section in enumerate(sections[1:] if kind != "article" else (), 1):
        section.number = f"{number:02}"
    date, offers_pdf = options[0].get("date", ""), options[0].get("pdf", False)
    document = Document(path, kind, pages, sections, subtitle, date, offers_pdf)
    _gather_evidence(document, catalog, labeller)
    assign_anchors(document, log)
    for section in sections[1:] if kind == "folder" else ():
        pages[section.page].title = f"{section.number} {pages[section.page].title}"
    used = (source.key for _, sources in document.labels.groups for source in sources)
    document.reads = resolver.evaluator.reads.union(used)
    return document


def _front_matter(chapter: Chapter, log: Log) -> dict[str, Any]:
    """Our keys. Others belong to the theme or to other plugins, unless they are slips for ours."""
    meta, origin = chapter.file.meta, chapter.file.front.origin
    ours = {key: value for key, value in meta.items() if key in FRONT_MATTER.keys}
    if isinstance(ours.get("date"), dict):  # Material's blog has `date: {created: …}`.
        del ours["date"]
    for key in meta.keys() - FRONT_MATTER.keys.keys():
        meant = closest(key, FRONT_MATTER.keys)
        if meant and meant not in meta and abs(len(meant) - len(key)) <= 1 and key != "data":
            message = f'"{key}" means nothing in front matter'
            log.warning(
                "near-miss-key", origin.child(key).place, message, f'did you mean "{meant}"?'
            )
    if not chapter.is_report and closest(str(meta.get("type")), ["report"]):
        message = f'"{meta["type"]}" is no type, so this is an article'
        log.warning("bad-setting", origin.child("type").place, message, 'did you mean "report"?')
    if is_yes(meta.get("draft")):
        message = "this page is marked as a draft, but it is published"
        hint = f"to leave it out, add `draft_docs: /{chapter.path}` to mkdocs.yml"
        log.warning("published-draft", origin.child("draft").place, message, hint)
    return FRONT_MATTER.read(ours, origin, log) or {}


def _read(chapter: Chapter, given: dict[str, Any], resolver: Resolver) -> tuple[Section, Page]:
    file, origin, log = chapter.file, chapter.file.front.origin, resolver.log
    title = resolver.inline(given.get("title", ""), origin.child("title"))
    body = resolver.prose(
        parse_blocks(
            file.body,
            origin,
            log,
            allows_html=True,
            first_line=file.body_line,
            sources=resolver.source_ids,
        )
    )
    heading = n.Heading(title or [n.Text(_title_from_name(chapter.path))], 1, n.Spot(origin, "", 1))
    first = next((at for at, node in enumerate(body) if isinstance(node, n.Heading)), 0)
    if body and isinstance(typed := body[first], n.Heading) and typed.level == 1:
        if chapter.is_report and title and n.one_line(title) != n.one_line(typed.children):
            typed.level = 2
        else:
            heading = typed
            del body[first]
    for at, name in enumerate(given.get("sources", ())):
        with log.catching(origin.child("sources").child(at).place):
            body.insert(at, n.Citation([(resolver.cite(name.lstrip("@")), "")], "silent"))
    page = Page(
        chapter.path,
        origin,
        file.meta,
        n.one_line(title or heading.children),
    )
    return Section(chapter.path, heading, body), page


def _title_from_name(path: str) -> str:
    name = posixpath.dirname(path) if is_index(path) else posixpath.splitext(path)[0]
    words = re.sub(r"^[0-9]+[-_. ]+", "", posixpath.basename(name)) or "home"
    return words[0].upper() + re.sub(r"[-_]", " ", words[1:])


def _split(whole: Section) -> list[Section]:
    """In one file, each `##` starts a section."""
    sections = [Section(whole.page, whole.heading, [])]
    for node in whole.body:
        if isinstance(node, n.Heading) and node.level <= 2:
            sections.append(Section(whole.page, node, []))
        else:
            sections[-1].body.append(node)
    return sections


def _gather_evidence(document: Document, catalog: Catalog, labeller: Labeller) -> None:
    """Number the blocks, and read sources, conflicts and uses off the nodes of each section."""
    counts: Counter[str] = Counter()
    named: dict[Section, dict[str, None]] = {section: {} for section in document.sections}
    footnotes: dict[int, list[n.Node]] = {}
    for section, met in document.walk():
        if type(met) in _WITHOUT_EVIDENCE:
            continue
        nodes = [met]
        if isinstance(met, n.Captioned):
            counts[met.noun] += 1
            met.number = counts[met.noun]
        elif isinstance(met, n.FootnoteMark):
            # A footnote backs every section that refers to it, not only the first.
            footnotes.setdefault(met.number, met.children)
            nodes += [] if met.children else n.walk(footnotes[met.number])
        for node in nodes:
            if isinstance(node, n.RecordLink):
                section.uses.add(node.record.key)
            elif isinstance(node, n.Shown | n.Assertion):
                section.disputed += node.result.disputed()
                section.uses.update(node.result.records())
            named[section].update(dict.fromkeys(n.sources_of(node)))
    sources: dict[Section, list[Record]] = {one: catalog.sources(named[one]) for one in named}
    document.labels = labeller.label(source for used in sources.values() for source in used)
    for section, used in sources.items():
        section.sources = document.labels.in_order(used)
        section.disputed = list(dict.fromkeys(section.disputed))
        section.uses.update(source.key for source in used)
