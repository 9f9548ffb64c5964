"""A number at one position in a snapshot, and the words that say what it is."""

import re
from decimal import Context, Decimal
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from sourcebook.evidence.matching.figures import Figure
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.phrases import Phrase
from sourcebook.records.numbers import as_decimal
from sourcebook.records.units import ONE, Unit
from sourcebook.records.units.names import Dimension

if TYPE_CHECKING:
    from sourcebook.evidence.matching.passage_texts import PassageText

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
_RUN = re.compile(r"[0-9][%)]?\s\(?[0-9]")
_RUN_BEFORE, _RUN_AFTER = re.compile(r"[0-9][%)]?\s\Z"), re.compile(r"\s\(?[0-9]")
_SUBJECT = re.compile(r"\b([A-Z][\w-]*) (?:has|have|had|[a-z]+s|[a-z]+ed)\b(?<! is)(?<! was)")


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
