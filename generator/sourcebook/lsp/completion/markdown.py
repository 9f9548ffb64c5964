"""Offers in a line of Markdown: a chapter's, a caption's or a record's notes."""

import re
from collections.abc import Iterator

from lsprotocol.types import CompletionItemKind

from sourcebook.base.names import ANCHOR_KINDS
from sourcebook.expr.cursors import Cursor
from sourcebook.lsp.completion import offers
from sourcebook.lsp.completion.expressions import in_expression
from sourcebook.lsp.completion.offers import Offer
from sourcebook.lsp.contents import anchored
from sourcebook.lsp.outline import title_of
from sourcebook.prose.rules.marks import SPACED_LETTER
from sourcebook.workspace import Edition

_VALUE = re.compile(r"(?<!\\)\{\{([^{}]*)\Z")
_RECORD = re.compile(r"(?<!\\)\[\[ *([^\[\]|\n]*)\Z")
_AT = re.compile(rf"(?<!{SPACED_LETTER})(?<![\\/])@([\w:./-]*)\Z")
_SOURCES = re.compile(r"""\{[^{}\n]*\bsources=["'](?:[^"'\n]*[, ])?([^"', \n]*)\Z""")
_CODE = re.compile(r"(?<![`\\])(`+)(?!`).*?(?<!`)\1(?!`)", re.S)
_CROSS_REFERENCE = re.compile(f"(?:{ANCHOR_KINDS})-")
_PLAIN_KEY = re.compile(r"\w(?:[\w:./-]*\w)?")


def in_markdown(
    before: str, scopes: list[Cursor], edition: Edition, path: str
) -> Iterator[Offer] | None:
    """None if the text does not end in our syntax."""
    text = _CODE.sub("", re.split(r"\n\s*\n", before[-2000:])[-1])
    if re.search(r"(?<!\\)`", text):
        return None
    if match := _VALUE.search(text):
        return in_expression(match[1].replace("\\|", "|").lstrip(), scopes, edition)
    if match := _RECORD.search(text):
        return offers.every_record(edition.catalog, match[1])
    if match := _SOURCES.search(text):
        return offers.sources(edition.catalog, match[1])
    if match := _AT.search(text):
        is_citation = re.search(r"\[[^\[\]]*\Z", text) is not None
        return _after_at(match[1], is_citation, edition, path)
    return None


def _after_at(typed: str, is_citation: bool, edition: Edition, path: str) -> Iterator[Offer]:
    def is_other(document: object) -> bool:
        return document is not own

    pages = ((one, page) for one in edition.documents for page in one.pages.values())
    own = next((one for one, page in pages if page.origin.path == path), None)
    for document in () if is_citation else sorted(edition.documents, key=is_other):
        for page in document.pages:
            for anchor, node in anchored(document, page).items():
                if _CROSS_REFERENCE.match(anchor):
                    title = title_of(node, document) + f" ({document.title})" * is_other(document)
                    yield Offer(anchor, CompletionItemKind.Reference, typed, title, also=title)
    for one in offers.sources(edition.catalog, typed):
        yield one if _PLAIN_KEY.fullmatch(one.label) else one._replace(text=f"{{{one.label}}}")
