"""The index of uses: every place where a record, source, field, collection or anchor is named."""

from collections.abc import Iterable, Iterator, Mapping

from sourcebook.base.settings import Field
from sourcebook.base.spans import Origin, Span
from sourcebook.expr.formulas import formula_text
from sourcebook.expr.names import Use, uses_in
from sourcebook.expr.paths import Cursor, Paths, at_record
from sourcebook.link.linker import Dependencies
from sourcebook.link.records import index_columns
from sourcebook.link.targets import Destination
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.model import Record, written_facts
from sourcebook.records.source_reader import source_names


def index_uses(
    catalog: Catalog,
    linked: Iterable[Dependencies],
    destinations: Mapping[n.Link, Destination | None],
) -> dict[tuple[str, str], list[Span]]:
    """The spans of each name's uses, in order, by its kind and its full name."""
    paths = Paths(catalog, set())
    uses: list[Use] = []
    for one in linked:
        uses += one.uses
        uses += (use for text, scope in one.expressions for use in uses_in(text, scope, paths))
    for record in catalog:
        uses += _in_record(record, catalog)
    for collection in catalog.collections.values():
        uses += _in_settings(collection, paths)
    for link, found in destinations.items():
        if found and (anchor := found.target.anchor):
            uses.append(
                Use(
                    "anchor",
                    f"{found.target.path}#{anchor}",
                    link.origin.word(anchor, after="[#@]"),
                )
            )
    index: dict[tuple[str, str], set[Span]] = {}
    for kind, name, origin in uses:
        if origin.path:
            index.setdefault((kind, name), set()).add(origin.span)
    return {name: sorted(spans) for name, spans in index.items()}


def _in_record(record: Record, catalog: Catalog) -> Iterator[Use]:
    """The sources that a record names, and the records that its `link` fields name."""
    for keys, names in record.source_lists:
        origin = Origin(record.origin.input, record.origin.keys + keys)
        for name in names:
            if source := catalog.find_source(name):
                yield Use("record", source.key, origin.word(name))
    for fact in written_facts(record):
        for part in fact.value.parts if fact.field.link else ():
            if target := catalog.linked(fact, part):
                yield Use("record", target.key, fact.origin.word(part.written))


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


def _in_fields(holder: Field, scope: Cursor, paths: Paths) -> Iterator[Use]:
    for key, field in holder.fields.items():
        inner = Cursor(scope.record, None, (*scope.path, key), scope)
        name = ".".join((scope.record.collection, *inner.path))
        yield Use("field", name, field.origin.key)
        if field.link:
            yield Use("collection", field.link, field.origin.child("link"))
        if field.formula:
            yield from uses_in(formula_text(field), scope, paths)
        yield from _in_fields(field, inner, paths)
