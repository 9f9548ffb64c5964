"""The search index, split into small files so that a query fetches only what it needs.

An entry is one result: a section, page or record. A `.bin` file is JSON compressed with zlib.

- `manifest.json`: the first term of each terms file, and the first entry of each entries file.
- `terms-N.bin`: rows of `[term, postings]`, and then the stem if the word has other forms. A term
  is a word, or `=` and a whole name or id without its spaces.
- `entries-N.bin`: what a result shows, with the text for excerpts and for checking phrases.
- `sizes.bin`: for each entry, the length of its text and of its title, for ranking.
- `spellings-N.bin`: the words of N letters, to which a typo can be corrected.

The postings `4ab2!c` say that a word is in entries 4 and 4 + 2. `!` means in the title. Each letter
is the hash of a word that follows it there, which finds phrases at a fraction of the size of
positions. The number of letters is also the word's frequency. `*` replaces too many letters.
"""

import re
import string
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from sourcebook.link import addresses
from sourcebook.render.html.data import SiteFile, compressed, to_json
from sourcebook.site.search_words import letter_for, shared_stems, words

FOLDER = f"{addresses.ASSETS}/search"
_TERM_FILE_BYTES, _ENTRY_FILE_BYTES = 24_000, 32_000
_LONGEST_WORD, _LONGEST_TEXT = 40, 40_000
_MANY_FOLLOWERS = re.compile(b"[a-zA-Z]{7,}")
_BITS = {letter: 1 << at for at, letter in enumerate(string.ascii_letters.encode())}
_SPELLING_LENGTHS, _MOST_SPELLINGS = range(3, 25), 8000


class SearchEntry(NamedTuple):
    """One search result. `indexed` and `names` are searched, and the other fields are shown."""

    title: str
    where: str  # The document or collection.
    url: str
    status: str
    text: str  # A phrase does not run from one line to the next.
    names: tuple[str, ...]  # The name, and then any id.
    indexed: str


class _SearchTerm:
    """A word or a name, with its postings so far."""

    __slots__ = ("bit", "followers", "is_in_title", "last_entry", "letter", "postings")

    def __init__(self, text: str) -> None:
        self.postings, self.last_entry, self.is_in_title = bytearray(), -1, False
        self.letter = ord(letter_for(text))
        self.bit = _BITS[self.letter]
        self.followers = 0  # The `bit` of each letter in its last posting.

    def enter(self, number: int, mark: bytes) -> None:
        self.postings += b"%d%b" % (number - max(self.last_entry, 0), mark)
        self.last_entry, self.followers = number, 0


_END = _SearchTerm("")  # It follows the last word.


class _Terms(dict[str, _SearchTerm]):
    """Collects the postings of each term."""

    def __init__(self) -> None:
        self.text_sizes: list[int] = []  # As powers of two.
        self.title_sizes: list[int] = []
        self._digits: list[bytes] = []  # Of each number so far. Spelling them is the slow step.

    def __missing__(self, text: str) -> _SearchTerm:
        return self.setdefault(text, _SearchTerm(text))

    def add(self, number: int, entry: SearchEntry) -> None:
        title, *ids = map(words, entry.names)
        texts = title + words(entry.indexed)
        self["=" + "".join(title)].enter(number, b"!")
        for parts in ids:
            if parts != title:
                texts += parts
                if (whole := self["=" + "".join(parts)]).last_entry != number:
                    whole.enter(number, b".")
        run = list(map(self.__getitem__, texts))
        for term in dict.fromkeys(run[: len(title)]):
            term.enter(number, b"!")
            term.is_in_title = True
        digits = self._digits
        digits.append(b"%d" % number)
        for term, following in pairwise([*run, _END]):
            if (last := term.last_entry) != number:  # As `enter`, without a million calls.
                term.postings += digits[number - last if last > 0 else number]
                term.last_entry, term.followers = number, following.bit
            elif term.followers & following.bit:
                continue
            else:
                term.followers |= following.bit
            term.postings.append(following.letter)
        self.text_sizes.append(len(run).bit_length())
        self.title_sizes.append(len(title))

    def rows(self) -> Iterator[tuple[str, str]]:
        kept = (term for term in self if len(term) <= _LONGEST_WORD or term[0] == "=")
        terms = sorted(kept, key=_as_scripts_sort)
        stems = shared_stems(terms)
        for term in terms:
            # Words and postings hold nothing that JSON escapes.
            stem = f',"{stems[term]}"' if term in stems else ""
            postings = _MANY_FOLLOWERS.sub(b"*", self[term].postings).decode()
            yield term, f'["{term}","{postings}"{stem}]'

    def spellings(self) -> dict[int, list[str]]:
        """The words of each length: those of titles first, and then the commonest."""
        by_length: defaultdict[int, list[str]] = defaultdict(list)
        for term in self:
            if len(term) in _SPELLING_LENGTHS and term[0].isalpha():
                by_length[len(term)].append(term)
        for found in by_length.values():
            found.sort(key=lambda word: (not self[word].is_in_title, -len(self[word].postings)))
            del found[_MOST_SPELLINGS:]
        return by_length


def index_files(entries: Iterable[SearchEntry]) -> Iterator[SiteFile]:
    terms = _Terms()

    def shown() -> Iterator[tuple[int, str]]:
        for number, entry in enumerate(entries):
            terms.add(number, entry)
            text, is_cut = entry.text[:_LONGEST_TEXT], len(entry.text) > _LONGEST_TEXT
            yield number, to_json([*entry[:4], text, entry.names[1:], int(is_cut)])

    manifest: dict[str, list[object]] = {"terms": [], "entries": []}
    for at, (first, content) in enumerate(_in_files(shown(), _ENTRY_FILE_BYTES)):
        yield _compressed(f"entries-{at}", content)
        manifest["entries"].append(first)
    for at, (first, content) in enumerate(_in_files(terms.rows(), _TERM_FILE_BYTES)):
        yield _compressed(f"terms-{at}", content)
        manifest["terms"].append(first)
    spellings = terms.spellings()
    for length, found in spellings.items():
        yield _compressed(f"spellings-{length}", to_json(found))
    manifest["spellings"] = list(spellings)
    yield _compressed("sizes", to_json([terms.text_sizes, terms.title_sizes]))
    yield f"{FOLDER}/manifest.json", [to_json(manifest).encode()]


def _compressed(name: str, content: str) -> SiteFile:
    return f"{FOLDER}/{name}.bin", compressed(content.encode())


def _as_scripts_sort(term: str) -> bytes:
    return term.encode("utf-16-be")


def _in_files(items: Iterable[tuple[object, str]], size: int) -> Iterator[tuple[object, str]]:
    """Pack items into JSON lists of about `size` bytes. Yield the first key and each list."""
    keys: list[object] = []
    texts: list[str] = []
    filled = 0
    for key, text in items:
        if keys and filled + len(text) > size:
            yield keys[0], f"[{','.join(texts)}]"
            keys, texts, filled = [], [], 0
        keys.append(key)
        texts.append(text)
        filled += len(text)
    if keys:
        yield keys[0], f"[{','.join(texts)}]"
