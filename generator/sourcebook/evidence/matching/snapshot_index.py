"""One snapshot, indexed by the figures that it holds."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Context, Decimal
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from sourcebook.evidence.matching.everyday import EverydayAmounts
from sourcebook.evidence.matching.figures import Figure, read_figures
from sourcebook.evidence.matching.headings import Passage, apply_headings
from sourcebook.evidence.matching.layout import Lines, PrintedTable, blocks
from sourcebook.evidence.matching.printed_units import unit_at
from sourcebook.evidence.matching.quotes import QuoteIndex
from sourcebook.records.numbers import as_decimal
from sourcebook.records.spelling.dialect import Dialect
from sourcebook.records.units import ONE, Unit
from sourcebook.records.units.names import Dimension

Measure: TypeAlias = tuple[Dimension, frozenset[str]]

# Fewer digits than arithmetic keeps, so that a converted value still equals its original.
_COMPARING = Context(prec=40)
_WORDS_AROUND = 5
_CHARACTERS_AROUND = 60
_SPACES = re.compile(r"\s{2,}|[^\S \u00a0\u2009\u202f]")
_MARKUP = re.compile(
    r"\*\*|`+_{0,2}|[\u00ad\u200b\ufeff]|:[a-z]{2,10}:(?=`)|(?:^|\s)<[^<>\s]{1,200}>(?=`)"
    r"|(?<=\])\([^()\s]{1,500}\)"
)
_ADDRESS = re.compile(r"https?://\S+")
_DECIMAL = re.compile(r"(?<![\w.,])[0-9]+([.,])[0-9]{1,2}\s?(?![0-9])")


class Hit(NamedTuple):
    """Where a figure or a quote was found: the index of a passage, and offsets in its text."""

    passage: int
    start: int
    end: int


@lru_cache(maxsize=1024)
def measure(unit: Unit) -> Measure:
    """What a unit measures. Stricter than its dimension: MT/s is not MHz, and 50% is not 0.5."""
    return unit.dimension, frozenset(s.name for s, _ in unit.terms if not s.base.dimension)


def size(number: Decimal, unit: Unit) -> Decimal:
    return _COMPARING.multiply(number, _scale(unit))


@lru_cache(maxsize=1024)
def _scale(unit: Unit) -> Decimal:
    return as_decimal(unit.scale)


def readings(figure: Figure) -> Iterator[tuple[Measure, Decimal]]:
    for unit in figure.units or (ONE,):
        yield measure(unit), size(figure.number, unit)


def plain(line: str) -> str:
    """A line without the marks of Markdown and reStructuredText, and with single spaces."""
    return _SPACES.sub(" ", _MARKUP.sub("", line)).strip()


class SnapshotIndex:
    """The paragraphs and cells of one snapshot, searchable by figure and by quote."""

    def __init__(self, text: str, own_units: tuple[str, ...] = (), decimal: str = "") -> None:
        text = unicodedata.normalize("NFC", text)
        self.own_units, self.decimal = own_units, decimal or _decimal_mark(text, own_units)
        self._passages: list[Passage] = []
        for block in blocks(text):
            if isinstance(block, PrintedTable):
                rows = [[self._passage(cell) for cell in row] for row in block.rows]
                apply_headings(rows, own_units)
                self._passages += [cell for row in rows for cell in row if cell.text]
            else:
                self._passages.append(self._passage(block))
        self._hits: dict[Measure, dict[Decimal, list[Hit]]] = {}
        self._with_unit: dict[Decimal, list[tuple[Hit, Unit]]] = {}
        for number, passage in enumerate(self._passages):
            for figure in passage.figures:
                hit = Hit(number, figure.start, figure.end)
                for kind, amount in readings(figure):
                    self._hits.setdefault(kind, {}).setdefault(amount, []).append(hit)
                if figure.units:
                    self._with_unit.setdefault(figure.number, []).append((hit, figure.units[0]))
        self._sizes: dict[Measure, list[Decimal]] = {}

    def _passage(self, lines: Lines) -> Passage:
        texts, starts, numbers, length = [], [], [], 0
        for number, line in lines:
            if line := plain(line):
                texts.append(line)
                starts.append(length)
                numbers.append(number)
                length += len(line) + 1
        text = "\n".join(texts)
        unlinked = _ADDRESS.sub(lambda address: "…" * len(address[0]), text)
        return Passage(text, starts, numbers, read_figures(unlinked, self.own_units, self.decimal))

    def find(self, number: Decimal, unit: Unit) -> list[Hit]:
        """Where an equal figure stands, in order. A bare number may have any unit there."""
        hits = self._hits.get(measure(unit), {}).get(size(number, unit), [])
        if unit is ONE and not hits:
            return [hit for hit, _ in self._with_unit.get(number, ())]
        return hits

    def nearest(self, number: Decimal, unit: Unit) -> Hit | None:
        """The figure that was most likely meant: the same digits, else the closest size."""
        kind, wanted = measure(unit), size(number, unit)
        same_digits = self._with_unit.get(number, [])[:50]
        for hit, other in same_digits:
            if measure(other) == kind:
                return hit
        if kind not in self._hits:
            return same_digits[0][0] if same_digits else None
        if kind not in self._sizes:
            self._sizes[kind] = sorted(self._hits[kind])
        at = bisect_left(self._sizes[kind], wanted)
        around = self._sizes[kind][max(at - 1, 0) : at + 1]
        best = min(around, key=lambda one: abs(one - wanted) / (abs(one) + abs(wanted) or 1))
        return self._hits[kind][best][0]

    @cached_property
    def everyday(self) -> EverydayAmounts:
        return EverydayAmounts(self._passages, Dialect(self.own_units, self.decimal))

    def heading(self, hit: Hit) -> str:
        """The row's and the column's heading, if the hit is in a table."""
        return self._passages[hit.passage].heading

    @cached_property
    def _quotes(self) -> QuoteIndex:
        return QuoteIndex(passage.text for passage in self._passages)

    def find_quote(self, quote: str) -> Hit | None:
        """Where a quote stands; of one that runs over several passages, the first part."""
        if not (found := self._quotes.find(plain(quote))):
            return None
        (passage, start), (last, end) = found
        return Hit(passage, start, end + 1 if last == passage else start + 1)

    def line(self, hit: Hit) -> int:
        passage = self._passages[hit.passage]
        return passage.lines[bisect_right(passage.starts, hit.start) - 1]

    def excerpt(self, hit: Hit) -> str:
        """The few words around a hit, after the headings of its cell."""
        passage = self._passages[hit.passage]
        text, end = passage.text, min(hit.end, hit.start + 3 * _CHARACTERS_AROUND)
        left, right = max(hit.start - _CHARACTERS_AROUND, 0), end + _CHARACTERS_AROUND
        before = text[left : hit.start].replace("\n", " ").split(" ")
        after = text[end:right].replace("\n", " ").split(" ")
        # The outermost words may have been cut in the middle.
        before = before[1 if left and len(before) > 1 else 0 :][-_WORDS_AROUND - 1 :]
        after = after[: -1 if right < len(text) and len(after) > 1 else None][: _WORDS_AROUND + 1]
        left, right = hit.start - len(" ".join(before)), end + len(" ".join(after))
        words = ("… " if left else "") + text[left:right] + (" …" if right < len(text) else "")
        whole = " ".join((f"{passage.heading}: {words}" if passage.heading else words).split())
        return whole if whole.isprintable() else "".join(filter(str.isprintable, whole))


def _decimal_mark(text: str, own_units: tuple[str, ...]) -> str:
    """The mark that most of the page's unmistakable decimals have, as in `4,9 TB/s`."""
    marks = [match[1] for match in _DECIMAL.finditer(text) if unit_at(text, match.end(), own_units)]
    return "," if marks.count(",") > marks.count(".") else "."
