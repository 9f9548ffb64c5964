"""A document: the chapters of one report or article, cut into sections."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from sourcebook.base.parsed import Raw
from sourcebook.base.spans import Origin
from sourcebook.base.words import listed
from sourcebook.link.addresses import REPORT_PAGES, report_page
from sourcebook.link.labels import Labels
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import Fact, Record

# The nodes that their document gives an anchor, number, label, colour or destination.
UNFINISHED = (n.Heading, n.Captioned, n.Math, n.Chart, n.FootnoteMark, n.Citation, n.Html, n.Link)


@dataclass(frozen=True, eq=False)
class Section:
    """One file of a report's folder, or in a single file one `##` heading with its text."""

    page: str  # The file in `content/` that holds it.
    heading: n.Heading
    body: Sequence[n.Block]
    # The UNFINISHED nodes of its body as it was linked, and each table that may hold one. With
    # these, an edit to one chapter needs no walk through the large tables of the others.
    unfinished: Sequence[n.Node]
    number: str = ""  # Such as `01`. Only appendices and the sections of a report have one.
    name: str = ""  # What a cross-reference calls it if it has a number: `Section 01`.
    sources: Sequence[Record] = ()  # In the order of their labels.
    disputed: Sequence[Fact] = ()  # The facts beneath its values on which sources disagree.
    uses: Sequence[str] = ()  # The keys of the records and sources that it shows or names.
    named: Set[str] = frozenset()  # Those of them that are more than rows of a large total.

    @property
    def title(self) -> str:
        """`01 Scope`, or without a number `Scope`."""
        return f"{self.number} {tree.one_line(self.heading.children)}".strip()

    @property
    def nodes(self) -> list[n.Block]:
        return [self.heading, *self.body]


@dataclass(frozen=True, eq=False)
class Page:
    """The page of the site that one chapter becomes."""

    path: str  # In `content/`.
    origin: Origin  # Of its front matter.
    meta: dict[str, Raw]  # Its front matter, of which the theme reads more than we do.
    title: str  # In the menu.
    footnotes_before: int  # How many the earlier chapters of its document have.


@dataclass(frozen=True)
class Anchors:
    """The ids of a document's headings and blocks, and the names that links to them take."""

    of_node: Mapping[n.Node, str] = field(default_factory=dict)
    block_names: Mapping[n.Node, str] = field(default_factory=dict)  # Such as `Table 2`.
    names: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # By page, then anchor.
    # With all chapters on one page, an anchor that repeats gets a number. By page and anchor.
    joined: Mapping[tuple[str, str], str] = field(default_factory=dict)
    source_map: str = "source-map"
    references: str = "references"
    abbreviations: str = "abbreviations"
    equation_numbers: Mapping[n.Node, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Document:
    """A report or an article, linked. `compose` makes from it what the renderers are given."""

    path: str  # In `content/`: a report's folder, else the file.
    kind: Literal["folder", "report", "article"]
    pages: Mapping[str, Page]  # The main page comes first.
    sections: Sequence[Section]  # The first is the text under the title.
    subtitle: Sequence[n.Inline]
    date: str
    offers_pdf: bool
    labels: Labels
    anchors: Anchors
    authors: Sequence[str]
    abbreviations: Mapping[str, str]  # Each with its meaning.

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def byline(self) -> str:
        """The authors as one line. Semicolons part them if a name has a comma."""
        has_comma = any("," in name for name in self.authors)
        return "; ".join(self.authors) if has_comma else listed(self.authors)

    @property
    def main_page(self) -> str:
        return self.sections[0].page

    @property
    def made_pages(self) -> dict[str, str]:
        """The paths of the pages that a report's folder gets besides its files, by name."""
        names = REPORT_PAGES if self.kind == "folder" else ()
        return {name: report_page(self.path, name) for name in names}

    def walk(self) -> Iterator[tuple[Section, n.Node]]:
        """Every node that the chapters hold, in reading order, with its section."""
        for at, section in enumerate(self.sections):
            for node in tree.walk([section.heading, *(() if at else self.subtitle), *section.body]):
                yield section, node

    @cached_property
    def links(self) -> list[tuple[str, n.Link]]:
        """Each link, picture and cross-reference into the site, with the page that it stands on."""
        return [
            (section.page, node)
            for section, node in unfinished_in(self.sections, self.subtitle)
            if isinstance(node, n.Link) and not node.is_external
        ]


def unfinished_in(
    sections: Sequence[Section], subtitle: Sequence[n.Inline]
) -> Iterator[tuple[Section, n.Node]]:
    """The nodes of the headings and the subtitle, and the unfinished ones of the bodies."""
    for at, section in enumerate(sections):
        for node in (*tree.walk([section.heading, *(() if at else subtitle)]), *section.unfinished):
            yield section, node
