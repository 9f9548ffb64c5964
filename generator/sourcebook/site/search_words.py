"""Splits text into the words that are searched, and finds the forms of one word.

`assets/search-words.js` must give the same results as `words` and `letter_for`.
"""

import re
import string
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from zlib import adler32

from Stemmer import Stemmer

# Thai, Lao, kana and Chinese characters. They are written without spaces, so each is a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
# In the scripts of India, marks are vowels and not accents. Hindi's dot is often left untyped.
_VOWEL_SIGNS = "".join(
    mark
    for mark in map(chr, range(0x900, 0xE00))
    if unicodedata.category(mark)[0] == "M" and mark != "\u093c"
)
_SIGNS = r"(?:\+\+(?![a-z])|[+#](?![a-z0-9]))?"  # As in C++, C# and NAD+.
_WORD = re.compile(rf"\d+|[{_UNSPACED}]|(?:[^\W\d_{_UNSPACED}]+|[{_VOWEL_SIGNS}])+{_SIGNS}")
_ASCII_WORD = re.compile(rf"[a-z]++{_SIGNS}|[0-9]++")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_INVISIBLE = "\u00ad\u200c\u200d"  # The soft hyphen and the joiners.

_HINDI = re.compile("[\u0900-\u097f]{2,20}")
_ENGLISH = re.compile("[a-z]{3,20}")


def words(text: str) -> list[str]:
    """Lower-case words without accents. Letters and digits part: `MI300X` is mi, 300 and x."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_unless_accent, unicodedata.normalize("NFKD", text))
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text.lower())


def letter_for(word: str) -> str:
    """A hash of the word, as one of 52 letters."""
    return string.ascii_letters[adler32(word.encode()) % 65521 % 52]


def shared_stems(vocabulary: Iterable[str]) -> dict[str, str]:
    """The stem of each English or Hindi word that has another form in the vocabulary."""
    english, hindi = Stemmer("english", 0), Stemmer("hindi", 0)
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for word in vocabulary:
        if _ENGLISH.fullmatch(word) or _HINDI.fullmatch(word):
            forms[(english if word.isascii() else hindi).stemWord(word)].append(word)
    return {word: stem for stem, group in forms.items() if len(group) > 1 for word in group}


def _unless_accent(match: re.Match[str]) -> str:
    one = match[0]
    is_accent = unicodedata.category(one)[0] == "M" and one not in _VOWEL_SIGNS
    return "" if is_accent or one in _INVISIBLE else one
