"""A cursor: a position in a record, at which a path may start or end."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from sourcebook.records.catalog import Collection
from sourcebook.records.model import Fact, Group, Item, Record


class Cursor(NamedTuple):
    """A position in a record: its top level, a group of facts, a row or a fact.

    `item` is None if this record lacks a key that others have.
    """

    record: Record
    item: Item | None
    path: tuple[str, ...] = ()  # Without row positions: the same for every record.
    outer: "Cursor | None" = None  # Where to look for a name that is no field here.
    via: tuple[Fact, ...] = ()  # The `link` facts that were followed to get here.
    members: tuple["Cursor", ...] = ()  # For a group of a table or chart: the rows in it.
    is_unmatched: bool = False  # No row fitted a selector, so `record` is only the first tried.


# One for each record of a collection. Every chapter and formula that reads it shares them.
_cursors: WeakKeyDictionary[Collection, list[Cursor]] = WeakKeyDictionary()


def at_record(record: Record) -> Cursor:
    return Cursor(record, record.facts)


def at_each_record(collection: Collection) -> list[Cursor]:
    if collection not in _cursors:
        _cursors[collection] = [Cursor(one, one.facts) for one in collection.in_order]
    return _cursors[collection]


def is_each_record(cursors: list[Cursor], collection: Collection) -> bool:
    return cursors is _cursors.get(collection)


def written_at(scope: Cursor, key: str) -> Fact | None:
    item = scope.item.items.get(key) if type(scope.item) is Group else None
    return item if type(item) is Fact else None


def at_group(members: Sequence[Cursor]) -> Cursor:
    """A scope in which `rows` names these rows, and a field is the value that they share."""
    return Cursor(members[0].record, None, members[0].path, members=tuple(members))
