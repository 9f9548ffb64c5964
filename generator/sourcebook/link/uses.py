"""The index of uses: every place where a record, source, field, collection or anchor is named."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count, takewhile
from urllib.parse import parse_qsl, unquote

from sourcebook.base.settings import KEY_SETTINGS, CollectionSettings, Field
from sourcebook.base.spans import InputText, Origin, Span
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.expr.formulas import formula_text
from sourcebook.expr.names import Use, uses_in
from sourcebook.expr.paths import Paths
from sourcebook.link import addresses
from sourcebook.link.linker import Dependencies
from sourcebook.link.records import index_columns
from sourcebook.link.targets import Destination
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.facts import key_among
from sourcebook.records.model import SOURCES, Record
from sourcebook.records.source_reader import source_names


def index_uses(
    catalog: Catalog,
    linked: Iterable[Dependencies],
    destinations: Mapping[n.Link, Destination | None],
) -> dict[tuple[str, str], list[Span]]:
    """The spans of each name's uses, in order, by its kind and its full name."""
    index: dict[tuple[str, str], set[Span]] = {}
    for kind, name, origin in find_uses(catalog, linked, destinations, catalog):
        index.setdefault((kind, name), set()).add(origin.span)
    return {name: sorted(spans) for name, spans in index.items()}


def find_uses(
    catalog: Catalog,
    linked: Iterable[Dependencies],
    destinations: Mapping[n.Link, Destination | None],
    records: Iterable[Record],
) -> list[Use]:
    """The uses in the settings, and in these parts of the project."""
    paths = Paths(catalog, set())
    uses: list[Use] = []
    for one in linked:
        uses += one.uses
        uses += (use for text, scope in one.expressions for use in uses_in(text, scope, paths))
    for record in records:
        uses += _in_record(record, catalog)
    for collection in catalog.collections.values():
        uses += _in_settings(collection, paths)
    has_addresses = any(
        to and to.target.path.startswith("records/") for to in destinations.values()
    )
    pages = {addresses.record_page(one.key): one for one in catalog} if has_addresses else {}
    for link, found in destinations.items():
        uses += _in_address(link, found.target, pages, catalog) if found else ()
        if found and (anchor := found.target.anchor):
            uses.append(
                Use(
                    "anchor",
                    f"{found.target.path}#{anchor}",
                    link.origin.word(anchor, after="[#@]"),
                )
            )
    return [one for one in uses if one.origin.path]


def _in_address(
    link: n.Link, target: n.Target, pages: Mapping[str, Record], catalog: Catalog
) -> Iterator[Use]:
    """The names in a link to a record's page, to rows of an index, or to a reference."""

    def named(record: Record | None, after: str) -> Iterator[Use]:
        if record and (
            match := re.search(rf"{after}({re.escape(record.id)})(?![\w-])", typed.text)
        ):
            yield Use("record", record.key, typed.at(*match.span(1)))

    folder = target.path.removeprefix("records/").partition("/")[0]
    collection = catalog.collections.get(folder) if target.path.startswith("records/") else None
    if not (collection or target.anchor.startswith("ref:")):
        return
    typed = _typed_address(link)
    if target.anchor.startswith("ref:"):
        yield from named(catalog.source_ids.get(target.anchor.removeprefix("ref:")), "#ref:")
    if not collection:
        return
    yield from named(pages.get(target.path), f"{re.escape(folder)}/")
    if anchor := re.search(r"#fact:([\w:-]+)", typed.text):
        keys = anchor[1].split(":")
        for at, key in enumerate(re.finditer("[^:]+", anchor[1])):
            origin = typed.at(anchor.start(1) + key.start(), anchor.start(1) + key.end())
            yield Use("field", ".".join((folder, *keys[: at + 1])), origin)
    for name, value in parse_qsl(target.query):
        after, keys = f"[?&;]{re.escape(name)}=", name.split(".")[1:]
        if name == "id":
            yield from named(collection.records.get(value), f"(?:{after}|{re.escape(folder)}/)")
        elif name == "source":
            yield from named(catalog.source_ids.get(value), after)
        elif name.startswith("where."):
            field = collection.settings.root
            for at, one in enumerate(keys):
                field, before = field.child(one), re.escape(".".join(["where", *keys[:at], ""]))
                for match in re.finditer(rf"{before}({re.escape(one)})(?=[.=])", typed.text):
                    yield Use(
                        "field", ".".join((folder, *keys[: at + 1])), typed.at(*match.span(1))
                    )
            yield from named(catalog.by_key.get(f"{field.link}/{value}"), after)


def _typed_address(link: n.Link) -> InputText:
    """A link's address where it is written: after its text, or in a line `[label]: address`."""
    address = f"(?:{re.escape(link.url)}|{re.escape(unquote(link.url))})"
    text, origin = link.origin.inside(link.origin.text), link.origin
    match = re.search(rf"\]\(\s*<?({address})", text.text)
    if not match and not re.search(address, text.text):
        text = link.origin.input
        while text.parent and not text.parent.keys:  # Up to the whole chapter or note.
            text = text.parent.input
        match = re.search(rf"\]:\s*<?({address})(?![^\s>])", text.text)
    origin = text.at(*match.span(1)) if match else origin
    return origin.inside(origin.text)


def _in_record(record: Record, catalog: Catalog) -> Iterator[Use]:
    """The sources that a record names, and the records that its `link` fields name."""
    for keys, names in record.source_lists:
        origin = Origin(record.origin.input, record.origin.keys + keys)
        for name in names:
            if source := catalog.find_source(name):
                yield from (Use("record", source.key, one) for one in _places(name, origin))
    for fact in record.written:
        for part in fact.value.parts if fact.field.link else ():
            if target := catalog.linked(fact, part):
                places = _places(part.written, fact.origin.child("value"), fact.origin)
                yield from (Use("record", target.key, one) for one in places)
    if record.collection == SOURCES and (parent := record.fact("crossref")):
        by_folded = (
            one
            for key, one in catalog.source_ids.items()
            if key.lower() == parent.value.written.lower()
        )
        if source := catalog.source_ids.get(parent.value.written) or next(by_folded, None):
            yield Use("record", source.key, parent.origin.word(parent.value.written))


def _places(name: str, *choices: Origin) -> list[Origin]:
    """Where a value names `name`. In a list, a comment between the items may have it too."""
    origin = next((one for one in choices if one.is_written), choices[-1])
    if origin.extent().is_scalar:
        return [origin.word(name)]
    items = takewhile(lambda one: one.is_written, map(origin.child, count()))
    return [one.word(name) for one in items if one.text.strip("\"'") == name] or [origin.word(name)]


def _in_settings(collection: Collection, paths: Paths) -> Iterator[Use]:
    listed = collection.settings.origin.child("source")
    for at, text in enumerate(collection.settings.source):
        for name in source_names(text.strip()):
            if source := paths.catalog.find_source(name):
                yield Use("record", source.key, listed.child(at).word(name))
    if record := next(iter(collection.records.values()), None):
        scope = at_record(record)
        for column in index_columns(collection):
            yield from uses_in(column.written, scope, paths)
        yield from _in_fields(collection.settings.root, scope, paths)
        yield from _keys_named(collection.settings, KEY_SETTINGS, scope, paths)


def _keys_named(
    settings: CollectionSettings | Field, names: Iterable[str], scope: Cursor, paths: Paths
) -> Iterator[Use]:
    """The keys that settings such as `name_from` name, in any letter case."""
    collection, path = paths.within(scope)
    for setting in names:
        given = getattr(settings, setting)
        for at, key in enumerate([given] if isinstance(given, str) else given):
            if key:
                name = ".".join(
                    (collection.name, *path, key_among(key, collection.keys_under(path)))
                )
                yield Use("field", name, settings.origin.child(setting).child(at))


def _in_fields(holder: Field, scope: Cursor, paths: Paths) -> Iterator[Use]:
    for key, field in holder.fields.items():
        inner = Cursor(scope.record, None, (*scope.path, key), scope)
        name = ".".join((scope.record.collection, *inner.path))
        yield Use("field", name, field.origin.key)
        yield from _keys_named(field, ("source_from", "unit_from", "basis_from"), scope, paths)
        if field.link:
            yield Use("collection", field.link, field.origin.child("link"))
        if field.formula:
            yield from uses_in(formula_text(field), scope, paths)
        yield from _in_fields(field, inner, paths)
