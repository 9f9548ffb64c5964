"""Compares the documents of two editions: their pages, their prose and their sections' sources."""

from collections.abc import Iterator, Sequence
from operator import attrgetter
from string import digits

from sourcebook.base.spans import Span
from sourcebook.changes.blocks import ProseBlock, blocks_of
from sourcebook.changes.inputs import Keyed, compare_keyed, flattened
from sourcebook.changes.model import Changes, NamedChange, SourceChange, change_of
from sourcebook.changes.pairing import pair
from sourcebook.changes.passages import compare_blocks
from sourcebook.changes.reading import read
from sourcebook.link.documents import Document, Page, Section
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.workspace import Edition


def compare_documents(old: Edition, new: Edition, changes: Changes) -> None:
    for was, now in pair(old.documents, new.documents, lambda d: d.path, lambda d: d.title):
        compare_blocks(_blocks(was), _blocks(now), changes)
        changes.sources += _compare_sources(
            was.sections if was else [], now.sections if now else []
        )
    _compare_pages(old, new, changes)
    _compare_notes(old, new, changes)


def _blocks(document: Document | None) -> list[ProseBlock]:
    if document is None:
        return []
    origin = document.pages[document.main_page].origin.child("subtitle")
    blocks = blocks_of([n.Paragraph(document.subtitle)] * bool(document.subtitle), origin)
    for section in document.sections:
        blocks += blocks_of(section.nodes, section.heading.origin)
    return blocks


def _compare_pages(old: Edition, new: Edition, changes: Changes) -> None:
    """A page's path gives its address, so a renamed file is a change."""
    before, after = (
        [page for one in edition.documents for page in one.pages.values()] for edition in (old, new)
    )
    # A chapter's title starts with its number, which a new file name may change.
    keys = attrgetter("path"), attrgetter("title"), lambda one: one.title.lstrip(digits)
    for was, now in pair(before, after, *keys):
        paths = was.path if was else None, now.path if now else None
        if paths[0] != paths[1] and (page := now or was):
            span = Span(page.origin.path)
            changes.files.append(NamedChange(change_of(was, now), "page", span, *paths))
        if was and now:
            changes.settings += compare_keyed(_front_matter(was), _front_matter(now))


def _front_matter(page: Page) -> Keyed:
    """Every front matter key but `subtitle`, which is compared as a passage."""
    return flattened({key: one for key, one in page.meta.items() if key != "subtitle"}, page.origin)


def _compare_notes(old: Edition, new: Edition, changes: Changes) -> None:
    """Compare records' unedited Markdown, whose values may differ. Edits are reported as facts."""
    for key, linked in new.records.items():
        prose = old.records[key].prose if key in old.records else {}
        before = {(fact.path, fact.value.text): fact for fact in prose}
        for fact, nodes in linked.prose.items():
            if earlier := before.get((fact.path, fact.value.text)):
                was = blocks_of(prose[earlier], earlier.origin)
                compare_blocks(was, blocks_of(nodes, fact.origin), changes)


def _compare_sources(old: Sequence[Section], new: Sequence[Section]) -> Iterator[SourceChange]:
    for was, now in pair(
        old,
        new,
        lambda one: (one.page, read(one.heading.children).typed),
        lambda one: read(one.heading.children).typed,
        lambda one: (one.page, one.heading.anchor),
        # This matches a file's first section even if its title changed.
        lambda one: one.page if one.heading.level == 1 else one,
        traits=lambda one: {*tree.plain_text(one.nodes).split()},
    ):
        before = {source.id for source in was.sources} if was else set()
        after = {source.id for source in now.sources} if now else set()
        if before != after and (section := now or was):
            span = section.heading.origin.span
            yield SourceChange(section.title, span, sorted(after - before), sorted(before - after))
