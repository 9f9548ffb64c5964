"""Finds the place for a thing and a property in a snapshot, then compares the value there."""

from collections.abc import Collection
from itertools import chain, islice
from typing import Literal, NamedTuple

from sourcebook.evidence.matching.claims import Claim, Match, Sought
from sourcebook.evidence.matching.fits import MentionFit
from sourcebook.evidence.matching.judge import Judge
from sourcebook.evidence.matching.mentions import NO_MEASURE, Mention
from sourcebook.evidence.matching.rivals import CLEARLY, TIE, Rivals, is_beside
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.matching.vicinity import MOST_NEAR
from sourcebook.records.units import ONE, PERCENT

# Why a verdict is not `found`. For `missing`, what the source lacks: the figure; the figure at its
# place; the quote; or agreement of quote and value. For `weak`, what nothing shows: whose figure it
# is; what it measures; its unit; or which of several it is.
Lack = Literal["", "figure", "place", "quote", "agreement", "thing", "property", "unit", "choice"]

# These keep the work for one figure bounded, however long the source is.
_MOST_HITS = 40
_MOST_BESIDE = 30


class Placing(NamedTuple):
    """A verdict on one number."""

    verdict: Literal["found", "weak", "missing"]
    mention: Mention | None
    lack: Lack = ""


def place(snapshot: SnapshotIndex, claim: Claim, sought: Sought) -> Placing:
    judge = Judge(snapshot, claim, sought.unit)
    around = judge.vicinity
    near: Collection[Mention] = around.near
    if around.is_about:
        most = MOST_NEAR // (4 if judge.wordings.is_sentence else 1)
        near = [*near, *snapshot.near(judge.wordings.phrases, most)]
    matches = dict(islice(sought.matches(snapshot.like(sought)), _MOST_HITS))
    matches.update(sought.matches(near))
    hits = [MentionFit(judge, one) for one in matches]
    hits.sort(key=lambda fit: (not fit.is_placed, -fit.total))
    if sought.has_strict_unit:
        hits = [
            x for x in hits if matches[x.mention] is not Match.DIGITS or _may_lack_unit(x, judge)
        ]
    beside = [snapshot.beside(fit.mention, _MOST_BESIDE) for fit in hits[:3]]
    # Only in a source that is about the thing may a figure be its own without naming it.
    possible = near if around.is_about or claim.record == snapshot.cited_for else around.named
    rest = [
        one
        for one in dict.fromkeys(chain(possible, *beside))
        if one not in matches and not one.is_label and sought.is_kind_of(one)
    ]
    rivals = Rivals(rest, hits, judge, claim, sought)
    if not hits:
        if sure := rivals.sure():
            return Placing("missing", sure[0].mention, "place")
        return Placing("missing", snapshot.nearest(sought), "figure")

    for hit in hits:
        match = matches[hit.mention]
        if _stands(hit, rivals, sought) and _is_equal(snapshot, judge, hit, match, sought):
            return Placing("found", hit.mention)
    best = hits[0]
    telling = [one for one in hits if one.is_placed or matches[one.mention] is not Match.DIGITS]
    for other in rivals.sure():
        if all(_displaces(other, hit) for hit in telling or hits):
            return Placing("missing", other.mention, "place")
    if not claim.is_input and (own := _own_cell(telling or hits, rivals)):
        return Placing("missing", own.mention, "place")
    if matches[best.mention] is not Match.EQUAL:
        return Placing("weak", best.mention, "unit")
    if _is_only_one(snapshot, judge, hits, sought):
        return Placing("found", best.mention)
    if best.is_placed:
        return Placing("weak", best.mention, "choice")
    return Placing("weak", best.mention, "property" if best.is_things else "thing")


def _may_lack_unit(hit: MentionFit, judge: Judge) -> bool:
    """Whether the same digits count without the unit. `8 cores` is no sign of 8 GB."""
    mention = hit.mention
    if mention.passage.cell:
        return hit.owner.is_exact or hit.has_all_words or hit.is_placed
    is_place = hit.is_placed and hit.has_all_words and mention.is_bare and not mention.is_label
    return is_place or judge.names_unit(mention)


def _stands(hit: MentionFit, rivals: Rivals, sought: Sought) -> bool:
    """Whether the hit is the place, and no figure with another value fits as well."""
    if not hit.is_things or hit.is_taken:
        return False
    beside = rivals.beside(hit)
    if not (hit.is_placed and hit.is_worded):
        # The unit says what it is, if the thing has no other figure of this kind there.
        is_vague = sought.unit is PERCENT and not hit.mention.passage.cell
        is_telling = sought.measure in hit.mention.measures and not is_vague
        if not (is_telling and (hit.is_placed or hit.owner.is_exact)):
            return False
        if any(one.total > hit.total for one in rivals.sure(hit)):
            return False
        beside = (one for one in beside if one.mention.measures and not one.is_taken)
    # Of two figures that fit alike, the one with the value's kind of unit is meant.
    is_bare = sought.unit is ONE
    if hit.mention.is_bare == is_bare:
        beside = (x for x in beside if x.total > hit.total + TIE or x.mention.is_bare == is_bare)
    if any(not _is_ahead(hit, one) for one in beside):
        return False
    margin = 2 * CLEARLY if hit.has_all_words else CLEARLY
    if hit.coverage <= 0.5 and not hit.owner.naming:  # So little shows that a tie anywhere counts.
        margin = -TIE
    return not any(one.total > hit.total + margin for one in rivals.sure(hit))


def _is_ahead(one: MentionFit, other: MentionFit) -> bool:
    if one.total > other.total + TIE:
        return True
    return one.total > other.total - TIE and one.unexplained < other.unexplained


def _displaces(other: MentionFit, hit: MentionFit) -> bool:
    """Whether a figure with another value is the place, and the hit is not."""
    is_close = is_beside(other.mention, hit.mention)
    is_as_worded = other.score > hit.score - TIE
    if hit.owner.is_other or hit.is_opposed:
        is_theirs = is_close or other.owner.naming is not None
        is_plain = other.has_all_words and (is_close or other.owner.strength >= 0.8)
        return is_theirs and (is_as_worded or is_plain)
    # The words of a sentence often belong to several of its figures.
    is_fair = hit.is_placed and hit.has_all_words and not hit.mention.passage.cell
    if is_fair and not (
        is_close
        and other.owner.strength > hit.owner.strength + 2 * TIE
        and other.unexplained <= hit.unexplained
    ):
        return False
    is_likely = hit.coverage > 0.7 or hit.owner.is_exact
    if is_likely and not (hit.mention.passage.cell or other.owner.is_near):
        return False
    if is_close:
        is_plainer = other.has_all_words and _is_ahead(other, hit)
        return is_as_worded and (other.total >= hit.total + CLEARLY or is_plainer)
    # Far apart, a bare number of another size is most likely something else.
    small, large = sorted(abs(one.mention.figures[-1].number) for one in (other, hit))
    is_alike = bool(other.mention.measures) or large <= 100 * small
    is_certain = other.owner.strength >= 0.8 and (other.has_all_words or other.score >= 2)
    is_ahead = other.score > hit.score and other.total >= hit.total + 2 * CLEARLY
    return is_alike and is_certain and is_ahead


def _own_cell(hits: list[MentionFit], rivals: Rivals) -> MentionFit | None:
    """If the value stands only in other things' rows, the cell that the thing has in its place."""
    found = None
    for hit in hits:
        in_line = (one for one in rivals.in_line(hit) if one.owner.is_exact)
        own = next((one for one in in_line if one.score > hit.score - TIE), None)
        if hit.owner.is_near or not (own or (hit.owner.is_other and not hit.is_worded)):
            return None
        found = found or own
    return found


def _is_equal(
    snapshot: SnapshotIndex, judge: Judge, hit: MentionFit, match: Match, sought: Sought
) -> bool:
    if match is Match.ROUNDED:
        return len(sought.number.normalize().as_tuple().digits) >= 2
    if match is Match.EQUAL or (not sought.digits and judge.names_unit(hit.mention)):
        return True
    if sought.unit is ONE and not sought.digits and judge.names_scale(hit.mention):
        return True
    if hit.mention.measures or not hit.mention.passage.cell or sought.digits or sought.suffix:
        return False
    # A table that prints no unit is in the only unit of that kind that its source uses.
    mentions = islice(chain(*snapshot.by_size.get(sought.measure, {}).values()), MOST_NEAR)
    scales = {unit.scale for one in mentions for f in one.figures for unit in f.units[:1]}
    names_other_unit = any("(" in one for one in hit.mention.passage.cell.column_labels)
    is_share = sought.unit is PERCENT and not names_other_unit
    return is_share or (sought.unit is not ONE and scales == {sought.unit.scale})


def _is_only_one(
    snapshot: SnapshotIndex, judge: Judge, hits: list[MentionFit], sought: Sought
) -> bool:
    """Whether the source has no other figure of this kind, and gives this one to nothing else."""
    if sought.measure == NO_MEASURE or len(snapshot.by_size.get(sought.measure, ())) > 1:
        return False
    best = hits[0]
    is_elses = best.owner.is_other or best.is_opposed or best.is_taken
    return not (is_elses or (not best.owner.is_exact and judge.has_stranger(best.mention)))
