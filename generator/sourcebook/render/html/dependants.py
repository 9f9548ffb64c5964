"""The lists of what rests on a source, and of the records that use a record's values."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from sourcebook.base.diagnostics import shorten
from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.base.spans import without_rows
from sourcebook.base.words import listed, say
from sourcebook.evidence.reliance import MOST_TOTALS
from sourcebook.link import addresses
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.reparsed import linked_nodes
from sourcebook.records.model import NO_EVIDENCE, Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.inline import HtmlInlineWriter, escape

_MOST_LISTED = 500  # The most records of one collection that a source's page lists one by one.

# A link to a record or to an index, and the facts in it.
Dependant = tuple[Markup, Markup]


def resting_on(source: Record, writer: HtmlInlineWriter) -> list[Dependant]:
    """For each record that uses the source: a link to it, and the facts that it backs.

    Records without pages, and very many records, get one line with a link to their index.
    """
    by_collection: dict[str, list[LinkedRecord]] = {}
    for linked in writer.context.edition.resting_on.get(source.id, ()):
        by_collection.setdefault(linked.record.collection, []).append(linked)
    rows: list[Dependant] = []
    for name, resting in by_collection.items():
        if writer.catalog.collections[name].settings.pages and len(resting) <= _MOST_LISTED:
            rows += (_row(one.record, _backed(source, one, writer), writer) for one in resting)
        else:
            rows.append(_index_row(source, resting, writer))
    return rows


def using_values_of(record: Record, writer: HtmlInlineWriter) -> list[Dependant]:
    """For each record whose formulas or notes read this one: a link to it, and those facts."""
    catalog, users = writer.catalog, writer.context.reliance.users(record.key)
    entries: dict[str, list[str]] = {}
    for fact in users.listed():
        entries.setdefault(fact.record, []).append(_fact_entry(fact, _value(fact), writer))
    rows = [_row(catalog.by_key[key], own, writer) for key, own in entries.items()]
    for fact in users.summed_up():
        collection = catalog.collection_of(fact)
        href = writer.href(addresses.collection_page(collection.name))
        extent = say(
            "in more than {count} record", "in more than {count} records", count=MOST_TOTALS
        )
        entry = _entry(href, catalog.fact_label(fact), escape(extent))
        rows.append((_link(href, collection.title), _list([entry])))
    return rows


def _backed(source: Record, linked: LinkedRecord, writer: HtmlInlineWriter) -> Iterator[str]:
    """An entry for each of the record's facts that rests on the source. A row's cells share one."""
    record, context, ids = linked.record, writer.context, writer.context.describer.source_ids
    page = writer.record_href(record.key)
    row: list[Fact] = []
    for fact in linked.facts():
        # Most facts are this plain, and a source may back thousands.
        is_plain = fact.evidence is NO_EVIDENCE and fact.field is PLAIN_FIELD
        if is_plain and source.id not in ids(fact.sources):
            continue
        if row and not (is_plain and fact.path[:-1] == row[0].path[:-1]):
            yield _row_entry(row, page, context)
            row = []
        if not is_plain:
            yield from _explained(source, fact, linked, writer)
        elif len(fact.path) > 1 and isinstance(fact.path[-2], int):
            row.append(fact)
        else:
            label, anchor = context.place_of(fact)
            yield _entry(page + anchor, label, escape(shorten(reader_text(fact.value))))
    if row:
        yield _row_entry(row, page, context)
    if (notes := record.own.get("notes")) and _cites(source, notes, linked, writer):
        yield _fact_entry(notes, "", writer)


def _row_entry(cells: Sequence[Fact], page: str, context: PageContext) -> str:
    """Such as `Prices 2`, and then `region south · hourly 5`."""
    row_label, texts = context.row_label(cells[0]), []
    for cell in cells:
        label, anchor = context.place_of(cell)
        name = label.removeprefix(f"{row_label} ")
        texts.append(f"{name} {shorten(reader_text(cell.value))}")
    return _entry(page + anchor, row_label, escape(" · ".join(texts)))


def _explained(
    source: Record, fact: Fact, linked: LinkedRecord, writer: HtmlInlineWriter
) -> Iterator[str]:
    """The entry, if any, for a fact with a formula, evidence or settings."""
    if fact.formula:
        if writer.context.reliance.rests_on(fact, source.id):
            mark = f"<small>{escape(say('derived'))}</small>"
            yield _fact_entry(fact, f"{_value(fact)} {mark}", writer)
        return
    ids = writer.context.describer.source_ids
    said = [shorten(_text(fact, writer))] if source.id in ids(fact.sources) else []
    if fact.evidence is not NO_EVIDENCE:
        said += [say("searched, n/d")] * (source.id in ids(fact.evidence.searched))
        conflicts = (one for one in fact.evidence.conflicts if source.id in ids(one.sources))
        said += [
            say("{value} (not used)", value=shorten(reader_text(one.value))) for one in conflicts
        ]
    if said or _cites(source, fact, linked, writer):
        yield _fact_entry(fact, escape(listed(said)), writer)


def _cites(source: Record, fact: Fact, linked: LinkedRecord, writer: HtmlInlineWriter) -> bool:
    """Whether the fact is Markdown that cites the source, or shows a value from it."""
    find = writer.catalog.find_source
    if fact not in linked.prose or source not in map(find, linked.cited):
        return False
    nodes = (one for one in linked_nodes(linked.prose[fact]) if type(one) is not n.Text)
    return any(source in map(find, tree.sources_of(one)) for one in nodes)


def _index_row(
    source: Record, resting: Sequence[LinkedRecord], writer: HtmlInlineWriter
) -> Dependant:
    """How many records of a collection rest on the source, and which of their formulas do."""
    collection = writer.catalog.collections[resting[0].record.collection]
    count, total = len(resting), len(collection.records)
    href = writer.href(*addresses.index_target(collection.name, (), source.id * (count < total)))
    share = say("{count} record", "{count} records", count=total)
    if count < total:
        share = say(
            "{part} of {count} record", "{part} of {count} records", part=count, count=total
        )
    labels: dict[str, None] = {}
    for fact in (one for linked in resting for one in linked.derived.values()):
        label = writer.catalog.label(collection.settings.root, without_rows(fact.path))
        if label not in labels and writer.context.reliance.rests_on(fact, source.id):
            labels[label] = None
    mark = f"<small>{escape(say('derived'))}</small>"
    derived = _list(_entry(href, label, mark) for label in labels)
    return _link(href, collection.title), _link(href, share) + derived


def _text(fact: Fact, writer: HtmlInlineWriter) -> str:
    """A written value, with the names of any records that it links to."""
    parts = fact.value.parts if fact.field.link else ()
    targets = [one for part in parts if (one := writer.catalog.linked(fact, part))]
    is_linked = targets and len(targets) == len(parts)
    return listed([one.name for one in targets]) if is_linked else reader_text(fact.value)


def _value(fact: Fact) -> str:
    """A formula's result. Notes are too long to repeat."""
    return escape(shorten(reader_text(fact.value))) if fact.formula else ""


def _fact_entry(fact: Fact, html: str, writer: HtmlInlineWriter) -> str:
    is_notes = fact is writer.catalog.by_key[fact.record].own.get("notes")
    label = say("Notes") if is_notes else writer.catalog.fact_label(fact)
    return _entry(writer.fact_href(fact), label, html)


def _entry(href: str, label: str, html: str) -> str:
    return f'<li><a href="{href}">{escape(label)}</a> {html}</li>'


def _row(record: Record, entries: Iterable[str], writer: HtmlInlineWriter) -> Dependant:
    return Markup(writer.record_link(record)), _list(entries)


def _link(href: str, text: str) -> Markup:
    return Markup(f'<a href="{href}">{escape(text)}</a>')


def _list(entries: Iterable[str]) -> Markup:
    html = "".join(entries)
    return Markup(html and f'<ul class="sb-backed">{html}</ul>')
