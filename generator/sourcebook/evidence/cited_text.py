"""Reads a document as its author typed it, with the sources that each part of it cites."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate

from sourcebook.base.spans import Offsets
from sourcebook.evidence.matching.cells import label_cells
from sourcebook.evidence.matching.figures import read_figures
from sourcebook.evidence.matching.headings import apply_headings
from sourcebook.evidence.matching.passage_texts import PassageText
from sourcebook.evidence.matching.passages import Passage, PassageFrame
from sourcebook.evidence.matching.reading import decimal_mark
from sourcebook.link.documents import Document, Section
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import Record

_NOT_TYPED = "…"  # Stands for a value, code or formula.
_LONGEST_LEAD = 200


@dataclass
class CitedText:
    """One paragraph or cell."""

    text: PassageText
    nodes: Sequence[n.Node]  # Its pieces, in order.
    starts: Sequence[int]  # The offset of each in the text.
    citations: Sequence[tuple[int, Record]]  # Each source, after the offset of its mark.
    inherited: Sequence[Record]  # Those of its row, its list item or its section.

    def sources_at(self, offset: int) -> Sequence[Record]:
        """Those that the sentence cites, the next mark first. Else the inherited ones."""
        sentence = self.text.sentence(offset)
        # A mark after the full stop stands at the very start of the next sentence.
        start, middle, end = (
            bisect_right(self.citations, at, key=lambda one: one[0])
            for at in (sentence.start, offset, sentence.end)
        )
        start = start if sentence.start else 0
        own = [source for _, source in (*self.citations[middle:end], *self.citations[start:middle])]
        return list(dict.fromkeys(own)) or self.inherited

    def piece_at(self, offsets: Offsets) -> tuple[n.Node, Offsets]:
        """The node that has a figure's first digit, and the figure's offsets in that node."""
        text = self.text.passage.text
        digit = next((at for at in range(*offsets) if text[at].isdigit()), offsets.start)
        at = bisect_left(self.starts, digit + 1) - 1
        start, end = self.starts[at], self.starts[at + 1]
        return self.nodes[at], Offsets(max(offsets.start - start, 0), min(offsets.end, end) - start)


class CitedTextReader:
    """Reads the sections of one document."""

    def __init__(
        self, document: Document, listed: Mapping[str, Sequence[Record]], units: tuple[str, ...]
    ) -> None:
        """`listed` has the sources in the front matter of each page."""
        self._listed, self._units = listed, units
        nodes = [node for _, node in document.walk()]
        self._decimal = decimal_mark("|".join(x.text for x in nodes if type(x) is n.Text), units)
        self._footnotes = {
            node.number: _cited(node.children, {})
            for node in nodes
            if isinstance(node, n.FootnoteMark) and node.children
        }

    def read(self, section: Section) -> Iterator[CitedText]:
        by_level = {0: self._cited([section.heading]) or self._listed.get(section.page, ())}
        lead = ""
        for block in section.body:
            if isinstance(block, n.Heading):
                by_level = {level: one for level, one in by_level.items() if level < block.level}
                by_level[block.level] = self._cited([block])
            sources = next(filter(None, reversed(by_level.values())), ())
            yield from self._block(block, sources, lead)
            is_lead = isinstance(block, n.Heading | n.Paragraph)
            lead = tree.one_line([block])[-_LONGEST_LEAD:] if is_lead else ""
            lead = lead if isinstance(block, n.Heading) or lead.endswith(":") else ""

    def _block(self, node: n.Node, sources: Sequence[Record], lead: str) -> Iterator[CitedText]:
        if isinstance(node, n.Paragraph):
            yield self._text(node.children, self._passage(node.children, lead), sources)
            for mark in tree.walk(node.children):
                for block in mark.children if isinstance(mark, n.FootnoteMark) else ():
                    yield from self._block(block, (), "")
        elif isinstance(node, n.Table):
            yield from self._table(node, sources, lead)
        elif isinstance(node, n.Captioned):
            for table in node.children if node.is_typed else ():
                caption = tree.one_line(node.caption)[:_LONGEST_LEAD]
                yield from self._block(table, self._cited(node.caption) or sources, caption)
        elif isinstance(node, n.BlockParent | n.ItemList | n.Definitions | n.Tabs):
            if isinstance(node, n.ListItem):
                own = (one for one in node.children if isinstance(one, n.Paragraph))
                sources = self._cited(own) or sources
            for one in node.children:
                yield from self._block(one, sources, lead)

    def _table(self, table: n.Table, sources: Sequence[Record], lead: str) -> Iterator[CitedText]:
        cells = [row.children for row in table.children]
        passages = [[self._passage(cell.children, lead) for cell in row] for row in cells]
        label_cells(passages, 1)
        apply_headings(passages, self._units)
        of_columns = [self._cited([cell]) for cell in cells[0]]
        for row, texts in zip(cells[1:], passages[1:], strict=True):
            of_row = self._cited(row)
            for cell, passage, of_column in zip(row, texts, of_columns, strict=False):
                inherited = self._cited([cell]) or [*of_row, *of_column] or sources
                yield self._text(cell.children, passage, inherited)

    def _passage(self, nodes: Sequence[n.Inline], lead: str) -> Passage:
        text = "".join(map(_spelled, _pieces(nodes))).rstrip()
        frame = PassageFrame(leads=(lead,) if lead else ())
        return Passage(text, [0], [0], read_figures(text, self._units, self._decimal), frame)

    def _text(
        self, nodes: Sequence[n.Inline], passage: Passage, sources: Sequence[Record]
    ) -> CitedText:
        pieces = list(_pieces(nodes))
        starts = list(accumulate((len(_spelled(one)) for one in pieces), initial=0))
        citations = [
            (min(start, len(passage.text)), source)
            for start, one in zip(starts, pieces, strict=False)
            for source in self._cited([one])
        ]
        return CitedText(PassageText(passage, 0), pieces, starts, citations, sources)

    def _cited(self, nodes: Iterable[n.Node]) -> list[Record]:
        return _cited(nodes, self._footnotes)


def _cited(nodes: Iterable[n.Node], footnotes: Mapping[int, Sequence[Record]]) -> list[Record]:
    found: list[Record] = []
    for node in tree.walk(nodes):
        if isinstance(node, n.Citation):
            found += (one.source for one in node.cited)
        elif isinstance(node, n.FootnoteMark):
            found += footnotes.get(node.number, ())
    return list(dict.fromkeys(found))


def _pieces(nodes: Iterable[n.Node]) -> Iterator[n.Node]:
    for node in nodes:
        if isinstance(node, n.Styled) or (type(node) is n.Link and not tree.is_bare_address(node)):
            yield from _pieces(node.children)
        else:
            yield node


def _spelled(node: n.Node) -> str:
    if isinstance(node, n.Text | n.RecordLink):
        return node.text
    if isinstance(node, n.Break):
        return " "
    return (
        "" if isinstance(node, n.Citation | n.FootnoteMark | n.Html | n.Assertion) else _NOT_TYPED
    )
