"""Holds a snapshot's mentions against one claim: whose each is, and what its words rule out."""

import re
from collections.abc import Mapping

from sourcebook.evidence.matching import vocabulary
from sourcebook.evidence.matching.claims import Claim
from sourcebook.evidence.matching.headings import named_unit
from sourcebook.evidence.matching.mentions import Mention, Reach, measure
from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.owners import ABOUT, NOBODY, Owner
from sourcebook.evidence.matching.phrases import families, overlap, phrase, stem
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.matching.vicinity import vicinity
from sourcebook.evidence.matching.wordings import weights_in, wordings_of
from sourcebook.records.units import Unit

_UNNAMED = Owner(ABOUT, is_unnamed=True)
_SHIFTING = frozenset(map(stem, vocabulary.SHIFTING_WORDS.split()))
_EMPTY_WORDS = frozenset(map(stem, ("number", "amount", "estimate")))
_PER = re.compile(r"(?:\bper |(?<=[a-z]{3})/)([^\W\d]{3,})")
_WHOLE_THINGS = {"chip", "gpu", "devic"}
_IN_BRACKETS = re.compile(r"\([^()]*\Z")


class Judge:
    """Answers questions about one snapshot's mentions, for one claim."""

    def __init__(self, snapshot: SnapshotIndex, claim: Claim, unit: Unit) -> None:
        self._snapshot, self._claim, self._unit = snapshot, claim, unit
        self.vicinity = vicinity(snapshot, claim.roster, claim.record)
        self.wordings = wordings_of(claim.wordings + claim.qualifiers, claim.background, unit)
        self._own = self.wordings.stems
        self._own_and_name = self._own | self.vicinity.ownership.stems
        self._own_tables: dict[int, bool] = {}

    def may_own(self, mention: Mention) -> bool:
        """If not, its owner has no strength. This is quicker to tell than whose it is."""
        around = self.vicinity
        return around.is_about or around.is_left_to_it or bool(around.ownership.namings(mention))

    def owner(self, mention: Mention) -> Owner:
        """Where the thing has a row, a caption that names it gives it no other."""
        owner = self._owner_by_words(mention)
        if owner.is_other or (owner.naming and owner.naming.cue.reach >= Reach.NEAR):
            return owner
        if owner.strength > 0.7 and mention in self.vicinity.named:  # By its own sentence.
            return owner
        is_in_own_table = mention.passage.cell and self._is_own_table(mention.passage.around.block)
        return NOBODY if is_in_own_table else owner

    def _owner_by_words(self, mention: Mention) -> Owner:
        if mention.is_adrift:
            return NOBODY
        if not self._claim.roster:
            return _UNNAMED
        owner = self.vicinity.ownership.owner(mention, self._own)
        if owner.is_unnamed and (self.vicinity.is_about or self._is_left_to_it(mention)):
            owner = _UNNAMED
        is_unsure = owner.strength and not owner.is_exact
        return NOBODY if is_unsure and self._has_other_subject(mention) else owner

    def _is_own_table(self, block: int) -> bool:
        """Whether the thing has a row or a column in it."""
        if not (cells := self.vicinity.labelled.get(block)):
            return False
        if block not in self._own_tables:
            namings = (self._owner_by_words(one).naming for one in cells)
            self._own_tables[block] = any(x and x.is_label and x.exactness > 0.9 for x in namings)
        return self._own_tables[block]

    def _is_left_to_it(self, mention: Mention) -> bool:
        """A source that one record cites, and that names none, gives that record's properties."""
        is_worded = self.vicinity.is_left_to_it and bool(self.wordings.cues_of(mention))
        return is_worded and not self.has_stranger(mention)

    def is_shifted(self, mention: Mention) -> bool:
        """Whether it stands under a label such as `Last week` or `Per capita`."""
        for cue in mention.own_cues:
            stems = cue.words.stems
            if not _SHIFTING.isdisjoint(stems) and (cue.is_label or "capita" in stems):
                return _SHIFTING.isdisjoint(self._own_and_name)
        return False

    def names_scale(self, mention: Mention) -> bool:
        """Whether the claim's label has the scale of its table, as `Arrests, thousands` does."""
        own_units = self._snapshot.own_units
        powers = {named_unit(one.text, own_units).power for one in self.wordings.phrases}
        return any(
            one.number == one.digits * 10**power
            for one in mention.figures
            if one.digits
            for power in powers
        )

    def is_in_name(self, mention: Mention) -> bool:
        """Whether it is the 100 of `Lake Run 100 km`."""
        if mention.end - mention.start == len(mention.passage.text):
            return False
        words = set(phrase(mention.passage.text[mention.start : mention.end]).stems)
        return any(words.issubset(name.words.stems) for name in self.vicinity.ownership.names)

    def is_elliptical(self, mention: Mention, owner: Owner) -> bool:
        """Whether the figure's own clause names the thing, and little else."""
        if not owner.naming or owner.naming.cue.reach != Reach.OWN:
            return False
        own = {word for cue in mention.own_cues for word in cue.words.stems}
        return len(own - self._own_and_name) <= 2

    def names_unit(self, mention: Mention) -> bool:
        """Whether the words before a bare number give the unit: `Hours used: 22,000`."""
        passage = mention.passage
        if passage.cell or not mention.figures[0].is_open:
            return False
        before = passage.text[mention.text.sentence(mention.start).start : mention.start]
        labels = [one.rpartition(":")[0][-80:] for one in (before, *passage.around.leads[:1])]
        units = (
            one for label in labels for one in named_unit(label, self._snapshot.own_units).units
        )
        wanted = measure(self._unit), self._unit.scale
        return not mention.measures and any((measure(one), one.scale) == wanted for one in units)

    def unexplained(self, mention: Mention, owner: Owner) -> frozenset[str]:
        text, start, cues = mention.passage.text, mention.start, mention.own_cues
        words = {"("} if _IN_BRACKETS.search(text, max(start - 200, 0), start) else set()
        if not (cell := mention.passage.cell):
            own = cues[0].words.text if cues else ""
            return frozenset(words | {*map(stem, _PER.findall(own))} - self._own - _WHOLE_THINGS)
        if cell.column > 1 and not cell.column_labels:
            words.add("?")
        for cue in cues:
            if owner.naming and cue == owner.naming.cue:
                continue
            given = {at for one in self.wordings.phrases for at in overlap(one, cue.words).given}
            # A row's other cells of words describe the thing, and say nothing of this figure.
            is_key = cue.words.text in (*cell.row_labels[:1], *cell.column_labels)
            if given or is_key or not cue.is_label:
                words.update(word for at, word in enumerate(cue.words.stems) if at not in given)
        words -= self._own_and_name | _EMPTY_WORDS
        words -= set(phrase(mention.passage.text[mention.start : mention.end]).stems)
        return frozenset(words.difference(stem(one.name) for one, _ in self._unit.terms))

    def is_opposed(self, mention: Mention, weights: Mapping[str, float]) -> bool:
        if named_years := self.vicinity.name_years - self._own:
            labels = (cue.words for cue in mention.own_cues if cue.is_label)
            years = {word for one in labels for word in one.families if YEAR.fullmatch(word)}
            if years and not years & (named_years | self._own):
                return True
        for word in self.wordings.opposable:
            weight = weights.get(word, 0)
            for cue in mention.cues if weight < Reach.NEAR else ():
                # A caption's year speaks against a figure only if nothing else gives the right one.
                is_caption = cue.reach == Reach.LEAD and word.isdigit() and not weight
                if cue.reach < Reach.NEAR and not is_caption:
                    continue
                for other, kinds in cue.words.families.items():
                    if other not in self._own_and_name and kinds & families(word):
                        return True
        return False

    def is_taken(self, mention: Mention, weights: Mapping[str, float]) -> bool:
        ours = sum(weight == Reach.OWN for weight in weights.values())
        return any(
            len(other.stems) > ours and len(weights_in(other, mention.own_cues)) == len(other.stems)
            for other in map(phrase, self._claim.other_properties)
        )

    def _has_other_subject(self, mention: Mention) -> bool:
        """Whether the figure's own clause is about something unknown: `Oak has 64 GB`."""
        return any(map(self._is_stranger, mention.subjects))

    def has_stranger(self, mention: Mention) -> bool:
        """Whether the figure's clause or labels name something that is not the thing."""
        labels = [cue.words for cue in mention.own_cues if cue.is_label]
        wordings = self.wordings.phrases
        unmatched = [one for one in labels if not any(overlap(w, one).asked for w in wordings)]
        is_other = len(unmatched) < len(labels) and any(
            self._is_stranger(one.written[0]) for one in unmatched
        )
        return is_other or self._has_other_subject(mention)

    def _is_stranger(self, word: str) -> bool:
        is_ours = stem(word) in self._own_and_name or stem(word) in self.wordings.implied
        if is_ours or not word[0].isupper() or word.lower() in vocabulary.PLAIN_SUBJECTS:
            return False
        return not self._snapshot.has_word(word.lower())
