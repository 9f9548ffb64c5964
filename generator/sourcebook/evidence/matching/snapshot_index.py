"""One snapshot, indexed by the figures that it holds and by the words around them."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from operator import attrgetter
from typing import NamedTuple

from sourcebook.evidence.matching.claims import TABLE_SCALES, Sought
from sourcebook.evidence.matching.contexts import NamingContexts
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import NO_MEASURE, Measure, Mention
from sourcebook.evidence.matching.passage_texts import PassageText
from sourcebook.evidence.matching.phrases import Phrase, overlap, phrase, stems_in
from sourcebook.evidence.matching.quotes import QuoteIndex
from sourcebook.evidence.matching.reading import decimal_mark, plain, read_passages
from sourcebook.evidence.matching.roster import Roster

_MOST_ROUNDED = 20
_OPENING_PASSAGES = 400


class Stretch(NamedTuple):
    """Some words of a snapshot, such as a figure or a quote."""

    text: PassageText
    start: int
    end: int


class SnapshotIndex:
    """The paragraphs and cells of one snapshot, searchable by figure, by word and by quote."""

    def __init__(
        self,
        text: str,
        own_units: tuple[str, ...] = (),
        decimal: str = "",
        title: str = "",
        cited_for: str = "",
    ) -> None:
        """`title` is the source's name. `cited_for` is the key of the one record citing it."""
        self._text = text = unicodedata.normalize("NFC", text)
        self._title, self.cited_for = title, cited_for
        self.own_units, self.decimal = own_units, decimal or decimal_mark(text, own_units)
        passages = read_passages(text, own_units, self.decimal)
        self.texts = [PassageText(passage, at) for at, passage in enumerate(passages)]
        self.by_size: dict[Measure, dict[Decimal, list[Mention]]] = {}
        self._by_digits: dict[Decimal, list[Mention]] = {}
        # The mentions in each row and each column of each table.
        self._lines: dict[tuple[int, str, int], list[Mention]] = {}
        for one in self.texts:
            block, cell = one.passage.around.block, one.passage.cell
            for mention in one.mentions:
                numbers = {figure.number for figure in mention.figures}
                for kind, amount in {*mention.amounts, *((NO_MEASURE, x) for x in numbers)}:
                    self.by_size.setdefault(kind, {}).setdefault(amount, []).append(mention)
                for digits in numbers.union(filter(None, (f.digits for f in mention.figures))):
                    self._by_digits.setdefault(digits, []).append(mention)
            if cell:
                self._lines.setdefault((block, "row", cell.row), []).extend(one.mentions)
                self._lines.setdefault((block, "column", cell.column), []).extend(one.mentions)
        self._sizes: dict[Measure, list[Decimal]] = {}
        self._contexts: dict[Roster, NamingContexts] = {}
        self._topics: dict[Roster, list[tuple[str, int]]] = {}

    def discard(self) -> None:
        """Free its memory now. Passages and mentions refer to each other, and the GC may be off."""
        for one in (*self.texts, self):
            vars(one).clear()

    def like(self, sought: Sought) -> Iterator[Mention]:
        """Mentions that may give this number, the equal ones first. One may come twice."""
        sizes = self.by_size.get(sought.measure, {})
        yield from sizes.get(sought.size, ())
        for digits in dict.fromkeys((sought.number, sought.digits, sought.number / 100)):
            yield from self._by_digits.get(digits, ()) if digits is not None else ()
        if sought.step:
            yield from self._around(sought.measure, sought.size, sought.tolerance)
            for scale in TABLE_SCALES if sought.digits else (1,):
                yield from self._around(NO_MEASURE, sought.number / scale, sought.step / 2 / scale)

    def _around(self, kind: Measure, size: Decimal, tolerance: Decimal) -> Iterator[Mention]:
        ordered = self._ordered(kind)
        at = bisect_left(ordered, size - tolerance)
        end = min(bisect_right(ordered, size + tolerance), at + _MOST_ROUNDED)
        return (one for near in ordered[at:end] for one in self.by_size[kind][near])

    def nearest(self, sought: Sought) -> Mention | None:
        """The figure that was most likely meant: the same digits, else the closest size."""
        same_digits = [one for one in self._by_digits.get(sought.number, ())[:50] if one.measures]
        if same_kind := [one for one in same_digits if sought.measure in one.measures]:
            return same_kind[0]
        ordered, wanted = self._ordered(sought.measure), sought.size
        at = bisect_left(ordered, wanted)
        if not (around := ordered[max(at - 1, 0) : at + 1]):
            return same_digits[0] if same_digits else None
        best = min(around, key=lambda one: abs(one - wanted) / (abs(one) + abs(wanted) or 1))
        return self.by_size[sought.measure][best][0]

    def _ordered(self, kind: Measure) -> list[Decimal]:
        if kind not in self._sizes:
            self._sizes[kind] = sorted(self.by_size.get(kind, ()))
        return self._sizes[kind]

    def beside(self, mention: Mention, most: int) -> list[Mention]:
        """The mentions of its row and its column, or of its sentence."""
        found = [*mention.text.beside(mention)[:most]]
        if cell := mention.passage.cell:
            for line in (("row", cell.row), ("column", cell.column)):
                found += self._lines[mention.passage.around.block, *line][:most]
        return found

    def near(self, phrases: Iterable[Phrase], most: int) -> Iterator[Mention]:
        """Mentions that have a word of these phrases around them, the rarest word first."""
        keys = dict.fromkeys(key for one in phrases for key in one.forms)
        found = sorted((self._by_word.get(key, ()) for key in keys), key=len)
        return islice(chain.from_iterable(map(attrgetter("mentions"), chain(*found))), most)

    @lazy
    def _by_word(self) -> dict[str, list[PassageText]]:
        found: dict[str, list[PassageText]] = defaultdict(list)
        for one in self.texts:
            if not one.mentions:
                continue
            passage, cell = one.passage, one.passage.cell
            labels = [*passage.around.leads, *passage.around.headings[:1]]
            labels += (*cell.row_labels, *cell.column_labels, *cell.groups) if cell else ()
            keys = set().union(*[phrase(label).forms for label in labels])
            is_number = len(passage.text) == one.mentions[0].end - one.mentions[0].start
            for key in keys if is_number else keys.union(stems_in(passage.text)):
                found[key].append(one)
        return found

    def contexts(self, roster: Roster) -> NamingContexts:
        if roster not in self._contexts:
            self._contexts[roster] = NamingContexts(roster)
        return self._contexts[roster]

    def is_about(self, record: str, roster: Roster) -> bool:
        """Whether the source's title names the record, or else its opening names it most."""
        ranked = self._most_named(roster)
        is_clear = len(ranked) == 1 or (len(ranked) == 2 and ranked[0][1] > 2 * ranked[1][1])
        return is_clear and ranked[0][0] == record

    def names_none(self, roster: Roster) -> bool:
        return not self._most_named(roster)

    def _most_named(self, roster: Roster) -> list[tuple[str, int]]:
        if roster not in self._topics:
            opening = [one.passage for one in self.texts[:_OPENING_PASSAGES]]
            titles = [self._title, *(one.text for one in opening[:1])]
            counts = _named(titles, roster) or _mostly_named(titles, roster)
            counts = counts or _named([one.text for one in opening if not one.cell], roster)
            self._topics[roster] = counts.most_common(2)
        return self._topics[roster]

    def has_word(self, word: str) -> bool:
        """Whether the text has this word, in this letter case."""
        return word in self._words

    @lazy
    def _words(self) -> set[str]:
        return set(re.findall(r"[^\W\d_]+", self._text))

    @lazy
    def _quotes(self) -> QuoteIndex:
        return QuoteIndex(one.passage.text for one in self.texts)

    def find_quote(self, quote: str) -> Stretch | None:
        """Where a quote stands; of one that runs over several passages, the first part."""
        if not (found := self._quotes.find(plain(quote))):
            return None
        (passage, start), (last, end) = found
        return Stretch(self.texts[passage], start, end + 1 if last == passage else start + 1)


def _named(texts: Sequence[str], roster: Roster) -> Counter[str]:
    """For each record, the number of these texts that name it."""
    return Counter(record for text in texts for record in roster.named_in(phrase(text)))


def _mostly_named(titles: Sequence[str], roster: Roster) -> Counter[str]:
    """`IEA Wind 15-MW notes` has enough of `IEA 15 MW turbine`."""
    return Counter(
        {
            name.record
            for words in map(phrase, titles)
            for name in roster.rivals_in(words)
            if 3 * len(overlap(name.words, words, True).asked) > 2 * len(name.words.stems)
        }
    )
