"""Decides whose figure a mention is: the record's, another's, or nobody's that is known."""

import re
from collections.abc import Iterable, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from sourcebook.evidence.matching.contexts import NamingContext, NamingContexts
from sourcebook.evidence.matching.mentions import Cue, Mention, Reach
from sourcebook.evidence.matching.names import Name, Naming, may_give, naming_in
from sourcebook.evidence.matching.phrases import Phrase

_COMPARED_WITH = re.compile(
    r"\b(?:than|compared (?:to|with)|relative to|over|unlike|like|including|vs\.?|versus"
    r"|successor (?:to|of))(?: [\w-]+){0,3} \Z",
    re.I,
)
_STRENGTHS = {Reach.OWN: 1.0, Reach.NEAR: 0.95, Reach.SUBJECT: 0.8, Reach.LEAD: 0.7}
_INHERITED = 0.5
ABOUT = 0.4  # The least that counts, as for a figure that names no thing in a source about it.
_LIST_GAP = 3  # Names with fewer words between them are a list.
_ATTACHED = 6  # In words. A name that comes later than this after a figure is not its owner.


class Owner(NamedTuple):
    """How surely a figure is the record's."""

    strength: float = 0.0  # From 0, for no sign, to 1.
    naming: Naming | None = None
    is_other: bool = False  # The words give it to something else.
    is_unnamed: bool = False  # They name no record at all.

    @property
    def is_exact(self) -> bool:
        """Whether its own clause or labels give the name."""
        return self.strength >= 0.85

    @property
    def is_near(self) -> bool:
        """Whether its sentence or caption does, and not only a heading or an earlier sentence."""
        return self.strength >= 0.6


NOBODY = Owner()


class Ownership:
    """Which of one snapshot's mentions are one record's. It keeps what no claim can change."""

    def __init__(self, contexts: NamingContexts, record: str) -> None:
        self._contexts, self._record = contexts, record
        self.names = contexts.roster.names_of(record)
        self.stems = frozenset([word for name in self.names for word in name.words.stems])
        self._shapes = {one for name in self.names for one in name.shapes}
        self._names_in: dict[Cue, list[Name]] = {}
        self._namings: dict[NamingContext, list[Naming]] = {}
        self._owners: dict[NamingContext, tuple[Owner, set[str]]] = {}

    def named(self, mentions: Iterable[Mention]) -> dict[Mention, list[Naming]]:
        """Those that give a name, with its last telling word if it needs that; and where."""
        contexts = {one: self._contexts[one] for one in mentions}
        found: dict[NamingContext, list[Naming]] = {}
        for context in set(contexts.values()):
            if names := [name for name in self.names if name.may_be_in(context.spellings)]:
                found[context] = [one for one in self._namings_in(context) if one.name in names]
        return {
            one: namings for one, context in contexts.items() if (namings := found.get(context))
        }

    def namings(self, mention: Mention) -> list[Naming]:
        """Each place where its cues give one of the record's names."""
        return self._namings_in(self._contexts[mention])

    def _namings_in(self, context: NamingContext) -> list[Naming]:
        if context not in self._namings:
            found = self._namings[context] = []
            for cue in context.cues:
                if (names := self._names_in.get(cue)) is None:
                    names = self._names_in[cue] = [one for one in self.names if may_give(cue, one)]
                for name in names:
                    if naming := naming_in(name, cue, context.frame):
                        found.append(naming)
        return self._namings[context]

    def owner(self, mention: Mention, asked: Set[str]) -> Owner:
        """The nearest words that name a record decide. The `asked` words name no rival."""
        context = self._contexts[mention]
        if context not in self._owners:
            self._owners[context] = self._decide(context, frozenset())
        owner, deciding = self._owners[context]
        return owner if deciding.isdisjoint(asked) else self._decide(context, asked)[0]

    def _decide(self, context: NamingContext, asked: Set[str]) -> tuple[Owner, set[str]]:
        """The owner, and the words of the names weighed. Only these can matter if `asked`."""
        deciding: set[str] = set()
        namings = self._namings_in(context)
        for reach, tier in context.tiers:
            own = [one for one in namings if one.cue in tier]
            theirs = [
                one
                for cue in tier
                for one in self._contexts.namings_in(cue, context.frame)
                if one.name.record != self._record
            ]
            if own or theirs:
                for one in own + theirs:
                    deciding.update(one.name.telling, (one.cue.words.stems[x] for x in one.given))
                # The `RAM` of `RAM: 8 GB` names the property, not the `Large memory node`.
                own = [one for one in own if not _is_property(one, asked)]
                theirs = [
                    x for x in theirs if not (asked >= x.name.telling or _is_property(x, asked))
                ]
                if owner := _owner_among(own, theirs, reach):
                    return owner, deciding
            if reach >= Reach.NEAR and self._shapes and self._has_sibling(tier):
                return Owner(is_other=True), deciding
        return Owner(is_unnamed=True), deciding

    def _has_sibling(self, cues: Sequence[Cue]) -> bool:
        """Whether the words have a name of the same make, such as `H100` for `H200`."""
        return any(
            self._shapes & kinds and not any(one.startswith(word) for one in self.stems)
            for cue in cues
            for word, kinds in cue.words.families.items()
        )


def _owner_among(own: list[Naming], theirs: list[Naming], reach: float) -> Owner | None:
    """What the names at one distance say, if anything: the record's `own`, and other records'."""
    ours = [one for one in own if one.exactness]
    if (ours and theirs) or reach < Reach.NEAR:
        ours, theirs = _settled(ours, theirs), _settled(theirs, ours)
    if ours and theirs and not any(one.cue.is_label for one in ours + theirs):
        ours, theirs = _nearest(ours, theirs), _nearest(theirs, ours)
    if ours:
        best = max(ours, key=lambda one: one.exactness)
        if theirs and not best.cue.is_label:  # It names both, so it cannot tell.
            return Owner(_INHERITED * 0.8 * (reach < Reach.SUBJECT), None)
        strength = max(_STRENGTHS.get(reach, _INHERITED) * best.exactness, ABOUT)
        return Owner(strength * (0.8 if theirs else 1), best)
    is_variant = any(not one.exactness for one in own)
    if theirs or is_variant:
        return Owner(is_other=reach >= Reach.LEAD or reach == Reach.HEADING)
    return None


def _is_property(naming: Naming, asked: Set[str]) -> bool:
    given = {naming.cue.words.stems[at] for at in naming.given}
    return given <= asked and len(given) < len(naming.name.telling)


def _settled(namings: list[Naming], others: list[Naming]) -> list[Naming]:
    """Drop `Birch` where the words are `Birch XL`, and a name that is only compared with."""

    def is_outdone(one: Naming) -> bool:
        return any(
            one.cue == other.cue
            and one.given <= other.given
            and (one.given < other.given or one.exactness < other.exactness)
            for other in others
        )

    return [x for x in namings if not (is_outdone(x) or _is_compared(x.cue.words, min(x.given)))]


@lru_cache(maxsize=2**12)
def _is_compared(words: Phrase, at: int) -> bool:
    start = words.offsets[at]
    return bool(_COMPARED_WITH.search(words.text, max(start - 60, 0), start))


def _nearest(namings: list[Naming], others: list[Naming]) -> list[Naming]:
    """Of the names in a sentence, a figure goes with the last before it, unless they are a list."""

    def is_passed(one: Naming, other: Naming) -> bool:
        words = one.cue.words
        if one.cue != other.cue or one.cue.reach == Reach.LEAD:
            return False
        start, other_start = (words.offsets[min(x.given)] for x in (one, other))
        # A semicolon stands for the figure in its own clause.
        figure = words.text.find(" ; ") if one.cue.reach >= Reach.NEAR else len(words.text)
        if start < figure:
            return start < other_start < figure and min(other.given) - max(one.given) > _LIST_GAP
        return other_start < figure and words.text.count(" ", figure, start) > _ATTACHED

    return [one for one in namings if not any(is_passed(one, other) for other in others)]
