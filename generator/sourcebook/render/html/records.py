"""The page of a record, and of a source."""

from fractions import Fraction
from typing import NamedTuple
from urllib.parse import urlencode

from markupsafe import Markup

from sourcebook.base.diagnostics import shorten
from sourcebook.compose.references import reference_text
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.records.model import NO_EVIDENCE, SOURCES, Record
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.facts import FactWriter
from sourcebook.render.html.inline import PageLink, escape
from sourcebook.render.html.neighbours import draw_neighbours
from sourcebook.render.html.parts import parts_of
from sourcebook.render.html.sources import ReferenceView

_MOST_LISTED = 500  # The most records of one collection that a source's page lists one by one.


class RecordView(NamedTuple):
    """The header of a record page, as templates see it."""

    id: str
    name: str
    status: str
    confidence: str
    band: str
    updated: str
    collection: PageLink
    compare_url: Markup


def record_body(linked: LinkedRecord, context: PageContext) -> str:
    record, edition, render = linked.record, context.edition, context.templates.render
    labels = edition.labeller.label(edition.sources_behind(linked))
    writer = HtmlWriter(addresses.record_page(record.key), context, labels)
    writer.heading_shift = 1
    view = _view(record, writer, context)
    facts = FactWriter(linked, writer, context)
    notes = writer.blocks(facts.prose(record.own["notes"])) if "notes" in record.own else ""
    incoming = edition.linked_from.get(record.key, [])
    outgoing = [(context.catalog.by_key[key], how) for key, how in linked.links.items()]
    names = {
        "record": view,
        "banner": render("banner.html", record=view) if record.caveat else "",
        "notes": Markup(notes),
        "parts": list(parts_of(record.facts, facts)),
        "footnotes": Markup(writer.footnote_list()),
        "references": [_reference(one, writer) for _, group in labels.groups for one in group],
        "neighbours": Markup(draw_neighbours(record, incoming, outgoing, writer)),
        "links_to": [(Markup(writer.record_link(other)), how) for other, how in outgoing],
        "linked_from": [(Markup(writer.record_link(other)), how) for other, how in incoming],
        "used_in": _uses(record, writer, context),
    }
    if record.collection == SOURCES:
        html = render("source.html", **names, backs=_backed_by(record, writer, context))
    else:
        html = render("record.html", **names)
    return str(html) + writer.cards.element()


def _reference(source: Record, writer: HtmlWriter) -> ReferenceView:
    texts, key = writer.context.reference_texts, (source, writer.root)
    if key not in texts:
        texts[key] = Markup(
            writer.inlines(reference_text(writer.context.edition.records[source.key]))
        )
    return ReferenceView(
        writer.labels[source], addresses.reference_anchor(source.id), texts[key], []
    )


def _view(record: Record, writer: HtmlWriter, context: PageContext) -> RecordView:
    confidence, updated = record.own.get("confidence"), record.own.get("updated")
    band = ""
    if confidence:
        share = confidence.value.magnitude
        band = (
            "high" if share >= Fraction("0.8") else "medium" if share >= Fraction("0.5") else "low"
        )
    collection = context.catalog.collections[record.collection]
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
        writer.link_to(collection.title, addresses.collection_page(collection.name)),
        Markup(compare if len(collection.records) > 1 else ""),
    )


def _uses(
    record: Record, writer: HtmlWriter, context: PageContext
) -> list[tuple[str, list[PageLink]]]:
    """The sections that use the record, by document."""
    uses: dict[str, tuple[str, list[PageLink]]] = {}
    for document, section in context.edition.used_in.get(record.key, ()):
        link = writer.link_to(section.title, section.page, section.heading.anchor)
        uses.setdefault(document.path, (document.title, []))[1].append(link)
    return list(uses.values())


def _backed_by(
    source: Record, writer: HtmlWriter, context: PageContext
) -> list[tuple[Markup, Markup]]:
    """For each record that uses the source: a link to it, and the facts that it backs.

    Records without pages, and very many records, get one line with a link to their index.
    """
    by_collection: dict[str, list[LinkedRecord]] = {}
    for linked in context.edition.resting_on.get(source.id, ()):
        by_collection.setdefault(linked.record.collection, []).append(linked)
    backed: list[tuple[Markup, Markup]] = []
    for name, resting in by_collection.items():
        collection = context.catalog.collections[name]
        if collection.settings.pages and len(resting) <= _MOST_LISTED:
            backed += (_backed_facts(source, one, writer) for one in resting)
            continue
        count, total = len(resting), len(collection.records)
        target = addresses.index_target(name, source_id=source.id if count < total else "")
        link = f'<a href="{writer.href(*target)}">{escape(collection.title)}</a>'
        share = f"{count:,} of " * (count < total) + f"{total:,} record" + "s" * (total > 1)
        backed.append((Markup(link), Markup(share)))
    return backed


def _backed_facts(
    source: Record, linked: LinkedRecord, writer: HtmlWriter
) -> tuple[Markup, Markup]:
    catalog, ids = writer.catalog, writer.context.describer.source_ids
    lines = []
    for fact in linked.facts():
        said = [escape(shorten(fact.value.text))] if source.id in ids(fact.sources) else []
        if fact.evidence is not NO_EVIDENCE:
            said += ["searched, n/d"] * (source.id in ids(fact.evidence.searched))
            conflicts = (one for one in fact.evidence.conflicts if source.id in ids(one.sources))
            said += [f"{escape(shorten(one.value.text))} (not used)" for one in conflicts]
        if said:
            lines.append(
                f"<li><span>{escape(catalog.fact_label(fact))}</span> {', '.join(said)}</li>"
            )
    facts = f'<ul class="sb-backed">{"".join(lines)}</ul>' if lines else ""
    return Markup(writer.record_link(linked.record)), Markup(facts)
