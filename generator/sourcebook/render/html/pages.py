"""What every kind of page is made with, and what each gives back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.link.addresses import Urls, reference_anchor
from sourcebook.link.documents import Document
from sourcebook.link.labels import Labels
from sourcebook.project import Edition
from sourcebook.records.model import Record
from sourcebook.render.apparatus import reference
from sourcebook.render.html.blocks import Writer
from sourcebook.render.html.data import Describer
from sourcebook.render.html.templating import Templates


class Entry(NamedTuple):
    """A line of a page's table of contents."""

    level: int
    title: str
    anchor: str


class Link(NamedTuple):
    title: str
    url: Markup


class Reference(NamedTuple):
    label: str
    anchor: str
    text: Markup
    used_in: list[Link]


@dataclass(frozen=True)
class Body:
    html: str
    contents: list[Entry] = field(default_factory=list)


@dataclass(frozen=True)
class SitePage:
    """A page that is made only when it is asked for."""

    path: str
    title: str
    body: Callable[[], Body]
    is_wide: bool = False  # It needs the room of the table of contents.


class Press:
    def __init__(
        self, edition: Edition, templates: Templates, urls: Urls, draws_in_browser: bool
    ) -> None:
        self.edition, self.book, self.catalog = edition, edition.book, edition.book.catalog
        self.templates, self.urls, self.draws_in_browser = templates, urls, draws_in_browser
        self.describer = Describer(edition, urls)
        self._references: dict[tuple[Record, str], Markup] = {}

    def writer(
        self, page: str, labels: Labels | None = None, document: Document | None = None
    ) -> Writer:
        writer = Writer(page, self.describer, labels or Labels(), document)
        writer.draws_in_browser = self.draws_in_browser
        return writer

    def reference(self, source: Record, writer: Writer, used_in: list[Link]) -> Reference:
        if (source, writer.root) not in self._references:
            self._references[source, writer.root] = Markup(
                writer.inlines(reference(source, self.book))
            )
        text = self._references[source, writer.root]
        return Reference(writer.labels[source], reference_anchor(source.id), text, used_in)


def link_to(writer: Writer, title: str, path: str, anchor: str = "") -> Link:
    return Link(title, Markup(writer.href(path, anchor)))
