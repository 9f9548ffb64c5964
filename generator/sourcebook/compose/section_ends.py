"""What ends a section: its disputed figures, its doubtful records, and its sources."""

from collections.abc import Iterable, Sequence

from sourcebook.base.words import DISPUTED_MARK, SENTENCE_ENDS, phrases, say
from sourcebook.compose.inlines import MOST_LABELS, labelled
from sourcebook.link.documents import Document, Section
from sourcebook.link.labels import Labels
from sourcebook.prose import nodes as n
from sourcebook.prose.phrases import listed_nodes, named_nodes, say_nodes
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import CAVEATS, SOURCES, Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import Kind

_MOST_UNNAMED = 8
_HAS_STATUS = {
    "draft": phrases("{names} is a draft.", "{names} are drafts."),
    "contested": phrases("{names} is contested.", "{names} are contested."),
    "deprecated": phrases("{names} is deprecated.", "{names} are deprecated."),
}


def section_end(
    section: Section, runs: Sequence[n.Inline], document: Document, catalog: Catalog
) -> n.SectionEnd:
    """`runs` is the `label_runs` of its sources."""
    labels = document.labels
    disputes = [_dispute(fact, labels, catalog) for fact in section.disputed]
    caveats = _caveats(section, labels, catalog)
    sources = _sources(section, runs, document) if catalog.settings.section_sources else []
    title = f"{DISPUTED_MARK} {say('Source reconciliation')}"
    return n.SectionEnd(title, disputes, caveats, say("Sources"), sources)


def _sources(section: Section, nodes: Sequence[n.Inline], document: Document) -> Sequence[n.Inline]:
    """The labels. If they are many: their runs, or failing that a link to the source map."""
    count = len(section.sources)
    if count <= MOST_LABELS:
        return nodes
    if len(nodes) <= MOST_LABELS:
        return say_nodes("{labels} ({count} in all)", labels=nodes, count=count)
    own_page = document.made_pages.get("source-map")
    target = n.Target(own_page) if own_page else n.Target(section.page, document.anchors.source_map)
    link = n.Link([n.Text(say("Source map"))], "", target=target)
    return say_nodes("{count} in all, listed under {link}", count=count, link=[link])


def _dispute(fact: Fact, labels: Labels, catalog: Catalog) -> n.Paragraph:
    """The figure that is used and the others, each with its labels."""

    def cited(names: Iterable[str]) -> list[n.Inline]:
        citation = n.Citation([], [n.Cited(source) for source in catalog.sources(names)])
        return [n.Text(" "), labelled(citation, labels)] if citation.cited else []

    record = catalog.by_key[fact.record]
    nodes = say_nodes(
        "{record}, {label}: {value} is used.",
        record=[n.RecordLink(record, record.name)],
        label=catalog.fact_label(fact),
        value=[n.Styled([n.Text(reader_text(fact.value))], "strong"), *cited(fact.sources)],
    )
    for conflict in fact.evidence.conflicts:
        other = [n.Text(reader_text(conflict.value)), *cited(conflict.sources)]
        nodes += [n.Text(" "), *say_nodes("Also given: {value}.", value=other)]
        note = conflict.notes.get("note")
        if note and note.kind is not Kind.NOT_ESTABLISHED:
            nodes.append(n.Text(f" {note.text}" + "." * (not note.text.endswith(SENTENCE_ENDS))))
    return n.Paragraph(nodes, origin=fact.origin)


def _caveats(section: Section, labels: Labels, catalog: Catalog) -> list[n.Inline]:
    """`Status: Alder and Birch are drafts. Old sheet [D02] is deprecated.`

    Records that are only rows of a large total are counted past the first few.
    """
    records = [one for key in section.uses if (one := catalog.by_key[key]).caveat]
    sentences: list[n.Inline] = []
    for caveat in CAVEATS:
        if not (marked := [record for record in records if record.caveat == caveat]):
            continue
        unnamed = [one for one in marked if one.key not in section.named]
        counted = set(unnamed[_MOST_UNNAMED // 2 :] if len(unnamed) > _MOST_UNNAMED else ())
        items = [_with_label(one, labels) for one in marked if one not in counted]
        if counted:
            items.append(say_nodes("{count} more", count=len(counted)))
        names = listed_nodes(items, with_and=True)
        sentences += [n.Text(" ")] * bool(sentences)
        sentences += say_nodes(*_HAS_STATUS[caveat], names=names, count=len(marked))
    return sentences and named_nodes(say("Status"), sentences)


def _with_label(record: Record, labels: Labels) -> list[n.Inline]:
    link = n.RecordLink(record, record.name)
    if record.collection == SOURCES and record.id in labels.by_id:
        return [link, n.Text(" "), labelled(n.Citation([], [n.Cited(record)]), labels)]
    return [link]
