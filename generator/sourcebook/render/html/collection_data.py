"""A collection as JSON: one file to download, and small parts for scripts to fetch."""

from collections.abc import Iterable, Iterator

from sourcebook.expr.result import Result, Step
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.records.model import Fact
from sourcebook.records.units import ONE, Unit
from sourcebook.render.html.collection_index import CollectionIndex
from sourcebook.render.html.data import Json, to_json

RECORDS_IN_PART = 50


def data_files(index: CollectionIndex) -> Iterator[tuple[str, list[bytes]]]:
    """Yield the path of each of a collection's JSON files, with its content in chunks."""
    name, whole = index.collection.name, _Legend(index)
    rows = to_json(index.data() | {"partSize": RECORDS_IN_PART})
    yield addresses.index_json(name), [rows.encode()]
    pieces: list[bytes] = []
    for number, start in enumerate(range(0, len(index.records), RECORDS_IN_PART)):
        legend = _Legend(index)
        records = [legend.record(one) for one in index.records[start : start + RECORDS_IN_PART]]
        listed = ",\n".join(map(to_json, records)).encode()
        pieces += [b",\n", listed]
        whole.take(legend)
        cells: dict[str, Json] = {}
        for record_id, key, cell in index.derived_cells(start, start + RECORDS_IN_PART):
            cells.setdefault(record_id, {})[key] = legend.cell(cell)
        yield addresses.part_json(name, number), legend.around([listed], cells=cells)
    yield addresses.collection_json(name), whole.around(pieces[1:])


class _Legend:
    """Turns records into JSON, and collects the fields, units and sources that they use."""

    def __init__(self, index: CollectionIndex) -> None:
        self.collection, self.context = index.collection, index.context
        self.fields: dict[str, Json] = {}
        self.units: dict[Unit, None] = {}
        self.sources: dict[str, Json] = {}

    def take(self, other: "_Legend") -> None:
        self.fields |= other.fields
        self.units |= other.units
        self.sources |= other.sources

    def record(self, linked: LinkedRecord) -> Json:
        record, describer = linked.record, self.context.describer
        data: Json = {
            "id": record.id,
            "name": record.name,
            "page": self.context.urls.of_record(record),
        }
        for key in ("status", "confidence", "updated", "notes"):
            if key in record.own:
                data[key] = record.own[key].value.text
        data["sources"] = describer.source_ids(record.sources)
        data["facts"] = {fact.field_name: self._fact(fact, linked) for fact in linked.facts()}
        for source in self.context.edition.sources_behind(linked):
            if source.id not in self.sources:
                self.sources[source.id] = describer.source(source)
        return data

    def cell(self, result: Result) -> Json:
        describer = self.context.describer
        sources = describer.source_ids(tuple(result.sources()))
        self._note_sources(sources)
        data = {"text": result.value.text, "formula": result.formula, "sources": sources}
        return data | {"inputs": [self._input(one) for one in result.inputs]}

    def around(self, records: list[bytes], **more: Json) -> list[bytes]:
        """A whole JSON file: the collected fields, units and sources, then `records`."""
        units = {
            unit.text: {
                "base": "*".join(f"{name}^{power}" for name, power in unit.dimension),
                "factor": float(unit.scale),
            }
            for unit in self.units
            if unit is not ONE
        }
        head = {
            "name": self.collection.name,
            "title": self.collection.title,
            "fields": self.fields,
            "units": units,
            "sources": self.sources,
        }
        return [to_json(head | more)[:-1].encode(), b',"records":[\n', *records, b"\n]}\n"]

    def _fact(self, fact: Fact, linked: LinkedRecord) -> Json:
        catalog, data = self.context.catalog, self.context.describer.fact(fact)
        if fact.field_name not in self.fields:
            anchor = addresses.fact_anchor(linked.record, fact)
            self.fields[fact.field_name] = {"label": catalog.fact_label(fact), "anchor": anchor}
        self.units[fact.value.unit] = None
        if fact.formula:
            data["inputs"] = [self._input(one) for one in fact.inputs]
            self._note_sources(data.get("sources", ()))
        if fact.field.link:
            targets = (catalog.linked(fact, part) for part in fact.value.parts)
            data["links"] = [
                {"name": one.name, "page": self.context.urls.of_record(one)}
                for one in targets
                if one
            ]
        return data

    def _input(self, fact: Fact) -> Json:
        if isinstance(fact, Step):  # It is in no record, so its own inputs come with it.
            return self.context.describer.fact(fact) | {
                "inputs": list(map(self._input, fact.inputs))
            }
        catalog = self.context.catalog
        return self.context.describer.fact(fact) | {
            "record": fact.record,
            "name": catalog.by_key[fact.record].name,
            "label": catalog.fact_label(fact),
        }

    def _note_sources(self, ids: Iterable[str]) -> None:
        """A derived figure can rest on sources that its own record does not name."""
        for one in ids:
            if one not in self.sources:
                self.sources[one] = self.context.describer.source(self.context.catalog.source(one))
