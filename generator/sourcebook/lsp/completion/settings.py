"""Offers in YAML that has a shape: a block, front matter, or a file of `site_config/`."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol.types import CompletionItemKind

from sourcebook.base.diagnostics import Problem
from sourcebook.base.settings import COLLECTION_SHAPE
from sourcebook.base.shapes import Choice, Flag, ListOf, MapOf, Named, Options, Shape, TextOr
from sourcebook.base.spans import Keys, without_rows
from sourcebook.blocks import stack
from sourcebook.blocks.chart import block as chart
from sourcebook.blocks.table import settings as table
from sourcebook.expr.cursors import Cursor, at_group, at_record
from sourcebook.expr.evaluator import Evaluator
from sourcebook.link.chapters import FRONT_MATTER
from sourcebook.lsp.completion import offers
from sourcebook.lsp.completion.expressions import fields, in_expression
from sourcebook.lsp.completion.markdown import in_markdown
from sourcebook.lsp.completion.offers import Offer
from sourcebook.lsp.completion.units import units
from sourcebook.lsp.completion.yaml_place import YamlPlace, top_value
from sourcebook.lsp.half_typed import SAMPLE, followed
from sourcebook.lsp.summaries import first_records
from sourcebook.workspace import Edition

BLOCK_SHAPES = {"table": table.SHAPE, "chart": chart.SHAPE, "stack": stack.SHAPE}
# The keys of tables and charts that take a field's key or an expression.
_COLUMN_KEYS = {"columns", "value", "group", "across", "sort"}
_COLUMN_KEYS |= {"x", "y", "series", "peak", "bandwidth"}
_ROWS = 1000  # Enough to offer the texts that a `where` may compare with.


def in_shape(shape: Shape, place: YamlPlace) -> Iterator[Offer]:
    """The keys of a mapping, and the words that a setting chooses from."""
    found = _shape_at(shape, place.keys)
    while isinstance(found, ListOf | TextOr | Named):
        found = _inner(found)
    if isinstance(found, Options) and (place.is_key or place.may_be_key):
        for key, (_, about) in found.keys.items():
            if key not in place.siblings:
                yield Offer(key, CompletionItemKind.Property, place.typed, about, f"{key}: ")
    elif isinstance(found, Choice):
        yield from offers.words(found.options, place.typed)
    elif isinstance(found, Flag):
        yield from offers.words(("true", "false"), place.typed)


def _inner(shape: ListOf | TextOr | Named) -> Shape:
    if isinstance(shape, ListOf):
        return shape.item
    return shape.mapping if isinstance(shape, TextOr) else shape.shape


def _shape_at(shape: Shape, keys: Keys) -> Shape | None:
    for key in without_rows(keys):
        while isinstance(shape, ListOf | TextOr | Named):
            shape = _inner(shape)
        if isinstance(shape, MapOf):
            shape = shape.item
        elif isinstance(shape, Options) and key in shape.keys:
            shape = shape.keys[key][0]
        else:
            return None
    return shape


def in_front_matter(place: YamlPlace, edition: Edition, path: str) -> Iterator[Offer]:
    yield from in_shape(FRONT_MATTER, place)
    if place.is_key:
        return
    if place.keys[0] == "sources" or (place.keys[0] == "labels" and place.keys[1:]):
        yield from offers.sources(edition.catalog, place.typed)
    elif place.keys[0] == "type":
        yield from offers.words(["report"], place.typed)
    elif place.keys[0] in ("title", "subtitle"):
        yield from in_markdown(place.typed, [], edition, path) or ()


def in_block(
    kind: str, body: str, place: YamlPlace, edition: Edition, path: str
) -> Iterator[Offer]:
    """`body` is all of the block, also after the caret."""
    shape = BLOCK_SHAPES[kind]
    key, typed = "" if place.is_key else without_rows(place.keys)[-1], place.typed
    if kind == "stack" or key in ("caption", "label", "text"):
        rows = _rows(body, edition, is_grouped=True) if key == "text" else []
        yield from in_markdown(typed, rows, edition, path) or ()
    elif key == "from":
        found = in_expression(typed, [], edition)
        yield from (one for one in found if one.kind is not CompletionItemKind.Function)
    elif key == "rows":
        yield from offers.every_record(edition.catalog, typed)
    elif key == "unit":
        yield from units(typed, edition.catalog.settings.units)
    elif key == "where" or key in _COLUMN_KEYS:
        rows = _rows(body, edition, is_grouped=key not in ("where", "group", "across"))
        typed = typed.removeprefix("-") if key == "sort" else typed
        found = in_expression(typed, rows, edition, may_be_key=key != "where")
        # Where a column is most likely one key, the ids of all records would only be in the way.
        yield from (one for one in found if typed or one.kind is not CompletionItemKind.Reference)
    yield from in_shape(shape, place)


def _rows(body: str, edition: Edition, is_grouped: bool) -> list[Cursor]:
    """Some of the rows that a block shows, before its `where`."""
    catalog, evaluator = edition.catalog, Evaluator(edition.catalog)
    source, listed = top_value(body, "from"), top_value(body, "rows")
    rows: list[Cursor] = []
    if isinstance(source, str) and source in catalog.collections:
        rows = first_records(catalog.collections[source], _ROWS)
    elif isinstance(source, str):
        found = followed(source, evaluator, [], _ROWS)
        rows = [
            row._replace(outer=at_record(row.record) if row.path else None)
            for one in found
            for row in evaluator.paths.spread(one)
        ]
    for name in listed if isinstance(listed, list) else [listed] if listed else ():
        with suppress(Problem):
            rows.append(at_record(catalog.record(str(name))))
    return [at_group(rows[:SAMPLE])] if rows and is_grouped and top_value(body, "group") else rows


def in_collection_settings(name: str, place: YamlPlace, edition: Edition) -> Iterator[Offer]:
    yield from in_shape(COLLECTION_SHAPE, place)
    catalog, names, typed = edition.catalog, without_rows(place.keys), place.typed
    rows = first_records(catalog.collections[name]) if name in catalog.collections else []
    evaluator = Evaluator(catalog)
    # `fields: {size: {fields: {mass: {formula: …` has the fields of `size` in scope.
    while len(names) > 2 and names[0] == names[2] == "fields":
        found = followed(f'this["{names[1]}"]', evaluator, rows) if rows else []
        rows = [row._replace(outer=rows[0]) for one in found for row in evaluator.paths.spread(one)]
        names = names[2:]
    key = "" if place.is_key or len(names) not in (1, 3) else names[-1]
    if names == ("fields",):
        for one in fields(rows, typed, edition):
            if one.label not in place.siblings:
                yield one._replace(text=f"{one.label}:")
    elif key in ("formula", "index"):
        yield from in_expression(typed, rows, edition, may_be_key=key == "index")
    elif key.endswith("_from"):
        yield from fields(rows, typed, edition)
    elif key in ("unit", "show"):
        yield from units(typed, catalog.settings.units)
    elif key == "link":
        yield from offers.collections(catalog, typed)
    elif key == "source":
        yield from offers.sources(catalog, typed)
