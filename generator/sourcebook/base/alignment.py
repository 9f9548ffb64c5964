"""Maps offsets in decoded text back to the raw text in the file.

A parser removes quotes, escapes and indentation, so the YAML `"a\\u00e9b"` decodes to `aéb`. The
remaining characters keep their order, so scanning both texts from the left pairs them up.
"""

import re
from collections.abc import Callable

# An escape that stands for a character which it does not contain, such as `\n` or `\u00e9`.
_ESCAPE = re.compile(r"\\(?:ud[89ab]\w\w\\u\w{4}|u\w{4}|x\w\w|(?-i:U)\w{8}|[nrtbf0])", re.I)
_FARTHEST_SKIP = 200


def align(
    decoded: str, raw: str, start: int, end: int
) -> Callable[[tuple[int, int]], tuple[int, int]]:
    """Return a function that maps (start, end) in `decoded` to offsets in `raw[start:end]`."""
    if (first := raw.find(decoded, start, end)) >= 0:
        return lambda part: (first + part[0], first + part[1])
    found: list[tuple[int, int]] = []
    at = start
    for character in decoded:
        found.append(_next(character, raw, at, end))
        at = found[-1][1]
    found.append((at, at))

    def in_raw(part: tuple[int, int]) -> tuple[int, int]:
        low, high = (min(offset, len(decoded)) for offset in part)
        return found[low][0], found[high - 1][1] if high > low else found[low][0]

    return in_raw


def _next(character: str, raw: str, at: int, end: int) -> tuple[int, int]:
    """The offsets of the next `character` in `raw`; an empty range if the parser added it."""
    for position in range(at, min(at + _FARTHEST_SKIP, end)):
        other = raw[position]
        if other == character or (other.isspace() and character.isspace()):
            return position, position + 1
        if other == "\\" and (escape := _ESCAPE.match(raw, position, end)):
            return escape.span()
        if character.isspace() and other.isalnum():
            break
    return at, at
