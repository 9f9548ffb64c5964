"""The names of a collection's records, indexed by their words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sourcebook.evidence.matching.names import Name, optional_words
from sourcebook.evidence.matching.phrases import Phrase, overlap, phrase

_MOST_NAMESAKES = 20


class Roster:
    """The names of a collection's records, which are each other's rivals."""

    def __init__(self, names: Mapping[str, Iterable[str]]) -> None:
        phrases = {
            record: list({one.stems: one for one in map(phrase, reversed(list(own)))}.values())
            for record, own in names.items()
        }
        counts = Counter(
            word for own in phrases.values() for word in {s for one in own for s in one.stems}
        )
        common = {word for word, count in counts.items() if count > max(len(names) / 2, 1)}
        self._names = {
            record: [Name(record, one, optional_words(one, common)) for one in own if one.stems]
            for record, own in phrases.items()
        }
        every = [name for own in self._names.values() for name in own]
        by_word: dict[str, list[Name]] = {}
        for name in every:
            for key in name.words.forms:
                by_word.setdefault(key, []).append(name)
        self._by_word = {key: one for key, one in by_word.items() if len(one) <= _MOST_NAMESAKES}
        self._spellings = {one for name in every for one in name.words.spellings}
        self._endings = {one for name in every for one in name.ending}
        self._shapes = {one for name in every for one in name.shapes}

    def names_of(self, record: str) -> Sequence[Name]:
        return self._names.get(record, ())

    def rivals_in(self, words: Phrase) -> set[Name]:
        """The names that these words may give."""
        return set().union(*filter(None, map(self._by_word.get, words.forms)))

    def named_in(self, words: Phrase) -> set[str]:
        """The records of which these words give a whole name."""
        if self._endings.isdisjoint(words.spellings):
            return set()
        return {
            name.record
            for name in self.rivals_in(words)
            if not name.ending.isdisjoint(words.spellings)
            if len(overlap(name.words, words, True).asked | name.optional) == len(name.words.stems)
            and len(name.words.text) > 1
        }

    def may_be_named_in(self, words: Phrase) -> bool:
        """If not, these words have no bearing on whose a figure is."""
        if not self._spellings.isdisjoint(words.spellings):
            return True
        return bool(self._shapes) and not all(map(self._shapes.isdisjoint, words.families.values()))
