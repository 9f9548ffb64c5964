"""The index of a collection: its page, and the rows that its script filters."""

from collections.abc import Iterator
from functools import cached_property

from markupsafe import Markup, escape

from sourcebook.base.vocabulary import status_word
from sourcebook.base.words import say
from sourcebook.expr.result import Result
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.link.values import shown_value
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Collection
from sourcebook.records.values import text_value
from sourcebook.render.cells import ranks
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import Json
from sourcebook.render.html.index_cells import IndexCells
from sourcebook.render.html.index_columns import IndexColumns
from sourcebook.render.html.pages import PageBody
from sourcebook.render.html.tables import table_html

ROWS_IN_PAGE = 100


class CollectionIndex:
    """Makes a collection's index page, and the data in its `index.json`."""

    def __init__(self, collection: Collection, context: PageContext) -> None:
        self.collection, self.context, self.catalog = collection, context, context.catalog
        self._cells = IndexCells(collection, context)

    @cached_property
    def records(self) -> list[LinkedRecord]:
        """In the order of the index, which is also that of the data files."""
        return [self.context.edition.records[record.key] for record in self.collection.in_order]

    @cached_property
    def columns(self) -> IndexColumns:
        return IndexColumns(self.collection, self.records, self.catalog)

    @cached_property
    def _shown_data(self) -> list[Json]:
        return [
            {"key": column.key, "label": column.label} | self._cells.of_column(column)
            for column in self.columns.shown
        ]

    def body(self) -> PageBody:
        name = self.collection.name
        writer = HtmlWriter(addresses.collection_page(name), self.context)
        labels = [say("Name"), *(column.label for column in self.columns.shown)]
        head = n.Row([n.Cell([n.Text(label)]) for label in labels])
        rows = [head]
        for at, linked in enumerate(self.records[:ROWS_IN_PAGE]):
            cells = [
                self._cell(column.result(at), column.key, data["texts"][at])
                for column, data in zip(self.columns.shown, self._shown_data, strict=True)
            ]
            rows.append(n.Row([n.Cell([n.RecordLink(linked.record, linked.record.name)]), *cells]))
        html = self.context.templates.render(
            "collection.html",
            title=self.collection.title,
            count=len(self.records),
            table=Markup(table_html(n.Table(rows), self.collection.title, writer)),
            rest=Markup(self._rest(writer)),
            json_url=writer.link_to("", addresses.collection_json(name)).url,
            compare_url=writer.link_to("", addresses.compare_page(name)).url,
            index_url=writer.link_to("", addresses.index_json(name)).url,
        )
        return PageBody(str(html) + writer.cards.element())

    def data(self) -> Json:
        """Columns and facets each hold one entry for each record, in the order of `ids`."""
        records = [linked.record for linked in self.records]
        urls = self.context.urls
        folder = urls.url(addresses.collection_folder(self.collection.name)) + "/"
        pages = [urls.of_record(one).removeprefix(folder) for one in records]
        return {
            "ids": [record.id for record in records],
            "names": [record.name for record in records],
            "nameRanks": ranks([text_value(record.name) for record in records]),
            "pages": pages,
            "hasPages": self.collection.settings.pages,
            "statuses": [record.status for record in records],
            "columns": self._shown_data,
            "offered": [{"key": one.key, "label": one.label} for one in self.columns.offered],
            "facets": [facet._asdict() for facet in self.columns.facets()],
            "renamed": [(old, one.id) for old, one in self.collection.renamed.items()],
        }

    def offered_data(self) -> Iterator[Json]:
        """The cells of each column under `offered`, which a script fetches when it is chosen."""
        return map(self._cells.of_column, self.columns.offered)

    def rows_by_source(self) -> dict[str, list[int]]:
        """For the id of a source: the positions of the records that rest on it."""
        rows: dict[str, list[int]] = {}
        for at, linked in enumerate(self.records):
            for source in self.context.edition.sources_behind(linked):
                rows.setdefault(source.id, []).append(at)
        return rows

    def derived_cells(self, start: int, stop: int) -> Iterator[tuple[str, str, Result]]:
        """Yield the record id, column key and result of each cell that an expression computes."""
        for column in self.columns.shown if self.collection.settings.index else ():
            for linked, cell in zip(
                self.records[start:stop], column.results[start:stop], strict=True
            ):
                fact, record = cell.fact, linked.record
                is_own = fact and fact.record == record.key and fact.field_name == column.key
                if (cell.facts or cell.operands) and not is_own:
                    yield record.id, column.key, cell

    def _rest(self, writer: HtmlWriter) -> str:
        """For readers without scripts: list items that lead to the records past the table."""
        if not self.collection.settings.pages and len(self.records) > ROWS_IN_PAGE:
            url = writer.href(addresses.collection_json(self.collection.name))
            text = say("All {count} records, as JSON", count=len(self.records))
            return f'<li><a href="{url}">{escape(text)}</a></li>'
        return "".join(
            f"<li>{writer.record_link(one.record)}</li>" for one in self.records[ROWS_IN_PAGE:]
        )

    def _cell(self, result: Result, key: str, text: str) -> n.Cell:
        text = status_word(text) if key == "status" else text
        return n.Cell([shown_value([n.Text(text)], result, self.catalog, in_cell=True)])
