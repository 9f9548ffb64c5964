"""Dates as people spell them."""

import datetime
import re
from typing import TypeAlias

# Year, then month, day and seconds into the day, as far as they are known.
Date: TypeAlias = tuple[int, ...]

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4] if number == 9 else name)
}
_ZONE = r" ?(?:Z|UTC|[+-]\d\d:?\d\d)?"
_TIME = r"(?:[T ,]+(?P<time>\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?) ?(?P<half>[AP]M)?" + _ZONE + ")?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_NAME = r"(?P<month>[a-z]{3,9})\.?"
_FORMS = [
    re.compile(form + _TIME, re.I | re.A)
    for form in (
        r"(?P<year>\d{4})[-/](?P<month>\d\d)",
        r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d{1,2})(?P=mark)(?P<day>\d{1,2})",
        rf"(?:{_DAY}[ -])?{_NAME},?[ -](?P<year>\d{{4}})",
        rf"{_NAME} {_DAY},? (?P<year>\d{{4}})",
        r"(?P<month>\d\d)/(?P<year>[12]\d{3})",
        r"(?P<one>\d{1,2})(?P<mark>[-/.])(?P<other>\d{1,2})(?P=mark)(?P<year>\d{4})",
        r"(?P<one>\d{1,2})/(?P<other>\d{1,2})/(?P<short>\d\d)",
        rf"{_DAY}-{_NAME}-(?P<short>\d\d)",
    )
]


def date_readings(text: str, order: str = "") -> list[Date]:
    """Each date that `text` may mean: none, one, or two for `03/04/2026` with no `order`."""
    match = next((found for form in _FORMS if (found := form.fullmatch(text))), None)
    if not match:
        return []
    parts = match.groupdict()
    if short := parts.get("short"):
        year = int(short) + (2000 if int(short) < 69 else 1900)  # The POSIX rule.
    else:
        year = int(parts["year"])
    pairs: list[tuple[int, ...]]
    if parts.get("one"):
        one, other = int(parts["one"]), int(parts["other"])
        by_order = {"day-first": [(other, one)], "month-first": [(one, other)]}
        pairs = [*by_order.get(order, sorted({(one, other), (other, one)}))]
    else:
        name = parts["month"].lower()
        month = int(name) if name.isdigit() else _MONTHS.get(name, 0)
        pairs = [(month, int(parts["day"])) if parts.get("day") else (month,)]
    return [(year, *pair, *_seconds(parts)) for pair in pairs if _exists(year, *pair)]


def _seconds(parts: dict[str, str]) -> tuple[int, ...]:
    if not parts["time"]:
        return ()
    hour, minute, second = (int(float(part)) for part in [*parts["time"].split(":"), "0"][:3])
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"].upper() == "PM" else 0)
    return (hour * 3600 + minute * 60 + second,)


def _exists(year: int, month: int, day: int = 1) -> bool:
    try:
        datetime.date(year, month, day)
    except ValueError:
        return False
    return True
