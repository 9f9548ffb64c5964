"""The words for a claim's property, and how near to a mention they stand."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sourcebook.evidence.matching import vocabulary
from sourcebook.evidence.matching.mentions import Cue, Mention, Reach
from sourcebook.evidence.matching.phrases import Phrase, families, overlap, phrase, stem
from sourcebook.records.units import ONE, PERCENT, Unit

# For a figure in a sentence: the weight of a word from another clause, and of all such words.
_BACKGROUND, _MOST_BACKGROUND = 0.5, 0.95
_ENOUGH_WORDS = 2


class Weighing(NamedTuple):
    """The property's words near one mention. `MentionFit` explains `score` and `coverage`."""

    weights: dict[str, float]  # For each stem that is there, the weight of its nearest place.
    score: float
    coverage: float


class Wordings:
    """The ways to call one property. The claims of all records for one field share them."""

    def __init__(
        self, texts: tuple[str, ...], background: tuple[str, ...] | None, unit: Unit
    ) -> None:
        self.phrases = [one for one in map(phrase, texts) if one.stems]
        nearest = {word for one in self.phrases for word in one.stems}
        self.phrases += map(phrase, background or ())
        self.stems = frozenset(word for one in self.phrases for word in one.stems)
        self.opposable = [word for word in self.stems if families(word)]
        self.implied = _implied(unit)  # The words that the unit says by itself.
        self.is_sentence = background is not None
        self._background = self.stems - nearest

    def cues_of(self, mention: Mention) -> tuple[Cue, ...]:
        """Those that have a word of the property."""
        return tuple([cue for cue in mention.cues if self._are_in(cue.words)])

    def weigh(self, mention: Mention, subject: float) -> Weighing:
        """`subject` is the weight of the words earlier in its sentence."""
        # Without the cues that add nothing, all cells under the same labels ask the same question.
        return self._weigh(self.cues_of(mention), bool(mention.measures), subject)

    @lru_cache(maxsize=2**14)  # noqa: B019
    def _are_in(self, words: Phrase) -> bool:
        return any(overlap(one, words).asked for one in self.phrases)

    @lru_cache(maxsize=2**12)  # noqa: B019
    def _weigh(self, cues: tuple[Cue, ...], has_unit: bool, subject: float) -> Weighing:
        implied = self.implied if has_unit else frozenset()
        weights: dict[str, float] = {}
        coverage = 0.0
        for wording in self.phrases:
            found, stems = weights_in(wording, cues, subject), wording.stems
            if not (found or implied):
                continue
            for at, weight in found.items():
                weights[stems[at]] = max(weight, weights.get(stems[at], 0))
            there = [
                min(found[at] * 2, 1) if at in found else word in implied
                for at, word in enumerate(stems)
            ]
            if not found or max(found.values()) >= Reach.LEAD or all(there):
                coverage = max(coverage, sum(there) / len(there))
        score = sum(weights.values())
        if self.is_sentence:  # Many of a sentence's words are the author's own.
            further = sum(weight for word, weight in weights.items() if word in self._background)
            score = score - further + min(further * _BACKGROUND, _MOST_BACKGROUND)
            coverage = min(score / _ENOUGH_WORDS, 1)
        return Weighing(weights, score, coverage)


wordings_of = lru_cache(maxsize=1024)(Wordings)


def weights_in(wording: Phrase, cues: Sequence[Cue], subject: float = 0) -> dict[int, float]:
    """For each word of a wording that the cues have, the weight of the nearest."""
    found: dict[int, float] = {}
    for cue in cues:
        for at in overlap(wording, cue.words).asked:
            found.setdefault(at, subject if cue.reach == Reach.SUBJECT else cue.reach)
    return found


def _implied(unit: Unit) -> frozenset[str]:
    words = vocabulary.IMPLIED_BY_UNIT.get(unit.dimension, "")
    if unit.is_money:
        words = vocabulary.IMPLIED_BY_MONEY
    elif unit is PERCENT:
        words = vocabulary.IMPLIED_BY_PERCENT
    return frozenset() if unit is ONE else frozenset(map(stem, words.split()))
