"""Checks each sourced figure against its snapshots: `found`, `weak`, `unchecked` or `missing`."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sourcebook.base.diagnostics import Log, Problem, Severity, shorten
from sourcebook.base.files import Folder
from sourcebook.base.spans import Span
from sourcebook.evidence.matching.findings import Finding, Lack, Outcome, look_for
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.snapshots import find_snapshots
from sourcebook.expr.working import working_of
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Conflict, Fact, Record, written_facts
from sourcebook.records.values import Kind, Value

# Lower is better. `unchecked` beats `missing`: the source with no snapshot may hold the figure.
_RANKS = {"found": 0, "weak": 1, "unchecked": 2, "missing": 3}
_UNCHECKED = Finding("unchecked")


@dataclass(frozen=True, slots=True)
class Verdict:
    """The outcome of looking for one figure in its sources."""

    fact: Fact
    claim: Fact | Conflict  # The fact itself, or one of its `conflicts`.
    value: Value  # The claim's value, one item of it, or one figure of its working.
    source: str  # The id of the source with the best outcome.
    verdict: Outcome
    line: int | None = None  # In the snapshot.
    excerpt: str = ""  # Around the match, or around the nearest figure of that kind.
    snapshot: str = ""  # The path of the source's snapshot.
    lack: Lack = ""  # For `missing`: what was not found.
    working: str = ""  # If `value` is a figure in the claim's `formula`: that formula.


class Verifier:
    """Gives records their verdicts. It indexes a snapshot on first use and caches the index."""

    def __init__(self, folder: Folder, catalog: Catalog, log: Log) -> None:
        self._catalog = catalog
        self.files = find_snapshots(folder, catalog, log)
        self.has_snapshots = bool(self.files)
        # Changes when any snapshot does. It is a hash, since the preview compares it for each
        # record.
        stamps = [(name, file.path, file.stamp()) for name, file in self.files.items()]
        self.stamp = hashlib.sha256(ascii(stamps).encode()).digest()
        self._texts: dict[str, str] = {}
        for file in self.files.values():
            try:
                self._texts[file.path] = file.text()
            except Problem as problem:
                problem.hint = "a snapshot is UTF-8 text; `sourcebook snapshot` makes one"
                log.add(problem, Span(file.path))
        self._pages: dict[str, SnapshotIndex] = {}
        self._findings: dict[tuple[object, ...], Finding] = {}

    def verdicts(self, record: Record) -> list[Verdict]:
        found: list[Verdict] = []
        for fact in written_facts(record):
            if fact.sources:
                found += self._judge(fact, fact, fact.evidence.notes)
            for conflict in fact.evidence.conflicts:
                found += self._judge(fact, conflict, conflict.notes)
        return found

    def _judge(
        self, fact: Fact, claim: Fact | Conflict, notes: Mapping[str, Value]
    ) -> list[Verdict]:
        quote = _note(notes, "quote")
        values = [part for part in claim.value.parts if part.kind is Kind.AMOUNT]
        if not (values or quote) or not (sources := self._catalog.sources(claim.sources)):
            return []
        is_exempt = _note(notes, "unchecked").lower() not in ("", "false", "no")

        def judge(value: Value, is_item: bool, working: str = "") -> Verdict:
            best, decider = _UNCHECKED, sources[0].id
            for source in () if is_exempt else sources:
                finding = self._find(source.id, fact, value, quote, is_item)
                if source is sources[0] or _rank(finding) < _rank(best):
                    best, decider = finding, source.id
            path = self.files[decider].path if decider in self.files else ""
            verdict, line, excerpt, lack = best
            return Verdict(fact, claim, value, decider, verdict, line, excerpt, path, lack, working)

        own = [judge(value, value is not claim.value) for value in values or [claim.value]]
        working = working_of(fact, claim, self._catalog) if notes else None
        if not (working and working.agrees):  # Wrong arithmetic does not back the value.
            return own
        inputs = [judge(one, len(working.inputs) > 1, working.text) for one in working.inputs]
        # A source that gives the result itself backs it, whatever the working started from.
        is_result_given = all(one.verdict in ("found", "weak") for one in own)
        return own if is_result_given and any(x.verdict == "missing" for x in inputs) else inputs

    def _find(self, source: str, fact: Fact, value: Value, quote: str, is_item: bool) -> Finding:
        if not (page := self._page(source)):
            return _UNCHECKED
        key = (page, value, quote, fact.path[-1], is_item)
        if key not in self._findings:
            self._findings[key] = look_for(page, value, quote, str(fact.path[-1]), is_item)
        return self._findings[key]

    def _page(self, source: str) -> SnapshotIndex | None:
        file = self.files.get(source)
        if not file or file.path not in self._texts:
            return None
        if file.path not in self._pages:
            self._pages[file.path] = SnapshotIndex(
                self._texts[file.path], self._catalog.settings.units
            )
        return self._pages[file.path]


def _note(notes: Mapping[str, Value], key: str) -> str:
    return notes[key].text if key in notes and not notes[key].is_missing else ""


def _rank(finding: Finding) -> tuple[int, bool]:
    return _RANKS[finding.verdict], not finding.excerpt


def worst_by_claim(verdicts: Iterable[Verdict]) -> dict[Fact | Conflict, Verdict]:
    """One verdict for each claim. A list has one for each item, and the worst is kept."""
    return {one.claim: one for one in sorted(verdicts, key=lambda one: _RANKS[one.verdict])}


def report_missing(verdicts: Iterable[Verdict], log: Log, severity: Severity) -> None:
    for verdict in verdicts:
        if verdict.verdict == "missing":
            problem = Problem("missing-figure", *_explained(verdict))
            log.add(problem, verdict.claim.origin.span, severity)


def _explained(verdict: Verdict) -> tuple[str, str]:
    """The message and the hint for a `missing` verdict."""
    name, value = verdict.fact.field_name, shorten(verdict.value.text)
    if verdict.working:
        name = f"the working of {name}"
    snapshot = f"the snapshot of {verdict.source}"
    there = f'"{verdict.excerpt}" ({verdict.snapshot}:{verdict.line})'
    if verdict.lack == "agreement":
        verb = "uses" if verdict.working else "is"
        return (
            f"{name} {verb} {value}, but its quote gives another figure",
            f"the source says {there}",
        )
    if verdict.lack == "quote":
        hint = f"copy it word for word from {there if verdict.excerpt else verdict.snapshot}"
        return f"the quote for {name} is not in {snapshot}", hint
    hint = f"{verdict.snapshot} has no figure of that kind"
    if verdict.excerpt:
        hint = f"the nearest is {there}"
    advice = "correct the value or its source, or add `unchecked: <reason>`"
    return (
        f"{value} ({'in ' * bool(verdict.working)}{name}) is not in {snapshot}",
        f"{hint}; {advice}",
    )
