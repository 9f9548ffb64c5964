"""The evidence that a page carries for its values and citations to open."""

from collections.abc import Hashable, Iterable, Sequence

from sourcebook.expr.result import Result, Step
from sourcebook.link.addresses import fact_anchor
from sourcebook.link.labels import Labels
from sourcebook.records.model import Fact
from sourcebook.render.html.data import Describer, Json, to_json
from sourcebook.render.html.many_rows import RowSummaries, doubtful

_MOST_LISTED = 12  # With more inputs of one field, a card gives a summary of them.
_MOST_LEFT_OUT = 5


class Cards:
    """The cards of one page. An element names its card by number, and a card its inputs."""

    def __init__(self, describer: Describer, summaries: RowSummaries, labels: Labels) -> None:
        self.describer, self.summaries, self.labels = describer, summaries, labels
        self._cards: list[Json] = []
        self._numbers: dict[Hashable, int] = {}
        self._summarised: dict[tuple[Fact, ...], list[int]] = {}
        self._records: dict[str, Json] = {}
        self._sources: set[str] = set()

    def number(self, result: Result) -> int:
        """The position of the result's card."""
        if (fact := result.fact) and not result.via:
            return self._fact_number(fact)
        first, *rest = result.inputs
        if isinstance(first, Step) and first.formula == result.formula and not rest:
            return self._add(self._step_card(first) | {"text": result.value.text})
        card = {"text": result.value.text, "inputs": self._input_numbers(result.inputs)}
        return self._add(card | ({"formula": result.formula} if result.formula else {}))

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
        if isinstance(fact, Step):
            if fact not in self._numbers:
                self._numbers[fact] = self._add(self._step_card(fact))
            return self._numbers[fact]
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
                card["inputs"] = self._input_numbers(fact.inputs)
            if fact.record not in self._records:
                page = describer.urls.of_record(record)
                self._records[record.key] = {
                    "name": record.name,
                    "page": page,
                    "status": record.status,
                }
            self.add_sources(describer.source_ids(tuple(fact.all_sources())))
            self._numbers[key] = self._add(card)
        return self._numbers[key]

    def _step_card(self, step: Step) -> Json:
        inputs = self._input_numbers(step.rows)
        card: Json = {"text": step.value.text, "formula": step.formula, "inputs": inputs}
        if step.left_out:
            keys = list(dict.fromkeys(filter(None, step.left_out)))
            names = [self.describer.catalog.by_key[key].name for key in keys[:_MOST_LEFT_OUT]]
            card["leftOut"] = {
                "count": len(step.left_out),
                "names": names,
                "more": len(keys) - len(names),
            }
        return card

    def _input_numbers(self, facts: Sequence[Fact]) -> list[int]:
        """A card for each fact, except that many facts of one field share a summary."""
        if len(facts) <= _MOST_LISTED:
            return list(map(self._fact_number, facts))
        by_field: dict[Hashable, list[Fact]] = {}
        for fact in facts:
            keys = (key for key in fact.path if isinstance(key, str))
            field = fact if isinstance(fact, Step) else (fact.record.partition("/")[0], *keys)
            by_field.setdefault(field, []).append(fact)
        if all(len(same) <= _MOST_LISTED for same in by_field.values()):
            return list(map(self._fact_number, facts))
        return [number for same in by_field.values() for number in self._summary(tuple(same))]

    def _summary(self, facts: tuple[Fact, ...]) -> list[int]:
        if len(facts) <= _MOST_LISTED:
            return list(map(self._fact_number, facts))
        if facts not in self._summarised:
            card = self.summaries.summary(facts)
            self.add_sources(card["sources"])
            doubts = map(self._fact_number, dict.fromkeys(doubtful(facts, self.describer)))
            self._summarised[facts] = [self._add(card | {"doubts": list(doubts)})]
        return self._summarised[facts]

    def _add(self, card: Json) -> int:
        self._cards.append(card)
        return len(self._cards) - 1
