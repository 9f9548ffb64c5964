"""The evidence page: how well the site's facts are backed, and what is still open."""

from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.located import Keys
from sourcebook.evidence.survey import survey
from sourcebook.expr.ordering import sort_order
from sourcebook.link import addresses
from sourcebook.link.book import Book
from sourcebook.records.catalog import Collection
from sourcebook.records.model import SOURCES, Fact, Record
from sourcebook.records.values import NOT_ESTABLISHED
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.inline import escape
from sourcebook.render.html.pages import Body, Entry, Press, link_to

_MEASURES = ("Facts", "Sourced", "Found", "Not found", "Disputed", "n/d")
_CONTENTS = [
    Entry(1, "Evidence", "evidence"),
    Entry(2, "Conflicts", "conflicts"),
    Entry(2, "Still not established", "gaps"),
    Entry(2, "Sources by last access", "access"),
]
# Past this many names a field's list gives the rest as a count, or the page would grow as
# records times fields.
_MOST_NAMED = 200


class Gap(NamedTuple):
    label: str
    records: int
    names: Markup


def evidence_body(press: Press) -> Body:
    writer = press.writer(addresses.EVIDENCE_PAGE)
    counts, gaps, conflicts = [], [], []
    for collection in press.catalog.collections.values():
        if collection.name == SOURCES:
            continue
        link = link_to(writer, collection.title, addresses.collection_page(collection.name))
        facts = survey(collection, press.edition.verdicts)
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
    html = press.templates.render(
        "evidence.html",
        measures=_MEASURES,
        counts=counts,
        totals=[sum(column) for column in zip(*(row for _, row in counts), strict=True)],
        has_snapshots=bool(press.edition.verdicts),
        conflicts=conflicts,
        gaps=gaps,
        sources=_by_access(press.book, writer),
    )
    return Body(str(html) + writer.cards.element(), _CONTENTS)


def _gap(collection: Collection, path: Keys, settled: set[Record], writer: Writer) -> Gap:
    count = len(collection.records) - len(settled)
    lacking = (record for record in collection.records.values() if record not in settled)
    names = ", ".join(map(writer.record_link, islice(lacking, _MOST_NAMED)))
    if count > _MOST_NAMED:
        names += f" and {count - _MOST_NAMED:,} more"
    return Gap(writer.catalog.label(collection.settings.root, path), count, Markup(names))


def _conflict(fact: Fact, writer: Writer) -> list[Markup]:
    """The record, the fact, the figure that is used, and the others."""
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


def _by_access(book: Book, writer: Writer) -> list[tuple[str, Markup, int]]:
    """The sources in use, those read longest ago first: date, link, and records that rest on it."""
    dates, lines = [], []
    for source in book.catalog.all_sources():
        accessed, resting = source.fact("accessed"), book.resting_on.get(source.id, ())
        if accessed or resting or source.key in book.used_in:
            dates.append(accessed.value if accessed else NOT_ESTABLISHED)
            lines.append((dates[-1].text, Markup(writer.record_link(source)), len(resting)))
    return [lines[at] for at in sort_order(dates, strict=False)]
