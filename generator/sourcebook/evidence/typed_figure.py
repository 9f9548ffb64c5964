"""Warns of a figure typed into prose when a record named beside it holds that figure."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from sourcebook.base.diagnostics import Log
from sourcebook.link.documents import Document
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import SOURCES, Fact, Record
from sourcebook.records.spelling import Dialect, read_value
from sourcebook.records.units import ONE

_QUANTITY = re.compile(
    r"(?<![\w.,])[0-9][0-9,]*(?:\.[0-9]+)?\s?(?:%|[^\W\d]+(?:[*/][^\W\d]+)*(?:\^[0-9])?)"
)
_WORD = re.compile(r"\w+")
_PLAIN_NAME = re.compile(r"[^\W\d][\w-]*")


class TypedFigures:
    def __init__(self, catalog: Catalog, linked: Mapping[str, LinkedRecord]) -> None:
        self.catalog, self.linked = catalog, linked
        self.dialect = Dialect(catalog.settings.units)

    def warn(self, document: Document, log: Log) -> None:
        for _, node in document.walk():
            if isinstance(node, n.Paragraph) and node.spot:
                self._check(node, node.spot, log)

    def _check(self, paragraph: n.Paragraph, spot: n.Spot, log: Log) -> None:
        text = "".join(_typed_text(paragraph.children))
        held: dict[object, tuple[Record, Fact]] | None = None
        line, counted = spot.line, 0
        for match in _QUANTITY.finditer(text):
            value = read_value(" ".join(match[0].split()), self.dialect)
            if value.unit is ONE:
                continue
            held = self._held(paragraph, text) if held is None else held
            if holder := held.get(value.text) or held.get((value.unit.dimension, value.magnitude)):
                line, counted = line + text.count("\n", counted, match.start()), match.start()
                place = spot._replace(words=match[0], line=line).place
                message = f"{value.written} is typed here, but {holder[0].name} holds it"
                log.warning(
                    "typed-figure", place, message, f"write {{{{ {self._path(*holder)} }}}}"
                )

    def _held(self, paragraph: n.Paragraph, text: str) -> dict[object, tuple[Record, Fact]]:
        """The quantities of the records that a paragraph names, by spelling and by amount."""
        held: dict[object, tuple[Record, Fact]] = {}
        for key in dict.fromkeys(self._named(paragraph, text)):
            for fact in self.linked[key].facts():
                if (value := fact.value).unit is not ONE:
                    held.setdefault(value.text, (self.linked[key].record, fact))
                    held.setdefault(
                        (value.unit.dimension, value.magnitude), (self.linked[key].record, fact)
                    )
        return held

    def _named(self, paragraph: n.Paragraph, text: str) -> Iterator[str]:
        for word in _WORD.finditer(text):
            for record in self._by_first_word.get(word[0], ()):
                end = word.start() + len(record.name)
                if text.startswith(record.name, word.start()) and not _WORD.match(text, end):
                    yield record.key
        for node in n.walk(paragraph.children):
            if isinstance(node, n.RecordLink):
                yield node.record.key
            elif isinstance(node, n.Shown):
                yield from node.result.records()

    @cached_property
    def _by_first_word(self) -> dict[str, list[Record]]:
        index: dict[str, list[Record]] = {}
        for record in self.catalog:
            if record.collection != SOURCES and (word := _WORD.match(record.name)):
                index.setdefault(word[0], []).append(record)
        return index

    def _path(self, record: Record, fact: Fact) -> str:
        name = record.id if self.catalog.is_unique(record.id) else record.key
        path = name if _PLAIN_NAME.fullmatch(record.id) else f'record("{name}")'
        for key in fact.path:
            if isinstance(key, int):
                path += "[…]"
            else:
                path += f".{key}" if _PLAIN_NAME.fullmatch(key) else f'["{key}"]'
        return path


def _typed_text(nodes: list[n.Node]) -> Iterator[str]:
    """What the author typed as prose, with its line ends."""
    for node in nodes:
        if isinstance(node, n.Text):
            yield node.text
        elif isinstance(node, n.Styled | n.Link):
            yield from _typed_text(node.children)
        else:
            yield "\n" if isinstance(node, n.Break) else "\0"
