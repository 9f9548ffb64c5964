"""What ends a section: its disputed figures, its doubtful records, and its sources."""

from collections.abc import Iterable, Iterator

from sourcebook.base import words
from sourcebook.compose.inlines import MOST_LABELS, label_runs, labelled
from sourcebook.link.documents import Document, Section
from sourcebook.link.labels import Labels
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import CAVEATS, SOURCES, Fact, Record
from sourcebook.records.values import Kind

_MOST_UNNAMED = 8


def section_end(section: Section, document: Document, catalog: Catalog) -> n.SectionEnd:
    labels = document.labels
    disputes = [_dispute(fact, labels, catalog) for fact in section.disputed]
    caveats = list(_caveats(section, labels, catalog))
    sources = _sources(section, document) if catalog.settings.section_sources else []
    return n.SectionEnd(words.RECONCILIATION, disputes, caveats, words.SOURCES, sources)


def _sources(section: Section, document: Document) -> list[n.Inline]:
    """The labels. If they are many: their runs, or failing that a link to the source map."""
    nodes, count = label_runs(section.sources, document.labels), len(section.sources)
    if count <= MOST_LABELS:
        return nodes
    if len(nodes) <= MOST_LABELS:
        return [*nodes, n.Text(words.IN_ALL.format(count=count))]
    own_page = document.made_pages.get("source-map")
    target = n.Target(own_page) if own_page else n.Target(section.page, document.anchors.source_map)
    link = n.Link([n.Text(words.SOURCE_MAP)], "", target=target)
    return [n.Text(words.LISTED_IN.format(count=count)), link]


def _dispute(fact: Fact, labels: Labels, catalog: Catalog) -> n.Paragraph:
    """The figure that is used and the others, each with its labels."""

    def cited(names: Iterable[str]) -> list[n.Inline]:
        citation = n.Citation([], [n.Cited(source) for source in catalog.sources(names)])
        return [n.Text(" "), labelled(citation, labels)] if citation.cited else []

    record = catalog.by_key[fact.record]
    nodes: list[n.Inline] = [
        n.RecordLink(record, record.name),
        n.Text(f", {catalog.fact_label(fact)}: "),
        n.Styled([n.Text(fact.value.text)], "strong"),
        *cited(fact.sources),
        n.Text(words.IS_USED),
    ]
    for conflict in fact.evidence.conflicts:
        also = n.Text(words.ALSO_GIVEN.format(value=conflict.value.text))
        nodes += [also, *cited(conflict.sources), n.Text(".")]
        note = conflict.notes.get("note")
        if note and note.kind is not Kind.NOT_ESTABLISHED:
            nodes.append(n.Text(f" {note.text}" + "." * (not note.text.endswith((".", "?", "!")))))
    return n.Paragraph(nodes, origin=fact.origin)


def _caveats(section: Section, labels: Labels, catalog: Catalog) -> Iterator[n.Inline]:
    """`Status: Alder and Birch are drafts. Old sheet [D02] is deprecated.`

    Records that are only rows of a large total are counted past the first few.
    """
    records, before = [catalog.by_key[key] for key in section.uses], words.STATUS
    for caveat in CAVEATS:
        if not (marked := [record for record in records if record.caveat == caveat]):
            continue
        unnamed = [one for one in marked if one.key not in section.named]
        counted = set(unnamed[_MOST_UNNAMED // 2 :] if len(unnamed) > _MOST_UNNAMED else ())
        items = [_with_label(one, labels) for one in marked if one not in counted]
        if counted:
            items.append([n.Text(words.MORE.format(count=len(counted)))])
        for at, item in enumerate(items):
            yield n.Text(before if not at else words.AND if at + 1 == len(items) else ", ")
            yield from item
        yield n.Text(words.HAS_STATUS[caveat][len(marked) > 1])
        before = " "


def _with_label(record: Record, labels: Labels) -> list[n.Inline]:
    link = n.RecordLink(record, record.name)
    if record.collection == SOURCES and record.id in labels.by_id:
        return [link, n.Text(" "), labelled(n.Citation([], [n.Cited(record)]), labels)]
    return [link]
