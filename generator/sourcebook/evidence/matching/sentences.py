"""Finds the figures that an author typed, and words each as a claim with its sentence."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from sourcebook.base.spans import Offsets
from sourcebook.evidence.matching.claims import Claim, Sought, last_digit
from sourcebook.evidence.matching.mentions import Mention, Reach
from sourcebook.evidence.matching.passage_texts import PassageText
from sourcebook.evidence.matching.vocabulary import PLAIN_SUBJECTS
from sourcebook.records.dates import MONTHS
from sourcebook.records.units import ONE
from sourcebook.records.units.names import CURRENCY_SIGN
from sourcebook.records.values import text_value

_HEDGES = "about|around|roughly|approx(?:imately|\\.)?|some|circa|nearly|almost|close to|estimated"
_BOUNDS = "over|under|above|below|(?:more|less|fewer) than|at (?:least|most)|exceed(?:s|ed|ing)?"
_HEDGE = re.compile(rf"(?:[~≈]|\b(?:{_HEDGES})|(?P<bound>[<>≤≥]|\b(?:{_BOUNDS})))\s?\Z", re.I)
_CURRENCY = re.compile(rf"(?:{CURRENCY_SIGN}|\b[A-Z]{{3}}) ?\Z")
_DAYS = "[0-9]{1,2}(?:[-–][0-9]{1,2})?"
_MONTH = "|".join(f"{one[:3]}(?:{one[3:]}|\\.)?" for one in MONTHS)
# The numbers in these are no figures: dates, times, decades, codes, versions and list marks.
_NO_FIGURE = re.compile(
    rf"\b{_DAYS} (?:{_MONTH})(?!\w)|\b(?:{_MONTH}) {_DAYS}\b(?![.,][0-9])"
    r"|(?<![0-9.,$€£])(?:1[5-9]|20)[0-9]{2}(?:[-–/][0-9]{2}(?:[-/][0-9]{2})?(?![0-9])|s\b)"
    r"|\b[0-9]{1,2}/[0-9]{1,2}/[0-9]{2,4}\b|\b24/7\b|\b[0-9]{1,2}:[0-9]{2}\b|[0-9]{1,4} ?[年月日]"
    r"|\b[0-9]{1,9}_[0-9]{1,9}|\b[2-6][DG]\b|\([0-9]{1,2}\)|\[[0-9, –-]{1,30}\]|[#§] ?[0-9.]{1,9}"
    r"|\b[0-9]{1,3}\.x\b|\b[0-9]{1,4}-(?=[^\W\d])"
    r"|\b(?i:v|versions?|release|sections?|chapters?|no\.|pp?\.) ?[0-9][0-9.–-]{0,12}"
)
_NAME_BEFORE = re.compile(r"(?<![\w’'])([^\W\d_]*[A-Z][\w+#.-]{0,30}(?<!\.))(?: [0-9.]{1,5})? \Z")
_IN_A_NAME = re.compile(r"\w-\Z")  # `Alder-7B`, `787-9`.
_RANGE = re.compile(rf"\s?(?:[-–]|to)\s?(?:{CURRENCY_SIGN})?")
_OPENING_WORDS = PLAIN_SUBJECTS | {*_HEDGES.split("|"), *_BOUNDS.split("|"), "just", "between"}
_MOST_COMPANIONS = 12


class TypedClaim(NamedTuple):
    """One figure or range, by its offsets in the passage."""

    offsets: Offsets
    claim: Claim


def typed_claims(text: PassageText) -> Iterator[TypedClaim]:
    """Years, versions and the numbers in names are left out."""
    words = text.passage.text
    skipped = {at for one in _NO_FIGURE.finditer(words) for at in range(*one.span())}
    groups: list[list[Mention]] = []
    for one in text.mentions:
        last = groups[-1][-1] if groups else None
        if one.start in skipped or not _is_figure(one) or (last and one.start < last.end):
            continue
        if last and _is_range(last, one):
            groups[-1].append(one)
            if abs(one.figures[0].number) < abs(last.figures[0].number) and not one.measures:
                groups.pop()  # `787-9` is a name, and `3-1` a score.
        elif not _IN_A_NAME.search(words, max(one.start - 2, 0), one.start):
            groups.append([one])
    for group in groups:
        first = group[0]
        is_price = any(unit.is_money for unit in first.figures[-1].units)
        sign = _CURRENCY.search(words, max(first.start - 5, 0), first.start) if is_price else None
        offsets = Offsets(sign.start() if sign else first.start, group[-1].end)
        hedge = _HEDGE.search(words, max(offsets.start - 16, 0), offsets.start)
        numbers = tuple(_sought(one, hedge) for one in group)
        listed = (one for one in text.beside(first)[:_MOST_COMPANIONS] if one.is_with(first))
        own, background = _context(first)
        value = text_value(" ".join(words[offsets.start : offsets.end].split()))
        companions = tuple(_sought(one, None) for one in listed)
        yield TypedClaim(
            offsets,
            Claim(value, numbers, wordings=own, companions=companions, background=background),
        )


def _is_range(low: Mention, high: Mention) -> bool:
    """`5 to 8 W` is one, but not `from 5 W to 8 W`, which are two figures."""
    text = low.passage.text
    between = _RANGE.fullmatch(text, low.end, high.start)
    is_change = not text[low.end - 1].isdigit() or text.endswith("from ", 0, low.start)
    return (
        bool(between)
        and high.is_with(low)
        and not ("to" in text[low.end : high.start] and is_change)
    )


def _is_figure(mention: Mention) -> bool:
    figure, text = mention.figures[-1], mention.passage.text
    if mention.is_label or (mention.passage.cell and not mention.passage.cell.row):
        return False
    if figure.is_word:  # "Two reasons" is no figure, but "eight million" is.
        return figure.digits is not None
    written = text[mention.start : mention.end]
    has_own_unit = bool(figure.units) and not written[-1].isdigit() and written[-1] not in "BKM"
    if has_own_unit or any(unit.is_money for unit in figure.units) or re.search("[, ]", written):
        return True
    if text[mention.end : mention.end + 1].isupper():  # `3P`, `7900X`.
        return False
    name = _NAME_BEFORE.search(text, max(mention.start - 40, 0), mention.start)  # `Python 3.11`.
    return not name or name[1].lower() in _OPENING_WORDS


def _sought(mention: Mention, hedge: re.Match[str] | None) -> Sought:
    """A writer rounds. Only a large or a hedged figure may be rounded to its trailing zeros."""
    figure = max(mention.figures, key=lambda one: (one.end, one.digits is not None))
    written = figure.number if figure.digits is None else figure.digits
    scale = figure.number / written if written else Decimal(1)
    step = Decimal(1).scaleb(int(written.as_tuple().exponent)) * scale
    if hedge or (abs(figure.number) >= 1000 and step >= scale):
        step = last_digit(figure.number) * (2 if hedge and hedge["bound"] else 1)
    # Of a price, the last reading is the money alone. What it is per has too many spellings.
    unit = figure.units[-figure.units[-1].is_money] if figure.units else ONE
    return Sought(figure.number, unit, figure.digits, step=step)


def _context(mention: Mention) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words of its clause or labels, and those before them."""
    own = [cue.words.text for cue in mention.own_cues]
    earlier = (Reach.NEAR, Reach.SUBJECT, Reach.LEAD)
    return tuple(own), tuple(cue.words.text for cue in mention.cues if cue.reach in earlier)
