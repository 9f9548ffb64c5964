"""Compares the prose of two books: what reads differently, and what each section rests on."""

from collections.abc import Iterator

from sourcebook.changes.blocks import Block, blocks_of
from sourcebook.changes.model import BlockChange, SourceChange, change_of
from sourcebook.changes.pairing import pair
from sourcebook.changes.reading import read, spelling
from sourcebook.changes.tables import compare_cells
from sourcebook.link.book import Book
from sourcebook.link.documents import Document, Section
from sourcebook.prose import nodes as n


def compare_documents(old: Book, new: Book) -> tuple[list[BlockChange], list[SourceChange]]:
    blocks: list[BlockChange] = []
    sources: list[SourceChange] = []
    for was, now in pair(old.documents, new.documents, lambda d: d.path, lambda d: d.title):
        blocks += _compare_blocks(_blocks(was), _blocks(now))
        sources += _compare_sources(was.sections if was else [], now.sections if now else [])
    blocks += _compare_notes(old, new)
    return blocks, sources


def _blocks(document: Document | None) -> list[Block]:
    if document is None:
        return []
    origin = document.pages[document.main_page].origin
    spot = n.Spot(origin.child("subtitle"), "")
    blocks = blocks_of([n.Paragraph(document.subtitle, spot=spot)], spot)
    for section in document.sections:
        blocks += blocks_of(section.nodes, section.heading.spot)
    return blocks


def _compare_notes(old: Book, new: Book) -> Iterator[BlockChange]:
    """Markdown in records that was not edited. What was edited is among the facts."""
    for key, linked in new.records.items():
        if key not in old.records:
            continue
        before = {
            (fact.path, spelling(fact.value)): (fact, nodes)
            for fact, nodes in old.records[key].prose.items()
        }
        for fact, nodes in linked.prose.items():
            if found := before.get((fact.path, spelling(fact.value))):
                was = blocks_of(found[1], n.Spot(found[0].origin, ""))
                yield from _compare_blocks(was, blocks_of(nodes, n.Spot(fact.origin, "")))


def _compare_blocks(old: list[Block], new: list[Block]) -> Iterator[BlockChange]:
    # As typed comes before as read, or two passages that swap their values would go unseen.
    for was, now in pair(
        old,
        new,
        lambda one: (one.as_typed(), one.as_read()),
        Block.as_typed,
        Block.as_read,
        lambda one: (one.kind, one.anchor) if one.anchor else one,
        traits=Block.traits,
    ):
        block = now or was
        if block is None or (was and now and was.as_read() == now.as_read()):
            continue
        cells, reordered = compare_cells(was.cells, now.cells) if was and now else ([], False)
        is_same = was and now and was.reading.key == now.reading.key
        yield BlockChange(
            change_of(was, now),
            block.kind,
            block.name,
            block.place,
            (block if is_same else was).reading.text if was else None,
            now.reading.text if now else None,
            edited=not (was and now and was.as_typed() == now.as_typed()),
            cells=cells,
            reordered=reordered,
        )


def _compare_sources(old: list[Section], new: list[Section]) -> Iterator[SourceChange]:
    for was, now in pair(
        old,
        new,
        lambda one: (one.page, read(one.heading.children).typed),
        lambda one: read(one.heading.children).typed,
        lambda one: (one.page, one.heading.anchor),
        # A file's first section stays the same one under a new title.
        lambda one: one.page if one.heading.level == 1 else one,
        traits=lambda one: {*n.plain_text(one.nodes).split()},
    ):
        before = {source.id for source in was.sources} if was else set()
        after = {source.id for source in now.sources} if now else set()
        if before != after and (section := now or was):
            place = section.heading.spot.place
            yield SourceChange(section.title, place, sorted(after - before), sorted(before - after))
