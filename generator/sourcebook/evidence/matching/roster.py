"""The names of a collection's records, indexed by their words."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from sourcebook.evidence.matching.names import Name, optional_words
from sourcebook.evidence.matching.phrases import Phrase, phrase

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
        self._by_word: dict[str, list[Name]] = {}
        self._spellings: set[str] = set()
        self._shapes: set[str] = set()
        for name in (name for own in self._names.values() for name in own):
            self._spellings |= name.words.spellings
            self._shapes |= name.shapes
            for key in name.words.forms:
                self._by_word.setdefault(key, []).append(name)

    def names_of(self, record: str) -> Sequence[Name]:
        return self._names.get(record, ())

    def rivals_in(self, words: Phrase) -> set[Name]:
        """The names that these words may give."""
        found = map(self._by_word.__getitem__, self._by_word.keys() & words.forms)
        return {name for names in found if len(names) <= _MOST_NAMESAKES for name in names}

    def may_be_named_in(self, words: Phrase) -> bool:
        """If not, these words have no bearing on whose a figure is."""
        if not self._spellings.isdisjoint(words.spellings):
            return True
        return bool(self._shapes) and not all(map(self._shapes.isdisjoint, words.families.values()))
