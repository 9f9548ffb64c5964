"""Holds one value, and its quote, against one page."""

import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from sourcebook.evidence.figures import read_figures
from sourcebook.evidence.page import Page, Spot, measure, plain, readings, size
from sourcebook.records.numbers import as_decimal
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Value

Outcome = Literal["found", "weak", "missing", "unchecked"]
Lack = Literal["", "figure", "quote", "agreement"]

_MOST_SPOTS_COMPARED = 12


class Finding(NamedTuple):
    verdict: Outcome
    line: int | None = None
    excerpt: str = ""
    lack: Lack = ""  # Why it is missing.


def look_for(page: Page, value: Value, quote: str, topic: str, is_item: bool = False) -> Finding:
    """`topic` names the field. The quote of a list need not hold each item."""

    def finding(verdict: Outcome, spot: Spot | None, lack: Lack = "") -> Finding:
        if spot is None:
            return Finding(verdict, lack=lack)
        return Finding(verdict, page.line(spot), page.excerpt(spot), lack)

    quoted = page.find_quote(quote) if quote else None
    if value.kind is not Kind.AMOUNT:
        return finding("found", quoted) if quoted else finding("missing", None, "quote")
    if not (spots := page.find(as_decimal(value.number), value.unit)):
        is_contradicted = quoted and _contradicts(page, quote, value)
        nearest = quoted if is_contradicted else page.nearest(as_decimal(value.number), value.unit)
        return finding("missing", nearest, "figure")
    if not quote:
        return finding("weak" if value.unit is ONE else "found", _on_topic(page, spots, topic))
    if not quoted:
        return finding("missing", _on_topic(page, spots, topic), "quote")
    if not is_item and _contradicts(page, quote, value):
        return finding("missing", quoted, "agreement")
    at = bisect_left(spots, (quoted.passage, quoted.start))
    for spot in spots[at : at + 1]:
        if spot.passage == quoted.passage and spot.start < quoted.end:
            return finding("found", spot)
    return finding("found", quoted)


def _contradicts(page: Page, quote: str, value: Value) -> bool:
    """Whether the quote gives figures of the value's kind, and the value is none of them."""
    figures = read_figures(plain(quote), page.extra, page.decimal)
    kind, wanted = measure(value.unit), size(as_decimal(value.number), value.unit)
    if any((kind, wanted) in readings(figure) for figure in figures):
        return False
    if value.unit is ONE and any(figure.number == as_decimal(value.number) for figure in figures):
        return False
    # `one` is a pronoun as often as a number.
    stated = [figure for figure in figures if not (figure.is_word and figure.number == 1)]
    return any(other == kind for figure in stated for other, _ in readings(figure))


def _on_topic(page: Page, spots: list[Spot], topic: str) -> Spot:
    """Of equal figures, the first with most of the field's words around it."""
    if len(spots) == 1:
        return spots[0]
    words = [word.removesuffix("s") for word in re.findall(r"[^\W_]{3,}", topic.lower())]

    def shared(spot: Spot) -> int:
        excerpt = page.excerpt(spot).lower()
        return sum(word in excerpt for word in words)

    return max(spots[:_MOST_SPOTS_COMPARED], key=shared)
