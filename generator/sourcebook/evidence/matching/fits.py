"""Measures how well the words around a mention fit a claim."""

from sourcebook.evidence.matching.judge import Judge
from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Mention, Reach
from sourcebook.evidence.matching.owners import ABOUT, NOBODY, Owner

# For the start of "The power is 5 W for Alder and 7 W for Birch", which holds for the 7 W too.
_SHARED = 0.95
_SHIFTED = 0.45  # The most coverage of a figure under a label such as `Last week` or `Per capita`.


class MentionFit:
    """One mention, held against one claim. What few verdicts turn on is left until it is read."""

    def __init__(self, judge: Judge, mention: Mention) -> None:
        self._judge, self.mention = judge, mention
        owner = self.owner if judge.may_own(mention) else NOBODY
        subject = _SHARED if judge.is_elliptical(mention, owner) else Reach.SUBJECT
        self._weights, score, coverage = judge.wordings.weigh(mention, subject)
        if judge.is_shifted(mention):
            score, coverage = score - 1, min(coverage, _SHIFTED)
        # The property's words that are near it, each weighted by how near.
        self.score = score
        self.total = score + owner.strength
        # The share of the property's words that are there, or that the unit says.
        self.coverage = coverage
        self.has_all_words = coverage > 0.9
        # One of them is in its own clause, labels or caption.
        self.is_worded = bool(self._weights) and max(self._weights.values()) >= Reach.LEAD
        # It is the thing's, as far as the words show.
        self.is_things = owner.strength >= ABOUT and not self.is_opposed

    @lazy
    def owner(self) -> Owner:
        return self._judge.owner(self.mention)

    @property
    def is_placed(self) -> bool:
        """Whether the figure is the thing's, and is the property."""
        has_property = self.is_things and self.coverage >= (0.25 if self.owner.is_near else 0.5)
        return has_property and not self.is_taken

    @property
    def is_opposed(self) -> bool:
        """Whether its words rule out the claim's: `sparse` for `dense`."""
        return self._judge.is_opposed(self.mention, self._weights)

    @lazy
    def is_taken(self) -> bool:
        """Whether its words fit another field of the record better."""
        is_complete = self.is_worded and self.coverage >= 1
        return not is_complete and self._judge.is_taken(self.mention, self._weights)

    @lazy
    def unexplained(self) -> frozenset[str]:
        """Words of its labels that the claim lacks: the `idle` of `Idle power`."""
        return self._judge.unexplained(self.mention, self.owner)


def most_total(judge: Judge, mention: Mention) -> float:
    """The `total` that a mention would have at best, which needs no search for its owner."""
    return judge.wordings.weigh(mention, _SHARED).score + 1
