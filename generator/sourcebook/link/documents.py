"""A linked document: what every renderer is given."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sourcebook.base.located import Origin, Raw
from sourcebook.link.addresses import REPORT_PAGES, report_page
from sourcebook.link.labels import Labels
from sourcebook.prose.nodes import Captioned, Heading, Link, Node, one_line, walk
from sourcebook.records.model import Fact, Record


@dataclass(eq=False)
class Section:
    page: str  # The file in `content/` that holds it.
    heading: Heading
    body: list[Node]
    number: str = ""
    sources: list[Record] = field(default_factory=list)  # In the order of their labels.
    disputed: list[Fact] = field(default_factory=list)
    uses: set[str] = field(default_factory=set)  # Keys of the records that it shows or links to.

    @property
    def title(self) -> str:
        """`01 Scope`, or without a number `Scope`."""
        return f"{self.number} {one_line(self.heading.children)}".strip()

    @property
    def nodes(self) -> list[Node]:
        return [self.heading, *self.body]


@dataclass(eq=False)
class Page:
    """One Markdown file of a document."""

    path: str
    origin: Origin
    meta: dict[str, Raw]  # Its front matter, of which the theme reads more than we do.
    title: str = ""  # In the menu.
    # Each anchor on the page, with the name that a link to it takes.
    anchors: dict[str, str] = field(default_factory=dict)


@dataclass(eq=False)
class Document:
    path: str  # In `content/`: a report's folder, else the file.
    kind: Literal["folder", "report", "article"]
    pages: dict[str, Page]  # The main page comes first.
    sections: list[Section]  # The first is the text under the title.
    subtitle: list[Node]
    date: str
    offers_pdf: bool
    labels: Labels = field(default_factory=Labels)
    # On one page, anchors that repeat across files get a number: (page, anchor) to anchor.
    joined_anchors: dict[tuple[str, str], str] = field(default_factory=dict)
    map_anchor: str = "source-map"
    references_anchor: str = "references"
    reads: set[str] = field(default_factory=set)

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def main_page(self) -> str:
        return self.sections[0].page

    @property
    def made_pages(self) -> dict[str, str]:
        """The further pages of a report folder, by name."""
        names = REPORT_PAGES if self.kind == "folder" else ()
        return {name: report_page(self.path, name) for name in names}

    def walk(self) -> Iterator[tuple[Section, Node]]:
        """Every node in reading order, with its section."""
        return iter(self._nodes)

    @cached_property
    def _nodes(self) -> list[tuple[Section, Node]]:
        return [
            (section, node)
            for at, section in enumerate(self.sections)
            for node in walk([section.heading, *(() if at else self.subtitle), *section.body])
        ]

    @cached_property
    def links(self) -> list[tuple[str, Link]]:
        """Each link, picture and cross-reference, with the page that it stands on."""
        return [(section.page, node) for section, node in self.walk() if isinstance(node, Link)]

    @cached_property
    def block_names(self) -> set[str]:
        """`Table 1`, `Figure 1` and so on."""
        return {node.name for _, node in self.walk() if isinstance(node, Captioned)}

    @cached_property
    def sections_using(self) -> dict[Record, list[Section]]:
        """For each source of the document."""
        index: dict[Record, list[Section]] = {}
        for section in self.sections:
            for source in section.sources:
                index.setdefault(source, []).append(section)
        return index
