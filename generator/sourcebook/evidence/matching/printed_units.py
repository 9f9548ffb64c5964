"""Units as vendors print them: `TB/sec`, `gigabytes per second`, `TFlops`, `GB/sec/chip`."""

import re
from functools import lru_cache
from typing import NamedTuple

from sourcebook.records.units import Unit, defined_units, parse_unit

_PREFIXES = (
    {"": "", "nano": "n", "micro": "µ", "milli": "m", "kilo": "k", "mega": "M", "giga": "G"}
    | {"tera": "T", "peta": "P", "exa": "E", "kibi": "Ki", "mebi": "Mi", "gibi": "Gi"}
    | {"tebi": "Ti", "pebi": "Pi", "exbi": "Ei"}
)
_NAMES = (
    {"byte": "B", "bit": "b", "watt": "W", "joule": "J", "hertz": "Hz", "hz": "Hz"}
    | {"second": "s", "sec": "s", "hour": "h", "hr": "h", "meter": "m", "metre": "m"}
    | {"gram": "g", "transfer": "T", "operation": "OP", "percent": "%"}
)
_PREFIX = rf"(?ai:({'|'.join(_PREFIXES)}))|([kKMGTPE]i?)"
_SPELLED = re.compile(rf"(?:{_PREFIX})(?ai:({'|'.join(_NAMES)})s?)")
_OPERATIONS = re.compile(rf"(?:{_PREFIX}|([gtpe])(?=f))((?ai:flop|op))([sS]?)")
_SHORTHANDS = [
    (re.compile(r"([kKMGTPE]i?B)ps"), r"\1/s"),
    (re.compile(r"([GT])bE"), r"\1b/s"),
    (re.compile(r"([mkMGT]?W)h"), r"\1*h"),
    (re.compile(r"K(W|g)"), r"k\1"),
    (re.compile(r"[uµμ]s(?:ec)?"), "µs"),
    (re.compile(r"([nµμmk]?m)([23])"), r"\1^\2"),
]
# A raised digit is a power after a length or in m/s², and elsewhere the mark of a footnote.
_WORD = r"(?:%|[^\W\d_¹²³⁰⁴-⁹]{1,24}(?:(?<=m)[²³23]|(?<=m/s)²|\^-?[1-9])?(?![^\W¹²³⁴-⁹]))"
_FIRST = re.compile(rf"(?i:per cent\b|floating[- ]point operations\b)|(?:square |cubic )?{_WORD}")
_NEXT = re.compile(rf"(?:\s?([/*·])\s?|\s(?:per|a(?=\ssecond)|an(?=\shour))\s)({_WORD})")
_PHRASES = {"per cent": "%", "floating point operations": "FLOP"}
# `Ms`, `PT`, `second` and `transfer` are more often words than units.
_ACCIDENT = re.compile(r".|[A-Z]i?[shmgT]|us|nb|mb|(?i:bit|second|transfer|operation|ops?)")


class PrintedUnit(NamedTuple):
    """A unit found in a snapshot's text."""

    readings: tuple[Unit, ...]  # More than one where print is ambiguous, as `TFLOPs` is.
    end: int
    is_clear: bool  # It is a unit even with no number just before it.


def unit_at(text: str, start: int, own_units: tuple[str, ...]) -> PrintedUnit | None:
    """The unit that starts at `start`."""
    first = _FIRST.match(text, start)
    if not first or not (spellings := _spellings(first[0], own_units)):
        return None
    end = first.end()
    for _ in range(4):
        if not (step := _NEXT.match(text, end)):
            break
        word = "s" if step[2] == "S" else step[2]
        if not (more := _spellings(word, own_units)):
            break  # `per chip` says what the figure is of, and is no part of the unit.
        sign = "*" if step[1] in ("*", "·") else "/"
        longer = tuple(f"{left}{sign}{more[0]}" for left in spellings)
        spellings = (*longer, *spellings) if more[0] in defined_units(own_units) else longer
        end = step.end()
    readings = tuple(unit for one in spellings if (unit := parse_unit(one, own_units)))
    is_clear = end > first.end() or not _ACCIDENT.fullmatch(first[0])
    return PrintedUnit(readings, end, is_clear) if readings else None


@lru_cache(maxsize=8192)
def _spellings(word: str, own_units: tuple[str, ...]) -> tuple[str, ...]:
    """What a printed word may be, as records spell it."""
    word = word.replace("²", "^2").replace("³", "^3")
    folded = word.lower().replace("-", " ") if " " in word else word.lower()
    if folded in _PHRASES:
        return (_PHRASES[folded],)
    if word.startswith(("square ", "cubic ")):
        power, _, length = word.partition(" ")
        return tuple(f"{one}^{2 if power == 'square' else 3}" for one in _spellings(length, ()))
    for own in defined_units(own_units):
        if word == own or (
            len(own) > 2 and own.lower().removesuffix("s") == folded.removesuffix("s")
        ):
            return (own,)
    if match := _OPERATIONS.fullmatch(word):
        return _operations(match)
    if match := _SPELLED.fullmatch(word):
        prefix = match[2] or _PREFIXES[match[1].lower()]
        word = ("k" if prefix == "K" else prefix) + _NAMES[match[3].lower()]
    for pattern, spelling in _SHORTHANDS:
        if match := pattern.fullmatch(word):
            word = match.expand(spelling)
    unit = parse_unit(word, own_units)
    # In print, `A`, `min` and `day` are mostly plain words. `everyday.py` looks for those units.
    return (word,) if unit and not unit.is_everyday else ()


def _operations(match: re.Match[str]) -> tuple[str, ...]:
    spelled, symbol, lower, name, plural = match.groups()
    prefix = _PREFIXES[spelled.lower()] if spelled is not None else symbol or lower.upper()
    count = ("k" if prefix == "K" else prefix) + name.upper()
    if name.lower() == "op" and match[0].istitle():
        return ()  # `Top`, `Pops`.
    if plural == "S":
        return (count + "S",)
    # `TFLOPs` and `a ten-teraflop chip` are printed for both the rate and the count.
    return (count + "S", count) if plural or spelled else (count,)
