"""A number at one position in a snapshot, and the words that say what it is."""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple, TypeAlias

from sourcebook.base.spans import Offsets
from sourcebook.evidence.matching.clauses import Sentences, divide, paired_items, pick_item
from sourcebook.evidence.matching.figures import Figure
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.passages import Passage
from sourcebook.evidence.matching.phrases import Phrase, phrase
from sourcebook.records.numbers import as_decimal
from sourcebook.records.units import ONE, Unit
from sourcebook.records.units.names import Dimension

Measure: TypeAlias = tuple[Dimension, frozenset[str]]

# Fewer digits than arithmetic keeps, so that a converted value still equals its original.
_COMPARING = Context(prec=30)
# The number in `Table 2`, `per 100,000`, `ViT-B/14` or `aged 45` is part of a label.
_BEFORE_A_LABEL = re.compile(
    r"(?:\b(?:per|table|tables|figure|fig\.|section|chapter|page|step|version|aged?|top|gen)[ -]"
    r"|[^\W\d][-/_]|[\[@]|(?:\b|[0-9])x)\Z",
    re.I,
)
_AFTER_A_LABEL = re.compile(r"(?:st|nd|rd|th)\b|x[0-9]")  # `12th`, `384x384`.
_CAPITALISED_PAIR = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]")
_DIGITS = re.compile(r"^[-−]?[0-9.,]+(?:[eE][-+]?[0-9]+)?")
_RUN = re.compile(r"[0-9][%)]?\s\(?[0-9]")
_RUN_BEFORE, _RUN_AFTER = re.compile(r"[0-9][%)]?\s\Z"), re.compile(r"\s\(?[0-9]")
_SUBJECT = re.compile(r"\b([A-Z][\w-]*) (?:has|have|had|[a-z]+s|[a-z]+ed)\b(?<! is)(?<! was)")
_RUN_MARK = re.compile(r"\s?([/x×])\s?[$€£]?")
_LONGEST_EARLIER = 300
_RESPECTIVELY = re.compile(r"\brespectively\b")
_LONGEST_PAIRING = 12


@lru_cache(maxsize=1024)
def measure(unit: Unit) -> Measure:
    """What a unit measures. Stricter than its dimension: MT/s is not MHz, and 50% is not 0.5."""
    return unit.dimension, frozenset(s.name for s, _ in unit.terms if not s.base.dimension)


NO_MEASURE = measure(ONE)


def size(number: Decimal, unit: Unit) -> Decimal:
    """The amount in base units."""
    scale, zero = _scale(unit)
    return _COMPARING.fma(number, scale, zero)


@lru_cache(maxsize=1024)
def _scale(unit: Unit) -> tuple[Decimal, Decimal]:
    return as_decimal(unit.scale), as_decimal(unit.zero)


class Reach:
    """How closely some words belong to a figure, as the weight of a match in them.

    It is no Enum, because Python 3.11 is slow to read the members of one.
    """

    OWN = 1.0  # Its clause, or its row's and its column's labels.
    NEAR = 0.8  # Its part of the sentence, among the figures of its kind; or its group of rows.
    SUBJECT = 0.6  # Earlier in its sentence.
    LEAD = 0.55  # A caption, or the text that leads into its list.
    EARLIER = 0.45  # The sentences before it.
    HEADING = 0.4
    LATER = 0.3  # Later in its sentence.


class Cue(NamedTuple):
    """Words that may say whose figure a mention is, or what it measures."""

    words: Phrase
    reach: float  # One of `Reach`.
    is_label: bool = False  # They are a whole label or heading, not part of a sentence.


class Mention:
    """One printed number, with every way to read it."""

    def __init__(self, text: "PassageText", figures: tuple[Figure, ...], statement: int) -> None:
        self.text, self.passage, self.figures = text, text.passage, figures
        # The same for the ends of a range and the items of a list, in one passage.
        self.statement = statement
        self.start, self.end = figures[0].start, max([one.end for one in figures])
        self.is_label = _is_label(text.passage.text, figures[0])
        self.amounts = [(measure(unit), size(x.number, unit)) for x in figures for unit in x.units]
        self.measures = frozenset([kind for kind, _ in self.amounts])  # Empty for a bare number.
        self.has_sure_unit = any(one.units and one.is_unit_sure for one in figures)
        printed = [x for one in figures for x in (one.number, one.digits)]
        # As printed, scaled, and in base units.
        self.numbers = frozenset(printed + [amount for _, amount in self.amounts])

    @lazy
    def cues(self) -> tuple[Cue, ...]:
        """The nearest come first."""
        return self.text.cues(self)

    @lazy
    def own_cues(self) -> list[Cue]:
        return [cue for cue in self.cues if cue.reach == Reach.OWN]

    @lazy
    def subjects(self) -> list[str]:
        """The capitalised words that its clause may be about: the `Oak` of `Oak has 64 GB`."""
        clauses = [cue.words.text for cue in self.own_cues if not cue.is_label]
        return [one for text in clauses for one in _SUBJECT.findall(text.split(" ; ")[0])]

    @property
    def is_bare(self) -> bool:
        """Whether it can be read with no unit, as `1.3B` can."""
        return not all(figure.units for figure in self.figures)

    @lazy
    def is_adrift(self) -> bool:
        """Whether it stands in a run of bare numbers, as in a table that lost its columns."""
        text, start, end = self.passage.text, self.start, self.end
        is_in_run = _RUN_BEFORE.search(text, max(start - 3, 0), start) or _RUN_AFTER.match(
            text, end
        )
        return bool(is_in_run) and len(_RUN.findall(text[max(start - 60, 0) : end + 60])) > 2

    def is_with(self, other: "Mention") -> bool:
        is_one = self.text is other.text and self.statement == other.statement
        return is_one and self not in self.text.paired and not self.text.is_itemised(self)


def _is_label(text: str, figure: Figure) -> bool:
    """Whether it is most likely a year, or part of a name."""
    if figure.is_word:
        is_in_name = _CAPITALISED_PAIR.match(text, figure.start)  # `Two Oceans`.
        return (figure.number == 1 or bool(is_in_name)) and not figure.units
    before = _BEFORE_A_LABEL.search(text, max(figure.start - 9, 0), figure.start)
    if figure.units or figure.digits is not None:
        return bool(before and before[0][-1] in "-_" and not figure.units)
    is_year = YEAR.fullmatch(text, figure.start, figure.end)
    return bool(before or is_year or _AFTER_A_LABEL.match(text, figure.end))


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
        passage, text = self.passage, self.passage.text
        cues = []
        if cell := passage.cell:
            labels = (*cell.row_labels, *cell.column_labels)
            cues += [Cue(phrase(label), Reach.OWN, True) for label in labels]
        if mention.end - mention.start < len(text) or " " in text:
            cues += self._in_sentence(mention)
        cues += [Cue(phrase(one), Reach.NEAR, True) for one in (cell.groups if cell else ())]
        cues += [Cue(phrase(one), Reach.LEAD) for one in passage.around.leads]
        cues += [Cue(phrase(one), Reach.HEADING, True) for one in passage.around.headings]
        return sorted((cue for cue in cues if cue.words.stems), key=lambda cue: -cue.reach)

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
