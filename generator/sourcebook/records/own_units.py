"""Checks the `units` setting."""

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.settings import Settings
from sourcebook.records.units import define


def usable_units(settings: Settings, log: Log) -> tuple[str, ...]:
    """Report faulty entries of `units`, and return the entries up to the limit."""
    origin, usable = settings.origin.child("units"), settings.units[: limits.OWN_UNITS]
    if usable != settings.units:
        log.error(
            "limit",
            origin.span,
            f"there are more units than the limit of {limits.OWN_UNITS}",
            "list fewer",
        )
    for count, entry in enumerate(usable):
        try:
            define(entry, usable[:count])
        except Problem as problem:
            log.add(problem, origin.word(entry.partition("=")[0]))
            if problem.code == "limit":
                break  # The units after it are likely to be defined by it.
    return usable
