"""The columns and facets of a collection's index: from its settings, else from its data."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from sourcebook.base.names import natural_key
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.paths import at_record
from sourcebook.expr.result import Result, of_fact
from sourcebook.link.records import LinkedRecord, index_columns
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.model import SOURCES, Fact, Formula
from sourcebook.records.values import NOT_ESTABLISHED, Kind

_MOST_CANDIDATES, _MOST_COLUMNS, _MOST_FACETS = 80, 6, 5
_MOST_CHOICES, _MOST_TAGS, _SHORT_TEXT = 60, 1200, 60
_SOURCE_COLUMNS = ("label", "kind", "authors", "published", "venue", "publisher", "accessed")
_UNKNOWN = Result(NOT_ESTABLISHED)


class IndexColumn(NamedTuple):
    """One column of an index."""

    key: str
    label: str
    cells: list[Result]  # One for each record.


class Facet(NamedTuple):
    """A filter menu of an index, such as Vendor with the choices AWS and Google."""

    key: str
    label: str
    choices: list[str]
    picks: list[list[int]]  # For each record, the positions of its choices.


class IndexColumns:
    """Chooses the columns and facets of a collection's index."""

    def __init__(
        self, collection: Collection, records: list[LinkedRecord], catalog: Catalog
    ) -> None:
        self.collection, self.records, self.catalog = collection, records, catalog

    @cached_property
    def shown(self) -> list[IndexColumn]:
        if self.collection.settings.index and self.records:
            return self._from_settings()
        usual = [self._candidates[key] for key in _SOURCE_COLUMNS if key in self._candidates]
        return (
            usual[: _MOST_COLUMNS - 1]
            if self.collection.name == SOURCES and usual
            else self._fullest()
        )

    def facets(self) -> list[Facet]:
        """The status, and each field with a few text values that many records share."""
        columns = self._candidates | {column.key: column for column in self.shown}
        return list(filter(None, map(self._facet, columns.values())))[:_MOST_FACETS]

    def names_in(self, cell: Result) -> list[str]:
        """The known values of a cell, with the name of a linked record for its id."""
        names = []
        for part in cell.value.parts:
            if not part.is_missing:
                target = cell.fact and cell.fact.field.link and self.catalog.linked(cell.fact, part)
                names.append(target.name if target else part.text)
        return names

    def _from_settings(self) -> list[IndexColumn]:
        evaluator, first = Evaluator(self.catalog), at_record(self.records[0].record)
        columns = []
        for at, column in enumerate(index_columns(self.collection)):
            cells = [linked.index_cells[at] for linked in self.records]
            columns.append(IndexColumn(column.text, column.label(first, evaluator), cells))
        return columns

    @cached_property
    def _candidates(self) -> dict[str, IndexColumn]:
        """The status, and each top-level fact that at least a fifth of the records have."""
        counts = Counter(key for linked in self.records for key in linked.record.facts.items)
        common = [key for key, count in counts.items() if count * 5 >= len(self.records)]
        candidates = {}
        for key in ["status", *common[:_MOST_CANDIDATES]]:
            cells = [_top_level(linked, key) for linked in self.records]
            if not all(cell.value.is_missing for cell in cells):
                label = self.collection.settings.root.child(key).label_for(key)
                candidates[key] = IndexColumn(key, label, cells)
        return candidates

    def _fullest(self) -> list[IndexColumn]:
        """The columns with short values that most records have, in file order."""
        fifths_filled = {}
        for key, column in self._candidates.items():
            known = [cell.value for cell in column.cells if not cell.value.is_missing]
            is_short = sum(len(value.text) for value in known) <= _SHORT_TEXT * len(known)
            if is_short and sum(value.kind is Kind.URL for value in known) * 2 < len(known):
                fifths_filled[key] = round(5 * len(known) / len(self.records))
        fullest = sorted(fifths_filled, key=lambda key: -fifths_filled[key])[:_MOST_COLUMNS]
        return [column for key, column in self._candidates.items() if key in fullest]

    def _facet(self, column: IndexColumn) -> Facet | None:
        parts = (part for cell in column.cells for part in cell.value.parts)
        if not all(part.is_missing or part.kind in (Kind.TEXT, Kind.BOOLEAN) for part in parts):
            return None
        held = [self.names_in(cell) for cell in column.cells]
        counts = Counter(name for names in held for name in set(names))
        most = _MOST_TAGS if any(cell.value.items for cell in column.cells) else _MOST_CHOICES
        is_shared = 1 < len(counts) <= min(counts.total() * 0.6, most)
        if (
            not counts
            or max(map(len, counts)) > _SHORT_TEXT
            or not (is_shared or column.key == "status")
        ):
            return None
        choices = sorted(counts, key=lambda name: (natural_key(name), name))
        positions = {name: at for at, name in enumerate(choices)}
        return Facet(
            column.key,
            column.label,
            choices,
            [[positions[name] for name in names] for names in held],
        )


def _top_level(linked: LinkedRecord, key: str) -> Result:
    item = linked.record.facts.items.get(key) or linked.record.own.get(key)
    fact = linked.derived[item] if isinstance(item, Formula) else item
    return of_fact(fact) if isinstance(fact, Fact) else _UNKNOWN
