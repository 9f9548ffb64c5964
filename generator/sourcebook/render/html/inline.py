"""Inline nodes as HTML, for one page."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, assert_never
from urllib.parse import quote

from markupsafe import Markup

from sourcebook.base.words import DISPUTED_MARK, say
from sourcebook.compose.document import ComposedDocument
from sourcebook.compose.inlines import label_list, labelled
from sourcebook.expr.result import Result, of_fact
from sourcebook.link import addresses
from sourcebook.link.labels import Labels
from sourcebook.link.values import shown_value
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import Fact, Record
from sourcebook.records.reader_text import reader_text
from sourcebook.records.values import NOT_ESTABLISHED
from sourcebook.render.html.cards import Cards
from sourcebook.render.html.context import PageContext

# A browser breaks a line after any hyphen, which would cut `--strict` in two.
_FLAG = re.compile(r"(?<![^\s\[(|])--?[A-Za-z][\w-]{0,24}(?![\w-])")


def escape(text: str) -> str:
    """For text and for attributes in double quotes."""
    return (
        text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")
    )


@lru_cache(maxsize=2**12)
def _quoted(anchor: str) -> str:
    return quote(anchor, safe=":")


def status_flag(caveat: str) -> str:
    """The `data-status` attribute that marks something as draft, contested or deprecated."""
    return caveat and f' data-status="{caveat}"'


def _short_flag(text: str) -> str:
    """The style sheet widens the touch target of one or two characters."""
    return f' data-short="{len(text)}"' if len(text) < 3 else ""


class PageLink(NamedTuple):
    """A link, as a template sees it."""

    title: str
    url: Markup


class HtmlInlineWriter:
    """Writes inline nodes as HTML, and collects the cards and footnotes of the page."""

    def __init__(
        self,
        page: str,
        context: PageContext,
        labels: Labels | None = None,
        document: ComposedDocument | None = None,
    ) -> None:
        self.page, self.context, self.document = page, context, document
        self.catalog, self.urls, self.labels = context.catalog, context.urls, labels or Labels()
        self.root = self.urls.root(page)
        self.cards = Cards(context.describer, context.explainer, context.summaries, self.labels)
        self.footnotes: dict[int, Sequence[n.Block]] = {}
        made = document.made_pages if document else {}
        self.is_joined = made.get("full") == page
        self.references_page = page if self.is_joined else made.get("references", page)
        self.in_link = False

    def href(self, path: str, anchor: str = "", query: str = "") -> str:
        if self.is_joined and self.document and path in self.document.pages:
            first = next(one for one in self.document.sections if one.page == path)
            path, anchor = self.page, self.anchor(path, anchor or first.heading.anchor)
        tail = (f"?{escape(query)}" if query else "") + (f"#{_quoted(anchor)}" if anchor else "")
        return (
            tail
            if path == self.page and anchor
            else (self.root + self.urls.url(path) or "./") + tail
        )

    def link_to(self, title: str, path: str, anchor: str = "") -> PageLink:
        return PageLink(title, Markup(self.href(path, anchor)))

    def anchor(self, page: str, anchor: str) -> str:
        """An anchor's id on this page. With all chapters on one page, repeats get a number."""
        if self.is_joined and self.document:
            return self.document.anchors.joined.get((page, anchor), anchor)
        return anchor

    def record_href(self, key: str) -> str:
        return self.root + self.urls.of_record(self.catalog.by_key[key])

    def fact_href(self, fact: Fact) -> str:
        return self.href(*addresses.record_target(self.catalog.by_key[fact.record], fact))

    def inlines(self, nodes: Iterable[n.Inline]) -> str:
        return "".join(
            [escape(one.text) if type(one) is n.Text else self.inline(one) for one in nodes]
        )

    def inline(self, node: n.Inline) -> str:
        match node:
            case n.Shown():
                return self.shown(node)
            case n.Break():
                return "<br />\n" if node.hard else "\n"
            case n.Styled():
                return f"<{node.style}>{self.inlines(node.children)}</{node.style}>"
            case n.Code():
                code = _FLAG.sub(r'<span class="sb-unbroken">\g<0></span>', escape(node.text))
                return f"<code>{code}</code>"
            case n.RecordLink():
                return self.record_link(node.record, node.text)
            case n.SourceLabel():
                return self._label_link(node)
            case n.Citation():
                # A record's citations have no labels yet: those differ from page to page.
                cited = node if self.document or node.children else labelled(node, self.labels)
                labels = self.inlines(cited.children)
                is_bracketed = node.style == "brackets"
                return f'<span class="sb-citation">[{labels}]</span>' if is_bracketed else labels
            case n.Link():
                return self.link(node)
            case n.FootnoteMark():
                return self.footnote_mark(node)
            case n.Html():
                return node.with_urls(lambda target: self.href(*target))
            case n.Math():
                return self.math(node)
            case n.Abbreviation():
                return f'<abbr title="{escape(node.meaning)}">{escape(node.text)}</abbr>'
            case n.TypedFigure() if not self.in_link:
                return self._typed_figure(node)
            case n.Text():
                return escape(node.text)
            case n.Assertion():
                return self.claim_mark(node)
        assert_never(node)

    def math(self, node: n.Math) -> str:
        html = node.filled(node.mathml, self.inline)
        if not node.is_display or node.only_defines:
            return html
        number = node.number and f'<span class="sb-equation-number">({escape(node.number)})</span>'
        own_id = node.anchor and f' id="{escape(node.anchor)}"'
        formula = f'<span class="sb-formula">{html}</span>'
        return f'<span class="sb-equation"{own_id}>{formula} {number}</span>'

    def record_link(self, record: Record, text: str = "") -> str:
        attributes = f'class="sb-record"{status_flag(record.caveat)}'
        html = escape(text or record.name)
        if self.in_link and record.caveat:
            return f"<span {attributes}>{html}</span>"
        return self._anchor(self.record_href(record.key), attributes, html)

    def _label_link(self, label: n.SourceLabel) -> str:
        source = label.source
        self.cards.add_sources([source.id])
        href = self.href(self.references_page, addresses.reference_anchor(source.id))
        attributes = f'class="sb-label" data-source="{escape(source.id)}"'
        attributes += _short_flag(label.text)
        return self._anchor(href, attributes + status_flag(source.caveat), escape(label.text))

    def label_links(self, sources: Iterable[Record]) -> str:
        return self.inlines(label_list(sources, self.labels))

    def shown(self, node: n.Shown) -> str:
        result, text = node.result, self.inlines(node.children)
        missing = " sb-missing" * result.value.is_missing
        if not result.facts and (self.in_link or not (missing or result.absent)):
            return f'<span class="sb-missing">{text}</span>' if missing else text
        flag = status_flag(node.caveat)
        # A short value does not wrap, so a number and its unit stay on one line.
        kind = missing or " sb-brief" * (len(text) <= 20)
        card = self.cards.number(result)
        attributes = f'class="sb-value{kind}" data-card="{card}"{flag}{_short_flag(text)}'
        if self.in_link:  # A click must follow the link, so only the CSV reads the card.
            mark = flag and f' class="sb-value"{flag}'
            html = f'<span data-facts="{card}"{mark}>{text}</span>'
        elif "<a " in text or not (href := self._value_href(result)):
            html = f'<span {attributes} tabindex="0">{text}</span>'
        else:
            html = f'<a href="{href}" {attributes}>{text}</a>'
        if node.is_disputed:
            title = escape(say("Sources disagree"))
            html += f'<span class="sb-disputed" title="{title}">{DISPUTED_MARK}</span>'
        if node.qualifier:
            html += f' <span class="sb-qualifier">{escape(node.qualifier)}</span>'
        return html

    def _typed_figure(self, node: n.TypedFigure) -> str:
        verdict = self.context.edition.typed[node]
        href = self.href(self.references_page, addresses.reference_anchor(verdict.source))
        attributes = f'class="sb-value sb-brief" data-card="{self.cards.typed_number(verdict)}"'
        return f'<a href="{href}" {attributes}{_short_flag(node.text)}>{escape(node.text)}</a>'

    def drawn_value(self, result: Result) -> str:
        """The attributes of the link that a value is in a drawing."""
        href, card = self._value_href(result) or "#", self.cards.number(result)
        return f'href="{href}" class="sb-value" data-card="{card}"'

    def _value_href(self, result: Result) -> str:
        """Where a value leads without scripts: to its fact, or to the record that lacks it."""
        if result.facts:
            return self.fact_href(result.facts[0])
        lacking = next((one for one in result.absent if not one.is_unmatched), None)
        return self.record_href(lacking.record) if lacking else ""

    def claim_mark(self, node: n.Assertion) -> str:
        """It has no text, so search, CSV and copying miss it. The style sheet draws its sign."""
        result = node.result
        if self.in_link or not (href := self._value_href(result)):
            return ""
        attributes = f'class="sb-claim" data-card="{self.cards.claim_number(result)}"'
        attributes += " data-fails" * (not result.value.number)
        label = escape(say("The figures behind this claim"))
        return f'<a href="{href}" {attributes} aria-label="{label}"></a>'

    def fact(self, fact: Fact) -> str:
        return self.shown(
            shown_value([n.Text(reader_text(fact.value))], of_fact(fact), self.catalog)
        )

    def gap(self) -> str:
        """The n/d of a cell that holds nothing."""
        return self.shown(n.Shown([n.Text(say("n/d"))], Result(NOT_ESTABLISHED)))

    def link(self, link: n.Link) -> str:
        href = self.href(*link.target) if link.target else escape(link.url)
        title = f' title="{escape(link.title)}"' if link.title else ""
        if isinstance(link, n.Image):
            title += link.width and f' style="width: {link.width}"'
            return f'<img src="{href}" alt="{escape(tree.plain_text(link.children))}"{title} />'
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
        """An `<a>` element, or just its content inside another link, since links cannot nest."""
        return html if self.in_link else f'<a href="{href}" {attributes}>{html}</a>'
