"""A fast parser for the simple Markdown of most notes: paragraphs, flat lists and light markup.

markdown-it takes a second for each megabyte, and thousands of records have notes. Any block or
paragraph that these patterns do not fully cover goes to markdown-it. A property test checks that
both agree. Words, emphasis and code get no origin here: nothing is reported at them in notes, and
their origins would take a tenth of a large project's memory.
"""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby
from typing import Literal

from sourcebook.base.spans import InputText
from sourcebook.prose import nodes as n
from sourcebook.prose.rules.citation import OPENING
from sourcebook.prose.rules.record_link import RECORD_LINK
from sourcebook.prose.rules.value import VALUE

_LETTER = r"[^\W_]"
# A line that can neither start another kind of block nor end in a hard break.
_LINE = (
    rf"(?=[^\W\d_]|[(\"]|\d++(?![.)])|\*\*?{_LETTER}|`[^`\n]|\{{\{{|\[(?![ xX]\]|!))[^\n]++(?<=\S)"
)
_PARAGRAPH = re.compile(rf"{_LINE}(?:\n{_LINE})*+")
_LIST = re.compile(rf"- {_LINE}(?:\n- {_LINE})*+")
_ONE_LINE = re.compile(".+")
_FENCE = re.compile(r"```(?!math)\w*+\n[^`]*+(?<=\n)```")
# What may reach past a blank line and the paragraph beside it: a fence, TeX or a definition.
_FAR_REACHING = re.compile(r"```|~~~|[$\\]|^[ \t>]*+[:~]", re.M)

_WORDS = rf"(?={_LETTER})(?:[^\W_]|[ ,;'()/-])++(?<={_LETTER})"
_STARTS = re.compile(r"[*`\[\]{\\<@_&~:!$]")
_EMPHASIS = re.compile(rf"(?<![\w*])(\*\*?)({_WORDS})\1(?![\w*])")
_CODE = re.compile(r"`([^`\s][^`\n]*+)(?<=\S)`(?!`)")
_LINK = re.compile(rf"\[({_WORDS})\]\((https?://[a-z0-9]+(?:[.-][a-z0-9]+)*(?:/[\w./?=#~-]*)?)\)")
_HARMLESS = re.compile(
    rf"(?<={_LETTER})_(?={_LETTER})|&(?![#\w])|~(?!~)|:(?= )|!(?!\[)|\$(?=[^$]*+\Z)"
)
# A citation that cannot be a link: no brackets, code or tags inside it, and no `(` after it.
_CITATION = re.compile(rf"(?={OPENING.pattern})\[([^\[\]`<{{\\]++)\](?!\()")
_OURS: dict[Literal["value", "record", "citation"], re.Pattern[str]] = {
    "value": VALUE,
    "record": RECORD_LINK,
    "citation": _CITATION,
}


def simple_blocks(
    written: InputText,
    parse_inline: Callable[[InputText], list[n.Inline]],
    parse_blocks: Callable[[InputText], Sequence[n.Block]],
) -> list[n.Block] | None:
    """The blocks of the text, or None if the full parser needs to see it whole."""
    text = written.text
    if any(one in text for one in ("]:", "$$", "%%", "@eq-", "\0", "\r")):
        return None

    def paragraph(start: int, end: int, is_tight: bool) -> n.Paragraph:
        origin = written.at(start, end)
        inlines = _simple_inlines(text[start:end], start, written)
        children = inlines or parse_inline(origin.inside(text[start:end]))
        return n.Paragraph(tuple(children), is_tight, origin=origin)

    def flat_list(start: int, end: int) -> n.ItemList:
        items = [
            n.ListItem((paragraph(first + len("- "), last, True),), origin=written.at(first, last))
            for first, last in (line.span() for line in _ONE_LINE.finditer(text, start, end))
        ]
        return n.ItemList(items, None, origin=written.at(start, end))

    # A paragraph at the margin ends every block before it, so what lies between two stands alone.
    pieces = text.split("\n\n")
    starts = [0, *accumulate(len(piece) + len("\n\n") for piece in pieces)]
    are_plain = [bool(_PARAGRAPH.fullmatch(piece)) for piece in pieces]
    for piece, is_plain in zip(pieces, are_plain, strict=True):
        is_closed = is_plain or _LIST.fullmatch(piece) or _FENCE.fullmatch(piece)
        if not is_closed and _FAR_REACHING.search(piece):
            return None
    blocks: list[n.Block] = []
    for is_plain, group in groupby(range(len(pieces)), are_plain.__getitem__):
        spans = [(starts[at], starts[at] + len(pieces[at])) for at in group]
        start, end = spans[0][0], spans[-1][1]
        if is_plain:
            blocks += [paragraph(*span, False) for span in spans]
        elif _LIST.fullmatch(text, start, end):
            blocks.append(flat_list(start, end))
        else:
            blocks += parse_blocks(written.at(start, end).inside(text[start:end]))
    return blocks


def _simple_inlines(text: str, shift: int, written: InputText) -> list[n.Inline] | None:
    """Parse `text`, which starts at offset `shift` in `written`. None if it needs markdown-it.

    A line end stays inside its Text node, and is rendered as a space.
    """
    if "www." in text:
        return None
    nodes: list[n.Inline] = []
    done = position = 0
    while start := _STARTS.search(text, position):
        at = start.start()
        if _HARMLESS.match(text, at):
            position = at + 1
            continue
        node, position = _markup(text, at, shift, written)
        if node is None:
            return None
        if at > done:
            nodes.append(n.Text(text[done:at]))
        nodes.append(node)
        done = position
    if done < len(text):
        nodes.append(n.Text(text[done:]))
    return nodes


def _markup(text: str, at: int, shift: int, written: InputText) -> tuple[n.Inline | None, int]:
    """The node that starts at `at`, and its end."""
    if match := _EMPHASIS.match(text, at):
        return n.Styled((n.Text(match[2]),), "em" if match[1] == "*" else "strong"), match.end()
    if match := _CODE.match(text, at):
        return n.Code(match[1]), match.end()
    if (match := _LINK.match(text, at)) and match[2].isascii():
        origin = written.at(shift + at, shift + match.end())
        return n.Link((n.Text(match[1]),), match[2], origin=origin), match.end()
    for syntax, pattern in _OURS.items():
        if (match := pattern.match(text, at)) and not match[0].startswith(("{{<", "{{%")):
            whole = written.at(shift + at, shift + match.end())
            return n.Mark(
                match[0], syntax, whole.inside(match[1].strip()), origin=whole
            ), match.end()
    return None, at
