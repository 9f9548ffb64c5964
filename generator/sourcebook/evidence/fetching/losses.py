"""Detects figures that would be lost by replacing a snapshot with newly fetched text."""

from collections.abc import Iterable

from sourcebook.base.diagnostics import Log, shorten
from sourcebook.evidence.matching.claims import Sought, numbers_of
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex
from sourcebook.evidence.verdicts import Verdict, worst_by_claim
from sourcebook.records.units import ONE


def loses_every_figure(old: str, new: str, cited: list[Verdict], units: tuple[str, ...]) -> bool:
    """Whether `new` has none of the figures of `old`, as when a login page replaced the source.

    The `cited` figures are compared or, if `old` holds none of them, all of its figures. Bare
    numbers count only if no figure has a unit, since even a login page has a year or a "2".
    """
    before, after = SnapshotIndex(old, units), SnapshotIndex(new, units)
    numbers = [one for verdict in cited for one in numbers_of(verdict.value) if _holds(before, one)]
    if held := [one for one in numbers if one.unit is not ONE] or numbers:
        return not any(_holds(after, one) for one in held)
    printed = [one for text in before.texts for one in text.passage.figures]
    figures = [Sought(one.number, unit) for one in printed for unit in one.units]
    figures = figures or [Sought(one.number) for one in printed if not one.is_word]
    return bool(figures) and not any(_holds(after, one) for one in figures)


def _holds(page: SnapshotIndex, sought: Sought) -> bool:
    return sought.size in page.by_size.get(sought.measure, ())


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
