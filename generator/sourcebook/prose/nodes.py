"""The format-free tree of a document. Every renderer reads this and nothing else.

The parser yields `Written` and `Fence` for our own syntax; linking replaces them with the nodes
that hold records and results. Nodes are not frozen, because frozen classes are slow to make.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from sourcebook.base.diagnostics import Place
from sourcebook.base.located import Origin
from sourcebook.expr.result import Result
from sourcebook.prose.raw_html import with_addresses
from sourcebook.records.model import Record

_EXTERNAL = re.compile(r"[a-z][a-z0-9+.-]*:|//", re.I)


class Spot(NamedTuple):
    """Where a piece of Markdown was written. Its place is worked out only when asked for."""

    origin: Origin
    words: str
    line: int = 0  # In the file, if the Markdown is the file's body and not a value in it.

    @property
    def place(self) -> Place:
        if not self.line:
            return self.origin.find(self.words)
        locator = self.origin.locator
        return locator.find(self.words.partition("\n")[0], Place(locator.path, self.line), lines=1)


class Node:
    __slots__ = ()
    # The attributes that hold lists of nodes, in reading order.
    branches: ClassVar[tuple[str, ...]] = ()


@dataclass(slots=True, eq=False)
class Parent(Node):
    children: list[Node]
    branches: ClassVar[tuple[str, ...]] = ("children",)


# Inline


@dataclass(slots=True, eq=False)
class Text(Node):
    text: str


@dataclass(slots=True, eq=False)
class Code(Node):
    text: str


@dataclass(slots=True, eq=False)
class Break(Node):
    hard: bool


@dataclass(slots=True, eq=False)
class Html(Node):
    """Raw HTML from a chapter; records never yield it."""

    html: str
    is_block: bool
    links: list[Node]  # One for each address in it that leads into the site.
    branches = ("links",)

    def with_urls(self, url_of: Callable[["Target"], str]) -> str:
        targets = {one.url: one.target for one in self.links if isinstance(one, Link)}
        return with_addresses(self.html, lambda url: url_of(to) if (to := targets.get(url)) else "")


@dataclass(slots=True, eq=False)
class Styled(Parent):
    style: Literal["em", "strong", "s"]


class Target(NamedTuple):
    """Something in the site: a file in `content/` or a generated page, by its path there."""

    path: str
    anchor: str = ""
    query: str = ""


@dataclass(slots=True, eq=False)
class Link(Parent):
    """`url` is as written. If it leads into the site, linking sets `target` and its `name`."""

    url: str
    spot: Spot
    title: str = ""
    target: Target | None = None
    name: str = ""
    is_from_record: bool = False  # Then one that leads nowhere is a warning, and shows as typed.

    @property
    def label(self) -> list[Node]:
        return self.children or [Text(self.name)]

    @property
    def is_external(self) -> bool:
        return _EXTERNAL.match(self.url) is not None

    def as_typed(self) -> list[Node]:
        if isinstance(self, CrossReference):
            return [Text(self.spot.words)]
        if plain_text(self.children) == self.url:
            return self.children
        return [
            Text("![" if isinstance(self, Image) else "["),
            *self.children,
            Text(f"]({self.url})"),
        ]


@dataclass(slots=True, eq=False)
class Image(Link):
    """Its children are the text that stands for it."""


@dataclass(slots=True, eq=False)
class CrossReference(Link):
    """`@sec-scope`: `url` is the id.

    In `@tbl-z所示`, only linking can tell where the id ends. Then `url` holds all that may belong
    to it, and linking puts what does not into `rest`, which is the next node.
    """

    rest: Text | None = None


@dataclass(slots=True, eq=False)
class Written(Node):
    """Our own syntax, not yet linked. `spot.words` is all of it, and `inner` what it holds.

    A `mention` is a citation in the text, such as `@a [p. 3]`. For a `bad_citation`, `inner` says
    what is wrong.
    """

    syntax: Literal["value", "record", "citation", "mention", "bad_citation"]
    inner: str
    spot: Spot


@dataclass(slots=True, eq=False)
class FootnoteMark(Parent):
    """Linking makes the footnote's blocks the children of its first mark."""

    label: str
    spot: Spot
    number: int = 0


@dataclass(slots=True, eq=False)
class Shown(Parent):
    """A value with its evidence. The children are its text, with any links."""

    result: Result
    spot: Spot
    qualifier: str = ""


@dataclass(slots=True, eq=False)
class Assertion(Node):
    """Prints nothing, but its sources count."""

    result: Result
    spot: Spot


@dataclass(slots=True, eq=False)
class RecordLink(Node):
    record: Record
    text: str


@dataclass(slots=True, eq=False)
class Citation(Node):
    """Each source with its locator, such as `p. 12`. A silent one only counts as evidence."""

    cited: list[tuple[Record, str]]
    style: Literal["brackets", "bare", "silent"] = "brackets"
    # The words before a source, such as "see ", by its position in `cited`.
    prefixes: dict[int, str] = field(default_factory=dict)


# Blocks


@dataclass(slots=True, eq=False)
class Paragraph(Parent):
    is_tight: bool = False
    spot: Spot | None = None


@dataclass(slots=True, eq=False)
class Heading(Parent):
    level: int
    spot: Spot
    anchor: str = ""  # As `{#id}` gave it; linking fills in the rest.


@dataclass(slots=True, eq=False)
class Rule(Node):
    pass


@dataclass(slots=True, eq=False)
class CodeBlock(Node):
    text: str
    language: str = ""


@dataclass(slots=True, eq=False)
class Fence(Node):
    """A `table`, `stack`, `chart` or `mermaid` fence, not yet built."""

    kind: str
    body: str
    spot: Spot


@dataclass(slots=True, eq=False)
class Quote(Parent):
    pass


@dataclass(slots=True, eq=False)
class Items(Parent):
    start: int | None  # None for bullets.


@dataclass(slots=True, eq=False)
class Item(Parent):
    checked: bool | None = None


@dataclass(slots=True, eq=False)
class Definitions(Parent):
    """Terms, each followed by its Definition."""


@dataclass(slots=True, eq=False)
class Term(Parent):
    pass


@dataclass(slots=True, eq=False)
class Definition(Parent):
    pass


@dataclass(slots=True, eq=False)
class Admonition(Parent):
    kind: str
    title: list[Node]
    fold: Literal["", "open", "closed"] = ""
    branches = ("title", "children")


@dataclass(slots=True, eq=False)
class Tabs(Parent):
    pass


@dataclass(slots=True, eq=False)
class Tab(Parent):
    title: list[Node]
    branches = ("title", "children")


@dataclass(slots=True, eq=False)
class Table(Parent):
    """Its children are rows, of which the first is the header."""

    is_transposed: bool = False
    spot: Spot | None = None  # Of one that is typed in Markdown.


@dataclass(slots=True, eq=False)
class Row(Parent):
    pass


@dataclass(slots=True, eq=False)
class Cell(Parent):
    align: str = ""


@dataclass(slots=True, eq=False)
class Captioned(Parent):
    """A numbered table or figure. The children are the table, diagram or chart."""

    noun: Literal["Table", "Figure"]
    caption: list[Node]
    spot: Spot
    anchor: str = ""
    number: int = 0
    branches = ("caption", "children")

    @property
    def name(self) -> str:
        return f"{self.noun} {self.number}"


DRAWING_ID = "sb7d2a9drawing"
RECORD_HREF = "sb7d2a9record:"


@dataclass(frozen=True, slots=True)
class Drawing:
    """SVG for each colour scheme.

    Each id starts with DRAWING_ID, for the renderer to make unique. A link to a record has the
    href RECORD_HREF and then the record's key, percent-encoded.
    """

    light: str
    dark: str


@dataclass(slots=True, eq=False)
class Diagram(Parent):
    """For a stack, the children are a paragraph for each layer and each labelled link."""

    mermaid: str
    drawing: Drawing
    linked_mermaid: str = ""  # For the browser, with hrefs as in a Drawing.


@dataclass(slots=True, eq=False)
class Chart(Parent):
    """The children are its data as a table; `left_out` is a sentence, or nothing."""

    drawing: Drawing
    left_out: list[Node] = field(default_factory=list)
    branches = ("children", "left_out")


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    """Every node, in reading order."""
    pending = list(nodes)[::-1]
    while pending:
        yield (one := pending.pop())
        if one.branches:
            for branch in one.branches[::-1]:
                pending += getattr(one, branch)[::-1]


def plain_text(nodes: Iterable[Node]) -> str:
    """The words of some nodes, without citations and footnotes."""
    parts = []
    for one in nodes:
        if isinstance(one, (Text, Code, RecordLink)):
            parts.append(one.text)
        elif isinstance(one, Break):
            parts.append(" ")
        elif isinstance(one, Link):
            parts.append(plain_text(one.label))
        elif isinstance(one, (Styled, Shown)):
            parts.append(plain_text(one.children))
        elif isinstance(one, CodeBlock):
            parts.append(f" {one.text} ")
        elif not isinstance(one, (FootnoteMark, Html)):
            parts += [f" {plain_text(getattr(one, branch))} " for branch in one.branches]
    return "".join(parts)


def one_line(nodes: Iterable[Node]) -> str:
    return " ".join(plain_text(nodes).split())


def sources_of(node: Node) -> Iterable[str]:
    """The ids or URLs of the sources that one node cites or rests on."""
    if isinstance(node, (Shown, Assertion)):
        return node.result.sources()
    return [source.id for source, _ in node.cited] if isinstance(node, Citation) else ()
