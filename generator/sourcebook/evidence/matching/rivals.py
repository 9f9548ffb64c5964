"""The thing's figures that have another value than the claim's, and may be the place instead."""

from collections.abc import Iterable, Iterator
from itertools import chain, product

from sourcebook.evidence.matching.claims import Claim, Match, Sought
from sourcebook.evidence.matching.fits import MentionFit, most_total
from sourcebook.evidence.matching.judge import Judge
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Mention
from sourcebook.evidence.matching.owners import ABOUT
from sourcebook.records.units import ONE

TIE = 0.12  # Totals that differ by less are equal.
CLEARLY = 0.39


class Rivals:
    """A mention is fitted only if a question needs it, since most are ruled out at less cost."""

    def __init__(
        self,
        mentions: Iterable[Mention],
        hits: list[MentionFit],
        judge: Judge,
        claim: Claim,
        sought: Sought,
    ) -> None:
        self._hits, self._judge, self._claim, self._sought = hits, judge, claim, sought
        self._mentions = list(filter(judge.may_own, mentions))
        self._fits: dict[Mention, MentionFit | None] = {}

    @lazy
    def _most_totals(self) -> dict[Mention, float]:
        return {one: most_total(self._judge, one) for one in self._mentions}

    def _close_to(self, hit: MentionFit) -> list[Mention]:
        """All but those that are clearly behind the hit, whoever's they are."""
        return [one for one, most in self._most_totals.items() if most + CLEARLY > hit.total]

    def sure(self, close_to: MentionFit | None = None) -> list[MentionFit]:
        """Those that surely are the property, the best first."""
        mentions = self._close_to(close_to) if close_to else self._mentions
        if not mentions or self._claim.is_input:
            return []
        hits, wordings, is_bare = self._hits, self._judge.wordings, self._sought.unit is ONE
        fits = self._fitted(filter(wordings.cues_of, mentions))
        sure = [fit for fit in fits if fit.is_worded and fit.coverage >= 0.5 and fit.is_placed]
        if wordings.is_sentence:  # An author's own words match another figure's by chance.
            sure = [fit for fit in sure if all(_outwords(fit, hit) for hit in hits)]
        if sure and hits and not hits[0].owner.is_other and hits[0].mention.is_bare == is_bare:
            # The place for 8% is not in a column of counts.
            sure = [fit for fit in sure if fit.mention.is_bare == is_bare]
        if not is_bare:  # A bare number may be anything, unless it has all of the words.
            sure = [fit for fit in sure if fit.mention.measures or fit.has_all_words]
        return sorted(sure, key=lambda fit: -fit.total)

    def beside(self, hit: MentionFit) -> Iterator[MentionFit]:
        """Those beside a hit that may fit as well as it does."""
        return self._fitted(one for one in self._close_to(hit) if is_beside(one, hit.mention))

    def in_line(self, hit: MentionFit) -> Iterator[MentionFit]:
        """Those in its row and its column."""
        return self._fitted(one for one in self._mentions if _is_in_line(one, hit.mention))

    def _fitted(self, mentions: Iterable[Mention]) -> Iterator[MentionFit]:
        for one in mentions:
            if one not in self._fits:
                self._fits[one] = self._fit(one)
            if fit := self._fits[one]:
                yield fit

    def _fit(self, mention: Mention) -> MentionFit | None:
        judge, allowed = self._judge, chain(self._claim.numbers, self._claim.companions)
        if (
            judge.owner(mention).strength < ABOUT
            or judge.is_in_name(mention)
            or any(_restates(mention, hit.mention) for hit in self._hits[:3])
            or any(one.match(mention) is Match.EQUAL for one in allowed)
        ):
            return None
        fit = MentionFit(judge, mention)
        return fit if fit.is_things else None


def _restates(one: Mention, hit: Mention) -> bool:
    """Whether it is the other end of a range, or the same amount in other units: `26 ft / 8 m`."""
    if one.is_with(hit):
        return True
    pairs = product(one.amounts, hit.amounts)
    is_near = any(a[0] == b[0] and abs(a[1] - b[1]) * 30 < abs(b[1]) for a, b in pairs)
    return is_near and one.figures[0].units != hit.figures[0].units


def is_beside(one: Mention, other: Mention) -> bool:
    """Whether they are in one paragraph, list or table, or under one label in two tables."""
    ours, theirs = one.passage.cell, other.passage.cell
    is_alike = ours and theirs and ours.column_labels and ours.column_labels == theirs.column_labels
    return bool(is_alike) or one.passage.around.block == other.passage.around.block


def _outwords(other: MentionFit, hit: MentionFit) -> bool:
    is_in_line = _is_in_line(other.mention, hit.mention)
    return hit.is_opposed or other.score >= hit.score + (CLEARLY if is_in_line else 1)


def _is_in_line(one: Mention, other: Mention) -> bool:
    ours, theirs = one.passage.cell, other.passage.cell
    is_one_table = one.passage.around.block == other.passage.around.block
    return bool(
        ours
        and theirs
        and is_one_table
        and (ours.row == theirs.row or ours.column == theirs.column)
    )
