"""TOML records. Floats and dates keep their spelling; integers become plain digits."""

import math
import re
import tomllib
from functools import cache
from typing import Any

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Place, Problem
from sourcebook.base.files import File
from sourcebook.base.located import Keys, Locator, Origin, Parsed
from sourcebook.records.readers.nesting import DEEPEST, check_brackets, too_deep
from sourcebook.records.readers.places import Lines
from sourcebook.records.readers.toml_tokens import STRING, Layout

_STRING_OR_COMMENT = re.compile(rf"{STRING}|#.*")
_LONG_KEY = re.compile(rf"\.(?:[\w \t-]*+\.){{{DEEPEST}}}")
_POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)$")
_REPEAT = re.compile(r"Cannot (overwrite|declare|redefine|mutate)|Duplicate")


class _Float(str):
    """A float's spelling."""


def read(file: File, log: Log, decimal: str = "") -> Parsed:
    return parse_toml(file.path, file.text(), decimal=decimal)


def parse_toml(path: str, text: str, file_text: str | None = None, decimal: str = "") -> Parsed:
    _check_nesting(path, text)
    tree = _load(path, text)
    layout = cache(lambda: Layout(text))

    def places() -> dict[Keys, Place]:
        lines = Lines(path, text)
        return {keys: lines.place(offset) for keys, offset in layout().offsets.items()}

    locator = Locator(path, file_text or text, places)

    def convert(value: Any, keys: Keys, typed: bool) -> Any:
        if isinstance(value, dict | list) and len(keys) >= DEEPEST:
            raise too_deep(locator.place(keys))
        match value:
            case dict():
                return {key: convert(one, (*keys, key), typed) for key, one in value.items()}
            case list():
                return [convert(one, (*keys, at), typed) for at, one in enumerate(value)]
            case _Float() if typed and math.isfinite(float(value)):
                return float(value)
            case _Float():
                return str(value).replace(".", decimal or ".")
            case str():
                return value
            case bool():
                return value if typed else str(value).lower()
            case int() if abs(value) < 10**limits.NUMBER_DIGITS:
                return value if typed else str(value)
        return layout().spellings[keys]

    return Parsed(convert(tree, (), False), Origin(locator), lambda: convert(tree, (), True))


def _check_nesting(path: str, text: str) -> None:
    """tomllib recurses into brackets, and its time is quadratic in the parts of a dotted key."""
    has_long_strings = '"""' in text or "'''" in text
    bare = _STRING_OR_COMMENT.sub(_line_breaks if has_long_strings else "", text)
    if match := _LONG_KEY.search(bare):
        raise too_deep(Place(path, bare.count("\n", 0, match.start()) + 1))
    check_brackets(path, bare)


def _line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")


def _load(path: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=lambda spelled: _Float(spelled.replace("_", "")))
    except tomllib.TOMLDecodeError as error:
        raise _syntax_problem(path, text, str(error)) from None
    except ValueError:
        # Python refuses to convert an integer of thousands of digits.
        digits = max(re.finditer(r"[0-9_]+", text), key=lambda match: len(match[0]))
        message = f"a number is longer than the limit of {limits.NUMBER_DIGITS} digits"
        place = Lines(path, text).place(digits.start())
        raise Problem("limit", message, "put it in quotes", place) from None


def _syntax_problem(path: str, text: str, error: str) -> Problem:
    position = _POSITION.search(error)
    if position and position[1]:
        place = Place(path, int(position[1]), int(position[2]))
    else:
        place = Place(path, text.rstrip().count("\n") + 1)
    cause = _POSITION.sub("", error)
    if _REPEAT.match(cause):
        return Problem("repeated-key", "this key is given twice", "remove or rename one", place)
    message = f"this is not valid TOML: {cause[:1].lower()}{cause[1:200]}"
    hint = 'write `key = value`, with text and quantities in quotes: size = "5 GB"'
    return Problem("syntax", message, hint, place)
