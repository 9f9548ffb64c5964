"""Markdown to nodes, by way of markdown-it's tokens."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, cast

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.located import Origin
from sourcebook.prose import nodes as n
from sourcebook.prose.foreign import TEX, Form, Setting, foreign_forms
from sourcebook.prose.markdown import markdown_parser
from sourcebook.prose.raw_html import addresses_in
from sourcebook.prose.rules.cross_reference import possible_ids
from sourcebook.prose.simple import simple_blocks

BLOCK_KINDS = ("table", "stack", "chart", "mermaid")
_HEADING_ID = re.compile(r"(?<!\\)\{:? *#([\w:.-]+) *\}$")
_CONTAINERS = {
    "blockquote_open": n.Quote,
    "dl_open": n.Definitions,
    "dt_open": n.Term,
    "dd_open": n.Definition,
}


@dataclass(slots=True)
class Footnote:
    blocks: list[n.Node]
    spot: n.Spot


@dataclass(slots=True)
class Prose:
    nodes: list[n.Node]
    footnotes: dict[str, Footnote] = field(default_factory=dict)


def parse_blocks(
    text: str,
    origin: Origin,
    log: Log,
    *,
    allows_html: bool,
    first_line: int = 0,
    sources: Collection[str] = (),
) -> Prose:
    """Parse the body of a file, which starts on `first_line`, or else a value at `origin`.

    `sources` are the ids of the sources, which tell a citation from a handle.
    """
    tree = _Tree(origin, first_line, log, in_record=not allows_html)
    tokens = markdown_parser(allows_html).parse(text, {"sources": sources})
    return Prose(tree.read(tokens, text), tree.footnotes)


def parse_notes(text: str, origin: Origin, log: Log, sources: Collection[str] = ()) -> Prose:
    """Parse Markdown from a record, in which HTML is text."""
    blocks = simple_blocks(
        text, origin, lambda words: parse_inline(words, origin, log, sources, in_record=True)
    )
    if blocks:
        return Prose(blocks)
    return parse_blocks(text, origin, log, allows_html=False, sources=sources)


def parse_inline(
    text: str, origin: Origin, log: Log, sources: Collection[str] = (), *, in_record: bool = False
) -> list[n.Node]:
    tokens = markdown_parser(False).parseInline(text.strip(), {"sources": sources})
    return _Tree(origin, 0, log, in_record).read(tokens, text)


class _Tree:
    def __init__(self, origin: Origin, first_line: int, log: Log, in_record: bool) -> None:
        self.origin, self.first_line, self.log = origin, first_line, log
        self.in_record = in_record
        self.footnotes: dict[str, Footnote] = {}
        self.line = 0  # Of the latest token that had one, from 0.
        self.inline_text = ""
        self.counted = 0  # The offset in `inline_text` up to which `line` counts line ends.

    def read(self, tokens: list[Token], text: str) -> list[n.Node]:
        try:
            return self.blocks(iter(tokens))
        except Problem as problem:
            self.log.add(problem, self.spot("").place)
            return [n.Paragraph([n.Text(text)])]

    def spot(self, words: str, token: Token | None = None) -> n.Spot:
        if token and (offset := token.meta.get("offset", 0)) > self.counted:
            self.line += self.inline_text.count("\n", self.counted, offset)
            self.counted = offset
        return n.Spot(self.origin, words, self.first_line and self.first_line + self.line)

    def blocks(self, tokens: Iterator[Token]) -> list[n.Node]:
        """The nodes up to the token that closes the enclosing block."""
        found: list[n.Node] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.map:
                self.line = token.map[0]
            # Past its own limit the library drops the text without a word.
            if token.level >= limits.NESTING:
                raise _too_deep()
            if token.type == "inline":
                found += self.inline_block(token)
            elif token.type in ("thead_open", "tbody_open"):
                found += self.blocks(tokens)
            elif token.type == "footnote_reference_open":
                self.footnote(token.meta["label"], tokens)
            elif token.type == "tab_open":
                tab = n.Tab([], self.inline_block(next(tokens)))
                tab.children = self.blocks(tokens)
                if not (found and isinstance(found[-1], n.Tabs)) or token.markup == "===!":
                    found.append(n.Tabs([]))
                cast(n.Tabs, found[-1]).children.append(tab)
            else:
                found.append(self.block(token, tokens))
        return found

    def block(self, token: Token, tokens: Iterator[Token]) -> n.Node:
        match token.type:
            case "paragraph_open":
                spot, inline, _ = self.spot(""), next(tokens), next(tokens)
                return n.Paragraph(self.inline_block(inline, "paragraph"), token.hidden, spot)
            case "heading_open":
                return self.heading(int(token.tag[1]), tokens)
            case "bullet_list_open":
                return n.Items(self.blocks(tokens), None)
            case "ordered_list_open":
                return n.Items(self.blocks(tokens), int(token.attrs.get("start", 1)))
            case "list_item_open":
                return n.Item(self.blocks(tokens), token.meta.get("checked"))
            case "table_open":
                spot = self.spot("")
                return n.Table(self.blocks(tokens), spot=spot)
            case "tr_open":
                return self.row(token.meta["is_cut"], tokens)
            case "th_open" | "td_open":
                align = str(token.attrs.get("style", "")).removeprefix("text-align:")
                return n.Cell(self.blocks(tokens), align)
            case "admonition_open":
                title = self.inline_block(next(tokens))
                fold: Any = {"???": "closed", "???+": "open"}.get(token.markup, "")
                return n.Admonition(self.blocks(tokens), token.info, title, fold)
            case "alert_open":
                next(tokens)
                title = self.blocks(tokens)
                return n.Admonition(self.blocks(tokens), token.info.lower(), title)
            case "fence" | "code_block":
                return self.code(token)
            case "html_block":
                self.report_foreign(token.content, token.content, "html")
                return self.html(token, is_block=True)
            case "hr":
                return n.Rule()
        return _CONTAINERS[token.type](self.blocks(tokens))

    def heading(self, level: int, tokens: Iterator[Token]) -> n.Heading:
        inline, _ = next(tokens), next(tokens)
        heading = n.Heading([], level, self.spot(inline.content))
        if match := _HEADING_ID.search(inline.content):
            inline.meta["blanked"] = inline.meta["blanked"][: match.start()].rstrip()
        heading.children = self.inline_block(inline)
        last = heading.children[-1] if heading.children else None
        if match and isinstance(last, n.Text):
            heading.anchor, last.text = match[1], last.text.removesuffix(match[0]).rstrip()
        return heading

    def row(self, is_cut: bool, tokens: Iterator[Token]) -> n.Row:
        spot = self.spot("|")
        if not is_cut:
            return n.Row(self.blocks(tokens))
        report = self.log.error if self.first_line else self.log.warning
        hint = r"inside a cell, write | as \|, also in [[id\|text]] and {{ value \| filter }}"
        report("too-many-cells", spot.place, "a | cuts this row into more cells than meant", hint)
        if not self.first_line:
            return n.Row(self.blocks(tokens))
        # In a chapter the cells are not read, or both halves of what was cut would be reported too.
        inside = takewhile(lambda token: token.type != "tr_close", tokens)
        return n.Row([n.Cell([]) for token in inside if token.type == "inline"])

    def html(self, token: Token, is_block: bool) -> n.Html:
        line, counted = self.spot("", token).line, 0
        links: list[n.Node] = []
        for url, start, end in addresses_in(token.content):
            line, counted = line + token.content.count("\n", counted, start), start
            links.append(n.Link([], url, n.Spot(self.origin, token.content[start:end], line)))
        return n.Html(token.content, is_block, links)

    def code(self, token: Token) -> n.Node:
        language = (unescapeAll(token.info).split() or [""])[0]
        if self.first_line and language.lower() in BLOCK_KINDS:
            return n.Fence(language.lower(), token.content, self.spot(token.markup))
        self.report_foreign(info := token.info.strip(), info, "info")
        return n.CodeBlock(token.content, language)

    def footnote(self, label: str, tokens: Iterator[Token]) -> None:
        spot = self.spot(f"[^{label}]:")
        footnote = Footnote(self.blocks(tokens), spot)
        if self.footnotes.setdefault(label.lower(), footnote) is not footnote:
            message = f"the footnote [^{label}] is defined twice"
            self.log.error("footnote", spot.place, message, "rename one of them")

    def report_foreign(self, source: str, blanked: str, setting: Setting) -> None:
        line, counted = self.line, 0
        for form, start, end in foreign_forms(blanked, setting, self.in_record):
            line, counted = line + source.count("\n", counted, start), start
            spot = n.Spot(
                self.origin, source[start:end], self.first_line and self.first_line + line
            )
            self.report(form, spot)

    def report(self, form: Form, spot: n.Spot) -> None:
        problem = Problem("foreign-syntax", f"{shorten(spot.words)} is {form.what}", form.hint)
        self.log.add(problem, spot.place, form.severity)

    def inline_block(self, token: Token, setting: Setting = "phrase") -> list[n.Node]:
        self.report_foreign(token.content, token.meta["blanked"], setting)
        self.inline_text, self.counted = token.content, 0
        return self.inlines(iter(token.children or ()), 0)

    def inlines(self, tokens: Iterator[Token], depth: int) -> list[n.Node]:
        if depth > limits.NESTING:
            raise _too_deep()
        found: list[n.Node] = []
        for token in tokens:
            if token.nesting < 0:
                break
            if token.type not in ("text", "text_special"):
                found.append(node := self.inline(token, tokens, depth + 1))
                if isinstance(node, n.CrossReference) and len(possible_ids(node.url)) > 1:
                    node.rest = n.Text("")
                    found.append(node.rest)
            elif token.content:
                found.append(n.Text(token.content))
        return found

    def inline(self, token: Token, tokens: Iterator[Token], depth: int) -> n.Node:
        kind: Any = token.type
        match kind:
            case "softbreak" | "hardbreak":
                return n.Break(hard=kind == "hardbreak")
            case "code_inline":
                return n.Code(token.content)
            case "html_inline":
                return self.html(token, is_block=False)
            case "link_open" | "image":
                url = str(token.attrs["src" if kind == "image" else "href"])
                spot, title = self.spot(url, token), str(token.attrs.get("title", ""))
                if kind == "image":
                    return n.Image(
                        self.inlines(iter(token.children or ()), depth), url, spot, title
                    )
                return n.Link(self.inlines(tokens, depth), url, spot, title)
            case "cross_reference":
                return n.CrossReference([], token.content, self.spot(token.markup, token))
            case "footnote_mark":
                return n.FootnoteMark([], token.content.lower(), self.spot(token.markup, token))
            case "tex":
                self.report(TEX, self.spot(token.markup, token))
                return n.Text(token.markup)
            case "value" | "record" | "citation" | "mention" | "bad_citation":
                return n.Written(kind, token.content, self.spot(token.markup, token))
        return n.Styled(self.inlines(tokens, depth), cast(Any, token.tag))


def _too_deep() -> Problem:
    message = f"the Markdown is nested past the limit of {limits.NESTING} levels"
    return Problem("limit", message, "flatten the lists, quotes or emphasis here")
