"""Cuts linked prose into the pieces that are compared: passages, tables, charts and diagrams."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field

from sourcebook.base.diagnostics import Place
from sourcebook.changes.model import BlockKind
from sourcebook.changes.reading import Reading, plain, read
from sourcebook.prose import nodes as n
from sourcebook.render.cells import grid

Grid = list[list[Reading]]  # The header first, and a row for each record.


@dataclass(eq=False)
class Block:
    kind: BlockKind
    reading: Reading  # Of a table or chart, the caption.
    spot: n.Spot
    is_near_spot: bool = False  # It has no spot of its own, and comes after this one.
    name: str = ""
    anchor: str = ""
    typed: str = ""  # What the author wrote, where that is more than the reading shows.
    cells: Grid = field(default_factory=list)

    @property
    def place(self) -> Place:
        start = self.spot.place
        if not self.is_near_spot:
            return start
        words = " ".join(self.reading.typed.split()[:2])
        locator, below = self.spot.origin.locator, Place(start.path, start.line + 1)
        return locator.find(words, below, lines=200)

    def as_read(self) -> Hashable:
        cells = tuple(tuple(cell.key for cell in row) for row in self.cells)
        return self.kind, self.reading.key, cells

    def as_typed(self) -> Hashable:
        return self.kind, self.reading.typed, self.typed

    def traits(self) -> set[Hashable]:
        cells = (cell.key for row in self.cells for cell in row)
        return {(self.kind, word) for word in (*self.reading.key.split(), *cells)}


def blocks_of(nodes: Sequence[n.Node], start: n.Spot) -> list[Block]:
    """Footnotes come last, as in the file."""
    notes = (one.children for one in n.walk(nodes) if isinstance(one, n.FootnoteMark))
    blocks: list[Block] = []
    for node, kind, reading in _leaves([*nodes, *(node for note in notes for node in note)]):
        spot = getattr(node, "spot", None)
        start = spot or start
        block = Block(kind, reading, start, is_near_spot=spot is None and start.line > 0)
        if isinstance(node, n.Captioned):
            block.name, block.anchor, block.typed = node.name, node.anchor, _fence_text(node.spot)
        if kind in ("table", "chart"):
            block.cells = _cells(node)
            block.typed = block.typed or repr([[one.typed for one in row] for row in block.cells])
        if reading.text or kind != "passage":
            blocks.append(block)
    return blocks


def _leaves(nodes: Sequence[n.Node]) -> Iterator[tuple[n.Node, BlockKind, Reading]]:
    for node in nodes:
        if isinstance(node, n.Paragraph | n.Heading | n.Term):
            yield node, "passage", read(node.children)
        elif isinstance(node, n.CodeBlock):
            yield node, "passage", plain(node.text)
        elif isinstance(node, n.Html):
            yield node, "passage", plain(node.html)
        elif isinstance(node, n.Table):
            yield node, "table", plain("")
        elif isinstance(node, n.Captioned):
            yield node, *_captioned(node)
        elif isinstance(node, n.Parent):
            if isinstance(node, n.Admonition | n.Tab):
                yield node, "passage", read(node.title)
            yield from _leaves(node.children)


def _captioned(node: n.Captioned) -> tuple[BlockKind, Reading]:
    inner = node.children[0] if node.children else None
    kind: BlockKind = "table" if node.noun == "Table" else "chart"
    more: list[n.Node] = []
    if isinstance(inner, n.Diagram):
        kind, more = "diagram", inner.children or [n.Text(inner.mermaid)]
    elif isinstance(inner, n.Chart):
        more = inner.left_out
    whole = read([*node.caption, n.Text(": " if node.caption and more else ""), *more])
    return kind, whole._replace(text=whole.text.removesuffix(";"), typed="")


def _cells(node: n.Node) -> Grid:
    table = next((one for one in n.walk([node]) if isinstance(one, n.Table)), None)
    if table is None:
        return []
    rows = [[read(cell.children) for cell in row] for row in grid(table)]
    return [list(row) for row in zip(*rows, strict=True)] if table.is_transposed else rows


def _fence_text(spot: n.Spot) -> str:
    """The lines of the fenced block that opens at `spot`, whose words are its marker."""
    body = spot.origin.locator.text.split("\n", spot.line)[-1]
    return " ".join(body.partition(spot.words)[0].split())
