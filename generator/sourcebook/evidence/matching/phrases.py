"""Compares two phrases word by word: `Params` with `parameters`, `LDS` with `local data share`."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress, count, pairwise
from typing import NamedTuple

from Stemmer import Stemmer

from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.vocabulary import (
    FAMILIES,
    OPPOSITES,
    PARAPHRASES,
    STOP_WORDS,
    SYNONYMS,
)

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(
    r"\b[Nn]o\.|\b(?i:non)-\w+|w/o\b|#(?!\w)|[\u3040-\u9fff]"
    r"|(?:[^\W_\u3040-\u9fff¹²³⁰⁴-⁹]+|(?<=[0-9])[.,](?=[0-9]))+(?:\+{1,2}(?!\w))?"
)
_NOTE_MARK = re.compile(r"\[\^[^\]\s]{1,12}\]|['’]s\b|[™®©]")
_SPELLINGS = {"no.": "number", "w/o": "without"}
_FISCAL_YEAR = re.compile(r"(?:[fc]y|[1-4]q)(19|20)?([0-9]{2})")
_CONTRACTION = re.compile(r"[A-Za-z][b-df-hj-np-tv-z]{2,4}")  # `Wkts`, `Mgmt`.
_LONGEST_LABEL = 40
_LONGEST_SHORTENED = 8  # In words. Only labels are searched for initials and abbreviations.
_MOST_WORDS = 120
_SHORTEST_ABBREVIATION = 4
_ANY_PARAPHRASE = re.compile(rf"\b(?:{'|'.join(one.pattern for one in PARAPHRASES)})", re.I)
_DOTTED = re.compile(r"[A-Z](?<!\w.)(?:[./&][A-Z])+\b")
_STEMMER = Stemmer("english", 0)


@dataclass(eq=False)
class Phrase:
    """The words of a name, a label or a clause, without the likes of `the` and `of`."""

    text: str
    written: tuple[str, ...]  # Each word as it is printed.
    stems: tuple[str, ...]  # The same words, in the form in which they are compared.
    offsets: tuple[int, ...]  # Where each starts in `text`.

    @lazy
    def forms(self) -> dict[str, tuple[int, ...]]:
        """The positions of each stem, and of each pair written as one: `Trainium 3`, `k-NN`."""
        forms: dict[str, tuple[int, ...]] = {}
        for at, word in enumerate(self.stems):
            forms[word] = (*forms[word], at) if word in forms else (at,)
        for at, (first, second) in enumerate(pairwise(self.written)):
            if not (first[-1].isdigit() and second[0].isdigit()):
                forms.setdefault((first + second).lower(), (at, at + 1))
        for pattern, meant in PARAPHRASES.items() if _ANY_PARAPHRASE.search(self.text) else ():
            if found := pattern.search(self.text):
                start, end = found.span()
                inside = tuple(at for at, x in enumerate(self.offsets) if start <= x < end)
                return dict.fromkeys(meant if inside else (), inside) | forms
        return forms

    @lazy
    def words(self) -> frozenset[str]:
        """Its stems, and its words in lower case."""
        return frozenset((*self.stems, *map(str.lower, self.written)))

    @lazy
    def spellings(self) -> frozenset[str]:
        """A name and a phrase that share none of these have no `overlap`. This is quick to test."""
        singular = [word.rstrip("s").lower() for word in self.written if word[-1] == "s"]
        return self.words.union(singular, self.forms, self.initials, self.dotted.values())

    @lazy
    def families(self) -> dict[str, frozenset[str]]:
        """Those of each stem that has any."""
        return {word: kinds for word in self.stems if (kinds := families(word))}

    @lazy
    def initials(self) -> dict[str, int]:
        """The initials of each few words, and the position of the first."""
        letters = "".join([word[0].lower() if word.isalpha() else " " for word in self.written])
        # Two letters match by chance too often, unless they are in a short label.
        lengths = (2, 3, 4) if len(letters) <= 4 else (3, 4)
        return {
            letters[at : at + length]: at
            for length in lengths
            for at in range(len(letters) - length + 1)
        }

    @lazy
    def dotted(self) -> dict[int, str]:
        """Initials with marks between them, by the position of each letter: `L/F`, `U.S.`."""
        return {
            at: run[0][::2].lower()
            for run in _DOTTED.finditer(self.text)
            for at, offset in enumerate(self.offsets)
            if run.start() <= offset < run.end()
        }

    @lazy
    def starts(self) -> dict[str, int]:
        """The starts of each long word, and its position: `accel` for `acceleration`."""
        return {
            word[:length].lower(): at
            for at, word in enumerate(self.written)
            if len(word) > 5 and word.isalpha()
            for length in range(3, min(len(word) - 2, 9))
        }

    @lazy
    def short_forms(self) -> "_ShortForms":
        found = _ShortForms([], [], [])
        is_label, is_long = len(self.text) < _LONGEST_LABEL, len(self.stems) > _LONGEST_SHORTENED
        for at, word in enumerate(self.written):
            if (is_long and word.islower()) or not self.stems[at].isalpha():
                continue
            if len(word) > 1 and word.rstrip("s").isupper():
                found.initials.append((at, word.rstrip("s").lower()))
            if at in self.dotted:
                found.initials.append((at, self.dotted[at]))
            start = word.lower().removesuffix("s")
            if is_label and _CONTRACTION.fullmatch(word):
                found.contractions.append((at, ".*".join(word)))
            elif len(start) >= _SHORTEST_ABBREVIATION or (is_label and word.istitle()):
                found.starts.append((at, start))
        return found


class _ShortForms(NamedTuple):
    """The words of a phrase that may be short for others, each after its position."""

    initials: list[tuple[int, str]]
    contractions: list[tuple[int, str]]  # As patterns.
    starts: list[tuple[int, str]]


class Overlap(NamedTuple):
    """The words that two phrases share, as positions in each."""

    asked: frozenset[int]
    given: frozenset[int]


NO_OVERLAP = Overlap(frozenset(), frozenset())


@lru_cache(maxsize=2**14)
def phrase(text: str) -> Phrase:
    blanked = _NOTE_MARK.sub(lambda mark: " " * len(mark[0]), text)
    is_label = len(text) < _LONGEST_LABEL
    words = [
        (word, found.start())
        for found in _WORD.finditer(blanked)
        # The `A` of `Plant A` is part of a name.
        if (word := found[0]).lower() not in STOP_WORDS or (is_label and word.isupper())
    ]
    written, offsets = zip(*words[-_MOST_WORDS:], strict=True) if words else ((), ())
    return Phrase(text, written, tuple(map(stem, written)), offsets)


def stems_in(text: str) -> set[str]:
    """Those of a text of any length."""
    return {stem(word) for word in set(_WORD.findall(text))}


@lru_cache(maxsize=2**16)
def stem(word: str) -> str:
    """One form for a word, its plural and its synonyms."""
    word = (word[:-1] if word.endswith("s") and word[-3:-1].isupper() else word).lower()  # `CPUs`.
    if year := _FISCAL_YEAR.fullmatch(word):
        return (year[1] or "20") + year[2]
    word = _root(_SPELLINGS.get(word, word))
    return _synonyms().get(word, word)


def _root(word: str) -> str:
    if len(word) <= 3 or not word.isalpha():
        return word.replace(",", "")
    return str(_STEMMER.stemWord(word))


@cache
def _synonyms() -> dict[str, str]:
    return {_root(word): _root(one.split()[0]) for one in SYNONYMS for word in one.split()}


@lru_cache(maxsize=2**16)
def overlap(asked: Phrase, given: Phrase, is_name: bool = False) -> Overlap:
    """The shared words. Those of a name must be whole: `H200` is not in `GH200`."""
    if not (asked.stems and given.stems):
        return NO_OVERLAP
    if min(len(asked.stems), len(given.stems)) > _LONGEST_SHORTENED:  # Two sentences.
        here, there = asked.forms, given.forms
        shared = here.keys() & there.keys()
        return Overlap(*(frozenset(at for one in shared for at in x[one]) for x in (here, there)))
    left, right = _places(asked, given, is_name), _places(given, asked, is_name)
    if not (left or right):
        return NO_OVERLAP
    return Overlap(frozenset(left).union(*right.values()), frozenset(right).union(*left.values()))


def _places(one: Phrase, other: Phrase, is_name: bool) -> dict[int, tuple[int, ...]]:
    """For each word of one phrase, the positions of the words that it stands for in the other."""
    found: dict[int, tuple[int, ...]] = {}
    forms, short = other.forms, one.short_forms
    if not forms.keys().isdisjoint(one.words):
        for at, word in enumerate(one.stems):
            if places := forms.get(word) or forms.get(one.written[at].lower()):
                found[at] = places
    for at, letters in short.initials:
        if (first := other.initials.get(letters)) is not None:
            found.setdefault(at, tuple(range(first, first + len(letters))))
    if is_name:
        return found
    for at, pattern in short.contractions:
        whole = map(re.compile(pattern, re.I).match, other.written)
        if (first := next(compress(count(), whole), None)) is not None:
            found.setdefault(at, (first,))
    for at, start in short.starts:
        if start in other.starts:
            found.setdefault(at, (other.starts[start],))
    return found


def spellings_at(words: Phrase, at: int) -> frozenset[str]:
    """Those of its `spellings` through which one word can be part of an overlap."""
    lower = words.written[at].lower(), words.written[at].rstrip("s").lower()
    forms = (form for form, places in words.forms.items() if at in places)
    initials = (one for one, first in words.initials.items() if first <= at < first + len(one))
    return frozenset((*lower, words.dotted.get(at, lower[0]), *forms, *initials))


_OPPOSITES = {one: set(map(stem, one.split())) for one in OPPOSITES}


@lru_cache(maxsize=2**14)
def families(word: str) -> frozenset[str]:
    """The sets that a stem belongs to, of words that rule each other out."""
    found = {one for one, words in _OPPOSITES.items() if word in words and word.isalpha()}
    found.update(pattern.pattern for pattern in FAMILIES if pattern.fullmatch(word))
    if not found and (shape := re.fullmatch(r"([^\W\d]+)[0-9.]+[a-z]{0,2}", word)):
        found.add(shape[1])
    return frozenset(found)
