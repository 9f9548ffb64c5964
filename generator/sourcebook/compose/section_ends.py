"""What ends a section: its disputed figures, its doubtful records, and its sources."""

from collections.abc import Iterable, Iterator, Sequence

from sourcebook.base import words
from sourcebook.compose.inlines import label_list, labelled
from sourcebook.link.documents import Section
from sourcebook.link.labels import Labels
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import CAVEATS, SOURCES, Fact, Record
from sourcebook.records.values import Kind


def section_end(section: Section, labels: Labels, catalog: Catalog) -> n.SectionEnd:
    disputes = [_dispute(fact, labels, catalog) for fact in section.disputed]
    caveats = list(_caveats([catalog.by_key[key] for key in section.uses], labels))
    sources = label_list(section.sources if catalog.settings.section_sources else (), labels)
    return n.SectionEnd(words.RECONCILIATION, disputes, caveats, words.SOURCES, sources)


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


def _caveats(records: Sequence[Record], labels: Labels) -> Iterator[n.Inline]:
    """`Status: Alder and Birch are drafts. Old sheet [D02] is deprecated.`"""
    before = words.STATUS
    for caveat in CAVEATS:
        if marked := [record for record in records if record.caveat == caveat]:
            for at, record in enumerate(marked):
                yield n.Text(before if not at else words.AND if at + 1 == len(marked) else ", ")
                yield n.RecordLink(record, record.name)
                if record.collection == SOURCES and record.id in labels.by_id:
                    yield from (n.Text(" "), labelled(n.Citation([], [n.Cited(record)]), labels))
            yield n.Text(words.HAS_STATUS[caveat][len(marked) > 1])
            before = " "
