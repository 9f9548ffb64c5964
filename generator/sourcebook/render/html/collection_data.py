"""A collection as JSON: one file to download, and small parts for scripts to fetch.

The download is public, and spells out each fact. The parts are private, packed and compressed: a
fact is `[form, text, value]`, where `form` is a position in the part's `forms`. A form is a key,
with the JSON text of all else that such facts have, such as a unit. A mark such as
`{"sources":["a"]}` among a record's facts holds for those after it. `assets/collection.js` unpacks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from tempfile import SpooledTemporaryFile

from sourcebook.base.spans import Keys
from sourcebook.expr.result import DerivedFact, Result, Step
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import tree
from sourcebook.records.model import NO_EVIDENCE, OWN_KEYS, Fact
from sourcebook.records.units import ONE, Unit
from sourcebook.render.html.collection_index import CollectionIndex
from sourcebook.render.html.data import Json, SiteFile, compressed, to_json
from sourcebook.render.html.fact_encoder import EncodedSources, EncodedValues, encode
from sourcebook.render.html.many_rows import InputSummary

RECORDS_IN_PART = 50
_MOST_BYTES_IN_MEMORY = 2**24


def data_files(index: CollectionIndex) -> Iterator[SiteFile]:
    """Yield each of a collection's JSON files."""
    name, values = index.collection.name, EncodedValues()
    backing = EncodedSources(index.context.describer)
    whole = _Legend(index, values, backing)
    rows = to_json(index.data() | {"partSize": RECORDS_IN_PART})
    yield addresses.index_json(name), [rows.encode()]
    del rows  # A large index need not stay in memory while the parts are made.
    yield addresses.rows_by_source_json(name), [to_json(index.rows_by_source()).encode()]
    for number, column in enumerate(index.offered_data()):
        yield addresses.column_json(name, number), [to_json(column).encode()]
    # The download starts with what its records use, so they wait until that is known.
    with SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY) as waiting:
        for number, start in enumerate(range(0, len(index.records), RECORDS_IN_PART)):
            legend = _Legend(index, values, backing)
            records = map(legend.record, index.records[start : start + RECORDS_IN_PART])
            full, packed = (",\n".join(texts).encode() for texts in zip(*records, strict=True))
            waiting.writelines([b",\n" * bool(number), full])
            whole.take(legend)
            cells: dict[str, Json] = {}
            for record_id, key, cell in index.derived_cells(start, start + RECORDS_IN_PART):
                cells.setdefault(record_id, {})[key] = legend.cell(cell, f"{name}/{record_id}")
            content = legend.around([packed], cells=cells, forms=legend.forms)
            yield addresses.part_file(name, number), compressed(b"".join(content))
        waiting.seek(0)
        yield addresses.collection_json(name), whole.around(waiting)


class _Legend:
    """Turns records into JSON, and collects the fields, units and sources that they use."""

    def __init__(
        self, index: CollectionIndex, values: EncodedValues, backing: EncodedSources
    ) -> None:
        self.collection, self.context = index.collection, index.context
        self.fields: dict[str, Json] = {}
        self.units: dict[Unit, None] = {}
        self.sources: dict[str, Json] = {}
        self.forms: list[tuple[str, str]] = []
        self._values, self._backing = values, backing
        self._steps: dict[Step, Json] = {}
        # For each field: its `"key":` in the download, and for each of its forms `[position,`.
        self._keys: dict[Keys, tuple[str, dict[str, str]]] = {}

    def take(self, other: "_Legend") -> None:
        self.fields |= other.fields
        self.units |= other.units
        self.sources |= other.sources

    def record(self, linked: LinkedRecord) -> tuple[str, str]:
        """The record as JSON text: in full, and packed for a part."""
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
        full, packed = self._facts(linked)
        for_scripts = {key: one for key, one in data.items() if key != "notes"}
        for source in self.context.edition.sources_behind(linked):
            if source.id not in self.sources:
                self.sources[source.id] = describer.source(source)
        return (
            f'{to_json(data)[:-1]},"facts":{{{",".join(full)}}}}}',
            f'{to_json(for_scripts | _for_scripts(linked))[:-1]},"facts":[{",".join(packed)}]}}',
        )

    def cell(self, result: Result, home: str) -> Json:
        describer = self.context.describer
        sources = describer.source_ids(tuple(result.sources()))
        self._note_sources(sources)
        data: Json = {"text": result.value.text, "formula": result.formula, "sources": sources}
        data["inputs"] = [self._input(one) for one in result.inputs]
        own = self.context.explainer.of_result(result, home)
        return data | own | self._about_inputs(result.inputs, result)

    def around(self, records: Iterable[bytes], **more: object) -> Iterable[bytes]:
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
        start = f'{to_json(head | more)[:-1]},"records":[\n'
        return chain([start.encode()], records, [b"\n]}\n"])

    def _facts(self, linked: LinkedRecord) -> tuple[Iterable[str], list[str]]:
        """The record's facts as JSON text: in full with their keys, and packed."""
        full, packed = {}, []
        checked = self.context.edition.verdicts.get(linked.record.key, ())
        sources: tuple[str, ...] = ()
        closing = "}"
        for fact in linked.facts():
            key, starts = self._keys.get(fact.path) or self._add_field(fact, linked)
            if fact.sources != sources:
                closing, mark = self._backing[sources := fact.sources]
                packed.append(mark)
            if (
                fact.evidence is not NO_EVIDENCE
                or fact.formula
                or fact.field.link
                or fact in checked
            ):
                whole, end, rest = encode(self._fact(fact))
                full[key] = f"{key}{whole}}}"
                if fact.formula:
                    more = self._explanation(fact)
                    rest = f"{rest[:-1]},{to_json(more)[1:]}"
            else:
                whole, end, rest = self._values[fact.value]
                full[key] = f"{key}{whole}{closing}"
            packed.append((starts.get(rest) or self._add_form(fact, rest)) + end)
        return full.values(), packed

    def _add_field(self, fact: Fact, linked: LinkedRecord) -> tuple[str, dict[str, str]]:
        name, anchor = fact.field_name, addresses.fact_anchor(linked.record, fact)
        label = self.context.catalog.fact_label(fact)
        self.fields.setdefault(name, {"label": label, "anchor": anchor})
        return self._keys.setdefault(fact.path, (f"{to_json(name)}:", {}))

    def _add_form(self, fact: Fact, rest: str) -> str:
        self.units[fact.value.unit] = None
        self.forms.append((fact.field_name, rest))
        return self._keys[fact.path][1].setdefault(rest, f"[{len(self.forms) - 1},")

    def _fact(self, fact: Fact) -> Json:
        catalog, data = self.context.catalog, self.context.describer.fact(fact)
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

    def _explanation(self, fact: Fact) -> Json:
        """What only a part says of a derived fact."""
        result = fact.result if isinstance(fact, DerivedFact) else None
        return self.context.explainer.of_fact(fact) | self._about_inputs(fact.inputs, result)

    def _about_inputs(self, inputs: Sequence[Fact], result: Result | None) -> Json:
        """More for each input. The summaries in `counted` replace those marked `isCounted`."""
        counted, summaries = self.context.summaries.counted(inputs, result)

        def about(fact: Fact) -> Json:
            if isinstance(fact, Step):
                return self._about_step(fact)
            return {"isCounted": True} if fact in counted else self.context.explainer.of_fact(fact)

        data: Json = {"aboutInputs": list(map(about, inputs))}
        return data | ({"counted": list(map(self._summary, summaries))} if summaries else {})

    def _about_step(self, step: Step) -> Json:
        """A part of a formula, such as `sum(…)`, with what its card has on a page."""
        if step not in self._steps:
            about, inputs = self.context.summaries.of_step(step, self.context.explainer)
            listed = [self._listed(one) for one in inputs]
            self._steps[step] = about | {"listed": listed}
        return self._steps[step]

    def _listed(self, one: Fact | InputSummary) -> Json:
        if isinstance(one, InputSummary):
            return self._summary(one)
        return self._input(one) | (self._about_step(one) if isinstance(one, Step) else {})

    def _summary(self, summary: InputSummary) -> Json:
        self._note_sources(summary.card["sources"])
        return summary.card | {"doubts": list(map(self._input, summary.doubts))}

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


def _for_scripts(linked: LinkedRecord) -> Json:
    """What only a part says of a record: its id and source columns, and its notes as plain text."""
    own = linked.record.own
    # `?source=` selects by a source's id, whether the record names it so or by its URL.
    skipped = OWN_KEYS if linked.record.source_texts else (*OWN_KEYS, "source", "sources")
    columns = {key: one.value.text for key, one in own.items() if key not in skipped}
    data: Json = {"columns": columns} if columns else {}
    if "notes" in own and not linked.record.has_page:
        data["notes"] = tree.plain_text(linked.prose[own["notes"]])
    return data
