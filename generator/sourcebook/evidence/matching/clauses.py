"""Finds the words of a sentence that go with each of its figures."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from sourcebook.base.spans import Offsets
from sourcebook.evidence.matching.vocabulary import SIDES

_SENTENCE_END = re.compile(
    # The mark comes first, which lets the search skip to it.
    r"[.!?。！？](?:(?<=[。！？])|"
    r"(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\bNo.)(?<!\bFig.)(?<!\bapprox.)(?<!\bal.)(?<!\bInc.)"
    r"(?<!\.[A-Z].)[\"”’)]?(?:\[\^\w+\])*\s+(?=[\"“(]?[A-Za-z]))"
)
# Where the words of one figure end and those of the next begin, the surest first.
_BREAKS = tuple(
    map(
        re.compile,
        (
            r"[;•|；]",
            r"\b(?:while|whereas|but|than|versus|vs|compared|against|followed by)\b"
            r"|\b(?:up|down) from\b",
            r",\s(?:and|or|with)\b",
            r",\s(?![^()]{0,40}\))|[，、]|\s[–—-]\s",
            r"\b(?:and|or|plus|including|of which)\b(?![^()]{0,40}\))",
            r"\n",
            r"(?<=\))\s",
            r"\((?=[^()]*$)",
            r"\b(?:to|from)\b|\s/\s",
        ),
    )
)
_LONGEST_SIDE = 300
_LIST_MARK = re.compile(r",? (?:and|or|versus|vs\.?) |, (?!respectively)")
_ITEM_WORDS = 3


class Sentences:
    """The sentences of one paragraph or cell."""

    def __init__(self, text: str) -> None:
        self._starts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]

    def number_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset, hi=len(self._starts) - 1) - 1

    def span(self, number: int) -> Offsets:
        return Offsets(self._starts[number], self._starts[number + 1])


def paired_items(text: str, sentence: Offsets, figures: Sequence[Offsets]) -> list[str]:
    """For "A and B weigh 1 kg and 2 kg, respectively": the words of A, and those of B."""
    before, after = text[sentence.start : figures[0].start], text[figures[-1].end : sentence.end]
    for side in (before, after.partition("respectively")[0].rstrip(", ")):
        items = _LIST_MARK.split(side[-_LONGEST_SIDE:].replace("\n", " "))
        if len(items) >= len(figures) > 1:
            first, *middle, last = items[-len(figures) :]
            # Nothing shows where the first item starts, or where the last ends.
            count = max((len(one.split()) for one in middle), default=_ITEM_WORDS)
            return [" ".join(first.split()[-count:]), *middle, " ".join(last.split()[:count])]
    return []


def pick_item(text: str, mark: str, at: int, count: int) -> str:
    """Keep the item of a label that goes with one of `count` figures, such as the W of `L x W`."""
    between = r"\s?/\s?" if mark == "/" else r"\s?[×*]\s?|\s[xX]\s|(?<=[A-Z])x(?=[A-Z])"
    word = r"[^\W\d]\w{0,20}?\.?"

    def picked(found: re.Match[str]) -> str:
        item = re.split(between, found[0])[at]
        return item if mark == "/" else SIDES.get(item.lower(), item)

    return re.sub(rf"(?<![\w/]){word}(?:(?:{between}){word}){{{count - 1}}}(?![\w/])", picked, text)


def divide(text: str, sentence: Offsets, figures: Sequence[Offsets]) -> list[Offsets]:
    """Give each figure its part of a sentence: `5 W for Alder | and 7 W for Birch`.

    Words between two figures go to both if nothing separates them.
    """
    starts, ends = [sentence.start], []
    for left, right in pairwise(figures):
        between = text[left.end : right.start]
        cut = next(filter(None, (one.search(between) for one in _BREAKS)), None)
        ends.append(left.end + cut.start() if cut else max(right.start, left.end))
        starts.append(left.end + cut.start() if cut else min(left.end, right.start))
    return [
        Offsets(max(start, one.start - _LONGEST_SIDE), min(end, one.end + _LONGEST_SIDE))
        for one, start, end in zip(figures, starts, [*ends, sentence.end], strict=False)
    ]
