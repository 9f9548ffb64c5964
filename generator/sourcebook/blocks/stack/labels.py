"""The text of a stack, spelt for Mermaid and for SVG so that it stays text."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from unicodedata import east_asian_width
from urllib.parse import quote

from sourcebook.base.words import DISPUTED_MARK
from sourcebook.prose import nodes as n
from sourcebook.prose import tree

_SPECIAL = re.compile(r"[^\w .,/+%=?()~\u0080-\U0010ffff-](?<![:;](?= ))|_")

# A label as its characters, each with the key of the record that it links to, if any.
Label = list[tuple[str, str]]


def label_of(nodes: Sequence[n.Inline]) -> Label:
    label: Label = []
    for character, key in _characters(nodes):
        if character.isprintable() and not character.isspace():
            label.append((character, key))
        elif label and label[-1][0] != " ":
            label.append((" ", key))
    return label[:-1] if label and label[-1][0] == " " else label


def marked_label(nodes: Sequence[n.Inline]) -> Label:
    """Like `label_of`, with a `†` after each disputed value."""
    return label_of(list(_with_daggers(nodes)))


def _with_daggers(nodes: Sequence[n.Inline]) -> Iterator[n.Inline]:
    for node in nodes:
        yield from _with_daggers(node.children) if isinstance(node, n.Styled) else [node]
        if isinstance(node, n.Shown) and node.is_disputed:
            yield n.Text(DISPUTED_MARK)


def _characters(nodes: Sequence[n.Inline]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, n.Shown | n.Styled):
            yield from _characters(node.children)
        else:
            key = node.record.key if isinstance(node, n.RecordLink) else ""
            yield from ((character, key) for character in tree.plain_text([node]))


def text_of(label: Label) -> str:
    return "".join(character for character, _ in label)


def stand_in(label: Label) -> str:
    """Text of about the same width. merman mangles escapes, so it is given this to lay out."""
    return re.sub(r"[^\w \u2e80-\uffef]|[_\ufb00-\ufb06]", "i", text_of(label))


def escaped(label: Label) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", text_of(label))


def linked(label: Label) -> str:
    return _with_links(label, escaped, "<a href='{}'>")


def _with_links(label: Label, spell: Callable[[Label], str], opening: str) -> str:
    parts = []
    for key, run in groupby(label, key=lambda pair: pair[1]):
        text = spell(list(run))
        parts.append(f"{opening.format(n.RECORD_HREF + quote(key))}{text}</a>" if key else text)
    return "".join(parts)


def as_svg(label: Label) -> str:
    return _with_links(label, lambda run: html.escape(text_of(run)), '<a href="{}">')


def width_of(label: Label) -> int:
    """The width in Latin letters. A Chinese character counts as two."""
    return sum(1 + (east_asian_width(character) in "WF") for character, _ in label)


def wrapped(label: Label, width: int) -> list[Label]:
    """Break a label into lines, at spaces and between Chinese characters."""
    lines: list[Label] = []
    for match in re.finditer(r" ?(?:[\u2e80-\u9fff]|[^ \u2e80-\u9fff]+)", text_of(label)):
        word = label[match.start() : match.end()]
        if lines and width_of(lines[-1] + word) <= width:
            lines[-1] += word
        else:
            lines.append(word[1:] if word[0][0] == " " else word)
    return lines
