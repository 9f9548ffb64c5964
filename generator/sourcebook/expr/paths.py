"""Follows a path through records, groups, rows and links."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from sourcebook.base.diagnostics import Problem, closest, did_you_mean, shorten
from sourcebook.expr.syntax import Expression, Path, Selector
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Formula, Group, Item, Record, Rows


class Cursor(NamedTuple):
    """A point in a record. `item` is None where this record lacks a key that others have."""

    record: Record
    item: Item | None
    path: tuple[str, ...] = ()  # Without row positions: the same for every record.
    outer: "Cursor | None" = None  # Where to look for a name that is no field here.
    via: tuple[Fact, ...] = ()  # The `link` facts that were followed to get here.


Test = Callable[[Expression, Cursor], bool]


def at_record(record: Record) -> Cursor:
    return Cursor(record, record.facts)


@dataclass
class Paths:
    catalog: Catalog
    # What was looked at: keys of records, and names of collections that were looked through.
    reads: set[str]
    _listed: dict[str, list[Cursor]] = field(default_factory=dict)

    def follow(self, path: Path, scope: Cursor | None, holds: Test) -> list[Cursor]:
        """Where the path leads: to one point, or through rows and lists of links to many."""
        cursors, keys = self._start(path, scope)
        for step in (*keys, *path.steps):
            if isinstance(step, Selector):
                cursors = self._select(cursors, step, scope, holds)
            else:
                # A slip in a formula is told of the collection, and so once for all its records.
                spread = (one for cursor in cursors for one in self.spread(cursor))
                cursors = [self.step(one, step, names_record=scope is None) for one in spread]
        return cursors

    def scope_with(self, key: str, scope: Cursor | None) -> Cursor | None:
        """The innermost scope that has, or in another record would have, the field."""
        while scope and not self._has(scope, key):
            scope = scope.outer
        return scope

    def spread(self, cursor: Cursor) -> list[Cursor]:
        """The rows or linked records at a cursor; else the cursor."""
        item = cursor.item
        if isinstance(item, Rows):
            return [cursor._replace(item=row) for row in item.rows]
        if isinstance(item, Fact) and item.field.link and not item.value.is_missing:
            # A link to no record is a warning where it is written, and leads to n/d.
            targets = (self.catalog.linked(item, part) for part in item.value.parts)
            found = (self._enter(one) if one else cursor._replace(item=None) for one in targets)
            return [one._replace(via=(*cursor.via, item)) for one in found]
        return [cursor]

    def step(self, cursor: Cursor, key: str, names_record: bool = False) -> Cursor:
        record, item, path = cursor.record, cursor.item, (*cursor.path, key)
        if isinstance(item, Group):
            found = item.items.get(key) or (None if cursor.path else record.own.get(key))
            if found:
                return Cursor(record, found, path, via=cursor.via)
        elif isinstance(item, Fact) and key == "value":
            return cursor
        elif isinstance(item, Fact) and key in item.evidence.notes:
            note = Fact(
                item.record,
                (*item.path, key),
                item.evidence.notes[key],
                item.sources,
                item.base,
                item.keys,
                item.field.child(key),
            )
            return Cursor(record, note, path, via=cursor.via)
        known = self._known(cursor)
        if key not in known:
            name = ".".join((record.id if names_record else record.collection, *cursor.path))
            message = f'{name} has no field "{shorten(key)}"'
            hint = did_you_mean(key, known)
            if (meant := closest(key, known)) and not re.fullmatch(r"[\w-]+", meant):
                hint = f'did you mean {name if names_record else "this"}["{meant}"]?'
            raise Problem("unknown-field", message, hint)
        # Under a group that is n/a, so is each of its facts.
        is_missing = isinstance(item, Fact) and item.value.is_missing
        return Cursor(record, item if is_missing else None, path, via=cursor.via)

    def everything_in(self, collection: str) -> list[Cursor]:
        self.reads.add(collection)
        if collection not in self._listed:
            self._listed[collection] = list(
                map(at_record, self.catalog.collections[collection].in_order)
            )
        return self._listed[collection]

    def _enter(self, record: Record) -> Cursor:
        self.reads.add(record.key)
        return at_record(record)

    def _known(self, cursor: Cursor) -> dict[str, None]:
        """The keys that any record has here, also across a link that this record lacks."""
        collection, path = self.catalog.collections[cursor.record.collection], cursor.path
        declared, start = collection.settings.root, 0
        for at, key in enumerate(path):
            declared = declared.child(key)
            if declared.link in self.catalog.collections:
                collection, start = self.catalog.collections[declared.link], at + 1
                declared = collection.settings.root
        self.reads.add(collection.name)
        return collection.keys_under(path[start:])

    def _has(self, scope: Cursor, key: str) -> bool:
        if isinstance(scope.item, Group) and key in scope.item.items:
            return True
        return (not scope.path and key in scope.record.own) or key in self._known(scope)

    def _start(self, path: Path, scope: Cursor | None) -> tuple[list[Cursor], list[str]]:
        if path.head_is_id:
            return [self._enter(self.catalog.record(path.head))], []
        keys = path.head.split(".")
        if scope and keys[0] == "this":
            return [scope], keys[1:]
        if holder := self.scope_with(keys[0], scope):
            return [holder], keys
        for length in range(len(keys), 0, -1):
            if record := self.catalog.find(".".join(keys[:length])):
                return [self._enter(record)], keys[length:]
        if keys[0] in self.catalog.collections:
            # For each record or row it would read them all, in time that grows as their square.
            if scope:
                message = f"the whole of {keys[0]} cannot be read for each row or record"
                raise Problem("bad-expression", message, "name one record, or move this into prose")
            return self.everything_in(keys[0]), keys[1:]
        raise self._unknown_start(path.head, scope)

    def _unknown_start(self, head: str, scope: Cursor | None) -> Problem:
        first = head.partition(".")[0]
        if first == "this":
            hint = "it works in a table, a chart or a formula; name the record here"
            return Problem("unknown-record", "there is no `this` here", hint)
        if scope and (first == head or closest(first, self._known(scope))):
            where = ".".join((scope.record.collection, *scope.path))
            hint = did_you_mean(first, self._known(scope))
            hint += "" if hint.startswith("did") else f'; if it is text, write "{shorten(first)}"'
            return Problem(
                "unknown-field", f'nothing in {where} has a field "{shorten(first)}"', hint
            )
        problem = self.catalog.unknown(first)
        if "/" in first and first.partition("/")[0] not in self.catalog.collections:
            problem.hint = "to divide, put a space on each side of /"
        return problem

    def _select(
        self, cursors: list[Cursor], selector: Selector, scope: Cursor | None, holds: Test
    ) -> list[Cursor]:
        rows = [row for cursor in cursors for row in self.spread(cursor)]
        for row in rows:
            if isinstance(row.item, Formula) or (
                isinstance(row.item, Fact) and not row.item.value.is_missing
            ):
                message = f"{'.'.join((row.record.id, *row.path))} has no rows to select from"
                raise Problem("bad-expression", message, 'to name a key, quote it: ["TDP (W)"]')
        chosen = [
            row
            for row in rows
            if all(holds(test, row._replace(outer=scope)) for test in selector.tests)
        ]
        # With no match, an absent point goes on, so that a slip later in the path is still caught.
        return chosen or [row._replace(item=None) for row in rows[:1]]
