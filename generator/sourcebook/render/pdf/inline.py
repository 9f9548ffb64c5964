"""Inline nodes as Typst."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from urllib.parse import quote

from sourcebook.base.diagnostics import Log, Place
from sourcebook.base.located import Origin
from sourcebook.link.addresses import Urls, record_page, reference_anchor
from sourcebook.link.book import Book
from sourcebook.link.documents import Document
from sourcebook.prose import nodes as n
from sourcebook.records.model import Record
from sourcebook.records.values import Kind
from sourcebook.render.apparatus import DISPUTED_MARK
from sourcebook.render.pdf.destinations import Destinations
from sourcebook.render.pdf.engine import Engine
from sourcebook.render.pdf.pictures import picture
from sourcebook.render.pdf.source import BREAK, LONGEST_RUN, breakable, call, content, string

_STYLES = {"em": "emph", "strong": "strong", "s": "strike"}
# Other tags are dropped, but without these 10<sup>3</sup> would read as 103.
_TAG = re.compile(r"<(/?)(sup|sub|br)\b[^>]*>", re.I)
_LONGEST_URL = 8000
_NAMED_GLYPHS = 8


class InlineWriter:
    def __init__(
        self, document: Document, book: Book, engine: Engine, log: Log, site_url: str, urls: Urls
    ) -> None:
        self.document, self.book, self.engine, self.log = document, book, engine, log
        self.site_url, self.urls = site_url, urls
        self.destinations = Destinations(document)
        self.page = document.main_page
        # Each character that is printed, with where the words around its first use are written.
        self.characters: dict[str, tuple[n.Spot, ...]] = {}
        # The text as it will stand, for tables to measure.
        self.printed: list[str] = []
        self.in_cell = False
        self._spots: tuple[n.Spot, ...] = (n.Spot(document.pages[self.page].origin, "", 1),)
        self._run = 0  # Characters since the last place where a line may break.
        self._in_link = False
        self._footnotes: set[int] = set()

    def blocks(self, nodes: Iterable[n.Node]) -> str:
        raise NotImplementedError

    @contextmanager
    def written_at(self, *spots: n.Spot | Origin | None) -> Iterator[None]:
        outer = self._spots
        inner = (n.Spot(one, "") if isinstance(one, Origin) else one for one in spots if one)
        self._spots = (*inner, *outer)
        yield
        self._spots = outer

    def origins(self, node: n.Shown | n.RecordLink) -> list[Origin]:
        """Where in the records the text of a node may be written."""
        if isinstance(node, n.RecordLink):
            return [node.record.origin]
        return [fact.origin for fact in node.result.facts]

    def note(self, text: str) -> str:
        """Keep where the characters of `text` stand, in case no font has one of them."""
        if not text.isascii():
            for character in text:
                self.characters.setdefault(character, self._spots)
        return text

    def warn_of(self, missing: Iterable[str]) -> None:
        by_line: dict[tuple[str, int], tuple[Place, list[str]]] = {}
        for character in missing:
            place = _place_of(character, self.characters[character])
            by_line.setdefault((place.path, place.line), (place, []))[1].append(character)
        for place, found in by_line.values():
            named = ", ".join(f'"{one}" (U+{ord(one):04X})' for one in found[:_NAMED_GLYPHS])
            more = f" and {len(found) - _NAMED_GLYPHS} more" * (len(found) > _NAMED_GLYPHS)
            message = f"no font has {named}{more}, so the PDF shows a box there"
            hint = "install a font that covers it, such as one of the Noto family, or reword it"
            self.log.warning("missing-glyph", place, message, hint)

    def text(self, text: str, function: str = "") -> str:
        text = self.note(breakable(text))
        runs = re.split(f"[ {BREAK}]", text)
        # Short pieces with no space between them make a long word too.
        is_apart = runs[0] and not unicodedata.category(runs[0][0]).startswith(("P", "M"))
        if self._run and is_apart and self._run + len(runs[0]) > LONGEST_RUN:
            text, self._run = BREAK + text, 0
        self._run = len(runs[-1]) + (self._run if len(runs) == 1 else 0)
        # Code is as wide as this letter, whatever it says.
        self.printed.append(re.sub(r"[!-,.-~]", "n", text) if function else text)
        pieces = "#wbr".join(f"#{string(piece)}" for piece in text.split(BREAK))
        return call(function, content(pieces)) if function else pieces

    def line(self, nodes: Iterable[n.Node]) -> str:
        """Nodes that start a line, as an argument."""
        self._run = 0
        return content(self.inlines(nodes))

    def inlines(self, nodes: Iterable[n.Node]) -> str:
        parts, opened = [], 0
        for node in nodes:
            tag = _TAG.fullmatch(node.html) if isinstance(node, n.Html) else None
            if not tag:
                parts.append(self.inline(node))
            elif (name := tag[2].lower()) == "br":
                parts.append(self.inline(n.Break(hard=True)))
            elif not tag[1]:
                parts.append("#super[" if name == "sup" else "#sub[")
                opened += 1
            elif opened:
                parts.append("]")
                opened -= 1
        return "".join(parts) + "]" * opened

    def inline(self, node: n.Node) -> str:
        match node:
            case n.Text():
                return self.text(node.text)
            case n.Code():
                return self.text(node.text, "code")
            case n.Break():
                return self.text(" ") + "#linebreak()" * node.hard
            case n.Styled():
                return call(_STYLES[node.style], content(self.inlines(node.children)))
            case n.Image() if node.target:
                return self.image(node, node.target)
            case n.Link():
                return self.link(node)
            case n.RecordLink():
                with self.written_at(*self.origins(node)):
                    url = self.url_of(n.Target(record_page(node.record.key)))
                    return self.linked("web", url, [n.Text(node.text)])
            case n.Shown():
                return self.shown(node)
            case n.Citation(style="brackets"):
                parts = [self.text("[")]
                for at, (source, locator) in enumerate(node.cited):
                    before = "; " * bool(at) + node.prefixes.get(at, "")
                    parts += [before and self.text(before), self.label(source, locator)]
                return "".join(parts) + self.text("]")
            case n.Citation(style="bare"):
                return self.labels(source for source, _ in node.cited)
            case n.FootnoteMark():
                return self.footnote(node)
        return ""

    def shown(self, node: n.Shown) -> str:
        result = node.result
        with self.written_at(*self.origins(node), node.spot):
            markup = self.inlines(node.children)
            if result.disputed():
                markup += call("quiet", content(self.text(DISPUTED_MARK)))
            if result.value.is_missing:
                markup = call("box", content(call("quiet", content(markup))))
            elif result.value.kind is Kind.AMOUNT and len(result.value.text) <= LONGEST_RUN:
                # In running text a number stays with its unit.
                markup = markup if self.in_cell else call("box", content(markup))
            if node.qualifier:
                markup += call("quiet", content(self.text(f" {node.qualifier}")))
        return markup

    def label(self, source: Record, locator: str = "") -> str:
        text = ", ".join(filter(None, (self.document.labels[source], locator)))
        name = self.destinations.name("", reference_anchor(source.id))
        return self.linked("go", name, [n.Text(text)])

    def labels(self, sources: Iterable[Record]) -> str:
        ordered = self.document.labels.in_order(sources)
        return "".join(
            (self.text(", ") if at else "") + self.label(one) for at, one in enumerate(ordered)
        )

    def link(self, link: n.Link) -> str:
        if link.is_external:
            url = "https:" * link.url.startswith("//") + link.url
            return self.linked("web", url, link.children or [n.Text(link.url)])
        if link.target is None:
            return self.inlines(link.as_typed())
        if name := self.destinations.find(link.target):
            return self.linked("go", name, link.label)
        return self.linked("web", self.url_of(link.target), link.label)

    def linked(self, function: str, destination: str, nodes: list[n.Node]) -> str:
        """A link, unless it leads nowhere or would stand inside another."""
        if self._in_link or not 0 < len(destination.encode(errors="replace")) < _LONGEST_URL:
            return self.inlines(nodes)
        self._in_link = True
        markup = self.inlines(nodes)
        self._in_link = False
        return call(function, string(destination), content(markup))

    def url_of(self, target: n.Target) -> str:
        tail = (target.query and f"?{target.query}") + (
            target.anchor and f"#{quote(target.anchor, safe=':')}"
        )
        return self.site_url and self.site_url + self.urls.url(target.path) + tail

    def image(self, image: n.Image, target: n.Target) -> str:
        if markup := picture(image, self.book.others.get(target.path), self.engine, self.log):
            self.printed.append(f" {'n' * LONGEST_RUN} ")
            return markup
        return self.linked("web", self.url_of(target), image.label)

    def footnote(self, mark: n.FootnoteMark) -> str:
        self.printed.append(str(mark.number))
        if not mark.children or mark.number in self._footnotes:
            return call("note-again", str(mark.number))
        self._footnotes.add(mark.number)
        outer = self.printed, self.in_cell, self._in_link, self._run
        self.printed, self.in_cell, self._in_link = [], False, False
        body = self.blocks(mark.children)
        self.printed, self.in_cell, self._in_link, self._run = outer
        return call("note", str(mark.number), content(body))


def _place_of(character: str, spots: tuple[n.Spot, ...]) -> Place:
    """The first of the files that holds the character, looking from the spot on."""
    for spot in spots:
        locator = spot.origin.locator
        if character in locator.text:
            start = Place(locator.path, spot.line) if spot.line else spot.origin.place
            return locator.find(character, start, lines=len(locator.text))
    return spots[0].place
