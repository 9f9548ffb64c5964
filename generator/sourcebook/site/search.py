"""The search index, split into small files so that a query fetches only what it needs.

An entry is one result: a section, page or record. `terms-N.json` maps each term to the numbers of
the entries that contain it, stored as differences. A word in a title is also the term `word!`, and
a whole name or id is the term `=name`. `manifest.json` lists the first term or entry of each file.
`assets/search.js` must split words exactly as `words` does.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from operator import sub
from typing import NamedTuple
from urllib.parse import quote

from sourcebook.base.diagnostics import shorten
from sourcebook.base.front_matter import is_yes
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import NO_EVIDENCE
from sourcebook.records.values import Kind
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import to_json

FOLDER = f"{addresses.ASSETS}/search"
_TERM_FILE_BYTES, _ENTRY_FILE_BYTES = 24_000, 12_000
_LONGEST_WORD, _SECTION_EXCERPT = 40, 4000
# The most facts and characters shown of a record that has a page, and of one that has none.
_RECORD_EXCERPT, _ROW_EXCERPT = (8, 240), (4, 100)
_ASCII_WORDS = bytes(
    c + 32 if 65 <= c <= 90 else c if chr(c).isalnum() and c < 128 else 32 for c in range(256)
)
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"  # Written without spaces, so each is a word.
_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W_{_IDEOGRAPHS}]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class SearchEntry(NamedTuple):
    """One search result. `text` and `names` are indexed, and the other fields are shown."""

    title: str
    where: str  # The document or collection.
    url: str
    excerpt: str
    status: str
    text: str
    names: tuple[str, ...]


def words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_WORDS).decode().split()
    bare = _NOT_ASCII.sub(_unless_mark, unicodedata.normalize("NFKD", text))
    return _WORD.findall(bare.lower())


def search_files(
    context: PageContext, other_pages: Iterable[SearchEntry]
) -> Iterator[tuple[str, list[bytes]]]:
    holders: defaultdict[str, list[int]] = defaultdict(list)
    shown: list[tuple[object, str]] = []
    for number, entry in enumerate(chain(_sections(context), other_pages, _records(context))):
        terms = set(words(entry.text))
        for name in entry.names:
            parts = words(name)
            terms.update(parts, [f"{part}!" for part in parts], ["=" + " ".join(parts)])
        for term in terms:
            holders[term].append(number)
        shown.append((number, to_json(entry[:5])))
    terms_in_order = sorted(
        (term for term in holders if len(term) <= _LONGEST_WORD or term[0] == "="),
        key=_as_scripts_sort,
    )
    postings = (
        (term, to_json([term, list(map(sub, holders[term], [0, *holders[term]]))]))
        for term in terms_in_order
    )
    manifest: dict[str, list[object]] = {"terms": [], "entries": []}
    for kind, items, size in (
        ("terms", postings, _TERM_FILE_BYTES),
        ("entries", shown, _ENTRY_FILE_BYTES),
    ):
        for first, content in _in_files(items, size):
            yield f"{FOLDER}/{kind}-{len(manifest[kind])}.json", [content]
            manifest[kind].append(first)
    yield f"{FOLDER}/manifest.json", [to_json(manifest).encode()]


def page_entry(title: str, url: str, text: str, where: str = "") -> SearchEntry:
    text = " ".join(text.split())
    return SearchEntry(title, where, url, text[:_SECTION_EXCERPT], "", text, (title,))


def is_excluded(front_matter: Mapping[str, object]) -> bool:
    """Whether a page has Material's `search: {exclude: true}`."""
    options = front_matter.get("search")
    return isinstance(options, dict) and is_yes(options.get("exclude"))


def _unless_mark(match: re.Match[str]) -> str:
    return "" if unicodedata.category(match[0])[0] == "M" else match[0]


def _as_scripts_sort(term: str) -> bytes:
    return term.encode("utf-16-be")


def _in_files(items: Iterable[tuple[object, str]], size: int) -> Iterator[tuple[object, bytes]]:
    """Pack items into JSON lists of about `size` bytes. Yield the first key and each list."""
    keys: list[object] = []
    texts: list[str] = []
    filled = 0
    for key, text in items:
        if keys and filled + len(text) > size:
            yield keys[0], f"[{','.join(texts)}]".encode()
            keys, texts, filled = [], [], 0
        keys.append(key)
        texts.append(text)
        filled += len(text)
    if keys:
        yield keys[0], f"[{','.join(texts)}]".encode()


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
        url = context.urls.url(addresses.collection_page(name))
        yield page_entry(collection.title, url, "", "Records")
        for record in collection.records.values():
            yield _record_entry(context.edition.records[record.key], collection.title, context)


def _record_entry(linked: LinkedRecord, where: str, context: PageContext) -> SearchEntry:
    record, notes = linked.record, " ".join(map(tree.plain_text, linked.prose.values()))
    facts = [fact for fact in linked.facts() if not fact.value.is_missing]
    # Nobody searches a table of data for a figure, and figures would be most of the index.
    skipped = None if record.has_page else Kind.AMOUNT
    texts = [notes, *[fact.value.text for fact in facts if fact.value.kind is not skipped]]
    for fact in facts:
        if fact.evidence is not NO_EVIDENCE:
            texts += (note.text for note in fact.evidence.notes.values())
    count, length = _RECORD_EXCERPT if record.has_page else _ROW_EXCERPT
    first = (f"{context.catalog.fact_label(fact)}: {fact.value.text}" for fact in facts[:count])
    excerpt = shorten(notes or " · ".join(first), length)
    url, names = context.urls.of_record(record), (record.name, record.id)
    return SearchEntry(record.name, where, url, excerpt, record.status, " ".join(texts), names)
