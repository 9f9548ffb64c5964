"""The names of records, fields and collections, and where an expression uses them."""

import typing
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText, Origin
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.parser import parse
from sourcebook.expr.paths import GROUP_ROWS, Paths
from sourcebook.expr.syntax import (
    Expression,
    ListLiteral,
    Literal,
    Operation,
    Path,
    Selector,
    operands_of,
)
from sourcebook.records.model import SOURCES
from sourcebook.records.values import Kind


class Use(NamedTuple):
    """One mention of a name in a file.

    `name` is the full name, however it was written: `pumps` for a collection, `pumps/birch` for a
    record or source, `pumps.size.mass` for a field, and `report.md#sec-scope` for an anchor.
    """

    kind: typing.Literal["collection", "record", "field", "anchor"]
    name: str
    origin: Origin


def uses_in(written: InputText, scope: Cursor | None, paths: Paths) -> Iterator[Use]:
    """The names in an expression, or in a column that is one key."""
    if found := paths.field_named(written.text, scope):
        yield _field(found[0], found[1], written.at(*written.whole), paths)
    else:
        yield from _uses(parse(written.text, paths.catalog.settings.units), written, scope, paths)


def _uses(
    node: Expression, written: InputText, scope: Cursor | None, paths: Paths
) -> Iterator[Use]:
    if isinstance(node, Path):
        with suppress(Problem):  # An unknown name has been reported, and is a use of nothing.
            yield from _uses_in_path(node, written, scope, paths)
    elif isinstance(node, Operation) and node.operator in ("=", "!=", "in"):
        for side, other in permutations(node.operands, 2):
            yield from _uses_as_text(side, other, written, scope, paths)
    for part in operands_of(node):
        yield from _uses(part, written, scope, paths)


def _uses_as_text(
    side: Expression, other: Expression, written: InputText, scope: Cursor | None, paths: Paths
) -> Iterator[Use]:
    """The record in `maker = "acme"`: a text that is compared with an id, a link or a source."""
    listed = other.items if isinstance(other, ListLiteral) else (other,)
    texts = [one for one in listed if isinstance(one, Literal) and one.value.kind is Kind.TEXT]
    if not (texts and isinstance(side, Path)):
        return
    fields = [one for one in _uses(side, written, scope, paths) if one.kind == "field"]
    if not fields:
        return
    name, *keys = fields[-1].name.split(".")
    if not (collection := paths.catalog.collections.get(name)):
        return
    settings, key = collection.settings, ".".join(keys).lower()
    named = settings.root.at(keys).link
    if key in ("id", " ".join(settings.id_from).lower()):
        named = name
    elif key in ("source", "sources", *map(str.lower, settings.sources_from)):
        named = named or SOURCES
    for one in texts:
        text = one.value.written.removeprefix(f"{named}/")
        if record := paths.catalog.by_key.get(f"{named}/{text}"):
            yield Use("record", record.key, written.at(one.at.start + 1, one.at.end - 1))


def _uses_in_path(
    path: Path, written: InputText, scope: Cursor | None, paths: Paths
) -> Iterator[Use]:
    if path.pick:  # Its key and its steps are fields of the rows that it picks from.
        among, key = path.pick.arguments
        if isinstance(among, Path):
            steps = *among.steps, Selector((key,), at=key.at), *path.steps
            yield from _uses_in_path(replace(among, steps=steps), written, scope, paths)
        return
    if path.is_outer and scope:
        scope = scope.outer
    cursors, keys = paths.start(path, scope)
    if (named := path.head[: len(path.head) - len(keys)]) and named[0].name not in (
        "this",
        GROUP_ROWS,
    ):
        name = ".".join(key.name for key in named)
        origin = written.at(named[0].at.start, named[-1].at.end)
        record = paths.catalog.find(name)
        yield Use("record", record.key, origin) if record else Use("collection", name, origin)
    # Every record of a collection has the same fields, so following the first is enough.
    for cursor in cursors[:1]:
        for step in (*keys, *paths.steps_of(path, keys, scope)):
            if isinstance(step, Selector):
                for test in step.tests:
                    yield from _uses(test, written, cursor._replace(outer=scope), paths)
            else:
                inner = paths.step(cursor._replace(item=None), step.name)
                yield _field(cursor, inner.path[-1], written.at(*step.at), paths)
                cursor = inner


def _field(holder: Cursor, key: str, origin: Origin, paths: Paths) -> Use:
    collection, path = paths.within(holder)
    return Use("field", ".".join((collection.name, *path, key)), origin)
