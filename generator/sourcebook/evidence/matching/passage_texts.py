"""Finds the mentions of a paragraph or a cell, and gives each the words that go with it."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from operator import attrgetter

from sourcebook.base.spans import Offsets
from sourcebook.evidence.matching.clauses import Sentences, divide, paired_items, pick_item
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Cue, Measure, Mention, Reach
from sourcebook.evidence.matching.passages import Passage
from sourcebook.evidence.matching.phrases import phrase

_DIGITS = re.compile(r"^[-−]?[0-9.,]+(?:[eE][-+]?[0-9]+)?")
_RUN_MARK = re.compile(r"\s?([/x×])\s?[$€£]?")
_LONGEST_EARLIER = 300
_RESPECTIVELY = re.compile(r"\brespectively\b")
_LONGEST_PAIRING = 12


class PassageText:
    """A passage's mentions, and the cues of each."""

    def __init__(self, passage: Passage, number: int) -> None:
        self.passage, self.number = passage, number
        self.mentions: list[Mention] = []
        self._parts: dict[tuple[int, object], dict[Mention, Offsets]] = {}
        statement = 0
        ordered = sorted(passage.figures, key=lambda figure: figure.start)
        for start, group in groupby(ordered, lambda figure: figure.start):
            if self.mentions and start >= (last := self.mentions[-1]).end:
                statement += not any(figure.is_joined for figure in last.figures)
            self.mentions.append(Mention(self, tuple(group), statement))

    @lazy
    def _sentences(self) -> Sentences:
        return Sentences(self.passage.text)

    @lazy
    def _by_sentence(self) -> dict[int, list[Mention]]:
        groups = groupby(self.mentions, lambda one: self._sentences.number_at(one.start))
        return {number: list(mentions) for number, mentions in groups}

    @lazy
    def paired(self) -> dict[Mention, str]:
        """In sentences with "respectively", the item that each figure stands for."""
        found: dict[Mention, str] = {}
        for word in _RESPECTIVELY.finditer(self.passage.text):
            number = self._sentences.number_at(word.start())
            mentions = self._by_sentence.get(number, ())
            figures = [one for one in mentions if one.start < word.start() and not one.is_label]
            run = figures[-1:]
            for one in reversed(figures[-_LONGEST_PAIRING:-1]):
                if one.measures != run[0].measures or run[0].start - one.end > 25:
                    break
                run.insert(0, one)
            offsets = [Offsets(one.start, one.end) for one in run]
            if run and (
                items := paired_items(self.passage.text, self.sentence(word.start()), offsets)
            ):
                found.update(zip(run, items, strict=True))
        return found

    def sentence(self, offset: int) -> Offsets:
        return self._sentences.span(self._sentences.number_at(offset))

    def beside(self, mention: Mention) -> Sequence[Mention]:
        """The mentions of its sentence."""
        if len(self.mentions) == 1:
            return self.mentions
        return self._by_sentence[self._sentences.number_at(mention.start)]

    @lazy
    def _runs(self) -> dict[Mention, tuple[str, int, int]]:
        """For figures such as `3/15` and `85 x 56 mm`: the mark, the position, and how many."""
        runs: list[tuple[str, list[Mention]]] = []
        for left, right in pairwise(self.mentions):
            if found := _RUN_MARK.fullmatch(
                self.passage.text, left.end, max(right.start, left.end)
            ):
                if not (runs and runs[-1][1][-1] is left):
                    runs.append((found[1], [left]))
                runs[-1][1].append(right)
        short = ((mark, run) for mark, run in runs if len(run) <= _LONGEST_PAIRING)
        return {one: (mark, at, len(run)) for mark, run in short for at, one in enumerate(run)}

    def is_itemised(self, mention: Mention) -> bool:
        """Whether it is one of several figures for which a label has one item each."""
        if mention not in self._runs:
            return False
        whole = [cue.words.text for cue in self._cues(mention)]
        return whole != [cue.words.text for cue in mention.cues]

    def cues(self, mention: Mention) -> tuple[Cue, ...]:
        cues = self._cues(mention)
        if len(self.mentions) > 1 and (run := self._runs.get(mention)):
            cues = [cue._replace(words=phrase(pick_item(cue.words.text, *run))) for cue in cues]
        return tuple(cues)

    def _cues(self, mention: Mention) -> list[Cue]:
        text, cell, around = self.passage.text, self.passage.cell, self.passage.around
        labels = (*cell.row_labels, *cell.column_labels) if cell else ()
        cues = [*_cues_in(labels, Reach.OWN, True)]
        if mention.end - mention.start < len(text) or " " in text:
            cues += [cue for cue in self._in_sentence(mention) if cue.words.stems]
        cues += _cues_in(cell.groups if cell else (), Reach.NEAR, True)
        cues += _cues_in(around.leads, Reach.LEAD, False)
        cues += _cues_in(around.headings, Reach.HEADING, True)
        return sorted(cues, key=attrgetter("reach"), reverse=True)

    def _in_sentence(self, mention: Mention) -> Iterator[Cue]:
        text, sentence = self.passage.text, self.sentence(mention.start)
        if item := self.paired.get(mention):
            yield Cue(phrase(item), Reach.OWN)
            yield Cue(phrase(text[sentence.start : sentence.end]), Reach.SUBJECT)
            return
        clause = part = self._part(mention, None)
        if len(self.mentions) > 1:
            part = self._part(mention, mention.measures)
            part = Offsets(min(part.start, clause.start), max(part.end, clause.end))
        # The figure's own digits must not pass for the 2 in a name such as `Plant 2`.
        unit = _DIGITS.sub("", text[mention.start : mention.end])
        own = f"{text[clause.start : mention.start]} ; {unit}{text[mention.end : clause.end]}"
        yield Cue(phrase(own), Reach.OWN)
        if part != clause:
            near = f"{text[part.start : clause.start]} ; {text[clause.end : part.end]}"
            yield Cue(phrase(near), Reach.NEAR)
        for start, end, reach in (
            (max(sentence.start, part.start - _LONGEST_EARLIER), part.start, Reach.SUBJECT),
            (max(sentence.start - _LONGEST_EARLIER, 0), sentence.start, Reach.EARLIER),
            (part.end, min(sentence.end, part.end + _LONGEST_EARLIER), Reach.LATER),
        ):
            if start < end:
                yield Cue(phrase(text[start:end]), reach)

    def _shares_words(self, left: Mention, right: Mention) -> bool:
        """Whether they are one statement, or a pair as in "with 230 kW and 265 kW of power"."""
        is_alike = bool(left.measures) and left.measures == right.measures
        is_pair = is_alike and self.passage.text[left.end : right.start] == " and "
        return is_pair or left.statement == right.statement

    def _part(self, mention: Mention, measures: frozenset[Measure] | None) -> Offsets:
        """Its part of its sentence, which is divided among the figures that have these measures."""
        key = self._sentences.number_at(mention.start), measures
        if key not in self._parts:
            rivals = (
                one
                for one in self.beside(mention)
                if not one.is_label and (measures is None or one.measures == measures)
            )
            statements: list[list[Mention]] = []
            for one in rivals:
                if statements and self._shares_words(statements[-1][-1], one):
                    statements[-1].append(one)
                else:
                    statements.append([one])
            figures = [Offsets(group[0].start, group[-1].end) for group in statements]
            parts = divide(self.passage.text, self.sentence(mention.start), figures)
            pairs = zip(statements, parts, strict=True)
            self._parts[key] = {one: part for group, part in pairs for one in group}
        if mention in self._parts[key]:
            return self._parts[key][mention]
        sentence = self.sentence(mention.start)
        return Offsets(max(sentence.start, mention.start - 60), min(sentence.end, mention.end + 20))


@lru_cache(maxsize=1024)
def _cues_in(texts: tuple[str, ...], reach: float, is_label: bool) -> list[Cue]:
    return [Cue(words, reach, is_label) for words in map(phrase, texts) if words.stems]
