"""Checks the `units` setting."""

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log
from sourcebook.base.settings import Settings
from sourcebook.records.units import own_units


def usable_units(settings: Settings, log: Log) -> tuple[str, ...]:
    """Those of the project's own units that are sound."""
    origin, usable = settings.origin.child("units"), settings.units[: limits.OWN_UNITS]
    if usable != settings.units:
        log.error(
            "limit",
            origin.place,
            f"there are more units than the limit of {limits.OWN_UNITS}",
            "list fewer",
        )
    for count, entry in enumerate(usable, 1):
        if (name := entry.partition("=")[0]) not in own_units(usable[:count]):
            hint = "write one word, or define it by earlier units, as in `min: 60 s`"
            log.error("bad-setting", origin.find(name), f'"{name}" cannot be made a unit', hint)
    return usable
