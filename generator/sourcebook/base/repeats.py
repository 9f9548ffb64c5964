"""Groups diagnostics that have one cause, such as one unknown unit in 8,000 cells."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from sourcebook.base.diagnostics import Diagnostic

MOST_UNGROUPED = 20  # Diagnostics of one code. So few are easier to fix when each shows its line.
# These messages name what is missing, so equal ones have one cause in any file.
_MISSING_NAME = ("unknown-source", "unknown-record")
# A number, but not the digits in a name such as `fp8` or `CO2`.
_NUMBER = re.compile(r"(?<!\w)[-+−]?[0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?")


class Repeated(NamedTuple):
    """The first diagnostic with some cause, and the others with that cause."""

    first: Diagnostic
    others: list[Diagnostic]


def by_cause(diagnostics: Iterable[Diagnostic]) -> list[Repeated]:
    """One entry for each cause, in the order of files and lines."""
    ordered = sorted(diagnostics, key=lambda one: (one.span, one.code))
    counts = Counter((one.severity, one.code) for one in ordered)
    groups: dict[Hashable, Repeated] = {}
    for one in ordered:
        key = _cause_key(one) if counts[one.severity, one.code] > MOST_UNGROUPED else one
        if key in groups:
            groups[key].others.append(one)
        else:
            groups[key] = Repeated(one, [])
    return sorted(
        groups.values(), key=lambda group: (group.first.span, group.first.code, group.first.message)
    )


def _cause_key(one: Diagnostic) -> Hashable:
    """Without a Cause, only equal messages count as repeats, and most only in the same file."""
    if one.cause is None:
        path = "" if one.code in _MISSING_NAME else one.span.path
        return one.severity, one.code, path, one.message, one.hint
    message = one.message.replace(one.cause.varying, "")
    pattern = _NUMBER.sub("#", f"{message}\n{one.hint}")
    return one.severity, one.code, one.cause.subject or one.span, pattern
