"""The evidence that a page carries for its values and citations to open."""

from collections.abc import Hashable, Iterable

from sourcebook.expr.result import Result
from sourcebook.link.addresses import fact_anchor
from sourcebook.link.labels import Labels
from sourcebook.records.model import Fact
from sourcebook.render.html.data import Describer, Json, to_json


class Cards:
    def __init__(self, describer: Describer, labels: Labels) -> None:
        self.describer, self.labels = describer, labels
        self._cards: list[Json] = []
        self._numbers: dict[Hashable, int] = {}
        self._records: dict[str, Json] = {}
        self._sources: set[str] = set()

    def number(self, result: Result) -> int:
        """The position of the result's card. A derived one lists those of its inputs."""
        if (fact := result.fact) and not result.via:
            return self._fact_number(fact)
        card = {
            "text": result.value.text,
            "inputs": [self._fact_number(one) for one in result.inputs],
        }
        self._cards.append(card | ({"formula": result.formula} if result.formula else {}))
        return len(self._cards) - 1

    def add_sources(self, ids: Iterable[str]) -> None:
        self._sources.update(ids)

    def element(self) -> str:
        if not (self._cards or self._sources):
            return ""
        describer = self.describer
        sources = {
            one: describer.source(describer.catalog.source(one))
            | {"label": self.labels.by_id.get(one, "")}
            for one in sorted(self._sources)
        }
        data = to_json({"cards": self._cards, "records": self._records, "sources": sources})
        # Not in a <script>: Material's instant navigation runs those, whatever their type.
        for mark in "&'<>":
            data = data.replace(mark, f"\\u{ord(mark):04x}")
        return f"<div hidden class=\"sb-evidence\" data-json='{data}'></div>"

    def _fact_number(self, fact: Fact) -> int:
        # Each chapter works out a derived fact for itself, and all of these share one card.
        key = (fact.record, fact.path) if fact.formula else fact
        if key not in self._numbers:
            describer = self.describer
            card, record = describer.fact(fact), describer.catalog.by_key[fact.record]
            card |= {
                "record": fact.record,
                "label": describer.catalog.fact_label(fact),
                "anchor": fact_anchor(record, fact),
            }
            if fact.formula:
                card["inputs"] = [self._fact_number(one) for one in fact.inputs]
            if fact.record not in self._records:
                page = describer.urls.of_record(record)
                self._records[record.key] = {
                    "name": record.name,
                    "page": page,
                    "status": record.status,
                }
            self.add_sources(describer.source_ids(tuple(fact.all_sources())))
            self._numbers[key] = len(self._cards)
            self._cards.append(card)
        return self._numbers[key]
