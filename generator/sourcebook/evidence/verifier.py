"""Looks for the figures of records in their sources, one snapshot after another."""

import hashlib
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from copy import copy
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import Folder
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.spans import Span
from sourcebook.base.workers import results_of
from sourcebook.evidence.matching.claims import Claim
from sourcebook.evidence.matching.findings import RANKS, Finding, look_for
from sourcebook.evidence.matching.roster import Roster
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.questions import ClaimWriter, names_in, names_of, note
from sourcebook.evidence.snapshots import find_snapshots
from sourcebook.evidence.verdicts import Verdict, is_figure, unchecked_reason
from sourcebook.expr.working import working_of
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import SOURCES, Conflict, Fact, Record
from sourcebook.records.values import Value

_UNCHECKED = Finding("unchecked")
# With more figures than this, workers share the snapshots, and no index is kept.
_MANY_FIGURES = 2000


class _Question(NamedTuple):
    """One figure to look for. The fields are those of its Verdict."""

    fact: Fact
    claim: Fact | Conflict
    value: Value
    working: str
    sources: Sequence[Record]


class Verifier:
    """Gives records their verdicts."""

    def __init__(
        self, folder: Folder, catalog: Catalog, log: Log, last: "Verifier | None" = None
    ) -> None:
        """If the snapshots and names are those of the `last` verifier, its indexes serve again."""
        self._catalog, self.units = catalog, catalog.settings.units
        self.files = find_snapshots(folder, catalog, log)
        self.has_snapshots = bool(self.files)
        collections = catalog.collections.items() if self.files else ()
        self._names = {name: names_in(collection) for name, collection in collections}
        self._cited_for: dict[str, str] = {}  # By source: its only record, or "" for several.
        for record in catalog if self.files else ():
            for source in catalog.sources(record.named_sources):
                self._cited_for[source.id] = "" if source.id in self._cited_for else record.key
        # A hash, since the preview compares it for each record.
        self._naming = hashlib.sha256(ascii((self._names, self.units)).encode()).digest()
        self._stamps = {
            source: (file.path, file.stamp(), self._cited_for.get(name))
            for name, file in self.files.items()
            for source in catalog.sources([name])
        }
        self.stamp = self._naming, self._stamps  # All that any verdict depends on.
        self._texts: dict[str, str] = {}
        self._pages: dict[str, SnapshotIndex] = {}
        self._rosters: dict[str, Roster] = {}
        if last and last.stamp == self.stamp:
            self._texts, self._pages, self._rosters = last._texts, last._pages, last._rosters
        for file in self.files.values():
            try:
                if file.path not in self._texts:
                    self._texts[file.path] = file.text()
            except Problem as problem:
                problem.hint = "a snapshot is UTF-8 text; `sourcebook snapshot` makes one"
                log.add(problem, Span(file.path))

    def verdicts(
        self, records: Sequence[Record], progress: Progress = no_progress
    ) -> list[Verdict]:
        """The verdicts on these records' figures, in order."""
        questions = [one for record in records for one in self._questions(record)]
        findings = self._findings(questions, progress) if self.files else {}
        verdicts: list[Verdict] = []
        for at, (fact, claim, value, working, sources) in enumerate(questions):
            found = [findings.get((at, one.id), _UNCHECKED) for one in sources]
            source, path, (verdict, line, excerpt, lack, place) = self._best(sources, found)
            verdicts.append(
                Verdict(
                    fact, claim, value, source, verdict, line, excerpt, path, lack, working, place
                )
            )
        if not any(one.working for one in questions):
            return verdicts
        by_claim = groupby(verdicts, lambda one: one.claim)
        return [one for _, group in by_claim for one in _result_or_inputs(list(group))]

    def serves_for(self, edited: Sequence[Record]) -> bool:
        """Whether `stamp` would be the same with these records in place of those with their ids."""
        pairs = ((self._catalog.by_key[new.key], new) for new in edited)
        return all(
            new.collection != SOURCES
            and names_of(old) == names_of(new)
            and old.named_sources.keys() == new.named_sources.keys()
            for old, new in pairs
        )

    def with_catalog(self, catalog: Catalog) -> "Verifier":
        """This verifier after edits that it `serves_for`."""
        verifier = copy(self)
        verifier._catalog = catalog
        return verifier

    def stamp_for(self, record: Record) -> object:
        """All that one record's verdicts depend on."""
        sources = self._catalog.sources(record.named_sources)
        return record, self._naming, sources, [*map(self._stamps.get, sources)]

    def best(self, sources: Sequence[Record], claim: Claim) -> tuple[str, str, Finding]:
        """The source that backs a claim best: its id, its snapshot's path, and what it shows."""
        pages = map(self._page, sources)
        return self._best(sources, [look_for(one, claim) if one else _UNCHECKED for one in pages])

    def _best(self, sources: Sequence[Record], found: list[Finding]) -> tuple[str, str, Finding]:
        at = min(range(len(found)), key=lambda at: _rank(found[at])) if len(found) > 1 else 0
        file = self.files.get(sources[at].id)
        return sources[at].id, file.path if file else "", found[at]

    def _questions(self, record: Record) -> Iterator[_Question]:
        known: dict[tuple[str, ...], list[Record]] = {}  # Most of its facts share their sources.
        for fact in record.written:
            claims: tuple[Fact | Conflict, ...] = fact, *fact.evidence.conflicts
            for claim in claims:
                values = [part for part in claim.value.parts if is_figure(part, fact)]
                notes, names = claim.notes, claim.sources
                if not (values or (notes and note(notes, "quote"))):
                    continue
                if not (sources := known.get(names) or self._catalog.sources(names)):
                    continue
                known[names] = sources
                for value in values or [claim.value]:
                    yield _Question(fact, claim, value, "", sources)
                working = working_of(fact, claim, self._catalog) if notes else None
                if working and working.agrees:  # Wrong arithmetic does not back the value.
                    for value in working.inputs:
                        yield _Question(fact, claim, value, working.text, sources)

    def _findings(
        self, questions: list[_Question], progress: Progress
    ) -> dict[tuple[int, str], Finding]:
        """By the question's position and the source's id."""
        asked: dict[Record, dict[int, _Question]] = {}
        for at, question in enumerate(questions):
            for source in () if unchecked_reason(question.claim) else question.sources:
                if source.id in self.files:
                    asked.setdefault(source, {})[at] = question
        total = sum(map(len, asked.values()))
        is_small = total <= _MANY_FIGURES
        findings: dict[tuple[int, str], Finding] = {}
        parent = os.getpid()

        def report(more: int) -> None:
            if os.getpid() == parent:  # A worker would draw over the parent's bar.
                progress("Verifying", len(findings) + more, total)

        jobs = [partial(self._search, *pair, is_small, report) for pair in asked.items()]
        with closing(results_of(jobs, is_small)) as results:
            for found in results:
                findings |= found
                report(0)
        return findings

    def _search(
        self,
        source: Record,
        questions: dict[int, _Question],
        keeps_index: bool,
        report: Callable[[int], None],
    ) -> dict[tuple[int, str], Finding]:
        if not (page := self._page(source)):
            return {}
        writer: Callable[[str], ClaimWriter] = lru_cache(maxsize=1)(self._writer)
        found: dict[tuple[int, str], Finding] = {}
        for at, (fact, claim, value, working, _) in questions.items():
            report(len(found))
            asked = writer(fact.record).claim(fact, claim, value, bool(working))
            found[at, source.id] = look_for(page, asked)
        if not keeps_index:
            self._pages.pop(source.id).discard()
        return found

    def _writer(self, key: str) -> ClaimWriter:
        record = self._catalog.by_key[key]
        if (name := record.collection) not in self._rosters:
            self._rosters[name] = Roster(self._names[name])
        return ClaimWriter(record, self._rosters[name])

    def _page(self, source: Record) -> SnapshotIndex | None:
        """The index of a source's snapshot, if it has one."""
        file = self.files.get(source.id)
        if not file or file.path not in self._texts:
            return None
        if source.id not in self._pages:
            text, only = self._texts[file.path], self._cited_for.get(source.id, "")
            self._pages[source.id] = SnapshotIndex(
                text, self.units, title=source.name, cited_for=only
            )
        return self._pages[source.id]


def _result_or_inputs(verdicts: list[Verdict]) -> list[Verdict]:
    """A source that gives the result itself backs it, whatever the working started from."""
    own = [one for one in verdicts if not one.working]
    inputs = [one for one in verdicts if one.working]
    is_result_given = all(one.verdict in ("found", "weak") for one in own)
    is_input_missing = any(one.verdict == "missing" for one in inputs)
    return own if not inputs or (is_result_given and is_input_missing) else inputs


def _rank(finding: Finding) -> tuple[int, bool, bool]:
    return RANKS[finding.verdict], finding.lack == "figure", not finding.excerpt
