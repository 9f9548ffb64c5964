"""Gives each heading and block of a document its anchor."""

from sourcebook.base.diagnostics import Log
from sourcebook.base.names import heading_anchor, unused
from sourcebook.link.documents import Document
from sourcebook.prose import nodes as n
from sourcebook.prose.raw_html import ids_in


def assign_anchors(document: Document, log: Log) -> None:
    named = [
        (s.page, node) for s, node in document.walk() if isinstance(node, n.Heading | n.Captioned)
    ]
    for section, node in document.walk():
        if isinstance(node, n.Html):
            document.pages[section.page].anchors |= {one: one for one in ids_in(node.html)}
    # Written ids come first and hold for the whole document; made ones step aside for them.
    written: dict[str, n.Heading | n.Captioned] = {}
    for page, node in named:
        if node.anchor and (first := written.setdefault(node.anchor, node)) is not node:
            message = f'the id "{node.anchor}" is already used at {first.spot.place}'
            log.error("repeated-anchor", node.spot.place, message, "rename one of them")
        if node.anchor:
            document.pages[page].anchors[node.anchor] = _name(node)
    joined = set(written)
    repeats: dict[tuple[str, str], int] = {}
    for page, node in named:
        if node.anchor:
            continue
        anchors = document.pages[page].anchors
        wanted = heading_anchor(_name(node)).removeprefix("__") or "section"  # __ is Material's.
        count = repeats[page, wanted] = repeats.get((page, wanted), -1) + 1
        node.anchor = unused(wanted, anchors, max(count, 1))
        anchors[node.anchor] = _name(node)
        document.joined_anchors[page, node.anchor] = unused(node.anchor, joined)
        joined.add(document.joined_anchors[page, node.anchor])
    document.map_anchor = unused(document.map_anchor, joined)
    document.references_anchor = unused(document.references_anchor, joined)
    if document.kind != "folder" and document.labels.groups:
        made = {document.map_anchor: "Source map", document.references_anchor: "References"}
        document.pages[document.main_page].anchors |= made


def _name(node: n.Heading | n.Captioned) -> str:
    return node.name if isinstance(node, n.Captioned) else n.one_line(node.children)
