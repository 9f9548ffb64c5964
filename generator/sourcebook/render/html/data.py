"""Facts and sources as JSON: what evidence cards, the compare page and downloads read."""

import json
import zlib
from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from sourcebook.base.vocabulary import status_word
from sourcebook.compose.references import date_of, source_url
from sourcebook.evidence.matching.findings import Finding
from sourcebook.evidence.typed_verdicts import TypedVerdict
from sourcebook.evidence.verdicts import Verdict
from sourcebook.expr.assertions import fact_name
from sourcebook.expr.result import Result
from sourcebook.link.addresses import Urls
from sourcebook.records.model import NO_EVIDENCE, Conflict, Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Value
from sourcebook.render import checks
from sourcebook.workspace import Edition

Json = dict[str, Any]
SiteFile = tuple[str, Iterable[bytes]]  # A path in the site, and its content in pieces.
to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def compressed(json_text: bytes) -> list[bytes]:
    """The content of a `.bin` file, which `fetchCompressed` in `assets/dom.js` reads."""
    return [zlib.compress(json_text, 3)]


def text_data(value: Value) -> Json:
    """The value's `text`, and as `shown` what readers see if their language makes that differ."""
    shown = reader_text(value)
    return {"text": value.text} if shown == value.text else {"text": value.text, "shown": shown}


def value_data(value: Value) -> Json:
    data = text_data(value)
    if value.kind is Kind.AMOUNT:
        data["value"] = _json_number(value.number)
        if value.unit is not ONE:
            data["unit"] = value.unit.text
        if value.unit.zero:
            data["zero"] = float(value.unit.zero)
        if value.spread:
            data["low"], data["high"] = _json_number(value.low), _json_number(value.high)
        if value.rough:
            data["rough"] = True
    elif value.kind is Kind.LIST:
        data["items"] = [value_data(item) for item in value.items]
    return data


def _json_number(exact: Fraction) -> int | float:
    if exact.denominator == 1:
        return exact.numerator
    number = float(exact)
    return int(exact) if number.is_integer() else number


class Describer:
    """Describes the facts and sources of one edition."""

    def __init__(self, edition: Edition, urls: Urls) -> None:
        self.edition, self.catalog, self.urls = edition, edition.catalog, urls
        self._ids: dict[tuple[str, ...], list[str]] = {}
        self._sources: dict[Record, Json] = {}

    def source_ids(self, names: tuple[str, ...]) -> list[str]:
        if names not in self._ids:
            self._ids[names] = [source.id for source in self.catalog.sources(names)]
        return self._ids[names]

    def source(self, source: Record) -> Json:
        if source in self._sources:
            return self._sources[source]
        data = {
            "name": source.name,
            "page": self.urls.of_record(source),
            "url": source_url(source),
            "publisher": source.text("publisher") or source.text("venue"),
            "accessed": date_of(source, "accessed"),
            "status": source.status,
        }
        return self._sources.setdefault(source, {key: text for key, text in data.items() if text})

    def fact(self, fact: Fact) -> Json:
        data = value_data(fact.value)
        if fact.path == ("status",) and (word := status_word(fact.value.text)) != fact.value.text:
            data["shown"] = word
        if fact.formula:
            data["formula"] = fact.formula
        if names := tuple(fact.all_sources()) if fact.formula else fact.sources:
            data["sources"] = self.source_ids(names)
        if (evidence := fact.evidence) is not NO_EVIDENCE:
            if evidence.notes:
                data["notes"] = {key: value.text for key, value in evidence.notes.items()}
            if evidence.searched:
                data["searched"] = self.source_ids(evidence.searched)
            if evidence.conflicts:
                data["conflicts"] = [self._conflict(fact, one) for one in evidence.conflicts]
        return data | self._verdict(fact, fact) if self.edition.verdicts else data

    def result(self, result: Result) -> Json:
        """A result in the form of a fact. `disputed` names the facts beneath it with conflicts."""
        if result.fact:
            data = self.fact(result.fact)
        else:
            data = value_data(result.value) | (
                {"formula": result.formula} if result.formula else {}
            )
        if (result.via or not result.fact) and (names := tuple(result.sources())):
            data["sources"] = self.source_ids(names)
        if disputed := [fact_name(one) for one in result.disputed() if one is not result.fact]:
            data["disputed"] = disputed
        return data

    def _conflict(self, fact: Fact, conflict: Conflict) -> Json:
        data = value_data(conflict.value) | {"sources": self.source_ids(conflict.sources)}
        if conflict.notes:
            data["notes"] = {key: value.text for key, value in conflict.notes.items()}
        return data | self._verdict(fact, conflict)

    def _verdict(self, fact: Fact, claim: Fact | Conflict) -> Json:
        verdict = self.edition.verdict(fact, claim)
        if verdict is None:
            return {}
        checked_input = verdict.working and reader_text(verdict.value)
        return self._check(
            verdict, verdict.source, input=checked_input, advice=checks.advice(verdict)
        )

    def typed(self, verdict: TypedVerdict) -> Json:
        """A figure that is typed in a chapter. If a source holds it, the others are left out."""
        is_held = verdict.finding.verdict in ("found", "weak")
        ids = [verdict.source, *(one.id for one in verdict.sources if not is_held)]
        data = {"text": verdict.value, "isTyped": True, "sources": list(dict.fromkeys(ids))}
        return data | self._check(verdict.finding, verdict.source)

    def _check(self, verdict: Verdict | Finding, source_id: str, **more: str) -> Json:
        data = {"verdict": verdict.verdict, "excerpt": verdict.excerpt, **more}
        data["place"] = checks.place_words(verdict)
        if source := self.catalog.find_source(source_id):
            data["passage"] = checks.passage_url(verdict, source_url(source))
        return {key: text for key, text in data.items() if text}
