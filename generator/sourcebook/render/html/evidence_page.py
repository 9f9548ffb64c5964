"""The evidence page: how well the site's facts are backed, and what is still open."""

from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.spans import Keys
from sourcebook.evidence.survey import survey
from sourcebook.expr.ordering import sort_order
from sourcebook.link import addresses
from sourcebook.records.catalog import Collection
from sourcebook.records.model import SOURCES, Fact, Record
from sourcebook.records.values import NOT_ESTABLISHED
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.inline import escape
from sourcebook.render.html.pages import PageBody, TocEntry
from sourcebook.workspace import Edition

_MEASURES = ("Facts", "Sourced", "Found", "Not found", "Disputed", "n/d")
_CONTENTS = [
    TocEntry(1, "Evidence", "evidence"),
    TocEntry(2, "Conflicts", "conflicts"),
    TocEntry(2, "Still not established", "gaps"),
    TocEntry(2, "Sources by last access", "access"),
]
# The most records listed for one field. Without a limit the page grows with records times fields.
_MOST_NAMED = 200
_MOST_ROWS_NAMED = 10  # The same for records without pages. More get one link to the index.


class Gap(NamedTuple):
    """A field that is n/d in some records: its label, how many lack it, and links to them."""

    label: str
    records: int
    names: Markup


def evidence_body(context: PageContext) -> PageBody:
    writer = HtmlWriter(addresses.EVIDENCE_PAGE, context)
    counts, gaps, conflicts = [], [], []
    for collection in context.catalog.collections.values():
        if collection.name == SOURCES:
            continue
        link = writer.link_to(collection.title, addresses.collection_page(collection.name))
        facts = survey(collection, context.edition.verdicts)
        fields = [_gap(collection, path, settled, writer) for path, settled in facts.gaps.items()]
        unknown = sum(gap.records for gap in fields)
        counts.append(
            (
                link,
                [
                    facts.known,
                    facts.sourced,
                    facts.found,
                    facts.missing,
                    len(facts.disputed),
                    unknown,
                ],
            )
        )
        gaps += [(link, fields)] if fields else []
        conflicts += [_conflict(fact, writer) for fact in facts.disputed]
    html = context.templates.render(
        "evidence.html",
        measures=_MEASURES,
        counts=counts,
        totals=[sum(column) for column in zip(*(row for _, row in counts), strict=True)],
        has_snapshots=bool(context.edition.verdicts),
        conflicts=conflicts,
        gaps=gaps,
        sources=_by_access(context.edition, writer),
    )
    return PageBody(str(html) + writer.cards.element(), _CONTENTS)


def _gap(collection: Collection, path: Keys, settled: set[Record], writer: HtmlWriter) -> Gap:
    count = len(collection.records) - len(settled)
    label = writer.catalog.label(collection.settings.root, path)
    if not collection.settings.pages and count > _MOST_ROWS_NAMED and len(path) == 1:
        target = addresses.index_target(collection.name, [(str(path[0]), "n/d")])
        return Gap(label, count, Markup(f'<a href="{writer.href(*target)}">Show in the index</a>'))
    lacking = (record for record in collection.records.values() if record not in settled)
    names = ", ".join(map(writer.record_link, islice(lacking, _MOST_NAMED)))
    if count > _MOST_NAMED:
        names += f" and {count - _MOST_NAMED:,} more"
    return Gap(label, count, Markup(names))


def _conflict(fact: Fact, writer: HtmlWriter) -> list[Markup]:
    """The cells of a row of conflicts: record, fact, the value used, and the other values."""
    catalog = writer.catalog

    def stated(html: str, names: tuple[str, ...]) -> str:
        sources = ", ".join(map(writer.record_link, catalog.sources(names)))
        return f"{html}<br /><small>{sources}</small>" if sources else html

    others = (stated(escape(one.value.text), one.sources) for one in fact.evidence.conflicts)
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
            lines.append((dates[-1].text, Markup(writer.record_link(source)), len(resting)))
    return [lines[at] for at in sort_order(dates, strict=False)]
