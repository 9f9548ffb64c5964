"""The evidence page: the work list, the counts for each collection, gaps, and sources by age."""

import re
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.names import natural_key
from sourcebook.base.spans import Keys
from sourcebook.base.words import phrase, say
from sourcebook.evidence.survey import survey
from sourcebook.expr.ordering import sort_order
from sourcebook.link import addresses
from sourcebook.records.catalog import Collection
from sourcebook.records.model import SOURCES, Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import NOT_ESTABLISHED
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.inline import PageLink, escape, status_flag
from sourcebook.render.html.pages import PageBody, TocEntry
from sourcebook.render.html.phrases import listed_html, say_html
from sourcebook.render.html.work_list import STATES, WorkList, WorkSummary
from sourcebook.workspace import Edition

_MEASURES = (
    phrase("Facts"),
    phrase("Sourced"),
    phrase("Found"),
    phrase("verdict::Missing"),
    phrase("Disputed"),
    phrase("n/d"),
)
_LATER_SECTIONS = {
    "collections": phrase("By collection"),
    "gaps": phrase("Still not established"),
    "access": phrase("Sources by last access"),
}
# The most records listed for one field. Without a limit the page grows with records times fields.
_MOST_NAMED = 200
_MOST_ROWS_NAMED = 10  # The same for records without pages. More get one link to the index.
# If this many lack a field, and ten times as many as have it, name the others.
_FEWEST_UNNAMED = 20


class Gap(NamedTuple):
    """A field that is n/d in some records: its label, how many lack it, and links to them."""

    label: str
    records: int
    names: Markup


class WorkSection(NamedTuple):
    """One list of the work list, as templates see it."""

    state: str
    anchor: str
    title: str
    meaning: str
    total: int
    headings: tuple[str, str]  # Of the columns for the subject and the fact.
    rows: list[tuple[Markup, PageLink, str, Markup, str]]  # Subject, fact, value, sources, note.


def evidence_body(context: PageContext, work_list: WorkList) -> PageBody:
    writer = HtmlWriter(addresses.EVIDENCE_PAGE, context)
    edition, counts, gaps, conflicts = context.edition, [], [], []
    for collection in context.catalog.collections.values():
        if collection.name == SOURCES:
            continue
        link = writer.link_to(collection.title, addresses.collection_page(collection.name))
        facts = survey(collection, edition.every_verdict if edition.verdicts else lambda _: ())
        fields = [_gap(collection, path, settled, writer) for path, settled in facts.gaps.items()]
        unknown = sum(gap.records for gap in fields)
        row = [facts.known, facts.sourced, facts.found, facts.missing, len(facts.disputed), unknown]
        counts.append((link, row))
        gaps += [(link, fields)] if fields else []
        if context.templates.own:  # The built-in template has these in the work list.
            conflicts += [_conflict(fact, writer) for fact in facts.disputed]
    summary = work_list.summary
    work = [_section(state, summary, writer) for state in STATES]
    sources = {source.id: source.name for source in summary.sources}
    verdicts = (
        one
        for each in edition.verdicts
        for one in edition.every_verdict(context.catalog.by_key[each])
    )
    typed = [one for one in edition.typed.values() if one.sources]
    found = sum(one.verdict == "found" for one in verdicts)
    found += sum(one.finding.verdict == "found" for one in typed)
    html = context.templates.render(
        "evidence.html",
        work=work,
        found=found,
        uncited=len(edition.typed) - len(typed),
        work_groups=list(summary.groups.items()),
        work_sources=sorted(sources.items(), key=lambda one: one[1].casefold()),
        work_url=Markup(writer.href(addresses.WORK_LIST_JSON)),
        measures=[say(one) for one in _MEASURES],
        counts=counts,
        totals=[sum(column) for column in zip(*(row for _, row in counts), strict=True)],
        has_snapshots=bool(context.edition.verdicts),
        conflicts=conflicts,
        gaps=gaps,
        sources=_by_access(context.edition, writer),
    )
    contents = [TocEntry(1, say("Evidence"), "evidence")]
    contents += [TocEntry(2, one.title, one.anchor) for one in work]
    contents += [TocEntry(2, say(title), anchor) for anchor, title in _LATER_SECTIONS.items()]
    # A project's own template may have other sections.
    contents = [one for one in contents if re.search(rf"\bid=[\"']?{one.anchor}\b", html)]
    return PageBody(str(html) + writer.cards.element(), contents)


def _section(state: str, summary: WorkSummary, writer: HtmlWriter) -> WorkSection:
    rows = []
    for owner, item in summary.first[state]:
        name, href = escape(owner.name), escape(writer.root + owner.url)
        subject = f'<a href="{href}" class="sb-record"{status_flag(owner.caveat)}>{name}</a>'
        fact = PageLink(item.label, Markup(href + item.anchor))
        sources = listed_html(map(writer.record_link, item.sources))
        rows.append((Markup(subject), fact, item.value, sources, item.note))
    title, meaning = STATES[state]
    anchor = "conflicts" if state == "disputed" else state
    total, headings = summary.totals[state], _headings(summary.typed[state], summary.totals[state])
    return WorkSection(state, anchor, say(title), say(meaning), total, headings, rows)


def _headings(typed: int, total: int) -> tuple[str, str]:
    if not typed:
        return say("Record"), say("Fact")
    if typed == total:
        return say("Document"), say("Section")
    return say("Record or document"), say("Fact or section")


def _gap(collection: Collection, path: Keys, settled: set[Record], writer: HtmlWriter) -> Gap:
    count = len(collection.records) - len(settled)
    label = writer.catalog.label(collection.settings.root, path)
    if not collection.settings.pages and count > _MOST_ROWS_NAMED and len(path) == 1:
        target = addresses.index_target(collection.name, [(str(path[0]), "n/d")])
        text = escape(say("Show in the index"))
        return Gap(label, count, Markup(f'<a href="{writer.href(*target)}">{text}</a>'))
    if 0 < len(settled) <= min(count // 10, _MOST_NAMED) and count >= _FEWEST_UNNAMED:
        holders = map(writer.record_link, sorted(settled, key=lambda one: natural_key(one.id)))
        return Gap(label, count, say_html("All but {records}", records=listed_html(holders)))
    lacking = (record for record in collection.records.values() if record not in settled)
    names = [writer.record_link(one) for one in islice(lacking, _MOST_NAMED)]
    if count > _MOST_NAMED:
        names.append(escape(say("{count} more", count=count - _MOST_NAMED)))
    return Gap(label, count, listed_html(names, with_and=count > _MOST_NAMED))


def _conflict(fact: Fact, writer: HtmlWriter) -> list[Markup]:
    """The cells of a row of conflicts: record, fact, the value used, and the other values."""
    catalog = writer.catalog

    def stated(html: str, names: tuple[str, ...]) -> str:
        sources = listed_html(map(writer.record_link, catalog.sources(names)))
        return f"{html}<br /><small>{sources}</small>" if sources else html

    others = (
        stated(escape(reader_text(one.value)), one.sources) for one in fact.evidence.conflicts
    )
    return [
        Markup(writer.record_link(catalog.by_key[fact.record])),
        Markup(escape(catalog.fact_label(fact))),
        Markup(stated(writer.fact(fact), fact.sources)),
        Markup("<br />".join(others)),
    ]


def _by_access(edition: Edition, writer: HtmlWriter) -> list[tuple[str, Markup, int]]:
    """For each source in use, oldest access first: date, link, and number of records."""
    dates, lines = [], []
    for source in edition.catalog.all_sources():
        accessed, resting = source.fact("accessed"), edition.resting_on.get(source.id, ())
        if accessed or resting or source.key in edition.used_in:
            dates.append(accessed.value if accessed else NOT_ESTABLISHED)
            lines.append((reader_text(dates[-1]), Markup(writer.record_link(source)), len(resting)))
    return [lines[at] for at in sort_order(dates, strict=False)]
