"""Reads a web page. Markdown and reStructuredText are turned into HTML and read here too."""

import re
from functools import partial
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sourcebook.base import limits
from sourcebook.evidence.fetching.formats import spelling
from sourcebook.evidence.fetching.formats.html_inline import SPACES, InlineWriter, Step
from sourcebook.evidence.fetching.formats.html_tables import TABLE_ROLES, table_text

_UNREAD = (
    "head, script, style, template, svg, iframe, nav, select, [role=navigation], .navbox, rp, rt, "
    # Links beside headings and notes, a second copy of a formula, and hidden sort keys.
    "a.headerlink, a.hash-link, .mw-editsection, .mw-cite-backlink, .footnote-backref, "
    "[role=doc-backlink], .katex-html, span[style*='display:none'], span[style*='display: none']"
)
_CONTAINER = re.compile(r"<(/?)(?:div|section|article|figure|blockquote|[uod]l)[\s>]", re.I)
_NOTE_ID = re.compile(r"(?:user-content-)?(?:fn|footnote|cite_note)[-:_]?\S+")


def html_text(html: str) -> str:
    _check_limits(html)
    tree = LexborHTMLParser(html)
    title = tree.css_first("head > title")
    name = SPACES.sub(" ", title.text()).strip() if title else ""
    tabs = _tab_titles(tree)
    for node in reversed(tree.css(_UNREAD)):
        node.decompose()
    page = _PageWriter(tabs)
    if tree.root:
        page.read(tree.root)
    if name and page.lines and not any(line.startswith("# ") for line in page.lines):
        page.lines[:0] = [spelling.heading(1, name), ""]
    return "\n".join(page.lines)


def _check_limits(html: str) -> None:
    """Before parsing, whose time grows with the square of the depth."""
    if html.count("<") > limits.HTML_TAGS:
        raise spelling.Unreadable(f"it has more than the limit of {limits.HTML_TAGS:,} tags")
    depths = accumulate(-1 if is_end else 1 for is_end in _CONTAINER.findall(html))
    if max(depths, default=0) > limits.HTML_NESTING:
        raise spelling.Unreadable(f"it is nested deeper than the limit of {limits.HTML_NESTING:,}")


def _tab_titles(tree: LexborHTMLParser) -> dict[int, str]:
    """The title of each tab's panel, by its `mem_id`. The row of titles is taken off the page."""
    pairs: list[tuple[LexborNode, LexborNode]] = []
    tabs = tree.css("[role=tab]")
    by_id = {tab.id: tab for tab in tabs}
    by_panel = {tab.attributes.get("aria-controls"): tab for tab in tabs}
    panels = tree.css("[role=tabpanel]")
    for at, panel in enumerate(panels):
        tab = by_id.get(panel.attributes.get("aria-labelledby") or "")
        tab = (
            tab or by_panel.get(panel.id or "") or (tabs[at] if len(tabs) == len(panels) else None)
        )
        pairs += [(tab, panel)] if tab else []
    # Material for MkDocs and sphinx-design mark their tabs by class only.
    labels = tree.css(".tabbed-labels > label, .sd-tab-label")
    panels = tree.css(".tabbed-block, .sd-tab-content")
    pairs += zip(labels, panels, strict=True) if len(labels) == len(panels) else []
    titles = {panel.mem_id: " ".join(tab.text().split()) for tab, panel in pairs}
    for tab, _ in pairs:
        if tab.css_first("[role=tabpanel]") is None:
            tab.attrs["data-sourcebook"] = "tab"
    return titles


class _PageWriter(InlineWriter):
    """Writes a whole page, with its headings, lists, code and tables."""

    def __init__(self, tabs: dict[int, str]) -> None:
        super().__init__()
        self.lines: list[str] = []
        self._tabs = tabs
        self._depth = 0  # Of lists.
        self._starts_item = False
        self._was_in_list = False
        self._label = ""  # A term or a note's mark, which waits for its text.
        self._table_depth = 0
        self._caption = ""
        self._heading = (0, "")
        self._resumes_heading = False

    def write(self, text: str) -> None:
        text, self._label = f"{self._label} {text}".lstrip(), ""
        if not self._depth or text.startswith("[^"):
            self._put(spelling.paragraph(text))
        else:
            indent = "  " * (min(self._depth, limits.NESTING) - 1)
            item = f"- {text}" if self._starts_item else f"  {spelling.paragraph(text)}"
            self._put(indent + item, in_list=True)
        self._starts_item = False

    def _put(self, block: str, in_list: bool = False) -> None:
        if self._resumes_heading:
            self._put_heading(*self._heading)
        if self.lines and not (in_list and self._was_in_list):
            self.lines.append("")
        self.lines.append(block)
        self._was_in_list = in_list

    def _put_heading(self, level: int, text: str) -> None:
        if text:
            self._heading, self._resumes_heading = (level, text), False
            self._put(spelling.heading(level, text))

    def _end_all(self) -> None:
        """End the block, and write a label that got no text."""
        self.end_block()
        if self._label:
            label, self._label = self._label, ""
            self.write(label.removesuffix(":"))

    def enter(self, node: LexborNode, tag: str, attributes: dict[str, str | None]) -> list[Step]:
        role, name = attributes.get("role"), attributes.get("id") or ""
        if name in self.notes and (tag in ("li", "p") or _NOTE_ID.fullmatch(name)):
            self._end_all()
            text = self.one_line(node, " ")
            mark = self.notes[name]
            own_mark = rf"(?:{re.escape(mark)}|\[{re.escape(mark[2:-1])}\])\s*"
            self._put(f"{mark}: {re.sub(f'^{own_mark}', '', text)}")
        elif re.fullmatch("h[1-6]", tag) and node.css_first("table, p") is None:
            self._end_all()
            self._put_heading(int(tag[1]), self.one_line(node, " "))
        elif tag == "pre":
            self._end_all()
            if (code := _code(node)).strip():
                self._put(spelling.fenced(code))
        elif tag == "table" or role in TABLE_ROLES:
            return self._table(node)
        elif tag == "details" or node.mem_id in self._tabs:
            return self._panel(node)
        elif tag == "figure":
            return self._figure(node)
        elif tag in ("ul", "ol", "dl"):
            return [partial(self._nest, 1), *node.iter(include_text=True), partial(self._nest, -1)]
        elif tag == "dt":
            self._end_all()
            term = self.one_line(node).removesuffix(":")
            self._starts_item, self._label = True, f"{term}:" if term else ""
        else:
            if tag == "li":
                self._end_all()
                self._starts_item = True
            return super().enter(node, tag, attributes)
        return []

    def _nest(self, step: int) -> None:
        self._end_all()
        self._depth += step
        self._was_in_list &= self._depth > 0

    def _table(self, node: LexborNode) -> list[Step]:
        self._end_all()
        caption, self._caption = self._caption, ""
        is_too_deep = self._table_depth > limits.NESTING
        if not is_too_deep and (text := table_text(node, self.one_line, caption)) is not None:
            if text:
                self._put(text)
            return []
        if caption:
            self.write(caption)
        self._table_depth += 1

        def leave() -> None:
            self.end_block()
            self._table_depth -= 1

        return [*node.iter(include_text=True), leave]

    def _figure(self, node: LexborNode) -> list[Step]:
        """A figure's caption is its table's, if the table has none."""
        inside = list(node.iter(include_text=True))
        caption = next((one for one in inside if one.tag == "figcaption"), None)
        if caption and node.css_first("table") and not node.css_first("caption"):
            self._caption = self.one_line(caption, " ")
            inside = [one for one in inside if one is not caption]
        return [self.end_block, *inside, self.end_block]

    def _panel(self, node: LexborNode) -> list[Step]:
        """A tab or a `<details>` is a section under the heading that stands before it."""
        self._end_all()
        inside, outer = list(node.iter(include_text=True)), self._heading
        summary = next((one for one in inside if one.tag == "summary"), None)
        title = self.one_line(summary, " ") if summary else self._tabs.get(node.mem_id, "")
        self._put_heading(max(outer[0], 1) + 1, title)

        def leave() -> None:
            # Repeat the outer heading before any more text, or that would seem to be the panel's.
            self._end_all()
            self._resumes_heading |= self._heading != outer and bool(outer[1])
            self._heading = outer

        return [*(one for one in inside if one is not summary), leave]


def _code(block: LexborNode) -> str:
    parts = (
        "\n" if node.tag == "br" else node.text_content or ""
        for node in block.traverse(include_text=True)
    )
    return "".join(parts)
