"""Decides whether some words give a name, and how exactly."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Cue, Reach
from sourcebook.evidence.matching.phrases import (
    Overlap,
    Phrase,
    families,
    overlap,
    phrase,
    spellings_at,
    stem,
)
from sourcebook.evidence.matching.vocabulary import GENERIC_NOUNS, VARIANT_PREFIXES, VARIANT_WORDS

_SIZE = re.compile(r"[0-9.]+[bmk]?|.")  # Alone, `7B` and `2` name nothing.


@dataclass(eq=False)
class Name:
    """One way to call a record."""

    record: str
    words: Phrase
    optional: frozenset[int]  # The positions of words that do not tell it from the other records.

    @lazy
    def ending(self) -> frozenset[str]:
        """The spellings of its last telling word. Most phrases lack them, which settles it."""
        telling = set(range(len(self.words.stems))) - self.optional
        return spellings_at(self.words, max(telling, default=0))

    @lazy
    def is_loose(self) -> bool:
        """Whether a source can give it without that word."""
        return _ends_in_noun(self.words) or any(map(_is_code, self.words.stems))

    def may_be_in(self, spellings: Iterable[Set[str]]) -> bool:
        """Whether some phrases have its `ending`, if it needs that."""
        return self.is_loose or not all(map(self.ending.isdisjoint, spellings))

    @lazy
    def clues(self) -> frozenset[str]:
        """The spellings of all its telling words."""
        telling = set(range(len(self.words.stems))) - self.optional
        return frozenset().union(*(spellings_at(self.words, at) for at in telling))

    @lazy
    def shapes(self) -> set[str]:
        """The families of its codes, to which `H100` belongs if it has `H200`."""
        codes = (word for word in self.words.stems if word[0].isalpha() and not word.isalpha())
        return {one for word in codes for one in families(word)}

    @lazy
    def telling(self) -> set[str]:
        return {word for at, word in enumerate(self.words.stems) if at not in self.optional}


class Naming(NamedTuple):
    """A name, as some words give it."""

    name: Name
    cue: Cue
    given: frozenset[int]  # Its positions in the cue.
    exactness: float  # 1 for the whole name and nothing else. 0 for a variant, like `Birch XL`.

    @property
    def is_label(self) -> bool:
        """Whether it is in the label of a row or a column."""
        return self.cue.is_label and self.cue.reach == Reach.OWN


def optional_words(words: Phrase, common: set[str]) -> frozenset[int]:
    bracket = words.text.find("(")
    optional = {
        at
        for at, word in enumerate(words.stems)
        if word in common or word in _GENERIC or 0 < bracket < words.offsets[at]
    }
    # `Llama` is common to `Llama 2` and `Llama 3`, but `2` is no name without it.
    rest = [word for at, word in enumerate(words.stems) if at not in optional]
    if all(map(_SIZE.fullmatch, rest)):
        is_suffix = {at for at in optional if at and not words.stems[at].isalpha()}
        return frozenset(is_suffix if rest else ())
    return frozenset(optional)


_GENERIC = frozenset(map(stem, GENERIC_NOUNS))


def may_give(cue: Cue, name: Name) -> bool:
    """Whether the words have enough of a name that some frame may give the rest."""
    return not name.clues.isdisjoint(cue.words.spellings) and bool(_shared(name, cue))


@lru_cache(maxsize=2**14)
def _shared(name: Name, cue: Cue) -> Overlap | None:
    asked, given = overlap(name.words, cue.words, True)
    own, words = name.words.stems, cue.words
    if asked <= name.optional:
        return None
    if not (cue.is_label and len(given) == len(words.stems)):
        if all(_SIZE.fullmatch(own[at]) for at in asked):
            return None
        given = _longest_run(words, given)
        asked = overlap(
            name.words, phrase(" ".join(words.written[at] for at in sorted(given))), True
        ).asked
        if asked <= name.optional or all(_SIZE.fullmatch(own[at]) for at in asked):
            return None
    return Overlap(asked, given)


def naming_in(name: Name, cue: Cue, frame: Sequence[Phrase]) -> Naming | None:
    """`frame` has the labels and headings, which may give the rest: `Whisper` above `tiny`."""
    is_apart = name.words.spellings.isdisjoint
    # Without the labels that add nothing, all cells under one caption ask the same question.
    return _framed_naming(name, cue, *[one for one in frame if not is_apart(one.spellings)])


@lru_cache(maxsize=2**14)
def _framed_naming(name: Name, cue: Cue, *frame: Phrase) -> Naming | None:
    if not (shared := _shared(name, cue)):
        return None
    (asked, given), own, words = shared, name.words.stems, cue.words
    is_whole_label = cue.is_label and len(given) == len(words.stems)
    framed = asked.union(*(overlap(name.words, one, True).asked for one in frame))
    lacking = set(range(len(own))) - framed - name.optional
    kinds = {kind for at in framed - asked for kind in families(own[at])}
    # `Alder V1` under the title `Alder V2`.
    if kinds and any(kinds & one for one in words.families.values()):
        return None
    before, after = _neighbour(words, min(given), -1), _neighbour(words, max(given), 1)
    if before.lower() in VARIANT_PREFIXES or after.lower() in VARIANT_WORDS:
        return None if lacking else Naming(name, cue, given, 0)
    is_code = any(_is_code(own[at]) for at in asked)
    # `Oak 7B` is not `Alder 7B`, whatever the heading says.
    is_kind = stem(before) in _GENERIC and own[min(asked) - 1] not in _GENERIC
    if min(asked) > 0 and before and not (is_code or is_kind):
        return None
    exactness = 1.0
    if lacking:
        # A source may leave out a maker's name, as in `H200` for `NVIDIA H200`.
        is_leading = max(lacking) < min(asked) and all(own[at].isalpha() for at in lacking)
        is_proper = is_code or is_whole_label or words.written[min(given)].istitle()
        # It may leave out the noun that an author adds, as in `SOT89` for `SOT89 package`.
        is_noun = lacking == {len(own) - 1} and _ends_in_noun(name.words)
        if not (((is_leading or is_noun) and is_proper) or (is_code and is_whole_label)):
            return None
        exactness = 0.9 if is_code and (is_leading or is_noun) else 0.7
    elif len(framed) < len(own):
        exactness = 0.95
    is_longer = cue.is_label and cue.reach == Reach.OWN and not is_whole_label
    if is_longer or after[:1].isdigit():
        exactness *= 0.75 if after else 0.85
    return Naming(name, cue, given, exactness)


def _is_code(word: str) -> bool:
    return not (word.isalpha() or _SIZE.fullmatch(word))


def _ends_in_noun(name: Phrase) -> bool:
    return not name.text.islower() and name.written[-1].isalpha() and name.written[-1].islower()


def _longest_run(words: Phrase, given: frozenset[int]) -> frozenset[int]:
    """The words of a name stand together. Of two such runs, the later is nearer to the figure."""
    runs: list[list[int]] = []
    for at in sorted(given):
        if runs and at - runs[-1][-1] <= 2:
            runs[-1].append(at)
        else:
            runs.append([at])
    return frozenset(max(reversed(runs), key=lambda run: len({words.stems[at] for at in run})))


def _neighbour(words: Phrase, at: int, step: int) -> str:
    """The word before or after, if only a space or a hyphen lies between."""
    if not 0 <= at + step < len(words.stems):
        return ""
    first, second = sorted((at, at + step))
    between = words.text[words.offsets[first] + len(words.written[first]) : words.offsets[second]]
    return words.written[at + step] if between in (" ", "-", "_") else ""
