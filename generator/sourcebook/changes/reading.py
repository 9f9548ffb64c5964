"""How values and inline nodes read, and when two readings count as the same."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sourcebook.prose import nodes as n
from sourcebook.records.values import Kind, Value

_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}([^\w-])\d{3}(?:\1\d{3})*(?!\d)")


class Reading(NamedTuple):
    text: str  # As readers see it, but with ids for labels, which shift with every new source.
    key: str  # The same for `2517` and `2,517`, and whatever number a cross-reference has.
    typed: str  # With expressions in place of values: the same unless the author edited it.


def spelling(value: Value) -> str:
    """A value's text without its grouping. Other digits count: 3.10 is not 3.1."""
    if value.kind is Kind.LIST:
        return ", ".join(map(spelling, value.items))
    if value.kind is Kind.AMOUNT and abs(value.number) >= 1000:
        return _THOUSANDS.sub(lambda match: match[0].replace(match[1], ""), value.text, count=1)
    return " ".join(value.text.split())


def plain(text: str) -> Reading:
    line = " ".join(text.split())
    return Reading(line, line, line)


def read(nodes: Iterable[n.Node]) -> Reading:
    columns = list(zip(*_pieces(nodes), strict=True)) or [(), (), ()]
    return Reading(*(" ".join("".join(pieces).split()) for pieces in columns))


def _pieces(nodes: Iterable[n.Node]) -> Iterator[tuple[str, str, str]]:
    for node in nodes:
        if isinstance(node, n.Shown):
            yield _shown(node)
        elif isinstance(node, n.RecordLink):
            own_text = "" if node.text == node.record.name else f"|{node.text}"
            yield node.text, node.text, f"[[{node.record.id}{own_text}]]"
        elif isinstance(node, n.CrossReference):
            yield n.plain_text([node]), node.url, node.url
        elif isinstance(node, n.Citation):
            yield _cited(node)
        elif isinstance(node, n.Styled):
            yield from _pieces(node.children)
        elif isinstance(node, n.Link):
            yield from _pieces(node.label)
        elif isinstance(node, n.Paragraph):
            yield from _pieces([*node.children, n.Text("; ")])
        else:
            text = n.plain_text([node])
            yield text, text, text


def _shown(node: n.Shown) -> tuple[str, str, str]:
    text, value = n.plain_text(node.children), node.result.value
    key = spelling(value) if text == value.text else text
    marks = "†" * bool(node.result.disputed()) + (node.qualifier and f" {node.qualifier}")
    return text + marks, key + marks, node.spot.words


def _cited(node: n.Citation) -> tuple[str, str, str]:
    cited = [", ".join(filter(None, (source.id, at))) for source, at in node.cited]
    if node.style == "brackets":
        text = f"[{'; '.join(cited)}]"
        return text, text, text
    text = ", ".join(sorted(cited)) if node.style == "bare" else ""
    return text, text, ""
