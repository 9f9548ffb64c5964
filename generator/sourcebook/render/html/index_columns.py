"""The columns and facets of a collection's index: from its settings, else from its data."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from sourcebook.base.names import natural_key
from sourcebook.base.spans import Keys
from sourcebook.base.vocabulary import status_word
from sourcebook.expr.cursors import at_record
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.result import Result, of_fact
from sourcebook.link.records import LinkedRecord, index_columns
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.model import SOURCES, Fact, Formula
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import NOT_ESTABLISHED, Kind, Value, is_non_number
from sourcebook.render.html.index_text import without_markup

_MOST_CANDIDATES, _MOST_COLUMNS, _MOST_FACETS = 80, 6, 5
_MOST_OFFERED = 200
_MOST_CHOICES, _MOST_TAGS, _SHORT_TEXT = 60, 1200, 60
_SOURCE_COLUMNS = ("label", "kind", "authors", "published", "venue", "publisher", "accessed")
_OWN_COLUMNS = ("status", "confidence", "updated")
_UNKNOWN = Result(NOT_ESTABLISHED)


class IndexColumn(NamedTuple):
    """One column of an index. Each list has an entry for each record."""

    key: str
    label: str
    facts: list[Fact | None]
    results: Sequence[Result] = ()  # Only if the `index` setting gives it, as an expression.

    def values(self) -> list[Value]:
        if self.results:
            return [one.value for one in self.results]
        return [fact.value if fact else NOT_ESTABLISHED for fact in self.facts]

    def result(self, at: int) -> Result:
        if self.results:
            return self.results[at]
        return of_fact(fact) if (fact := self.facts[at]) else _UNKNOWN

    def disputed(self) -> list[int]:
        """The positions of the cells on which sources disagree."""
        unsure = (
            at
            for at, fact in enumerate(self.facts)
            if self.results or (fact and (fact.evidence.conflicts or fact.formula))
        )
        return [at for at in unsure if self.result(at).disputed()]


class Facet(NamedTuple):
    """A filter menu of an index, such as Vendor with the choices AWS and Google."""

    key: str
    label: str
    choices: list[str]  # As in an address.
    texts: list[str]  # The choices as readers see them.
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
        usual = [key for key in _SOURCE_COLUMNS if key in self._candidates][: _MOST_COLUMNS - 1]
        keys = usual if self.collection.name == SOURCES and usual else self._fullest()
        return list(map(self._column, keys))

    @cached_property
    def offered(self) -> list[IndexColumn]:
        """The other fields outside rows, which a reader may choose. Of very many, the fullest."""
        by_path: dict[Keys, dict[int, Fact]] = defaultdict(dict)
        for at, linked in enumerate(self.records):
            own = linked.record.own
            for fact in (*(own[key] for key in _OWN_COLUMNS if key in own), *linked.facts()):
                by_path[fact.path][at] = fact
        shown = {column.key for column in self.shown}
        labels = {column.label for column in self.shown}
        columns = []
        paths = [path for path in by_path if all(isinstance(key, str) for key in path)]
        fullest = set(sorted(paths, key=lambda path: -len(by_path[path]))[:_MOST_OFFERED])
        for facts in (by_path[path] for path in paths if path in fullest):
            first = next(iter(facts.values()))
            key, label = first.field_name, self.catalog.fact_label(first)
            is_shown = key in shown or (label in labels and any(key in one for one in shown))
            if not (is_shown or all(one.value.is_missing for one in facts.values())):
                columns.append(
                    IndexColumn(key, label, list(map(facts.get, range(len(self.records)))))
                )
        return columns

    def facets(self) -> list[Facet]:
        """The status, and each field with a few text values that many records share."""
        shown = {column.key: column for column in self.shown}
        columns = (
            shown.get(key) or self._column(key)
            for key in self._candidates | shown
            if key in shown or _are_words(self._candidates[key])
        )
        return list(islice(filter(None, map(self._facet, columns)), _MOST_FACETS))

    def _names_in(self, value: Value, fact: Fact | None) -> list[str]:
        """The known values of a cell, with the name of a linked record for its id."""
        names = []
        for part in value.parts:
            if not part.is_missing:
                target = fact and fact.field.link and self.catalog.linked(fact, part)
                names.append(target.name if target else without_markup(part.text))
        return names

    def _from_settings(self) -> list[IndexColumn]:
        evaluator, first = Evaluator(self.catalog), at_record(self.records[0].record)
        columns = []
        for at, column in enumerate(index_columns(self.collection)):
            cells = [linked.index_cells[at] for linked in self.records]
            label, facts = column.label(first, evaluator), [one.fact for one in cells]
            columns.append(IndexColumn(column.text, label, facts, cells))
        return columns

    @cached_property
    def _candidates(self) -> dict[str, list[Value]]:
        """The known values of the status, and of each top-level fact of a fifth of the records."""
        counts = Counter(chain.from_iterable(one.record.facts.items for one in self.records))
        common = [key for key, count in counts.items() if count * 5 >= len(self.records)]
        known: dict[str, list[Value]] = {key: [] for key in ["status", *common[:_MOST_CANDIDATES]]}
        for linked in self.records:
            items = linked.record.facts.items
            for key, values in known.items():
                fact = one if type(one := items.get(key)) is Fact else _top_level(linked, key)
                if fact and not (fact.value.is_missing or is_non_number(fact.value)):
                    values.append(fact.value)
        return {key: values for key, values in known.items() if values}

    def _column(self, key: str) -> IndexColumn:
        label = self.collection.settings.root.child(key).label_for(key)
        return IndexColumn(key, label, [_top_level(linked, key) for linked in self.records])

    def _fullest(self) -> list[str]:
        """The keys with short values that most records have, in file order."""
        fifths_filled = {}
        for key, known in self._candidates.items():
            is_short = sum([len(value.text) for value in known]) <= _SHORT_TEXT * len(known)
            if is_short and [value.kind for value in known].count(Kind.URL) * 2 < len(known):
                fifths_filled[key] = round(5 * len(known) / len(self.records))
        fullest = sorted(fifths_filled, key=lambda key: -fifths_filled[key])
        if not self.collection.settings.pages:
            fullest.sort(key=self._priority_in_table)
        return [key for key in self._candidates if key in fullest[:_MOST_COLUMNS]]

    def _priority_in_table(self, key: str) -> int:
        """In a wide table of data, ids and declared fields come first, and constants last."""
        settings, values = self.collection.settings, self._candidates[key]
        if key.casefold() in map(str.casefold, settings.id_from):
            return 0
        if key in settings.root.fields:
            return 1
        return 3 if all(one.text == values[0].text for one in values) else 2

    def _facet(self, column: IndexColumn) -> Facet | None:
        if not _are_words(values := column.values()):
            return None
        held = list(map(self._names_in, values, column.facts))
        counts = Counter(name for names in held for name in set(names))
        most = _MOST_TAGS if any(one.items for one in values) else _MOST_CHOICES
        is_shared = 1 < len(counts) <= min(counts.total() * 0.6, most)
        if (
            not counts
            or max(map(len, counts)) > _SHORT_TEXT
            or not (is_shared or column.key == "status")
        ):
            return None
        choices = sorted(counts, key=lambda name: (natural_key(name), name))
        positions = {name: at for at, name in enumerate(choices)}
        booleans = {one.text: one for one in values if one.kind is Kind.BOOLEAN}
        return Facet(
            column.key,
            column.label,
            choices,
            [_choice_text(column.key, name, booleans) for name in choices],
            [[positions[name] for name in names] for names in held],
        )


def _choice_text(key: str, name: str, booleans: dict[str, Value]) -> str:
    if key == "status":
        return status_word(name)
    return reader_text(booleans[name]) if name in booleans else name


def _are_words(values: Iterable[Value]) -> bool:
    parts = (part for value in values for part in value.parts)
    kinds = {part.kind for part in parts if not (part.is_missing or part.is_inferred)}
    return kinds <= {Kind.TEXT, Kind.BOOLEAN}


def _top_level(linked: LinkedRecord, key: str) -> Fact | None:
    item = linked.record.facts.items.get(key) or linked.record.own.get(key)
    fact = linked.derived[item] if isinstance(item, Formula) else item
    return fact if isinstance(fact, Fact) else None
