"""A document as one Markdown file that reads well on GitHub."""

import re
from collections.abc import Callable, Iterable
from textwrap import indent

from sourcebook.base.names import heading_anchor, natural_key, unused
from sourcebook.link.addresses import record_page
from sourcebook.link.book import Book
from sourcebook.link.documents import Document, Section
from sourcebook.prose import nodes as n
from sourcebook.prose.raw_html import ids_in
from sourcebook.records.model import Record
from sourcebook.render.apparatus import DISPUTED_MARK, reconciliation, reference
from sourcebook.render.cells import alignments, grid
from sourcebook.render.markdown_text import (
    destination,
    escape,
    fenced,
    longest_ticks,
    plain_item,
    plain_start,
    quoted,
)

# The URL of something in the site as the exported file can reach it, or nothing.
Locate = Callable[[n.Target], str]

_ALERTS = {
    **{kind: kind.upper() for kind in ("tip", "important", "warning", "caution")},
    **dict.fromkeys(("danger", "failure", "bug"), "CAUTION"),
}
_RULERS = {"": "---", "left": ":---", "right": "---:", "center": ":---:"}


def to_markdown(document: Document, book: Book, locate: Locate) -> str:
    return _Writer(document, book, locate).whole()


class _Writer:
    def __init__(self, document: Document, book: Book, locate: Locate) -> None:
        self.document, self.book, self.locate = document, book, locate
        self.footnotes: dict[int, list[n.Node]] = {}
        self.shift = 0  # How far the headings of the section at hand move down.
        self.anchors = _github_anchors(document)

    def whole(self) -> str:
        document = self.document
        parts = [part for section in document.sections for part in self.section(section)]
        if document.labels.groups:
            mapped = (
                f"- {escape(s.title)} — {self.labels(s)}" for s in document.sections if s.sources
            )
            parts += ["## Source map", "\n".join(map(plain_item, mapped)), "## References"]
        for title, sources in document.labels.groups:
            parts += [title and f"### {escape(title)}", "\n".join(map(self.reference, sources))]
        while self.footnotes:
            number = min(self.footnotes)
            text = self.blocks(self.footnotes.pop(number))
            parts.append(f"[^{number}]: {indent(text, '    ').lstrip()}")
        return "\n\n".join(filter(None, parts)) + "\n"

    def section(self, section: Section) -> list[str]:
        is_first = section is self.document.sections[0]
        heading = f"{section.number} {self.inlines(section.heading.children)}".strip()
        parts = [f"{'#' if is_first else '##'} {heading}".replace("\n", " ")]
        if is_first:
            subtitle = self.inlines(self.document.subtitle)
            parts += [plain_start(subtitle), plain_start(escape(self.document.date))]
        self.shift = int(self.document.kind == "folder" and not is_first)
        parts.append(self.blocks(section.body))
        if section.disputed:
            items = (
                f"- {self.inlines(reconciliation(fact, self.book))}" for fact in section.disputed
            )
            parts += [
                f"**{DISPUTED_MARK} Source reconciliation**",
                "\n".join(map(plain_item, items)),
            ]
        if section.sources and self.book.catalog.settings.section_sources:
            parts.append(f"Sources: {self.labels(section)}")
        return parts

    def reference(self, source: Record) -> str:
        text = self.inlines(reference(source, self.book), links=False)
        return f"- [{escape(self.document.labels[source])}] {text}"

    def labels(self, section: Section) -> str:
        return ", ".join(escape(self.document.labels[source]) for source in section.sources)

    def blocks(self, nodes: Iterable[n.Node], gap: str = "\n\n") -> str:
        parts, previous = [], None
        for node in nodes:
            if isinstance(node, n.Items) and isinstance(previous, n.Items):
                parts.append("<!-- -->")  # Or the two lists would join.
            parts.append(self.block(node))
            previous = node
        return gap.join(filter(None, parts))

    def block(self, node: n.Node) -> str:
        match node:
            case n.Paragraph():
                return plain_start(self.inlines(node.children).strip())
            case n.Heading():
                text = self.inlines(node.children).replace("\n", " ")
                return f"{'#' * min(node.level + self.shift, 6)} {text}"
            case n.Rule():
                return "***"
            case n.CodeBlock():
                return fenced(node.text, node.language)
            case n.Diagram():
                return fenced(node.mermaid, "mermaid")
            case n.Html():
                return node.with_urls(self.locate).rstrip("\n")
            case n.Quote():
                return quoted(self.blocks(node.children))
            case n.Admonition():
                is_own = (
                    n.one_line(node.title).lower()
                    != (alert := _ALERTS.get(node.kind, "NOTE")).lower()
                )
                body = [self.bold(node.title) * is_own, self.blocks(node.children)]
                return quoted(f"[!{alert}]\n" + "\n\n".join(filter(None, body)))
            case n.Items():
                return self.items(node)
            case n.Term():
                return self.bold(node.children)
            case n.Tab():
                return f"{self.bold(node.title)}\n\n{self.blocks(node.children)}"
            case n.Table():
                return self.table(node)
            case n.Captioned():
                caption = f"**{node.name}.** {self.inlines(node.caption)}".strip()
                return f"{caption}\n\n{self.blocks(node.children)}"
            case n.Chart():
                return self.blocks([*node.children, n.Paragraph(node.left_out)])
            case n.Parent():
                return self.blocks(node.children)
        return ""

    def bold(self, nodes: list[n.Node]) -> str:
        text = self.inlines(nodes).strip()
        return text and f"**{text}**"

    def items(self, node: n.Items) -> str:
        items = [item for item in node.children if isinstance(item, n.Item)]
        paragraphs = (
            one for item in items for one in item.children if isinstance(one, n.Paragraph)
        )
        gap = "\n" if all(one.is_tight for one in paragraphs) else "\n\n"
        lines = []
        for at, item in enumerate(items):
            marker = "- " if node.start is None else f"{node.start + at}. "
            box = "" if item.checked is None else "[x] " if item.checked else "[ ] "
            is_simple = all(
                isinstance(one, n.Paragraph | n.Items | n.CodeBlock) for one in item.children
            )
            text = box + self.blocks(item.children, gap if is_simple else "\n\n")
            lines.append((marker + indent(text, " " * len(marker)).lstrip()).rstrip())
        return gap.join(lines)

    def table(self, table: n.Table) -> str:
        rows = [[self.cell(cell) for cell in row] for row in grid(table)]
        rows.insert(1, [_RULERS[align] for align in alignments(table)])
        return "\n".join(f"| {' | '.join(row)} |" for row in rows)

    def cell(self, cell: n.Cell) -> str:
        text = self.inlines(cell.children).replace("\\\n", "<br>").replace("\n", " ")
        return text.replace("|", "\\|")

    def inlines(self, nodes: Iterable[n.Node], links: bool = True) -> str:
        parts: list[str] = []
        for node in nodes:
            part = self.inline(node, links)
            # Text that follows a label must not turn it into a link or a definition.
            if parts and parts[-1].endswith("]") and part.startswith(("(", ":")):
                part = "\\" + part
            if parts and parts[-1].endswith(" ") and not isinstance(node, n.Html):
                part = part.lstrip(" ")  # An assertion prints nothing between its two spaces.
            parts += [part] if part else []
        return "".join(parts)

    def inline(self, node: n.Node, links: bool) -> str:
        match node:
            case n.Text():
                return escape(node.text)
            case n.Code():
                ticks = "`" * (longest_ticks(node.text) + 1)
                pad = " " * (node.text.strip("` ") != node.text and not node.text.isspace())
                return f"{ticks}{pad}{node.text}{pad}{ticks}"
            case n.Break():
                # Values change the length of lines, so the author's wrapping is not kept.
                return "\\\n" if node.hard else " "
            case n.Html():
                return node.with_urls(self.locate)
            case n.Styled():
                marks = {"em": "*", "strong": "**", "s": "~~"}[node.style]
                return f"{marks}{self.inlines(node.children, links)}{marks}"
            case n.Link():
                return self.link(node)
            case n.RecordLink():
                url = self.locate(n.Target(record_page(node.record.key))) if links else ""
                return f"[{escape(node.text)}]({destination(url)})" if url else escape(node.text)
            case n.Shown():
                mark = DISPUTED_MARK * bool(node.result.disputed())
                return (
                    f"{self.inlines(node.children, links)}{mark} {escape(node.qualifier)}".rstrip()
                )
            case n.Citation(style="brackets" | "bare"):
                labels = [
                    escape(
                        node.prefixes.get(at, "")
                        + ", ".join(filter(None, (self.document.labels[source], locator)))
                    )
                    for at, (source, locator) in enumerate(node.cited)
                ]
                return (
                    f"[{'; '.join(labels)}]"
                    if node.style == "brackets"
                    else ", ".join(sorted(labels, key=natural_key))
                )
            case n.FootnoteMark():
                self.footnotes |= {node.number: node.children} if node.children else {}
                return f"[^{node.number}]"
        return ""

    def link(self, link: n.Link) -> str:
        if link.is_external:
            url = link.url
        elif link.target is None:
            return self.inlines(link.as_typed())
        elif link.target.path in self.document.pages:
            url = self.anchors.get((link.target.path, link.target.anchor), "")
        else:
            url = self.locate(link.target)
        text = self.inlines(link.label, links=False)
        if not url:
            return text
        if (
            n.plain_text(link.label) == url
            and link.is_external
            and url[0] != "/"
            and not isinstance(link, n.Image)
        ):
            return f"<{url}>"
        title = ' "' + re.sub(r'["\\]', r"\\\g<0>", link.title) + '"' if link.title else ""
        return f"{'!' * isinstance(link, n.Image)}[{text}]({destination(url)}{title})"


def _github_anchors(document: Document) -> dict[tuple[str, str], str]:
    """Where each heading will be, once GitHub has made anchors from the exported text."""
    anchors: dict[tuple[str, str], str] = {}
    taken: set[str] = set()
    for section, node in document.walk():
        if isinstance(node, n.Html):
            anchors |= {(section.page, one): f"#{one}" for one in ids_in(node.html)}
        elif isinstance(node, n.Heading):
            text = section.title if node is section.heading else n.one_line(node.children)
            anchor = unused(heading_anchor(text), taken)
            taken.add(anchor)
            anchors[section.page, node.anchor] = f"#{anchor}"
            anchors.setdefault((section.page, ""), f"#{anchor}")
    return anchors
