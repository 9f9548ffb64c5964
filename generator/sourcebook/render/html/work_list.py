"""The evidence page's work list: each fact that needs attention, and why.

The page holds the first rows of each list. `assets/work-list.js` filters all of them, from JSON.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from json.encoder import encode_basestring
from typing import NamedTuple
from urllib.parse import quote

from sourcebook.base.diagnostics import shorten
from sourcebook.base.words import listed, phrase, say
from sourcebook.evidence.matching.findings import Finding
from sourcebook.evidence.survey import unsourced_claims
from sourcebook.evidence.typed_verdicts import TypedVerdict
from sourcebook.evidence.verdicts import Verdict, unchecked_reason
from sourcebook.link import addresses
from sourcebook.records.model import Conflict, Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import Value
from sourcebook.render import checks
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import SiteFile, to_json

# Each list's title and what it holds, the most urgent first.
STATES = {
    "missing": (
        phrase("verdict::Missing"),
        phrase("The saved text of the source does not give this figure."),
    ),
    "weak": (
        phrase("verdict::Weak"),
        phrase("The figure occurs in the source, but nothing shows whose it is."),
    ),
    "unchecked": (
        phrase("verdict::Unchecked"),
        phrase("The figure has a source, but has not been looked for in it."),
    ),
    "unsourced": (phrase("Unsourced"), phrase("The fact names no source.")),
    "disputed": (phrase("Disputed"), phrase("Sources give different values.")),
}
_CHAPTERS = "content/"  # Among the collections in the filter. No collection has this name.
_LONGEST_NOTE = 200
_MOST_ROWS = 500  # Of each list, in the page itself. The script fetches the rest.


class WorkSubject(NamedTuple):
    """What a row is part of, such as a record or a page."""

    name: str
    url: str  # From the site's root.
    caveat: str
    group: str  # What the first filter offers: the name of a collection.
    group_title: str


class WorkItem(NamedTuple):
    """One row of the work list. It holds only text, so it need not come from a record."""

    state: str  # A key of STATES.
    label: str  # Which part of the subject, such as a field's label.
    anchor: str  # Where that part is on the subject's page: empty, or `#` and an id.
    value: str
    sources: tuple[Record, ...] = ()
    note: str = ""  # Why it is listed.


@dataclass
class WorkSummary:
    """What the page shows: the first items of each list, their totals, and the filters' choices."""

    first: dict[str, list[tuple[WorkSubject, WorkItem]]] = field(
        default_factory=lambda: {one: [] for one in STATES}
    )
    totals: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))
    typed: dict[str, int] = field(default_factory=lambda: dict.fromkeys(STATES, 0))  # Of those.
    groups: dict[str, str] = field(default_factory=dict)  # Each with its title.
    sources: dict[Record, int] = field(default_factory=dict)  # Each with its position in the JSON.


class WorkList:
    """The work list of one edition. There may be an item for every fact, so none is made twice."""

    def __init__(self, context: PageContext) -> None:
        self._context = context

    @property
    def summary(self) -> WorkSummary:
        return self._gathered[0]

    def files(self) -> list[SiteFile]:
        return [(addresses.WORK_LIST_JSON, self._gathered[1])]

    @cached_property
    def _gathered(self) -> tuple[WorkSummary, list[bytes]]:
        """The summary, and every item as JSON. What rows share is given once, by its position."""
        summary, urls = WorkSummary(), self._context.urls
        subjects: dict[WorkSubject, int] = {}
        labels: dict[tuple[str, str], int] = {}
        notes: dict[str, int] = {}
        rows = {state: BytesIO() for state in STATES}
        sources: dict[tuple[Record, ...], str] = {}
        for subject, items in work_items(self._context):
            number = subjects.setdefault(subject, len(subjects))
            summary.groups[subject.group] = subject.group_title
            for item in items:
                state, label, anchor, value, named, note = item
                if (earlier := summary.totals[state]) < _MOST_ROWS:
                    summary.first[state].append((subject, item))
                summary.totals[state] = earlier + 1
                summary.typed[state] += subject.group == _CHAPTERS
                if named not in sources:
                    known = summary.sources
                    sources[named] = to_json([known.setdefault(one, len(known)) for one in named])
                row = (
                    f"{',' if earlier else ''}[{number},"
                    f"{labels.setdefault((label, anchor), len(labels))},{encode_basestring(value)},"
                    f"{sources[named]},{notes.setdefault(note, len(notes))}]"
                )
                rows[state].write(row.encode())
        tables = {
            "subjects": [one[:4] for one in subjects],
            "labels": list(labels),
            "sources": [(x.name, urls.of_record(x), x.caveat, x.id) for x in summary.sources],
            "notes": list(notes),
        }
        pieces = [f'{to_json(tables)[:-1]},"rows":{{'.encode()]
        for state, written in rows.items():
            pieces += [f'"{state}":['.encode(), written.getvalue(), b"],"]
        return summary, [*pieces[:-1], b"]}}"]


def work_items(context: PageContext) -> Iterator[tuple[WorkSubject, list[WorkItem]]]:
    """One item for each verdict other than `found`, and for each unsourced or disputed fact."""
    for collection in context.catalog.collections.values():
        for record in collection.records.values():
            if items := _of_record(record, context):
                url, group = context.urls.of_record(record), collection.name
                yield WorkSubject(record.name, url, record.caveat, group, collection.title), items
    for one in context.edition.typed.values():
        if one.sources and one.finding.verdict != "found":
            yield _of_typed(one, context)


def _of_typed(one: TypedVerdict, context: PageContext) -> tuple[WorkSubject, list[WorkItem]]:
    section, finding = one.section, one.finding
    url = context.urls.url(section.page)
    subject = WorkSubject(one.page_title, url, "", _CHAPTERS, say("Typed in the text"))
    anchor = f"#{quote(section.heading.anchor, safe=':')}"
    note = (
        say("The source has no saved text.") if finding.verdict == "unchecked" else _says(finding)
    )
    sources = (context.catalog.source(one.source),)
    return subject, [WorkItem(finding.verdict, section.title, anchor, one.value, sources, note)]


def _of_record(record: Record, context: PageContext) -> list[WorkItem]:
    catalog = context.catalog

    def item(
        state: str, fact: Fact, value: Value, named: tuple[Record, ...], note: str
    ) -> WorkItem:
        label, anchor = context.place_of(fact)
        return WorkItem(state, label, anchor, shorten(reader_text(value)), named, note)

    unsaved = say("The source has no saved text.")  # In many projects, that is every figure.
    items = [
        item(x.verdict, x.fact, x.value, (catalog.source(x.source),), _verdict_note(x, unsaved))
        for x in context.edition.every_verdict(record)
        if x.verdict != "found"
    ]
    for fact, claim in unsourced_claims(record):
        items.append(item("unsourced", fact, claim.value, (), _role(claim)))
    for fact in record.written:
        if conflicts := fact.evidence.conflicts:
            names = (*fact.sources, *(name for one in conflicts for name in one.sources))
            note = " ".join(_conflict_note(one, context) for one in conflicts)
            items.append(item("disputed", fact, fact.value, tuple(catalog.sources(names)), note))
    return items


def _role(claim: Fact | Conflict) -> str:
    return say("A conflicting value, which is not used.") if isinstance(claim, Conflict) else ""


def _verdict_note(verdict: Verdict, unsaved: str) -> str:
    if verdict.verdict == "unchecked" and verdict.claim is verdict.fact and not verdict.fact.notes:
        return unsaved
    sentences = [_role(verdict.claim)]
    if verdict.working:
        sentences.append(say("An input of {formula}.", formula=verdict.working))
    if verdict.verdict != "unchecked":
        sentences += [_says(verdict), checks.advice(verdict)]
    elif not (reason := unchecked_reason(verdict.claim)):
        sentences.append(unsaved)
    elif reason.lower() in ("true", "yes"):
        sentences.append(say("Marked as unchecked."))
    else:
        sentences.append(
            say("Marked as unchecked: {reason}", reason=shorten(reason, _LONGEST_NOTE))
        )
    return " ".join(filter(None, sentences))


def _says(verdict: Verdict | Finding) -> str:
    excerpt, place = shorten(verdict.excerpt, _LONGEST_NOTE), checks.place_words(verdict)
    words = excerpt and say("The source says: “{excerpt}”", excerpt=excerpt)
    return f"{words} ({place})" if place else words


def _conflict_note(conflict: Conflict, context: PageContext) -> str:
    value = shorten(reader_text(conflict.value))
    if names := [one.name for one in context.catalog.sources(conflict.sources)]:
        return say("Also given: {value}, by {sources}.", value=value, sources=listed(names))
    return say("Also given: {value}.", value=value)
