"""Completion. It reads the text before the caret, since a half-typed file seldom parses."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from textwrap import dedent

from lsprotocol import types as lsp

from sourcebook.base.settings import SETTINGS_FOLDER, SITE_SHAPE
from sourcebook.base.spans import Offsets
from sourcebook.expr.cursors import at_record
from sourcebook.lsp.completion import records, settings
from sourcebook.lsp.completion.markdown import in_markdown
from sourcebook.lsp.completion.offers import Offer
from sourcebook.lsp.completion.yaml_place import place_in
from sourcebook.lsp.contents import records_at, records_in
from sourcebook.lsp.positions import Caret, Positions
from sourcebook.lsp.summaries import first_records
from sourcebook.records.catalog import Collection
from sourcebook.records.discovery import RECORDS_FOLDER, fixed_part
from sourcebook.workspace import Edition

# VS Code opens no menu in Markdown at a letter, so the space in `{{ a` must open it.
TRIGGERS = [" ", ".", "[", "{", "@", '"', "|", "(", "/"]
_MOST_OFFERS = 100  # The editor asks again as the word grows.
_FENCE = re.compile(r"^([ \t>]*)(`{3,}(?=[^`\n]*$)|~{3,})[ \t]*(\S*).*\n", re.M)
_FRONT_MATTER = re.compile(r"---[ \t]*\n((?:(?!(?:---|\.\.\.)[ \t]*\n).*\n)*.*)\Z")


def complete(caret: Caret, positions: Positions) -> lsp.CompletionList:
    chosen = _best(_offers(caret, positions.edition))
    ranges: dict[str, lsp.Range] = {}
    items = []
    for at, one in enumerate(chosen[:_MOST_OFFERS]):
        if not caret.file.text.endswith(one.typed, 0, caret.offset):  # YAML has unescaped it.
            continue
        if one.typed not in ranges:
            span = caret.file.span(Offsets(caret.offset - len(one.typed), caret.offset))
            ranges[one.typed] = positions.range(span)
        is_start = one.label.casefold().startswith(one.typed.casefold())
        detail = (one.detail() if callable(one.detail) else one.detail) or None
        item = lsp.CompletionItem(
            one.label,
            # VS Code shows this in each row of the menu, but `detail` only in the chosen one.
            lsp.CompletionItemLabelDetails(description=detail),
            kind=one.kind,
            detail=detail,
            sort_text=f"{at:03}",
            filter_text=one.label if is_start else f"{one.typed} {one.label} {one.also}",
            text_edit=lsp.TextEdit(ranges[one.typed], one.text or one.label),
        )
        items.append(item)
    return lsp.CompletionList(len(chosen) > _MOST_OFFERS, items)


def _best(offers: Iterable[Offer]) -> list[Offer]:
    """Those that start with the typed text, then those that hold it."""
    starting: dict[str, Offer] = {}
    holding: dict[str, Offer] = {}
    for one in offers:
        typed, label = one.typed.lstrip(".").casefold(), one.label.casefold()
        if label.startswith(typed):
            starting.setdefault(one.text or one.label, one)
        elif typed in label or typed in one.also.casefold():
            holding.setdefault(one.text or one.label, one)
        if len(starting) > _MOST_OFFERS:
            break
    return [*starting.values(), *holding.values()]


def _offers(caret: Caret, edition: Edition) -> Iterable[Offer]:
    path, layout = caret.file.path, edition.site.layout
    stem, suffix = posixpath.splitext(path)
    page = path.removeprefix(f"{layout.folder}/")
    if path.startswith(f"{SETTINGS_FOLDER}/"):
        folder, name = posixpath.split(stem.removeprefix(f"{SETTINGS_FOLDER}/"))
        if not (place := place_in(caret.before)):
            return ()
        if folder == "collections":
            return settings.in_collection_settings(name, place, edition)
        return settings.in_shape(SITE_SHAPE, place) if (folder, name) == ("", "sourcebook") else ()
    if page != path and suffix in (".md", ".markdown") and not layout.is_passed_through(page):
        return _in_chapter(caret, edition)
    if collection := _collection_of(path, edition):
        return _in_records(caret, suffix.lower(), collection, edition)
    return ()


def _in_chapter(caret: Caret, edition: Edition) -> Iterable[Offer]:
    before, path = caret.before, caret.file.path
    if front := _FRONT_MATTER.match(before):
        place = place_in(front[1])
        return settings.in_front_matter(place, edition, path) if place else ()
    fence, start = None, 0
    for match in _FENCE.finditer(before):
        if not fence:
            fence = match
        elif match[2].startswith(fence[2]) and not match[3]:
            fence, start = None, match.end()
    if not fence:
        return in_markdown(before[start:], [], edition, path) or ()
    kind, margin = fence[3].lower(), rf"(?m)^[ \t>]{{0,{len(fence[1])}}}"
    if kind == "mermaid":
        caption = re.search(r"%%\| *caption:(.*)\Z", before)
        return (caption and in_markdown(caption[1], [], edition, path)) or ()
    place = place_in(re.sub(margin, "", before[fence.end() :]))
    if kind not in settings.BLOCK_SHAPES or not place:
        return ()
    body = re.sub(margin, "", caret.file.text[fence.end() :].partition(fence[2])[0])
    return settings.in_block(kind, dedent(body), place, edition, path)


def _collection_of(path: str, edition: Edition) -> Collection | None:
    """By its path too, since a file that is half typed may have no records."""
    collections = edition.catalog.collections
    if found := records_in(edition, path):
        return collections[found[0].collection]
    for name, one in collections.items():
        base = fixed_part(one.settings.path) if one.settings.path else f"{RECORDS_FOLDER}/{name}"
        if base in (path, posixpath.splitext(path)[0]) or path.startswith(f"{base}/"):
            return one
    return None


def _in_records(
    caret: Caret, suffix: str, collection: Collection, edition: Edition
) -> Iterator[Offer]:
    before, own = caret.before, records_at(edition, caret.span)
    scopes = [at_record(one) for one in own] or first_records(collection)
    front = _FRONT_MATTER.match(before) if suffix in (".md", ".markdown") else None
    if suffix in (".csv", ".tsv"):
        yield from records.in_sheet(before, collection, scopes, edition)
    elif not (front or suffix in (".yml", ".yaml", ".json")):
        yield from in_markdown(before, scopes, edition, "") or ()
    elif place := place_in(front[1] if front else before):
        stem = posixpath.splitext(caret.file.path)[0]
        holds_many = stem == f"{RECORDS_FOLDER}/{collection.name}" or (
            caret.file.path == collection.settings.path
        )
        depth = len(own[0].origin.keys) if own else int(holds_many)
        if len(place.keys) >= depth and not (suffix == ".json" and place.is_key):
            inner = place._replace(keys=place.keys[depth:])
            found = records.in_record(inner, collection, scopes, edition)
            yield from (x for x in found if suffix != ".json" or not x.text.endswith(": "))
