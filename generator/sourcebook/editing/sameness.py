"""Checks that a rename changes nothing but the name: no new mistake, and no other value."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from sourcebook.base.diagnostics import Problem, shorten
from sourcebook.base.spans import Origin, Span, without_rows
from sourcebook.compose.csl.items import csl_item
from sourcebook.compose.references import reference_text
from sourcebook.editing.plans import Plan
from sourcebook.editing.subjects import RecordRename, Rename
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import FORMERLY, SOURCES, Record
from sourcebook.records.values import Kind, Value
from sourcebook.workspace import Edition

# A new name may be a slip away from another. That is the author's choice, and no harm.
_HARMLESS = ("near-miss-key", "typed-figure")


_KEEP_VERDICT = "`verify` finds a figure by its names; give it a `quote`, or choose another name"


class _Statement(NamedTuple):
    """A fact, or a value, link or citation that a page shows."""

    key: Hashable  # Equal before and after the rename.
    text: str
    origin: Origin
    hint: str = "write this in a way that does not depend on the name, or rename it by hand"


def check_same(before: Edition, after: Edition, rename: Rename, plan: Plan) -> None:
    """Raises Problem, with a span in the files as they are now."""
    old_paths = {new: old for old, new in plan.moves.items()}

    def refusal(message: str, hint: str, span: Span) -> Problem:
        return Problem(
            "bad-rename", message, hint, Span(old_paths.get(span.path, span.path), span.line)
        )

    known = Counter((one.span.path, one.code) for one in before.log)
    for one in sorted(after.log, key=lambda one: (one.severity, one.span)):
        known[key := (old_paths.get(one.span.path, one.span.path), one.code)] -= 1
        if known[key] < 0 and one.code not in _HARMLESS:
            hint = "choose another name, such as one of letters, digits and _; or change this first"
            if one.code == "missing-figure":
                hint = _KEEP_VERDICT
            raise refusal(f"after the rename, {one.message}", hint, one.span)
    if origin := _left_behind(after, rename):
        message = f'"{shorten(rename.old)}" is written here in a way that cannot be edited safely'
        raise refusal(message, "rename it here by hand", origin.span)
    reader = _StatementReader(rename)
    was, now = list(reader.of(before)), list(reader.of(after))
    counts = [Counter(one.key for one in side) for side in (was, now)]
    lost, gained = counts[0] - counts[1], counts[1] - counts[0]
    if first := next((one for one in was if one.key in lost), None):
        raise refusal(
            f"the rename would change {shorten(first.text)}", first.hint, first.origin.span
        )
    # With errors, the new name may be one that the chapters use already.
    if not before.log.fails() and (first := next((one for one in now if one.key in gained), None)):
        raise refusal(f"the rename would add {shorten(first.text)}", first.hint, first.origin.span)


def _left_behind(after: Edition, rename: Rename) -> Origin | None:
    """Where the old name is still defined, as by a YAML alias or a bibliography's own tag."""
    if isinstance(rename, RecordRename):
        renamed = after.catalog.collections[rename.record.collection]
        record = renamed.records.get(rename.new)
        is_done = record and rename.old in renamed.former_ids(record)
        return None if is_done and rename.old not in renamed.records else rename.record.origin
    collection = after.catalog.collections[rename.collection.name]
    if rename.old not in collection.written_keys(rename.path[:-1]):
        return None
    leaves = (leaf for record in collection.records.values() for leaf in record.written)
    for fact in leaves:
        if without_rows(fact.path)[: len(rename.path)] == rename.path:
            return fact.origin
    return next(iter(collection.records.values())).origin


class _StatementReader:
    """Lists what an edition states, with the old and the new name made equal.

    Order is left out, because records are listed by their ids.
    """

    def __init__(self, rename: Rename) -> None:
        either = "|".join(map(re.escape, sorted((rename.old, rename.new), key=len, reverse=True)))
        self._names = re.compile(rf"(?<![\w-])(?:{either})(?![\w-])")

    def of(self, edition: Edition) -> Iterator[_Statement]:
        for linked in edition.records.values():
            yield from self._of_record(linked, edition)
            for nodes in linked.prose.values():
                yield from self._of_nodes(
                    nodes, self._plain(linked.record.key), linked.record.origin
                )
        for chapter in edition.chapters:
            origin = chapter.chapter.file.front.origin
            shown: list[n.Node] = [chapter.heading, *chapter.subtitle, *chapter.body]
            yield from self._of_nodes(shown, origin.path, origin)

    def _plain(self, text: str) -> str:
        return self._names.sub("\0", text)

    def _value(self, value: Value) -> Hashable:
        parts = (one for one in value.parts if one.kind is not Kind.MARKDOWN)
        return tuple(sorted(self._plain(one.text) for one in parts))

    def _sources(self, sources: Iterable[Record]) -> Hashable:
        return frozenset(self._plain(one.id) for one in sources)

    def _of_record(self, linked: LinkedRecord, edition: Edition) -> Iterator[_Statement]:
        record = linked.record
        name = self._plain(record.key)
        yield _Statement(name, f"the record {record.id}", record.origin)
        if record.collection == SOURCES:  # A reference reads keys such as `volume`.
            texts = tree.plain_text(reference_text(linked)), str(csl_item(record))
            key: Hashable = name, *map(self._plain, texts)
            yield _Statement(key, f"the reference to {record.id}", record.origin)
        own = [fact for key, fact in record.own.items() if key not in ("id", FORMERLY)]
        for fact in [*dict.fromkeys(own), *linked.facts()]:
            key = (
                name,
                self._plain(fact.field_name),
                self._value(fact.value),
                self._sources(edition.catalog.sources(fact.all_sources())),
                frozenset((self._plain(k), self._value(v)) for k, v in fact.evidence.notes.items()),
            )
            text = f"{record.id}.{fact.field_name}, which is {fact.value.text}"
            yield _Statement(key, text, fact.origin)
            if verdict := edition.verdict(fact):
                text = f"the verdict {verdict.verdict} on {record.id}.{fact.field_name}"
                yield _Statement((key, verdict.verdict), text, fact.origin, _KEEP_VERDICT)

    def _of_nodes(self, nodes: Iterable[n.Node], place: str, whole: Origin) -> Iterator[_Statement]:
        for node in tree.walk(nodes):
            origin = node.origin if node.origin.path else whole
            if isinstance(node, n.Shown):
                value, records = node.result.value, map(self._plain, node.result.records())
                key = place, self._value(value), frozenset(records)
                yield _Statement(key, f"the value {value.text}", origin)
            elif isinstance(node, n.RecordLink):
                text = f"a link to {node.record.id}"
                yield _Statement((place, self._plain(node.record.key)), text, origin)
            elif isinstance(node, n.Citation):
                sources = [one.source for one in node.cited]
                text = "a citation of " + ", ".join(one.id for one in sources)
                yield _Statement((place, self._sources(sources)), text, origin)
