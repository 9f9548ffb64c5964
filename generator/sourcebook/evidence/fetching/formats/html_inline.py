"""Reads the running text of a web page: words, raised marks and formulas."""

import re
from collections.abc import Callable

from selectolax.lexbor import LexborNode

from sourcebook.evidence.fetching.formats import spelling

_BLOCK = re.compile(
    r"p|div|h[1-6]|li|d[td]|section|article|aside|header|footer|main|blockquote|fig\w+|details"
    r"|summary|form|fieldset|legend|address|hr|table|caption|t[rdh]|pre|button|center|[uod]l"
)
SPACES = re.compile(r"[ \t\r\n\f]+")  # No-break spaces stay: they group thousands.
_NOTE_LINK = re.compile(r"footnote-?ref|noteref", re.I)
_ICON_NAME = re.compile(r"[^.]{1,20}")  # Such as "Yes" for a tick, but no file's name.
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
Step = LexborNode | Callable[[], None]


class InlineWriter:
    """Collects the text under a node, one string for each block in it."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.blocks: list[str] = []
        self.notes: dict[str, str] = {}  # The mark of each note, by the note's id.

    def read(self, top: LexborNode) -> None:
        # A stack, since pages may nest deeper than Python can recurse.
        pending: list[Step] = [self.end_block, *reversed(list(top.iter(include_text=True)))]
        while pending:
            step = pending.pop()
            if callable(step):
                step()
            elif step.is_text_node:
                self.add(step.text_content or "")
            elif step.is_element_node:
                pending += reversed(self.enter(step, step.tag or "", step.attributes))

    def add(self, text: str) -> None:
        if text:
            self.parts.append(text)

    def end_block(self) -> None:
        text = SPACES.sub(" ", "".join(self.parts)).strip()
        self.parts.clear()
        if text:
            self.write(text)

    def write(self, text: str) -> None:
        self.blocks.append(text)

    def enter(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> list[Step]:
        """Start on an element, and return what remains to be done for it."""
        inside: list[Step] = [*node.iter(include_text=True)]
        marked = f"{attributes.get('class')} {attributes.get('role')}" if tag == "a" else ""
        if attributes.get("data-sourcebook") == "tab":
            return []
        if tag == "sup" or _NOTE_LINK.search(marked):
            self._add_raised(node)
        elif tag == "sub" and self._tail()[-1:].isdigit():
            self.add(node.text().translate(_SUBSCRIPTS))
        elif tag == "math":
            tex = node.css_first("annotation[encoding*=tex i]")
            written = tex.text() if tex else attributes.get("alttext")
            self.add(f"${written.strip()}$" if written else node.text(separator=" "))
        elif tag == "br" or _BLOCK.fullmatch(tag):
            return [self.end_block, *inside, self.end_block]
        else:
            if "-" in tag or _stands_apart(node, self._tail()):
                self.add(" ")
            return inside
        return []

    def _tail(self) -> str:
        return "".join(part[-8:] for part in self.parts[-3:])

    def _add_raised(self, node: LexborNode) -> None:
        link = node.css_first("a[href]") or node.parent
        href = link.attributes.get("href") if link and link.tag == "a" else None
        is_note = node.tag == "a" or "#" in (href or "")
        mark = spelling.raised(self._tail(), node.text(), is_note)
        if href and is_note:
            self.notes.setdefault(href.partition("#")[2], mark)
        self.add(mark)

    def one_line(self, node: LexborNode, separator: str = "; ") -> str:
        """Lines are joined with `;`, so that `2` over `400 W` never reads as 2,400 W."""
        inner = InlineWriter()
        inner.notes = self.notes
        inner.read(node)
        if not inner.blocks and (picture := node.css_first("img[alt]")):
            name = " ".join((picture.attributes["alt"] or "").split())
            return name if _ICON_NAME.fullmatch(name) else ""
        return separator.join(inner.blocks)


def _stands_apart(node: LexborNode, before: str) -> bool:
    """Whether only a style sheet parts two words, as in `<span>Mass</span><span>9 kg</span>`."""
    if node.tag not in ("span", "a", "label") or not before[-1:].isalnum():
        return False
    previous, first = node.prev, node.first_child
    if previous is None or previous.tag not in ("span", "a", "label") or first is None:
        return False
    # Word processors cut words into spans that have only a style.
    is_styled = "class" in node.attributes or node.tag != "span" or not node.attributes
    start = (first.text_content or "")[:1]
    return is_styled and (start.isdigit() or (start.isupper() and not before[-1].isupper()))
