"""Reads the text of a snapshot into passages."""

import re
from collections.abc import Iterator
from functools import lru_cache

from sourcebook.evidence.matching.cells import count_header_rows, label_cells
from sourcebook.evidence.matching.clauses import Sentences
from sourcebook.evidence.matching.figures import Figure, read_figures
from sourcebook.evidence.matching.headings import apply_headings
from sourcebook.evidence.matching.layout import BULLET, Lines, PrintedHeading, PrintedTable, blocks
from sourcebook.evidence.matching.passages import Passage, PassageFrame
from sourcebook.evidence.matching.printed_units import unit_at

_SPACES = re.compile(r"\s{2,}|[^\S \u00a0\u2009\u202f]")
_MARKUP = re.compile(
    r"\*\*|`+_{0,2}|[\u00ad\u200b\ufeff]|:[a-z]{2,10}:(?=`)|(?:^|\s)<[^<>\s]{1,200}>(?=`)"
    r"|(?<=\])\([^()\s]{1,500}\)"
)
_ADDRESS = re.compile(r"https?://\S+")
_DECIMAL = re.compile(r"(?<![\w.,])[0-9]+([.,])[0-9]{1,2}\s?(?![0-9])")
_PAGE = re.compile(r"\[Page ([0-9]{1,6})\]")
_CAPTION = "Table: "
_LONGEST_LEAD = 300
_TITLE_WORDS = 3


@lru_cache(maxsize=4096)
def plain(line: str) -> str:
    """A line without the marks of Markdown and reStructuredText, and with single spaces."""
    return _SPACES.sub(" ", _MARKUP.sub("", line)).strip()


def decimal_mark(text: str, own_units: tuple[str, ...]) -> str:
    """The mark that most of the unmistakable decimals have, as in `4,9 TB/s` or a cell of `4,9`."""
    marks = [
        match[1]
        for match in _DECIMAL.finditer(text)
        if text.startswith("|", match.end()) or unit_at(text, match.end(), own_units)
    ]
    return "," if marks.count(",") > marks.count(".") else "."


def read_passages(text: str, own_units: tuple[str, ...], decimal: str) -> Iterator[Passage]:
    page: int | None = None
    headings: dict[int, str] = {}  # By level.
    before: list[str] = []  # The ends of the last two paragraphs.
    items: dict[int, str] = {}  # The items of a list that are still open, by indent.
    title: list[str] = []  # A list's first item, if it names what the others describe.
    number, last_item_line = 0, -1

    def passage(lines: Lines, *leads: str) -> Passage:
        around = PassageFrame(number, page, tuple(reversed(headings.values())), leads)
        return _passage(lines, around, own_units, decimal)

    for block in blocks(text):
        is_item = isinstance(block, list) and BULLET.match(block[0][1].lstrip())
        if not (is_item and items):
            number, items = number + 1, {}
        if isinstance(block, PrintedHeading):
            headings = {level: one for level, one in headings.items() if level < block.level}
            yield (heading := passage(block.lines))
            headings[block.level], before = heading.text[:_LONGEST_LEAD], []
        elif isinstance(block, PrintedTable):
            around = passage([], *_table_leads(before)).around
            rows = [
                [_passage(one, around, own_units, decimal) for one in row] for row in block.rows
            ]
            label_cells(rows, count_header_rows(rows, block.header_rows))
            apply_headings(rows, own_units)
            yield from (cell for row in rows for cell in row if cell.text)
            before = []
        elif mark := _PAGE.fullmatch(block[0][1]):
            page = int(mark[1])
            if block[1:]:
                yield passage(block[1:])
        elif is_item:
            (line, first), rest = block[0], block[1:]
            indent = len(first) - len(first.lstrip())
            items = {depth: one for depth, one in items.items() if depth < indent}
            lines = [(line, first.lstrip()[is_item.end() :]), *rest]
            is_first = line > last_item_line + 1  # Blank lines part one card from the next.
            title, last_item_line = [] if is_first else title, block[-1][0]
            yield (item := passage(lines, *reversed(items.values()), *title, *before[-1:]))
            title = [item.text] if is_first and _is_title(item) else title
            items[indent] = item.text[:_LONGEST_LEAD]
        else:
            # A line such as `Alder` or `It has these limits:` introduces what follows.
            leads = [one for one in before[-1:] if not one.endswith((".", "!", "?"))]
            yield (paragraph := passage(block, *leads))
            before = [*before[-1:], _ending(paragraph.text)]


def _is_title(item: Passage) -> bool:
    """Whether it is a name and no more, as on the cards of a price list."""
    is_short = len(item.text.split()) <= _TITLE_WORDS and item.text[:1].isupper()
    return is_short and ":" not in item.text and not any(one.units for one in item.figures)


def _ending(text: str) -> str:
    """A caption, or else the last sentence."""
    if text.lower().startswith("table"):
        return text[:_LONGEST_LEAD]
    sentences = Sentences(text)
    return text[sentences.span(sentences.number_at(len(text))).start :][-_LONGEST_LEAD:]


def _table_leads(before: list[str]) -> list[str]:
    """The paragraph above a table, and the one above that if it is short, like `(in millions)`."""
    count = 2 if before and len(before[-1]) < 80 and not before[-1].endswith(".") else 1
    return [one.removeprefix(_CAPTION) for one in reversed(before[-count:])]


def _passage(
    lines: Lines, around: PassageFrame, own_units: tuple[str, ...], decimal: str
) -> Passage:
    texts, starts, numbers, length = [], [], [], 0
    for number, line in lines:
        if line := plain(line):
            texts.append(line)
            starts.append(length)
            numbers.append(number)
            length += len(line) + 1
    text = "\n".join(texts)
    return Passage(text, starts, numbers, [*_figures(text, own_units, decimal)], around)


@lru_cache(maxsize=4096)  # Many cells have the same text.
def _figures(text: str, own_units: tuple[str, ...], decimal: str) -> list[Figure]:
    unlinked = _ADDRESS.sub(lambda address: "…" * len(address[0]), text)
    return read_figures(unlinked, own_units, decimal)
