"""Chooses what is searched: the text of each section, page, collection and record."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from urllib.parse import quote

from sourcebook.base.front_matter import is_yes
from sourcebook.base.spans import Keys
from sourcebook.base.words import say
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import NO_EVIDENCE, Fact
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import Kind
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import SiteFile
from sourcebook.site.search_index import FOLDER, SearchEntry, index_files

__all__ = ["FOLDER", "SearchEntry", "is_excluded", "page_entry", "search_files"]

_FIGURES_OF_ROW = 3  # How many are shown for a record that has no page.


def search_files(context: PageContext, other_pages: Iterable[SearchEntry]) -> Iterator[SiteFile]:
    return index_files(chain(_sections(context), other_pages, _records(context)))


def page_entry(title: str, url: str, text: str, where: str = "") -> SearchEntry:
    text = " ".join(text.split())
    return SearchEntry(title, where, url, "", text, (title,), text)


def is_excluded(front_matter: Mapping[str, object]) -> bool:
    """Whether a page has Material's `search: {exclude: true}`."""
    options = front_matter.get("search")
    return isinstance(options, dict) and is_yes(options.get("exclude"))


def _sections(context: PageContext) -> Iterator[SearchEntry]:
    for document in context.edition.documents:
        for at, section in enumerate(document.sections):
            if is_excluded(document.pages[section.page].meta):
                continue
            url, texts = context.urls.url(section.page), [tree.plain_text(section.body)]
            if at and document.kind != "folder":
                url += "#" + quote(section.heading.anchor)
            for node in tree.walk(section.nodes):
                if isinstance(node, n.Shown):
                    texts.append(node.qualifier)
                elif isinstance(node, n.FootnoteMark):
                    texts.append(tree.plain_text(node.children))
            entry = page_entry(section.title, url, " ".join(texts), document.title if at else "")
            yield entry._replace(names=(tree.one_line(section.heading.children),))


def _records(context: PageContext) -> Iterator[SearchEntry]:
    for name, collection in context.catalog.collections.items():
        labels: dict[Keys, str] = {}
        for record in collection.records.values():
            linked = context.edition.records[record.key]
            yield _record_entry(linked, collection.title, labels, context)
        url = context.urls.url(addresses.collection_page(name))
        fields = " · ".join(dict.fromkeys(labels.values()))
        yield page_entry(collection.title, url, fields, say("Records"))


def _record_entry(
    linked: LinkedRecord, where: str, labels: dict[Keys, str], context: PageContext
) -> SearchEntry:
    """A record's notes, and a line for each fact. Adds the labels that it uses to `labels`."""
    record = linked.record
    notes = record.own.get("notes")
    lines = [tree.one_line(linked.prose[notes])] if notes in linked.prose else []
    # Nobody searches a table of data for a figure, and figures would be most of the index.
    skipped = None if record.has_page else Kind.AMOUNT
    figures: list[str] = []
    remarks: dict[str, None] = {}  # The notes on those figures, each once.
    for fact in linked.facts():
        if fact.path not in labels:
            labels[fact.path] = context.catalog.fact_label(fact)
        value = fact.value
        if value.kind is skipped:
            if fact.evidence is not NO_EVIDENCE:
                remarks.update(dict.fromkeys(note.text for note in fact.evidence.notes.values()))
            if len(figures) < _FIGURES_OF_ROW:
                figures.append(f"{labels[fact.path]}: {reader_text(value)}")
        elif not value.is_missing:
            lines.append(f"{labels[fact.path]}: {_fact_text(fact, linked)}")
    url, names = context.urls.of_record(record), (record.name, record.id)
    lines += remarks
    shown, indexed = "\n".join(lines + figures), "\n".join(lines)
    return SearchEntry(record.name, where, url, record.status, shown, names, indexed)


def _fact_text(fact: Fact, linked: LinkedRecord) -> str:
    text = tree.plain_text(linked.prose[fact]) if fact in linked.prose else reader_text(fact.value)
    if fact.evidence.notes:
        text += f" ({'; '.join(note.text for note in fact.evidence.notes.values())})"
    return text.replace("\n", " ")
