"""References and reconciliations as nodes, so that every format words them alike."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from sourcebook.link.book import Book
from sourcebook.prose import nodes as n
from sourcebook.records.model import Fact, Record
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import Kind

DISPUTED_MARK = "†"


def source_url(source: Record) -> str:
    """Where the source is on the web, if anywhere."""
    if is_web_url(url := source.text("url")):
        return url
    doi = re.sub(r"^(https?://(dx\.)?doi\.org/|doi: *)", "", source.text("doi"), flags=re.I)
    return f"https://doi.org/{quote(doi, safe='/():;')}" if doi else ""


def reference(source: Record, book: Book) -> list[n.Node]:
    """Authors. Name. Venue. Publisher. Date. URL or DOI. Accessed. Notes."""
    url, archived = source_url(source), source.text("archived_url")
    authors = source.fact("authors") or source.fact("author")
    names = [one.text for one in authors.value.parts] if authors else []
    published = source.text("published") or source.text("date") or source.text("year")
    parts: list[list[n.Node]] = [
        _text(("; " if any("," in name for name in names) else ", ").join(names)),
        [n.RecordLink(source, source.name)] if source.name != url else [],
        _text(source.text("venue")),
        _text(source.text("publisher")),
        _text(published),
        [_web_link(url, url, source)] if url else _text(source.text("url")),
        [_web_link("Archived", archived, source)] if is_web_url(archived) else [],
        _text(source.text("accessed") and f"Accessed {source.text('accessed')}"),
    ]
    if notes := source.own.get("notes"):
        parts.append(_run_on(book.records[source.key].prose[notes]))
    nodes: list[n.Node] = []
    for part in filter(None, parts):
        is_closed = n.one_line(part).endswith((".", "?", "!")) and not isinstance(part[-1], n.Link)
        nodes += [*_text(" " if nodes else ""), *part, *_text("" if is_closed else ".")]
    return nodes


def reconciliation(fact: Fact, book: Book) -> list[n.Node]:
    """The figure that is used and the others, each with its labels."""
    record = book.catalog.by_key[fact.record]
    nodes: list[n.Node] = [
        n.RecordLink(record, record.name),
        n.Text(f", {book.catalog.fact_label(fact)}: "),
        n.Styled([n.Text(fact.value.text)], "strong"),
        *_cited(fact.sources, book),
        n.Text(" is used."),
    ]
    for conflict in fact.evidence.conflicts:
        nodes += [
            n.Text(f" Also given: {conflict.value.text}"),
            *_cited(conflict.sources, book),
            n.Text("."),
        ]
        note = conflict.notes.get("note")
        if note and note.kind is not Kind.NOT_ESTABLISHED:
            nodes.append(n.Text(f" {note.text}" + "." * (not note.text.endswith((".", "?", "!")))))
    return nodes


def _cited(names: Iterable[str], book: Book) -> list[n.Node]:
    cited = [(source, "") for source in book.catalog.sources(names)]
    return [n.Text(" "), n.Citation(cited)] if cited else []


def _text(text: str) -> list[n.Node]:
    return [n.Text(text)] if text else []


def _web_link(text: str, url: str, source: Record) -> n.Link:
    return n.Link([n.Text(text)], url, n.Spot(source.origin, url))


def _run_on(nodes: list[n.Node]) -> list[n.Node]:
    """A source's notes as one line. What they cite has no label here, so it is named."""
    line: list[n.Node] = []
    for node in nodes:
        if isinstance(node, n.Citation):
            line += _text(f"({'; '.join(source.name for source, _ in node.cited)})")
        elif isinstance(node, n.Styled):
            line.append(n.Styled(_run_on(node.children), node.style))
        elif isinstance(node, n.Link) and node.is_external:
            line.append(n.Link(_run_on(node.children), node.url, node.spot))
        elif isinstance(node, n.Text | n.Code | n.RecordLink):
            line.append(node)
        elif isinstance(node, n.Link | n.Shown | n.Break | n.CodeBlock):
            line += _text(n.plain_text([node]))
        elif isinstance(node, n.Parent) and not isinstance(node, n.FootnoteMark):
            line += [*_text(" " if line else ""), *_run_on(node.children)]
    return line
