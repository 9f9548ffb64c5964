"""A short cut for the Markdown that most notes are: paragraphs, flat lists and light markup.

markdown-it takes a second a megabyte, and thousands of records have notes. What these patterns do
not cover in full goes to markdown-it, and a property test holds both to the same nodes.
"""

import re
from collections.abc import Callable
from typing import Literal

from sourcebook.base.located import Origin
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

_WORDS = rf"(?={_LETTER})(?:[^\W_]|[ ,;'()/-])++(?<={_LETTER})"
_STARTS = re.compile(r"[*`\[\]{\\<@_&~:!$]")
_EMPHASIS = re.compile(rf"(?<![\w*])(\*\*?)({_WORDS})\1(?![\w*])")
_CODE = re.compile(r"`([^`\s][^`\n]*+)(?<=\S)`(?!`)")
_LINK = re.compile(rf"\[({_WORDS})\]\((https?://[a-z0-9]+(?:[.-][a-z0-9]+)*(?:/[\w./?=#~-]*)?)\)")
_HARMLESS = re.compile(
    rf"(?<={_LETTER})_(?={_LETTER})|&(?![#\w])|~(?!~)|:(?= )|!(?!\[)|\$(?=[^$]*+\Z)"
)
# With these characters in it, or a bracket after it, it may be a link.
_CITATION = re.compile(rf"(?={OPENING.pattern})\[([^\[\]`<{{\\]++)\](?!\()")
_OURS: dict[Literal["value", "record", "citation"], re.Pattern[str]] = {
    "value": VALUE,
    "record": RECORD_LINK,
    "citation": _CITATION,
}


def simple_blocks(
    text: str, origin: Origin, parse_inline: Callable[[str], list[n.Node]]
) -> list[n.Node] | None:
    """The blocks of `text`, or None if it needs the full parser."""
    if "]:" in text or "$$" in text or "%%" in text or "\0" in text or "\r" in text:
        return None

    def paragraph(words: str, is_tight: bool) -> n.Node:
        return n.Paragraph(_simple_inlines(words, origin) or parse_inline(words), is_tight)

    blocks: list[n.Node] = []
    for block in text.split("\n\n"):
        if _PARAGRAPH.fullmatch(block):
            blocks.append(paragraph(block, False))
        elif _LIST.fullmatch(block) and not (blocks and isinstance(blocks[-1], n.Items)):
            blocks.append(
                n.Items([n.Item([paragraph(line[2:], True)]) for line in block.split("\n")], None)
            )
        else:
            return None
    return blocks


def _simple_inlines(text: str, origin: Origin) -> list[n.Node] | None:
    """A line end stays in its text, which every renderer takes as a soft break."""
    if "www." in text:
        return None
    nodes: list[n.Node] = []
    done = position = 0
    while start := _STARTS.search(text, position):
        at = start.start()
        if _HARMLESS.match(text, at):
            position = at + 1
            continue
        node, position = _markup(text, at, origin)
        if node is None:
            return None
        if at > done:
            nodes.append(n.Text(text[done:at]))
        nodes.append(node)
        done = position
    if done < len(text):
        nodes.append(n.Text(text[done:]))
    return nodes


def _markup(text: str, at: int, origin: Origin) -> tuple[n.Node | None, int]:
    if match := _EMPHASIS.match(text, at):
        return n.Styled([n.Text(match[2])], "em" if match[1] == "*" else "strong"), match.end()
    if match := _CODE.match(text, at):
        return n.Code(match[1]), match.end()
    if (match := _LINK.match(text, at)) and match[2].isascii():
        return n.Link([n.Text(match[1])], match[2], n.Spot(origin, match[2])), match.end()
    for syntax, pattern in _OURS.items():
        if (match := pattern.match(text, at)) and not match[0].startswith(("{{<", "{{%")):
            return n.Written(syntax, match[1].strip(), n.Spot(origin, match[0])), match.end()
    return None, at
