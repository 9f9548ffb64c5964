"""Detects figures that would be lost by replacing a snapshot with newly fetched text."""

from collections.abc import Iterable

from sourcebook.base.diagnostics import Log, shorten
from sourcebook.evidence.matching.figures import read_figures
from sourcebook.evidence.matching.findings import look_for
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.verdicts import Verdict, worst_by_claim
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind


def loses_every_figure(old: str, new: str, cited: list[Verdict], units: tuple[str, ...]) -> bool:
    """Whether `new` has none of the figures of `old`, as when a login page replaced the source.

    The `cited` figures are compared or, if `old` holds none of them, all of its figures. Bare
    numbers count only if no figure has a unit, since even a login page has a year or a "2".
    """
    before, after = SnapshotIndex(old, units), SnapshotIndex(new, units)
    amounts = [one for one in cited if one.value.kind is Kind.AMOUNT]
    outcomes = [(_outcome(before, one), _outcome(after, one)) for one in amounts]
    for strength in ("found", "weak"):
        if held := [now for then, now in outcomes if then == strength]:
            return all(now == "missing" for now in held)
    lines = (" ".join(line.split()) for line in old.splitlines())
    printed = [one for line in lines for one in read_figures(line, units, before.decimal)]
    figures = {(one.number, unit) for one in printed for unit in one.units}
    figures = figures or {(one.number, ONE) for one in printed if not one.is_word}
    return bool(figures) and not any(after.find(*figure) for figure in figures)


def _outcome(page: SnapshotIndex, cited: Verdict) -> str:
    """The verdict on the figure alone. Its quote is ignored, since the wording may have changed."""
    is_item = cited.value is not cited.claim.value
    return look_for(page, cited.value, "", str(cited.fact.path[-1]), is_item).verdict


def report_lost(before: Iterable[Verdict], now: list[Verdict], log: Log) -> None:
    latest, worst = {(one.claim, one.value.text): one for one in now}, worst_by_claim(now)
    for old in before:
        # A figure with a working may be judged by its inputs once, and by its result the next time.
        new = latest.get((old.claim, old.value.text)) or worst[old.claim]
        if old.verdict not in ("found", "weak") or new.verdict in ("found", "weak"):
            continue
        name = f"{shorten(old.value.text)} ({old.fact.field_name})"
        what = f"the quote for {name}" if new.lack == "quote" else name
        nearest = f'; the nearest now is "{new.excerpt}"' if new.excerpt else ""
        message = f"{what} is no longer found in {old.source}"
        hint = f'it said "{old.excerpt}"{nearest}'
        log.warning("missing-figure", old.claim.origin.span, message, hint)
