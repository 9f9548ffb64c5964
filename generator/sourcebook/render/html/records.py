"""The page of a record, and of a source."""

from fractions import Fraction
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from sourcebook.base.diagnostics import shorten
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.records.model import NO_EVIDENCE, SOURCES, Record
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.facts import FactWriter
from sourcebook.render.html.inline import FLAGGED_STATUSES, escape
from sourcebook.render.html.neighbours import draw_neighbours
from sourcebook.render.html.pages import Link, Press, link_to
from sourcebook.render.html.parts import parts_of


class RecordView(NamedTuple):
    id: str
    name: str
    status: str
    confidence: str
    band: str
    updated: str
    collection: Link
    compare_url: Markup


def record_body(linked: LinkedRecord, press: Press) -> str:
    record, book, render = linked.record, press.book, press.templates.render
    labels = book.labeller.label(book.sources_behind(linked))
    writer = press.writer(addresses.record_page(record.key), labels)
    writer.heading_shift = 1
    view = _view(record, writer, press)
    notes = writer.blocks(linked.prose[record.own["notes"]]) if "notes" in record.own else ""
    incoming = book.linked_from.get(record.key, [])
    outgoing = [(press.catalog.by_key[key], how) for key, how in linked.links.items()]
    context = {
        "record": view,
        "banner": render("banner.html", record=view)
        if record.status.lower() in FLAGGED_STATUSES
        else "",
        "notes": Markup(notes),
        "parts": list(parts_of(record.facts, FactWriter(linked, writer, press))),
        "footnotes": Markup(writer.footnote_list()),
        "references": [
            press.reference(one, writer, []) for _, group in labels.groups for one in group
        ],
        "neighbours": Markup(draw_neighbours(record, incoming, outgoing, writer)),
        "links_to": [(Markup(writer.record_link(other)), how) for other, how in outgoing],
        "linked_from": [(Markup(writer.record_link(other)), how) for other, how in incoming],
        "used_in": _uses(record, writer, press),
    }
    if record.collection == SOURCES:
        html = render("source.html", **context, backs=_backed_by(record, writer, press))
    else:
        html = render("record.html", **context)
    return str(html) + writer.cards.element()


def _view(record: Record, writer: Writer, press: Press) -> RecordView:
    confidence, updated = record.own.get("confidence"), record.own.get("updated")
    band = ""
    if confidence:
        share = confidence.value.magnitude
        band = (
            "high" if share >= Fraction("0.8") else "medium" if share >= Fraction("0.5") else "low"
        )
    collection = press.catalog.collections[record.collection]
    compare = writer.href(
        addresses.compare_page(collection.name), query=urlencode({"id": record.id})
    )
    return RecordView(
        record.id,
        record.name,
        record.status,
        confidence.value.text if confidence else "",
        band,
        updated.value.text if updated else "",
        link_to(writer, collection.title, addresses.collection_page(collection.name)),
        Markup(compare if len(collection.records) > 1 else ""),
    )


def _uses(record: Record, writer: Writer, press: Press) -> list[tuple[str, list[Link]]]:
    """The sections that use the record, by document."""
    uses: dict[str, tuple[str, list[Link]]] = {}
    for document, section in press.book.used_in.get(record.key, ()):
        link = link_to(writer, section.title, section.page, section.heading.anchor)
        uses.setdefault(document.path, (document.title, []))[1].append(link)
    return list(uses.values())


def _backed_by(source: Record, writer: Writer, press: Press) -> list[tuple[Markup, Markup]]:
    """Each record that rests on the source, with the facts of it that do."""
    catalog, ids = press.catalog, press.describer.source_ids
    backed = []
    for linked in press.book.resting_on.get(source.id, ()):
        lines = []
        for fact in linked.facts():
            said = [escape(shorten(fact.value.text))] if source.id in ids(fact.sources) else []
            if fact.evidence is not NO_EVIDENCE:
                said += ["searched, n/d"] * (source.id in ids(fact.evidence.searched))
                conflicts = (
                    one for one in fact.evidence.conflicts if source.id in ids(one.sources)
                )
                said += [f"{escape(shorten(one.value.text))} (not used)" for one in conflicts]
            if said:
                lines.append(
                    f"<li><span>{escape(catalog.fact_label(fact))}</span> {', '.join(said)}</li>"
                )
        facts = f'<ul class="sb-backed">{"".join(lines)}</ul>' if lines else ""
        backed.append((Markup(writer.record_link(linked.record)), Markup(facts)))
    return backed
