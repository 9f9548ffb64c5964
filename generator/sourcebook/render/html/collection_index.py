"""The index of a collection: its columns, its page, and the rows that its script filters."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.diagnostics import shorten
from sourcebook.base.names import natural_key
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.paths import at_record
from sourcebook.expr.result import Result, of_fact
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord, index_columns
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Collection
from sourcebook.records.model import SOURCES, Fact, Formula
from sourcebook.records.values import NOT_ESTABLISHED, Kind, text_value
from sourcebook.render.cells import is_numeric, ranks
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.data import Json
from sourcebook.render.html.pages import Body, Press, link_to

ROWS_IN_PAGE = 100
_MOST_COLUMNS, _MOST_FACETS, _MOST_CHOICES, _LONGEST_CELL = 6, 5, 60, 90
_SOURCE_COLUMNS = ("label", "kind", "authors", "published", "venue", "publisher", "accessed")
_UNKNOWN = Result(NOT_ESTABLISHED)


class _Column(NamedTuple):
    key: str
    label: str
    cells: list[Result]


class CollectionIndex:
    def __init__(self, collection: Collection, press: Press) -> None:
        self.collection, self.press, self.catalog = collection, press, press.catalog

    @cached_property
    def records(self) -> list[LinkedRecord]:
        """In the order of the index, which is also that of the data files."""
        return [self.press.book.records[record.key] for record in self.collection.in_order]

    def body(self) -> Body:
        name = self.collection.name
        writer = self.press.writer(addresses.collection_page(name))
        head = n.Row(
            [n.Cell([n.Text(text)]) for text in ("Name", *(c.label for c in self._columns))]
        )
        rows: list[n.Node] = [head]
        for at, linked in enumerate(self.records[:ROWS_IN_PAGE]):
            cells = [self._cell(column.cells[at], linked) for column in self._columns]
            rows.append(n.Row([n.Cell([n.RecordLink(linked.record, linked.record.name)]), *cells]))
        html = self.press.templates.render(
            "collection.html",
            title=self.collection.title,
            count=len(self.records),
            table=Markup(writer.table(n.Table(rows), self.collection.title)),
            rest=Markup(self._rest(writer)),
            json_url=link_to(writer, "", addresses.collection_json(name)).url,
            compare_url=link_to(writer, "", addresses.compare_page(name)).url,
            index_url=link_to(writer, "", addresses.index_json(name)).url,
        )
        return Body(str(html) + writer.cards.script())

    def data(self) -> Json:
        """Columns and facets each hold one entry for each record, in the order of `ids`."""
        records = [linked.record for linked in self.records]
        folder = self.press.urls.url(addresses.collection_json(self.collection.name))[
            : -len("json")
        ]
        pages = [
            self.press.urls.url(addresses.record_page(one.key))[len(folder) :] for one in records
        ]
        return {
            "ids": [record.id for record in records],
            "names": [record.name for record in records],
            "nameRanks": ranks([text_value(record.name) for record in records]),
            "pages": pages,
            "statuses": [record.status for record in records],
            "columns": [self._column_data(column) for column in self._columns],
            "facets": self._facets(),
        }

    def derived_cells(self, start: int, stop: int) -> Iterator[tuple[str, str, Result]]:
        """The id, key and content of each cell that is not its record's fact of that key."""
        for column in self._columns if self.collection.settings.index else ():
            for linked, cell in zip(
                self.records[start:stop], column.cells[start:stop], strict=True
            ):
                fact, record = cell.fact, linked.record
                is_own = fact and fact.record == record.key and fact.field_name == column.key
                if cell.facts and not is_own:
                    yield record.id, column.key, cell

    def _rest(self, writer: Writer) -> str:
        return "".join(
            f"<li>{writer.record_link(one.record)}</li>" for one in self.records[ROWS_IN_PAGE:]
        )

    def _cell(self, result: Result, linked: LinkedRecord) -> n.Cell:
        spot = n.Spot(linked.record.origin, "")
        qualifier = result.fact.evidence.note("qualifier") if result.fact else ""
        return n.Cell([n.Shown([n.Text(self._text(result))], result, spot, qualifier)])

    def _text(self, result: Result) -> str:
        text = (
            ", ".join(self._parts(result))
            if result.fact and result.fact.field.link
            else result.value.text
        )
        if (fact := result.fact) and fact.field.type == "markdown":
            prose = self.press.book.records[fact.record].prose.get(fact)
            text = n.one_line(prose) if prose else text
        return shorten(text, _LONGEST_CELL) if len(text) > _LONGEST_CELL else text

    def _parts(self, result: Result) -> list[str]:
        fact, parts = result.fact, [one for one in result.value.parts if not one.is_missing]
        targets = [
            self.catalog.linked(fact, one) if fact and fact.field.link else None for one in parts
        ]
        return [
            target.name if target else one.text for one, target in zip(parts, targets, strict=True)
        ]

    def _column_data(self, column: _Column) -> Json:
        values = [cell.value for cell in column.cells]
        return {
            "key": column.key,
            "label": column.label,
            "numeric": is_numeric(values),
            "texts": [self._text(cell) for cell in column.cells],
            "ranks": ranks(values),
            "qualifiers": {
                at: text
                for at, cell in enumerate(column.cells)
                if cell.fact and (text := cell.fact.evidence.note("qualifier"))
            },
            "disputed": [at for at, cell in enumerate(column.cells) if cell.disputed()],
        }

    @cached_property
    def _columns(self) -> list[_Column]:
        if not (self.collection.settings.index and self.records):
            return self._chosen_columns()
        evaluator, first = Evaluator(self.catalog), at_record(self.records[0].record)
        return [
            _Column(
                column.text,
                column.label(first, evaluator),
                [one.index_cells[at] for one in self.records],
            )
            for at, column in enumerate(index_columns(self.collection))
        ]

    @cached_property
    def _candidates(self) -> dict[str, _Column]:
        """The status and each top-level fact that at least a fifth of the records have."""
        counts = Counter(key for one in self.records for key in one.record.facts.items)
        keys = ["status", *(key for key, count in counts.items() if count * 5 >= len(self.records))]
        root = self.collection.settings.root
        columns = (
            _Column(
                key, root.child(key).label_for(key), [_top_level(one, key) for one in self.records]
            )
            for key in keys[:80]
        )
        return {
            one.key: one for one in columns if any(not cell.value.is_missing for cell in one.cells)
        }

    def _chosen_columns(self) -> list[_Column]:
        """With no `index` setting: the fullest columns of short values, in the files' order."""
        if self.collection.name == SOURCES and (
            usual := [self._candidates[key] for key in _SOURCE_COLUMNS if key in self._candidates]
        ):
            return usual[: _MOST_COLUMNS - 1]
        filled = {}
        for key, column in self._candidates.items():
            known = [cell.value for cell in column.cells if not cell.value.is_missing]
            is_short = sum(len(one.text) for one in known) <= 60 * len(known)
            if is_short and sum(one.kind is Kind.URL for one in known) * 2 < len(known):
                filled[key] = round(5 * len(known) / len(self.records))
        fullest = sorted(filled, key=lambda key: -filled[key])[:_MOST_COLUMNS]
        return [column for key, column in self._candidates.items() if key in fullest]

    def _facets(self) -> list[Json]:
        """The status, and each field with a few text values that many records share."""
        facets = []
        for column in (self._candidates | {one.key: one for one in self._columns}).values():
            kinds = {
                part.kind
                for cell in column.cells
                for part in cell.value.parts
                if not part.is_missing
            }
            if not kinds <= {Kind.TEXT, Kind.BOOLEAN}:
                continue
            held = [self._parts(cell) for cell in column.cells]
            counts = Counter(text for texts in held for text in set(texts))
            is_tags = any(cell.value.kind is Kind.LIST for cell in column.cells)
            is_shared = 1 < len(counts) <= counts.total() * 0.6 and len(counts) <= _MOST_CHOICES * (
                20 if is_tags else 1
            )
            if counts and (is_shared or column.key == "status") and max(map(len, counts)) <= 60:
                choices = {
                    text: at
                    for at, text in enumerate(
                        sorted(counts, key=lambda one: (natural_key(one), one))
                    )
                }
                picks = [[choices[text] for text in texts] for texts in held]
                facets.append(
                    {
                        "key": column.key,
                        "label": column.label,
                        "choices": list(choices),
                        "picks": picks,
                    }
                )
        return facets[:_MOST_FACETS]


def _top_level(linked: LinkedRecord, key: str) -> Result:
    item = linked.record.facts.items.get(key) or linked.record.own.get(key)
    fact = linked.derived[item] if isinstance(item, Formula) else item
    return of_fact(fact) if isinstance(fact, Fact) else _UNKNOWN
