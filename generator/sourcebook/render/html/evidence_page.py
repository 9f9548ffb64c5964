"""The evidence page: how well the site's facts are backed, and what is still open."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.expr.ordering import sort_order
from sourcebook.expr.result import of_fact
from sourcebook.link import addresses
from sourcebook.prose import nodes as n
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
    counts, gaps = [], []
    disputed: list[Fact] = []
    for collection in press.catalog.collections.values():
        if collection.name != SOURCES:
            link = link_to(writer, collection.title, addresses.collection_page(collection.name))
            count, open_fields = _survey(collection, press, writer, disputed)
            counts.append((link, [count[measure] for measure in _MEASURES]))
            gaps += [(link, open_fields)] if open_fields else []
    html = press.templates.render(
        "evidence.html",
        measures=_MEASURES,
        counts=counts,
        totals=[sum(column) for column in zip(*(row for _, row in counts), strict=True)],
        has_snapshots=bool(press.edition.verdicts),
        conflicts=[_conflict(fact, press, writer) for fact in disputed],
        gaps=gaps,
        sources=_by_access(press, writer),
    )
    return Body(str(html) + writer.cards.script(), _CONTENTS)


def _survey(
    collection: Collection, press: Press, writer: Writer, disputed: list[Fact]
) -> tuple[Counter[str], list[Gap]]:
    """Counts the written facts. A key outside rows that a record lacks is n/d, as everywhere."""
    count: Counter[str] = Counter()
    fields: dict[tuple[str | int, ...], Fact] = {}
    settled: dict[tuple[str | int, ...], set[Record]] = {}
    for record in collection.records.values():
        linked = press.book.records[record.key]
        facts = [fact for fact in linked.facts() if not fact.formula]
        known = [fact for fact in facts if fact.value is not NOT_ESTABLISHED]
        fields |= {fact.path: fact for fact in facts if fact.path not in fields}
        for fact in known:
            settled.setdefault(fact.path, set()).add(record)
        disputed += (conflicted := [fact for fact in facts if fact.evidence.conflicts])
        verdicts = [
            one.verdict
            for claim, one in press.edition.verdicts.get(record.key, {}).items()
            if claim is one.fact
        ]
        count.update(
            {
                "Facts": len(known),
                "Sourced": sum(bool(fact.sources) for fact in known),
                "Disputed": len(conflicted),
            }
        )
        count.update({"Found": verdicts.count("found"), "Not found": verdicts.count("missing")})
    groups = {path[:length] for path in fields for length in range(1, len(path))}
    gaps = []
    for path, fact in fields.items():
        if not any(isinstance(key, int) for key in path):
            # A group that is n/a as a whole settles each of its facts.
            have = set().union(
                *(settled.get(path[:length], ()) for length in range(1, len(path) + 1))
            )
            if (lacking := len(collection.records) - len(have)) and path not in groups:
                named = islice(
                    (one for one in collection.records.values() if one not in have), _MOST_NAMED
                )
                more = f" and {lacking - _MOST_NAMED:,} more" * (lacking > _MOST_NAMED)
                gaps.append(
                    Gap(
                        press.catalog.fact_label(fact),
                        lacking,
                        Markup(", ".join(map(writer.record_link, named)) + more),
                    )
                )
                count["n/d"] += lacking
    return count, gaps


def _conflict(fact: Fact, press: Press, writer: Writer) -> tuple[Markup, ...]:
    def stated(text: str, names: tuple[str, ...]) -> str:
        sources = ", ".join(map(writer.record_link, press.catalog.sources(names)))
        return f"{text}<br /><small>{sources}</small>" if sources else text

    used = writer.shown(n.Shown([n.Text(fact.value.text)], of_fact(fact), n.Spot(fact.origin, "")))
    others = "<br />".join(
        stated(escape(one.value.text), one.sources) for one in fact.evidence.conflicts
    )
    record = writer.record_link(press.catalog.by_key[fact.record])
    return tuple(
        map(
            Markup,
            (record, escape(press.catalog.fact_label(fact)), stated(used, fact.sources), others),
        )
    )


def _by_access(press: Press, writer: Writer) -> list[tuple[str, Markup, int]]:
    """The sources in use, those read longest ago first: date, link, and records that rest on it."""
    book = press.book
    listed = (
        press.catalog.collections[SOURCES].records if SOURCES in press.catalog.collections else {}
    )
    sources = [
        one
        for one in listed.values()
        if one.id in book.resting_on or one.key in book.used_in or one.fact("accessed")
    ]
    dates = [fact.value if (fact := one.fact("accessed")) else NOT_ESTABLISHED for one in sources]
    return [
        (
            dates[at].text,
            Markup(writer.record_link(sources[at])),
            len(book.resting_on.get(sources[at].id, ())),
        )
        for at in sort_order(dates, strict=False)
    ]
