"""Finds a quote word for word, whatever the spacing, punctuation and line breaks."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Iterator

_WORD = re.compile(r"([0-9]+(?:[.,][0-9]+)*)|[^\W0-9_]+|[%$€£<>≤≥]")


def _words(text: str) -> Iterator[tuple[str, int]]:
    for match in _WORD.finditer(text.replace("×", "x")):
        word = match[0] if match[0].isascii() else unicodedata.normalize("NFKC", match[0])
        # A sentence's capital may be dropped in a quote, but GB is not Gb.
        yield f"({word})" if match[1] else word.lower() if word.istitle() else word, match.start()


class QuoteIndex:
    """A snapshot's words, joined without spaces so that a word broken over lines still matches."""

    def __init__(self, passages: Iterable[str]) -> None:
        words: list[str] = []
        self._starts: list[int] = []
        self._places: list[tuple[int, int]] = []
        length = 0
        for number, text in enumerate(passages):
            for word, offset in _words(text):
                words.append(word)
                self._starts.append(length)
                self._places.append((number, offset))
                length += len(word)
        self._starts.append(length)
        self._text = "".join(words)

    def find(self, quote: str) -> tuple[tuple[int, int], tuple[int, int]] | None:
        """The passage and offset of the quote's first word, and of its last."""
        wanted = "".join(word for word, _ in _words(unicodedata.normalize("NFC", quote)))
        at = self._text.find(wanted) if wanted else -1
        while at >= 0:
            first, after = (
                bisect_left(self._starts, at),
                bisect_left(self._starts, at + len(wanted)),
            )
            if self._starts[first] == at and self._starts[after] == at + len(wanted):
                return self._places[first], self._places[after - 1]
            at = self._text.find(wanted, at + 1)
        return None
