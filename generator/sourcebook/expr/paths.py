"""Follows a path through records, groups, rows and links."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem, did_you_mean
from sourcebook.base.spans import Offsets
from sourcebook.expr.cursors import Cursor, at_each_record, at_record, is_each_record
from sourcebook.expr.narrowing import may_match
from sourcebook.expr.syntax import Expression, Key, Path, Selector, with_outer_this
from sourcebook.expr.unknown_names import unknown_key, unknown_start
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.facts import key_among
from sourcebook.records.model import Fact, Formula, Group, Record, Rows

_NO_PART = Offsets(0, 0)
GROUP_ROWS = "rows"


Select = Callable[[Sequence[Expression], Sequence[Cursor]], list[Cursor]]


def keys_of(collection: str) -> str:
    """Stands in `Paths.reads` for the keys that a collection's records have, without the values."""
    return f"{collection}/"


@dataclass
class Paths:
    """Follows paths. It notes which records they read, and collects warnings about them."""

    catalog: Catalog
    # What was looked at: keys of records, names of collections that were looked through, the
    # `keys_of` collections, and names of `Selections`.
    reads: set[str]
    # While an expression is tried for sharing: the `id` of each scope in which it finds a name.
    # It comes with the key if a selector only compared with that fact, as in `fuel = this.fuel`.
    scopes_used: set[tuple[int, str]] | None = None
    rows_listed: int = 0  # How many records were read through the name of their collection.
    _warnings: dict[str, Problem] = field(default_factory=dict)  # By message.
    _links_followed: int = 0
    _part: Offsets = _NO_PART  # The step of the path that is being followed.

    @contextmanager
    def one_expression(self) -> Iterator[dict[str, Problem]]:
        """Collect the warnings of one expression, and count its links from zero."""
        outer = self._warnings, self._links_followed
        self._warnings, self._links_followed = {}, 0
        try:
            yield self._warnings
        finally:
            self._warnings, self._links_followed = outer

    def warn(self, warnings: Iterable[Problem]) -> None:
        for warning in warnings:
            self._warnings[warning.message] = warning

    def follow(self, path: Path, scope: Cursor | None, select: Select) -> list[Cursor]:
        """Where the path leads: to one cursor, or to many through rows and lists of links."""
        cursors, keys = self.start(path, scope)
        steps = self.steps_of(path, keys, scope)
        collection = self.catalog.collections.get(path.head[0].name)
        if collection and is_each_record(cursors, collection):
            if steps and not keys and scope and scope.item is scope.record.facts:
                cursors = [cursors[at] for at in may_match(collection, steps[0], scope.record)]
            self.rows_listed += len(cursors)
        return self.take_steps(cursors, (*keys, *steps), scope, select)

    def steps_of(
        self, path: Path, keys: tuple[Key, ...], scope: Cursor | None
    ) -> tuple[Key | Selector, ...]:
        """The steps after the head, with each `this` that means the outer row marked."""
        steps = path.steps
        # Among a record's own rows `this` is the selected row, and released projects rely on that.
        if (
            scope
            and steps
            and not keys
            and path.head[0].name in (*self.catalog.collections, GROUP_ROWS)
        ):
            steps = tuple(
                replace(one, tests=tuple(map(with_outer_this, one.tests)))
                if isinstance(one, Selector)
                else one
                for one in steps
            )
        return steps

    def take_steps(
        self,
        cursors: list[Cursor],
        steps: Iterable[Key | Selector],
        scope: Cursor | None,
        select: Select,
    ) -> list[Cursor]:
        for step in steps:
            self._part = step.at
            try:
                if isinstance(step, Selector):
                    cursors = self._select(cursors, step, scope, select)
                else:
                    # In a formula, a message names the collection and not the record, so that
                    # the same mistake in all its records is reported once.
                    spread = (one for cursor in cursors for one in self.spread(cursor))
                    cursors = [self.step(one, step.name, scope is None) for one in spread]
            except Problem as problem:
                raise problem.in_part(step.at) from None
        return cursors

    def scope_with(self, key: str, scope: Cursor | None) -> Cursor | None:
        """The innermost scope that has, or in another record would have, the field."""
        while scope and not self._has(scope, key):
            scope = scope.outer
        return scope

    def field_named(self, key: str, scope: Cursor | None) -> tuple[Cursor, str] | None:
        """The scope that has the field, and the field's key, which may differ in letter case."""
        if holder := self.scope_with(key, scope):
            return holder, key
        while scope:
            if (other_case := key_among(key, self._known(scope))) != key:
                return scope, other_case
            scope = scope.outer
        return None

    def spread(self, cursor: Cursor) -> list[Cursor]:
        """A cursor for each row or linked record at this one. For anything else, the cursor."""
        item = cursor.item
        if isinstance(item, Rows):
            return [cursor._replace(item=row) for row in item.rows]
        if isinstance(item, Fact) and item.field.link and not item.value.is_missing:
            self._count_links(len(item.value.parts))
            # A link to no record is a warning where it is written, and leads to n/d.
            targets = (self.catalog.linked(item, part) for part in item.value.parts)
            found = (self._enter(one) if one else cursor._replace(item=None) for one in targets)
            return [one._replace(via=(*cursor.via, item)) for one in found]
        return [cursor]

    def each_row(self, cursor: Cursor) -> list[Cursor]:
        """Like `spread`, but a `link` fact stays a fact."""
        return self.spread(cursor) if isinstance(cursor.item, Rows) else [cursor]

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
            if (other_case := key_among(key, known)) != key:
                return self.step(cursor, other_case, names_record)
            name = ".".join((record.id if names_record else record.collection, *cursor.path))
            raise unknown_key(key, name, known)
        self._warn_if_never_held(cursor, key)
        # Under a group that is n/a, so is each of its facts.
        is_missing = isinstance(item, Fact) and item.value.is_missing
        item = item if is_missing else None
        return Cursor(record, item, path, via=cursor.via, is_unmatched=cursor.is_unmatched)

    def everything_in(self, collection: str) -> list[Cursor]:
        self.reads.add(collection)
        return at_each_record(self.catalog.collections[collection])

    def _enter(self, record: Record) -> Cursor:
        self.reads.add(record.key)
        return at_record(record)

    def _count_links(self, count: int) -> None:
        self._links_followed += count
        limit = max(limits.LINKS_FOLLOWED, limits.LINKS_PER_RECORD * len(self.catalog.by_key))
        if self._links_followed > limit:
            message = f"the expression follows more links than the limit of {limit:,}"
            raise Problem("limit", message, "follow fewer `link` fields in one path")

    def _known(self, cursor: Cursor) -> dict[str, None]:
        """The keys that are declared here, or that any record has here."""
        collection, path = self.within(cursor)
        return collection.keys_under(path)

    def within(self, cursor: Cursor) -> tuple[Collection, tuple[str, ...]]:
        """The collection and keys that a cursor is at, even after a link that leads nowhere."""
        collection, path = self.catalog.collections[cursor.record.collection], cursor.path
        declared, start = collection.settings.root, 0
        for at, key in enumerate(path):
            declared = declared.child(key)
            if declared.link in self.catalog.collections:
                collection, start = self.catalog.collections[declared.link], at + 1
                declared = collection.settings.root
        self.reads.add(keys_of(collection.name))
        return collection, path[start:]

    def _warn_if_never_held(self, cursor: Cursor, key: str) -> None:
        collection, path = self.within(cursor)
        held = collection.written_keys(path)
        if key not in held and not collection.unread:
            name = ".".join((*path, key))
            message = f'no record in {collection.name} holds "{name}", so it is n/d for all'
            if message not in self._warnings:
                hint = did_you_mean(key, held, "add it to the records, if only as n/d")
                self.warn([Problem("silent-gap", message, hint).in_part(self._part)])

    def _has(self, scope: Cursor, key: str) -> bool:
        if scope.members and key == GROUP_ROWS:
            return True
        if isinstance(scope.item, Group) and key in scope.item.items:
            return True
        return (not scope.path and key in scope.record.own) or key in self._known(scope)

    def start(self, path: Path, scope: Cursor | None) -> tuple[list[Cursor], tuple[Key, ...]]:
        """The scope, record or collection that a path starts at, and the rest of its head."""
        head, names = path.head, [key.name for key in path.head]
        try:
            if path.head_is_id:
                return [self._enter(self.catalog.record(names[0]))], ()
            if scope and names[0] == "this":
                return self._in_scope(scope, head[1:])
            if holder := self.scope_with(names[0], scope):
                return self._in_scope(holder, head)
            for length in range(len(names), 0, -1):
                if record := self.catalog.find(".".join(names[:length])):
                    return [self._enter(record)], head[length:]
            if names[0] in self.catalog.collections:
                return self.everything_in(names[0]), head[1:]
            if found := self.field_named(names[0], scope):
                return self._in_scope(found[0], head)
            where = ".".join((scope.record.collection, *scope.path)) if scope else ""
            known = self._known(scope) if scope else {}
            raise unknown_start(".".join(names), where, known, self.catalog)
        except Problem as problem:
            raise problem.in_part(head[0].at) from None

    def group_of(self, path: Path, scope: Cursor | None) -> Cursor | None:
        """The group whose field a path names directly, as `fuel` does and `rows.fuel` does not."""
        if not scope or path.head_is_id or path.pick:
            return None
        key = (*path.head[path.head[0].name == "this" :], *path.steps, None)[0]
        name = key.name if isinstance(key, Key) else ""
        found = self.field_named(name, scope) if name != GROUP_ROWS else None
        return found[0] if found and found[0].members else None

    def note_scope(self, scope: Cursor, compared: str = "") -> None:
        if self.scopes_used is not None:
            self.scopes_used.add((id(scope), compared))

    def _in_scope(
        self, scope: Cursor, keys: tuple[Key, ...]
    ) -> tuple[list[Cursor], tuple[Key, ...]]:
        self.note_scope(scope)
        if not scope.members:
            return [scope], keys
        return list(scope.members), keys[1:] if keys and keys[0].name == GROUP_ROWS else keys

    def _select(
        self, cursors: list[Cursor], selector: Selector, scope: Cursor | None, select: Select
    ) -> list[Cursor]:
        rows = [row for cursor in cursors for row in self.spread(cursor)]
        for row in rows:
            if isinstance(row.item, Formula) or (
                isinstance(row.item, Fact) and not row.item.value.is_missing
            ):
                message = f"{'.'.join((row.record.id, *row.path))} has no rows to select from"
                raise Problem("bad-expression", message, 'to name a key, quote it: ["TDP (W)"]')
        chosen = select(selector.tests, [row._replace(outer=scope) for row in rows])
        # With no match, go on with an empty cursor, to catch a misspelt key later in the path.
        return chosen or [row._replace(item=None, is_unmatched=True) for row in rows[:1]]
