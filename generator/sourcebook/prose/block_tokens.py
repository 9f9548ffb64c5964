"""Turns markdown-it's block tokens into nodes. `inlines.py` does so for the tokens of a line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log
from sourcebook.base.spans import InputText, Origin
from sourcebook.prose import nodes as n
from sourcebook.prose.attributes import Attributes
from sourcebook.prose.captions import captioned_table, picture
from sourcebook.prose.foreign import Setting, foreign_forms
from sourcebook.prose.inlines import raw_html, read_inlines, report_foreign, too_deep
from sourcebook.prose.math.reading import FormulaReader, MathOptions

BLOCK_KINDS = ("table", "stack", "chart", "mermaid")
_QUOTE_MARKS = re.compile(r"[ \t>]*")
_HEADING_MARKS = re.compile(r"#+[ \t]*")
_DEFINITION_MARK = re.compile(r"\n[ \t>]*(?=[:~]\s)")
_CONTAINERS: dict[str, Any] = {
    "blockquote_open": n.Quote,
    "dl_open": n.Definitions,
    "dt_open": n.Term,
    "dd_open": n.Definition,
}


class Footnote(NamedTuple):
    """The definition of a footnote. `origin` is its `[^label]:`."""

    blocks: Sequence[n.Block]
    origin: Origin


class TokenReader:
    """Turns the flat list of block tokens into a tree, and gives each node its origin."""

    def __init__(self, written: InputText, log: Log, math: MathOptions, in_record: bool) -> None:
        self.written, self.log, self.in_record = written, log, in_record
        self.footnotes: dict[str, Footnote] = {}
        self.formulas = FormulaReader(math, log, in_record)
        self.abbreviations: list[n.Abbreviation] = []
        self.line = 0  # The line of the latest token that had one, counting from 0.
        self._block_start = 0  # The offset of the latest block.
        self._cell_end = 0  # In a table, where the search for the next cell's text starts.

    def lines(self, first: int, stop: int) -> Origin:
        """The origin of the lines from `first` up to `stop`, without surrounding white space."""
        start, end = self.written.line_start(first), self.written.line_start(stop)
        text = self.written.text[start:end]
        start = end - len(text.lstrip())
        return self.written.at(start, start + len(text.strip()))

    def extent(self, token: Token) -> Origin:
        """A block's lines, without the markers of the quotes and lists that enclose it."""
        first, stop = token.map or (self.line, self.line + 1)
        start = self.written.line_start(first)
        if "column" in token.meta:
            start += token.meta["column"]
        elif token.type == "dd_open":  # Its lines may start at the term.
            mark = _DEFINITION_MARK.search(self.written.text, max(start - 1, self._block_start))
            start = mark.end() if mark else start
        elif marks := _QUOTE_MARKS.match(self.written.text, start):  # A list item, term or row.
            start = max(marks.end(), self._block_start)
        self._block_start = start
        end = self.written.line_start(max(stop, first + 1))
        return self.written.at(start, start + len(self.written.text[start:end].rstrip()))

    def reaching(self, node: Any, children: Sequence[n.Node]) -> Any:
        """The container, extended to the end of its last child if markdown-it ends it sooner."""
        own, last = node.origin.offsets, children[-1].origin.offsets if children else None
        if last and last.end > own.end:
            return replace(node, origin=self.written.at(own.start, last.end))
        return node

    def blocks(self, tokens: Iterator[Token]) -> list[Any]:
        """The nodes up to the token that closes the enclosing block."""
        found: list[Any] = []
        for token in tokens:
            if token.nesting < 0:
                break
            self.line = token.map[0] if token.map else self.line
            # markdown-it silently drops text that is nested too deeply, so report it first.
            if token.level >= limits.NESTING:
                raise too_deep()
            origin = self.extent(token)
            if token.type == "inline":
                found += self.inlines(token, self.content(token))
            elif token.type in ("thead_open", "tbody_open"):
                found += self.blocks(tokens)
            elif token.type == "footnote_reference_open":
                self.footnote(token.meta["label"], origin, tokens)
            elif token.type == "abbreviation":
                meaning = unescapeAll(token.content)
                self.abbreviations.append(n.Abbreviation(token.info, meaning, origin=origin))
            elif side := token.meta.get("caption"):
                caption = self.block(token, tokens, origin)
                table = found.pop() if side == "below" else self.next_block(tokens)
                found.append(captioned_table(table, caption, token.meta["attributes"].id, origin))
            elif token.type == "tab_open":
                title = self.inlines(inline := next(tokens), self.content(inline))
                tab = n.Tab(self.blocks(tokens), title, origin=origin)
                if found and isinstance(found[-1], n.Tabs) and token.markup != "===!":
                    tabs = replace(found[-1], children=[*found[-1].children, tab])
                    found[-1] = self.reaching(tabs, [tab])
                else:
                    found.append(n.Tabs([tab], origin=origin))
            else:
                found.append(self.block(token, tokens, origin))
        return found

    def next_block(self, tokens: Iterator[Token]) -> Any:
        token = next(tokens)
        return self.block(token, tokens, self.extent(token))

    def block(self, token: Token, tokens: Iterator[Token], origin: Origin) -> Any:
        match token.type:
            case "paragraph_open":
                inline, _ = next(tokens), next(tokens)
                children = self.inlines(inline, text := self.content(inline), "paragraph")
                paragraph = n.Paragraph(children, token.hidden, origin=text)
                attributes = token.meta.get("picture")
                return picture(paragraph, attributes, origin) if attributes else paragraph
            case "heading_open":
                return self.heading(int(token.tag[1]), tokens, origin)
            case "bullet_list_open":
                return n.ItemList(self.blocks(tokens), None, origin=origin)
            case "ordered_list_open":
                return n.ItemList(
                    self.blocks(tokens), int(token.attrs.get("start", 1)), origin=origin
                )
            case "list_item_open":
                return n.ListItem(self.blocks(tokens), token.meta.get("checked"), origin=origin)
            case "table_open":
                return n.Table(self.blocks(tokens), origin=origin)
            case "tr_open":
                return self.row(token.meta["is_cut"], tokens, origin)
            case "th_open" | "td_open":
                return self.cell(token, tokens)
            case "admonition_open":
                title = self.inlines(inline := next(tokens), self.content(inline))
                fold: Any = {"???": "closed", "???+": "open"}.get(token.markup, "")
                return n.Admonition(self.blocks(tokens), token.info, title, fold, origin=origin)
            case "alert_open":
                next(tokens)
                title = self.blocks(tokens)
                return n.Admonition(self.blocks(tokens), token.info.lower(), title, origin=origin)
            case "fence" | "code_block":
                return self.code(token, origin)
            case "math_fence":
                body = self.fenced_lines(token).inside(token.content)
                return n.Paragraph(
                    [self.formulas.read(body, origin, True, token.info)], origin=origin
                )
            case "html_block":
                self.check_syntax(html := origin.inside(token.content), token.content, "html")
                return raw_html(html)
            case "hr":
                return n.Rule(origin=origin)
        children = self.blocks(tokens)
        return self.reaching(_CONTAINERS[token.type](children, origin=origin), children)

    def content(self, inline: Token) -> Origin:
        """The origin of an inline token's text, which starts after any `>`, `-` or `#` marker."""
        first, stop = inline.map or (self.line, self.line + 1)
        start, end = self.lines(first, max(stop, first + 1)).offsets or (0, 0)
        opening = inline.content.partition("\n")[0]
        found = self.written.text.rfind(opening, start, self.written.line_start(first + 1))
        return self.written.at(max(found, start, self._block_start), end)

    def inlines(self, token: Token, origin: Origin, setting: Setting = "phrase") -> list[n.Inline]:
        written = origin.inside(token.content)
        self.check_syntax(written, token.meta["blanked"], setting)
        return read_inlines(iter(token.children or ()), written, self.formulas)[0]

    def heading(self, level: int, tokens: Iterator[Token], origin: Origin) -> n.Heading:
        inline, _ = next(tokens), next(tokens)
        attributes: Attributes = inline.meta["attributes"]
        start, end = origin.offsets or (0, 0)
        marks = _HEADING_MARKS.match(self.written.text, start)
        text_start = marks.end() if marks and "\n" not in origin.text else start
        children = self.inlines(inline, self.written.at(text_start, end))
        if offsets := attributes.offsets("sources"):
            shift = max(self.written.text.rfind(attributes.text, start, end), start)
            listed = self.written.at(shift + offsets[0], shift + offsets[1])
            inner = listed.inside(attributes.value("sources"))
            children.append(n.Mark("", "sources", inner, origin=listed))
        role: Any = min(attributes.classes, default="section")  # An appendix has no number anyway.
        return n.Heading(children, level, attributes.id, role, origin=origin)

    def row(self, is_cut: bool, tokens: Iterator[Token], origin: Origin) -> n.Row:
        self._cell_end = self._block_start
        if is_cut:
            report = self.log.warning if self.in_record else self.log.error
            message = "a | cuts this row into more cells than meant"
            hint = r"inside a cell, write | as \|, also in [[id\|text]] and {{ value \| filter }}"
            report("too-many-cells", origin.span, message, hint)
        if self.in_record or not is_cut:
            return n.Row(self.blocks(tokens), origin=origin)
        # Leave the cells empty. Each half of a split `{{ a | b }}` would give another error.
        inside = takewhile(lambda token: token.type != "tr_close", tokens)
        return n.Row([n.Cell([]) for token in inside if token.type == "inline"], origin=origin)

    def cell(self, token: Token, tokens: Iterator[Token]) -> n.Cell:
        inline, _ = next(tokens), next(tokens)
        typed, line_end = inline.content.replace("|", r"\|"), self.written.line_start(self.line + 1)
        start = max(self.written.text.find(typed, self._cell_end, line_end), self._cell_end)
        self._cell_end = start + len(typed)
        origin = self.written.at(start, self._cell_end)
        align = str(token.attrs.get("style", "")).removeprefix("text-align:")
        return n.Cell(self.inlines(inline, origin), align, origin=origin)

    def code(self, token: Token, origin: Origin) -> n.CodeBlock:
        language = (unescapeAll(token.info).split() or [""])[0]
        if not self.in_record and language.lower() in BLOCK_KINDS:
            return n.Fence(token.content, language.lower(), self.fenced_lines(token), origin=origin)
        info = token.info.strip()
        self.check_syntax(self.lines(self.line, self.line + 1).inside(info), info, "info")
        return n.CodeBlock(token.content, language, origin=origin)

    def fenced_lines(self, fence: Token) -> Origin:
        stop = self.line + 1 + fence.content.count("\n") + (fence.content[-1:] not in "\n")
        return self.written.at(
            self.written.line_start(self.line + 1), self.written.line_start(stop)
        )

    def footnote(self, label: str, lines: Origin, tokens: Iterator[Token]) -> None:
        opening = lines.inside(f"[^{label}]:")
        footnote = Footnote(self.blocks(tokens), opening.at(*opening.whole))
        if self.footnotes.setdefault(label.lower(), footnote) is not footnote:
            message = f"the footnote [^{label}] is defined twice"
            self.log.error("footnote", footnote.origin.span, message, "rename one of them")

    def check_syntax(self, written: InputText, blanked: str, setting: Setting) -> None:
        for form, start, end in foreign_forms(blanked, setting, self.in_record):
            report_foreign(form, written.at(start, end), self.log)
