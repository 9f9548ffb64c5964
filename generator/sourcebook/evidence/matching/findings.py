"""Looks for one value, and its quote, in one snapshot, and gives the verdict."""

import re
from bisect import bisect_left
from typing import Literal, NamedTuple

from sourcebook.evidence.matching.everyday import stated_numbers
from sourcebook.evidence.matching.figures import read_figures
from sourcebook.evidence.matching.snapshot_index import (
    Hit,
    SnapshotIndex,
    measure,
    plain,
    readings,
    size,
)
from sourcebook.records.numbers import as_decimal
from sourcebook.records.units import ONE
from sourcebook.records.units.names import SCALE_WORDS
from sourcebook.records.units.products import without_scale_words
from sourcebook.records.values import Kind, Value

Outcome = Literal["found", "weak", "missing", "unchecked"]
Lack = Literal["", "figure", "quote", "agreement"]

_MOST_HITS_COMPARED = 12


class Finding(NamedTuple):
    """A verdict, with the line and the words of the snapshot that it rests on."""

    verdict: Outcome
    line: int | None = None
    excerpt: str = ""
    lack: Lack = ""  # Why it is missing.


def look_for(
    page: SnapshotIndex, value: Value, quote: str, topic: str, is_item: bool = False
) -> Finding:
    """Search the snapshot for the value and its quote.

    `topic` is the field's name, and picks between equal figures. `is_item` says that the value is
    an item of a list, which the quote need not hold.
    """

    def finding(verdict: Outcome, hit: Hit | None, lack: Lack = "") -> Finding:
        if hit is None:
            return Finding(verdict, lack=lack)
        return Finding(verdict, page.line(hit), page.excerpt(hit), lack)

    quoted = page.find_quote(quote) if quote else None
    if value.kind is not Kind.AMOUNT:
        return finding("found", quoted) if quoted else finding("missing", None, "quote")
    if value.is_inferred or value.spread or value.unit.is_everyday:
        if quote and not quoted:
            return finding("missing", None, "quote")
        verdict, hit = _judge_everyday(page, value, topic)
        is_paraphrase = value.rough and value.is_inferred  # `under 300 W`, for a source's 280 W.
        if quoted and (is_item or is_paraphrase or not _quote_differs(page, quote, value)):
            return finding("found", quoted)
        if quoted:
            return finding("missing", quoted, "agreement")
        if verdict == "missing" and (is_paraphrase or _may_be_in_words(page, value)):
            return finding("unchecked", None)
        return finding(verdict, hit, "figure" if verdict == "missing" else "")
    if not (hits := page.find(as_decimal(value.number), value.unit)):
        is_contradicted = quoted and _contradicts(page, quote, value)
        nearest = quoted if is_contradicted else page.nearest(as_decimal(value.number), value.unit)
        return finding("missing", nearest, "figure")
    if not quote:
        return finding("weak" if value.unit is ONE else "found", _on_topic(page, hits, topic))
    if not quoted:
        return finding("missing", _on_topic(page, hits, topic), "quote")
    if not is_item and _contradicts(page, quote, value):
        return finding("missing", quoted, "agreement")
    at = bisect_left(hits, (quoted.passage, quoted.start))
    for hit in hits[at : at + 1]:
        if hit.passage == quoted.passage and hit.start < quoted.end:
            return finding("found", hit)
    return finding("found", quoted)


def _judge_everyday(page: SnapshotIndex, value: Value, topic: str) -> tuple[Outcome, Hit | None]:
    """The verdict for money, a range or an everyday unit. A range needs both of its ends."""
    unit = value.unit
    verdict: Outcome = "weak" if unit is ONE else "found"
    unit_in_heading = re.compile(rf"(?<![\w/]){re.escape(unit.text)}(?![\w/])")
    for number in stated_numbers(value):
        equal = page.everyday.equal_to(number, unit)
        hits = [Hit(at, one.start, one.end) for at, one in equal]
        hits = hits or page.find(as_decimal(number), unit)
        if not hits:
            alike = page.everyday.with_digits(number, unit)
            digits = [Hit(at, one.start, one.end) for at, one in alike]
            hits = [hit for hit in digits if unit_in_heading.search(page.heading(hit))]
            if not digits and _is_rounded(value):
                near = page.everyday.rounding_to(number, unit)
                digits = [Hit(at, one.start, one.end) for at, one in near]
            if not digits:
                return "missing", page.nearest(as_decimal(number), unit)
            if not hits:
                verdict, hits = "weak", digits
    return verdict, _on_topic(page, hits, topic)


def _is_rounded(value: Value) -> bool:
    """A scale word implies rounding: `€4.2 bn` is a fair way to write €4,187 million."""
    has_scale = without_scale_words(value.unit) is not value.unit
    return has_scale or value.text.endswith(tuple(SCALE_WORDS))


def _quote_differs(page: SnapshotIndex, quote: str, value: Value) -> bool:
    """Whether the quote gives amounts of the value's kind, and the value is none of them."""
    quoted = SnapshotIndex(quote, page.own_units, page.decimal)
    has_its_kind = value.unit is not ONE and value.unit.dimension in quoted.everyday.dimensions
    return has_its_kind and _judge_everyday(quoted, value, "")[0] == "missing"


def _may_be_in_words(page: SnapshotIndex, value: Value) -> bool:
    """Sources often give a span of time with no number: "a day", "half an hour", "a fortnight"."""
    is_time = value.is_inferred and value.unit.dimension == (("s", 1),)
    return is_time and (value.number == 1 or value.unit.dimension not in page.everyday.dimensions)


def _contradicts(page: SnapshotIndex, quote: str, value: Value) -> bool:
    """Whether the quote gives figures of the value's kind, and the value is none of them."""
    figures = read_figures(plain(quote), page.own_units, page.decimal)
    kind, wanted = measure(value.unit), size(as_decimal(value.number), value.unit)
    if any((kind, wanted) in readings(figure) for figure in figures):
        return False
    if value.unit is ONE and any(figure.number == as_decimal(value.number) for figure in figures):
        return False
    # `one` is a pronoun as often as a number.
    stated = [figure for figure in figures if not (figure.is_word and figure.number == 1)]
    return any(other == kind for figure in stated for other, _ in readings(figure))


def _on_topic(page: SnapshotIndex, hits: list[Hit], topic: str) -> Hit:
    """The hit that has the most words of the field's name near it."""
    if len(hits) == 1:
        return hits[0]
    words = [word.removesuffix("s") for word in re.findall(r"[^\W_]{3,}", topic.lower())]

    def shared(hit: Hit) -> int:
        excerpt = page.excerpt(hit).lower()
        return sum(word in excerpt for word in words)

    return max(hits[:_MOST_HITS_COMPARED], key=shared)
