"""Remembers where each character is written, to report those that no font can print."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sourcebook.base.diagnostics import Log
from sourcebook.base.spans import Offsets, Origin, Span
from sourcebook.prose import nodes as n

_MOST_NAMED = 8


class Glyphs:
    """The non-ASCII characters of a document, each with the origins of its first use."""

    def __init__(self, start: Origin) -> None:
        # For each character outside ASCII: the origins to search for it, likeliest first.
        self.origins: dict[str, tuple[Origin, ...]] = {}
        self._current: tuple[Origin, ...] = (start,)

    @contextmanager
    def within(self, *nodes: n.Node) -> Iterator[None]:
        """Attribute the text noted inside this block to these nodes, or to their facts."""
        outer = self._current
        self._current = (*(one for node in nodes for one in _origins(node) if one.path), *outer)
        yield
        self._current = outer

    def note(self, text: str) -> str:
        if not text.isascii():
            for character in text:
                self.origins.setdefault(character, self._current)
        return text

    def warn_of(self, missing: Iterable[str], log: Log) -> None:
        by_line: dict[tuple[str, int], tuple[Span, list[str]]] = {}
        for character in missing:
            span = self._span_of(character)
            by_line.setdefault((span.path, span.line), (span, []))[1].append(character)
        for span, found in by_line.values():
            named = ", ".join(f'"{one}" (U+{ord(one):04X})' for one in found[:_MOST_NAMED])
            more = f" and {len(found) - _MOST_NAMED} more" * (len(found) > _MOST_NAMED)
            message = f"no font has {named}{more}, so the PDF shows a box there"
            hint = "install a font that covers it, such as one of the Noto family, or reword it"
            log.warning("missing-glyph", span, message, hint)

    def _span_of(self, character: str) -> Span:
        """Find the character in the files of its origins, preferably at or after the origin."""
        for origin in self.origins[character]:
            extent, text = origin.extent().value, origin.input.text
            at = text.find(character, extent.start if isinstance(extent, Offsets) else 0)
            if (at := at if at >= 0 else text.find(character)) >= 0:
                return origin.input.at(at, at + 1).span
        return self.origins[character][0].span


def _origins(node: n.Node) -> list[Origin]:
    if isinstance(node, n.RecordLink):
        return [node.record.origin, node.origin]
    facts = node.result.facts if isinstance(node, n.Shown) else ()
    return [*(fact.origin for fact in facts), node.origin]
