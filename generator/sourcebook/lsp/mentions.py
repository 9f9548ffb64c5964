"""The name under the caret, where it is defined, and where else it is used."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sourcebook.base.settings import PLAIN_FIELD, Field
from sourcebook.base.spans import Origin, Span
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.names import Use
from sourcebook.link.linker import Dependencies
from sourcebook.link.uses import find_uses
from sourcebook.lsp.contents import anchored, chapter_in, records_at
from sourcebook.lsp.half_typed import ending_of, followed, scopes_of
from sourcebook.lsp.positions import Caret
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Collection
from sourcebook.records.model import Fact, Formula, Group, Item, Record, Rows
from sourcebook.workspace import Edition


class NameInFile(NamedTuple):
    """A name in a file. `kind` and `name` are those of a Use."""

    kind: str
    name: str
    span: Span
    fact: Fact | None = None  # For a field, if it is that of one record or row.
    is_in_record: bool = False  # It is the key or the value with which a record gives a fact.
    is_value: bool = False  # The span is that value.


def mention_at(edition: Edition, caret: Caret) -> NameInFile | None:
    path, records = caret.file.path, records_at(edition, caret.span)
    linked = [edition.records[one.key].dependencies for one in records]
    if chapter := chapter_in(edition, path):
        linked.append(chapter.dependencies)
    links = {link: to for link, to in edition.destinations.items() if link.origin.path == path}
    uses = find_uses(edition.catalog, linked, links, records)
    here = [one for one in uses if one.origin.path == path and caret.is_in(one.origin.span)]
    if here:
        use = min(here, key=lambda one: len(one.origin.text))
        fact = _fact_named(use, linked, records, edition) if use.kind == "field" else None
        return NameInFile(use.kind, use.name, use.origin.span, fact)
    defined = (one for record in records for one in _defined_in(record, caret))
    return next(defined, None) or _anchor_at(edition, caret)


def _fact_named(
    use: Use, linked: list[Dependencies], records: list[Record], edition: Edition
) -> Fact | None:
    """The fact that a key in an expression leads to, unless there are several."""
    scopes = {text: scope for one in linked for text, scope in one.expressions}
    written, offsets = use.origin.input, use.origin.offsets
    if written not in scopes or not offsets or (scopes[written] and not records):
        return None  # A block reads it in each of its rows.
    evaluator, ending = Evaluator(edition.catalog), ending_of(written.text[: offsets.end])
    found = scopes_of(ending, evaluator, [*filter(None, [scopes[written]])])
    if ending.subject:
        found = followed(ending.subject, evaluator, found)
    rows = [row for one in found for row in evaluator.paths.spread(one)]
    key = ending.word or written.text[offsets.start : offsets.end]
    cursors = followed(f'this["{key}"]', evaluator, rows) if len(rows) == 1 else []
    return fact_at(cursors[0], edition) if cursors else None


def fact_at(cursor: Cursor, edition: Edition) -> Fact | None:
    item = cursor.item
    if isinstance(item, Formula):
        return edition.records[cursor.record.key].derived.get(item)
    return item if isinstance(item, Fact) else None


def _defined_in(record: Record, caret: Caret) -> Iterator[NameInFile]:
    """The record's id, or a key or value of one of its facts."""
    if (own := id_span(record)) and caret.is_in(own):
        yield NameInFile("record", record.key, own)
    for path, item, origin in items_of(record):
        name = ".".join((record.collection, *path))
        fact = item if isinstance(item, Fact) else None
        if origin.extent().key and caret.is_in(origin.key_span):
            is_header = origin.key_span.line < record.origin.key_span.line
            yield NameInFile("field", name, origin.key_span, None if is_header else fact, True)
        elif fact and caret.is_in(span := _value_span(fact)):
            yield NameInFile("field", name, span, fact, True, is_value=True)


def _value_span(fact: Fact) -> Span:
    inner = fact.origin.child("value")
    return (inner if inner.is_written else fact.origin).span


def id_span(record: Record) -> Span | None:
    """None if the id is made from the file's name or the record's."""
    if record.own["id"].keys:
        return record.own["id"].origin.span
    return record.origin.key_span if record.origin.keys[-1:] == (record.id,) else None


def items_of(record: Record) -> Iterator[tuple[tuple[str, ...], Item, Origin]]:
    """Each key that the record's file gives, at any depth, with its path and its value."""

    def inside(
        group: Group, path: tuple[str, ...], origin: Origin
    ) -> Iterator[tuple[tuple[str, ...], Item, Origin]]:
        for key, item in group.items.items():
            if not isinstance(item, Formula):
                yield (*path, key), item, origin.child(key)
            if isinstance(item, Group):
                yield from inside(item, (*path, key), origin.child(key))
            for at, row in enumerate(item.rows) if isinstance(item, Rows) else ():
                yield from inside(row, (*path, key), origin.child(key).child(at))

    return inside(record.facts, (), record.origin)


def _anchor_at(edition: Edition, caret: Caret) -> NameInFile | None:
    if not (chapter := chapter_in(edition, caret.file.path)):
        return None
    page = chapter.chapter.path
    for anchor, node in _anchors(edition, page).items():
        if caret.is_in(span := _anchor_span(anchor, node)):
            return NameInFile("anchor", f"{page}#{anchor}", span)
    return None


def _anchors(edition: Edition, page: str) -> dict[str, n.Node]:
    return next((anchored(one, page) for one in edition.documents if page in one.pages), {})


def _anchor_span(anchor: str, node: n.Node) -> Span:
    """Its id, if the author gave one. Otherwise the whole heading or block."""
    typed = re.search(rf"""(?:#|\bid:\s*["']?)({re.escape(anchor)})(?![\w-])""", node.origin.text)
    whole = node.origin.inside(node.origin.text)
    return whole.at(*typed.span(1)).span if typed else node.origin.span


def field_of(name: str, edition: Edition) -> tuple[Collection, tuple[str, ...], Field]:
    """The collection, keys and settings of a field such as `pumps.size.mass`."""
    collections = edition.catalog.collections
    collection = collections[max((x for x in collections if name.startswith(f"{x}.")), key=len)]
    path: list[str] = []
    rest = name.removeprefix(f"{collection.name}.")
    while rest:  # A key may have a dot of its own.
        known = (one for one in collection.keys_under((*path,)) if f"{rest}.".startswith(f"{one}."))
        path.append(max(known, key=len, default=rest))
        rest = rest[len(path[-1]) + 1 :]
    return collection, (*path,), collection.settings.root.at(path)


def definition(mention: NameInFile, edition: Edition) -> Span | None:
    catalog, fact = edition.catalog, mention.fact
    if mention.kind == "record":
        record = catalog.by_key[mention.name]
        return id_span(record) or Span(record.origin.path, record.origin.span.line)
    if mention.kind == "anchor":
        page, _, anchor = mention.name.partition("#")
        node = _anchors(edition, page).get(anchor)
        return _anchor_span(anchor, node) if node else None
    if mention.kind == "collection":
        collection = catalog.collections.get(mention.name)
        records = collection.records.values() if collection else ()
        return next((Span(one.origin.path) for one in records), None)
    if fact and not (fact.formula or mention.is_in_record):
        return _value_span(fact)
    collection, path, field = field_of(mention.name, edition)
    if field is not PLAIN_FIELD and field.origin.key_span != mention.span:
        return field.origin.child("formula").span if field.formula else field.origin.key_span
    return next(_keys(collection.records.values(), path), None)


def _keys(records: Iterable[Record], path: tuple[str, ...]) -> Iterator[Span]:
    """Where the records give a key."""
    for record in records:
        if len(path) == 1 and path[0] in record.own and record.own[path[0]].keys:
            yield record.own[path[0]].origin.key_span
        yield from (origin.key_span for keys, _, origin in items_of(record) if keys == path)


def references(mention: NameInFile, edition: Edition) -> list[Span]:
    """Like `edition.uses`, but it opens only the records that may have the name."""
    catalog, key = edition.catalog, mention.name

    def may_name(one: Dependencies) -> bool:
        return bool(one.expressions) or any(use.name == key for use in one.uses)

    linked = [one.dependencies for one in edition.chapters]
    linked += (one.dependencies for one in edition.records.values())
    records: list[Record] = []
    if mention.kind == "record":
        records += (one for one, _ in edition.linked_from.get(key, []))
        records += (one.record for one in edition.resting_on.get(catalog.by_key[key].id, ()))
        records += [catalog.by_key[key], *catalog.all_sources()]
    uses = find_uses(catalog, filter(may_name, linked), edition.destinations, {*records})
    named = (one.origin for one in uses if (one.kind, one.name) == (mention.kind, key))
    return sorted({one.span for one in named})
