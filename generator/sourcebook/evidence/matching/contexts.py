"""The words around a mention that may name a record. The cells of a row often have the same."""

from functools import lru_cache

from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Cue, Mention, Reach
from sourcebook.evidence.matching.names import Naming, may_give, naming_in
from sourcebook.evidence.matching.phrases import Phrase
from sourcebook.evidence.matching.roster import Roster


class NamingContext:
    """A mention's cues, without those that have nothing in common with any name."""

    def __init__(self, cues: tuple[Cue, ...]) -> None:
        self.cues = cues
        self.spellings = [cue.words.spellings for cue in cues]

    @lazy
    def frame(self) -> tuple[Phrase, ...]:
        """Its labels, headings and leads."""
        return tuple([cue.words for cue in self.cues if cue.is_label or cue.reach == Reach.LEAD])

    @lazy
    def tiers(self) -> list[tuple[float, list[Cue]]]:
        """The cues that may name an owner, by reach. Of the headings too, the nearest decides."""
        tiers: list[tuple[float, list[Cue]]] = []
        for cue in self.cues:
            if tiers and cue.reach == tiers[-1][0] != Reach.HEADING:
                tiers[-1][1].append(cue)
            elif cue.reach != Reach.LATER:
                tiers.append((cue.reach, [cue]))
        return tiers


class NamingContexts(dict[Mention, NamingContext]):
    """The context of each of one snapshot's mentions, made when it is first looked up."""

    def __init__(self, roster: Roster) -> None:
        self.roster = roster
        self._by_cues: dict[tuple[Cue, ...], NamingContext] = {}
        self._may_name = lru_cache(maxsize=None)(roster.may_be_named_in)
        self._rivals_in = lru_cache(maxsize=None)(roster.rivals_in)
        self._namings: dict[tuple[Cue, tuple[Phrase, ...]], list[Naming]] = {}

    def __missing__(self, mention: Mention) -> NamingContext:
        cues = tuple([cue for cue in mention.cues if self._may_name(cue.words)])
        if not (context := self._by_cues.get(cues)):
            context = self._by_cues[cues] = NamingContext(cues)
        self[mention] = context
        return context

    def namings_in(self, cue: Cue, frame: tuple[Phrase, ...]) -> list[Naming]:
        """The names of any record that a cue gives."""
        if not (rivals := self._rivals_in(cue.words)):
            return []
        if (cue, frame) not in self._namings:
            lacks = cue.words.spellings.union(*[one.spellings for one in frame]).isdisjoint
            names = [x for x in rivals if (x.is_loose or not lacks(x.ending)) and may_give(cue, x)]
            self._namings[cue, frame] = [x for name in names if (x := naming_in(name, cue, frame))]
        return self._namings[cue, frame]
