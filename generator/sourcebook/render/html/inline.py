"""Inline nodes as HTML, for one page."""

from collections.abc import Iterable
from urllib.parse import quote

from sourcebook.expr.result import of_fact
from sourcebook.link import addresses
from sourcebook.link.documents import Document
from sourcebook.link.labels import Labels
from sourcebook.prose import nodes as n
from sourcebook.records.model import Fact, Record
from sourcebook.render.apparatus import DISPUTED_MARK
from sourcebook.render.html.cards import Cards
from sourcebook.render.html.data import Describer

FLAGGED_STATUSES = ("draft", "contested", "deprecated")


def escape(text: str) -> str:
    """For text and for attributes in double quotes."""
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


def status_flag(*records: Record) -> str:
    """The attribute that marks a use of a record that readers should be wary of."""
    for record in records:
        if "status" in record.own and (status := record.status.lower()) in FLAGGED_STATUSES:
            return f' data-status="{status}"'
    return ""


class InlineWriter:
    def __init__(
        self, page: str, describer: Describer, labels: Labels, document: Document | None = None
    ) -> None:
        self.page, self.labels, self.document = page, labels, document
        self.catalog, self.urls = describer.catalog, describer.urls
        self.root = self.urls.root(page)
        self.cards = Cards(describer, labels)
        self.footnotes: dict[int, list[n.Node]] = {}
        made = document.made_pages if document else {}
        self.is_joined = made.get("full") == page
        self.references_page = page if self.is_joined else made.get("references", page)
        self.in_link = False

    def href(self, path: str, anchor: str = "", query: str = "") -> str:
        if self.is_joined and self.document and path in self.document.pages:
            first = next(one for one in self.document.sections if one.page == path)
            path, anchor = self.page, self.anchor(path, anchor or first.heading.anchor)
        tail = (f"?{escape(query)}" if query else "") + (
            f"#{quote(anchor, safe=':')}" if anchor else ""
        )
        return (
            tail
            if path == self.page and anchor
            else (self.root + self.urls.url(path) or "./") + tail
        )

    def anchor(self, page: str, anchor: str) -> str:
        """What an anchor of one file is called on this page."""
        if self.is_joined and self.document:
            return self.document.joined_anchors.get((page, anchor), anchor)
        return anchor

    def record_href(self, key: str) -> str:
        return self.root + self.urls.url(addresses.record_page(key))

    def fact_href(self, fact: Fact) -> str:
        anchor = addresses.fact_anchor(self.catalog.by_key[fact.record], fact)
        return self.href(addresses.record_page(fact.record), anchor)

    def inlines(self, nodes: Iterable[n.Node]) -> str:
        return "".join(
            [escape(one.text) if type(one) is n.Text else self.inline(one) for one in nodes]
        )

    def inline(self, node: n.Node) -> str:
        match node:
            case n.Break():
                return "<br />\n" if node.hard else "\n"
            case n.Styled():
                return f"<{node.style}>{self.inlines(node.children)}</{node.style}>"
            case n.Code():
                return f"<code>{escape(node.text)}</code>"
            case n.RecordLink():
                return self.record_link(node.record, node.text)
            case n.Shown():
                return self.shown(node)
            case n.Citation(style="brackets"):
                links = (
                    escape(node.prefixes.get(at, "")) + self.label_link(*cited)
                    for at, cited in enumerate(node.cited)
                )
                return f'<span class="sb-citation">[{"; ".join(links)}]</span>'
            case n.Citation(style="bare"):
                return self.label_links(source for source, _ in node.cited)
            case n.Link():
                return self.link(node)
            case n.FootnoteMark():
                return self.footnote_mark(node)
            case n.Html():
                return node.with_urls(lambda target: self.href(*target))
        return ""

    def record_link(self, record: Record, text: str = "") -> str:
        attributes = f'class="sb-record"{status_flag(record)}'
        return self._anchor(self.record_href(record.key), attributes, escape(text or record.name))

    def label_link(self, source: Record, locator: str = "") -> str:
        self.cards.add_sources([source.id])
        href = self.href(self.references_page, addresses.reference_anchor(source.id))
        text = escape(f"{self.labels[source]}, {locator}" if locator else self.labels[source])
        return self._anchor(href, f'class="sb-label" data-source="{escape(source.id)}"', text)

    def label_links(self, sources: Iterable[Record]) -> str:
        return ", ".join(map(self.label_link, self.labels.in_order(sources)))

    def shown(self, node: n.Shown) -> str:
        result, text = node.result, self.inlines(node.children)
        missing = " sb-missing" * result.value.is_missing
        if not result.facts:
            return f'<span class="sb-missing">{text}</span>' if missing else text
        flag = status_flag(*(self.catalog.by_key[key] for key in result.records()))
        kind = missing or " sb-brief" * (len(text) <= 20)  # A number stays with its unit.
        attributes = f'class="sb-value{kind}" data-card="{self.cards.number(result)}"{flag}'
        if self.in_link:
            html = text
        elif "<a " in text:
            html = f'<span {attributes} tabindex="0">{text}</span>'
        else:
            html = f'<a href="{self.fact_href(result.facts[0])}" {attributes}>{text}</a>'
        if result.disputed():
            html += f'<span class="sb-disputed" title="Sources disagree">{DISPUTED_MARK}</span>'
        if node.qualifier:
            html += f' <span class="sb-qualifier">{escape(node.qualifier)}</span>'
        return html

    def fact(self, fact: Fact) -> str:
        return self.shown(
            n.Shown([n.Text(fact.value.text)], of_fact(fact), n.Spot(fact.origin, ""))
        )

    def link(self, link: n.Link) -> str:
        if link.is_external:
            href = escape(link.url)
        elif link.target:
            href = self.href(*link.target)
        else:
            return self.inlines(link.as_typed())
        title = f' title="{escape(link.title)}"' if link.title else ""
        if isinstance(link, n.Image):
            return f'<img src="{href}" alt="{escape(n.plain_text(link.children))}"{title} />'
        was_in_link, self.in_link = self.in_link, True
        text = self.inlines(link.label)
        self.in_link = was_in_link
        return text if was_in_link else f'<a href="{href}"{title}>{text}</a>'

    def footnote_mark(self, mark: n.FootnoteMark) -> str:
        own_id = ""
        if mark.number not in self.footnotes:
            own_id = f' id="{addresses.footnote_mark_anchor(mark.number)}"'
            self.footnotes[mark.number] = mark.children
        href = f"#{addresses.footnote_anchor(mark.number)}"
        link = self._anchor(href, 'class="footnote-ref"', str(mark.number))
        return f"<sup{own_id}>{link}</sup>"

    def _anchor(self, href: str, attributes: str, html: str) -> str:
        """A link, unless it would stand inside another."""
        return html if self.in_link else f'<a href="{href}" {attributes}>{html}</a>'
