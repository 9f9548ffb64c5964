"""Remembers which records of a collection meet a `where`, and follows edits to them."""

from collections.abc import Container, Sequence, Set
from dataclasses import dataclass

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.expr.evaluator import Evaluator
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record

_MOST_CHOSEN = 1000  # More would take much memory, and most edits would touch one anyway.


@dataclass
class _Selection:
    """A `where` that chose some records, and gave no warning."""

    collection: str
    where: str
    keys: list[str]  # Of the chosen records, in any order.
    reads: set[str]  # What it looked at besides the record that it was testing.


class Selections:
    """The selections of one project's blocks.

    Each has a name, which stands in `Paths.reads` for the records that it chooses.
    """

    def __init__(self) -> None:
        self._by_name: dict[str, _Selection] = {}

    def recall(self, collection: str, where: InputText, evaluator: Evaluator) -> list[Cursor]:
        """The rows that `choose` would give, or none if they are not known."""
        if not (known := self._by_name.get(name := _name(collection, where))):
            return []
        catalog = evaluator.catalog
        chosen = {catalog.by_key[key] for key in known.keys}
        rows = [at_record(one) for one in catalog.collections[collection].in_order if one in chosen]
        evaluator.reads.add(name)
        evaluator.evaluated.setdefault(where, rows[0])
        return rows

    def choose(
        self, collection: str, where: InputText, rows: Sequence[Cursor], evaluator: Evaluator
    ) -> tuple[list[Cursor], list[Problem]]:
        """`Evaluator.where`, for rows that are all the records of a collection."""
        outer, name = evaluator.reads, collection
        # A formula notes its reads only the first time, so any earlier read may be one of those.
        reads = evaluator.paths.reads = set(outer if evaluator.has_used_formulas else ())
        try:
            chosen, warnings = evaluator.where(where, rows)
            if 0 < len(chosen) <= _MOST_CHOSEN and not warnings:
                name, keys = _name(collection, where), [row.record.key for row in chosen]
                self._by_name[name] = _Selection(collection, where.text, keys, reads)
            return chosen, warnings
        finally:
            evaluator.paths.reads = outer
            outer.update(reads, [name])

    def update(self, edited: Sequence[Record], changed: Set[str], catalog: Catalog) -> set[str]:
        """Follow edits that add, remove or move no record. Gives the names that they touch.

        `changed` has what the edits change, as `Paths.reads` names it.
        """
        touched = set()
        for name, selection in list(self._by_name.items()):
            own = [one for one in edited if one.collection == selection.collection]
            before = selection.keys
            is_known = len(own) < 2 and changed.isdisjoint(selection.reads)
            if not (is_known and all(_test_again(selection, one, catalog) for one in own)):
                del self._by_name[name]
                touched.add(name)
            elif any(one.key in before or one.key in selection.keys for one in own):
                touched.add(name)
        return touched

    def keep_only(self, reads: Container[str]) -> None:
        self._by_name = {name: one for name, one in self._by_name.items() if name in reads}


def _name(collection: str, where: InputText) -> str:
    return f"{collection}/[{where.text}]"


def _test_again(selection: _Selection, record: Record, catalog: Catalog) -> bool:
    """Add or remove an edited record. False if all must be tested, for an error or a warning."""
    evaluator = Evaluator(catalog)
    try:
        chosen, warnings = evaluator.where(InputText("", selection.where), [at_record(record)])
    except Problem:
        return False
    selection.keys = [key for key in selection.keys if key != record.key]
    selection.keys += [row.record.key for row in chosen]
    selection.reads |= evaluator.reads - {record.key}
    return bool(selection.keys) and not warnings
