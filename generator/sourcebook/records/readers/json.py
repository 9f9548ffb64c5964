"""JSON records. Numbers keep their spelling."""

import json
import math
import re
from collections.abc import Iterator
from operator import methodcaller
from typing import Any

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Place, Problem, shorten
from sourcebook.base.files import File
from sourcebook.base.located import Keys, Locator, Origin, Parsed
from sourcebook.records.readers.nesting import check_brackets
from sourcebook.records.readers.places import Lines

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[][{}]|[^][{}\s,:"]+')
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:\\|ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>ud[89a-f][0-9a-f]{2}))", re.I)
_HINTS = {
    "Extra data": "a file holds one value: put several records in a list, [{…}, {…}]",
    "Invalid control": "write a line break inside text as \\n, and a tab as \\t",
    "Invalid \\": "write a backslash as \\\\",
    "Unterminated": 'close the text with "',
    "Expecting ','": 'look for a missing comma or bracket before this; write " in text as \\"',
}
_USUAL_HINT = "JSON needs double quotes, and allows no comments and no comma before } or ]"


def read(file: File, log: Log, decimal: str = "") -> Parsed:
    path, text = file.path, file.text()
    check_brackets(path, text)
    if _SURROGATE.search(text):
        text = _without_half_characters(Lines(path, text), log)
    has_repeats = False

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        nonlocal has_repeats
        found = {key: one if type(one) is str else _spelled(one) for key, one in pairs}
        has_repeats = has_repeats or len(found) < len(pairs)
        return found

    def places() -> dict[Keys, Place]:
        lines = Lines(path, text)
        return {keys: lines.place(offset) for keys, offset, _ in _offsets(text)}

    def typed() -> object:
        return _load(path, text, parse_int=_integer, parse_float=_float)

    spell = methodcaller("replace", ".", decimal or ".")
    data = _spelled(_load(path, text, parse_int=str, parse_float=spell, object_pairs_hook=mapping))
    if has_repeats:
        _report_repeats(Lines(path, text), log)
    return Parsed(data, Origin(Locator(path, text, places)), typed)


def _load(path: str, text: str, **hooks: Any) -> Any:
    try:
        return json.loads(text, parse_constant=str, **hooks) if text.strip() else None
    except json.JSONDecodeError as error:
        hint = next((_HINTS[start] for start in _HINTS if error.msg.startswith(start)), _USUAL_HINT)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        message = f"this is not valid JSON: {cause[:1].lower()}{cause[1:]}"
        raise Problem("syntax", message, hint, Place(path, error.lineno, error.colno)) from None


def _spelled(value: Any) -> Any:
    """The parser has no hook for booleans or lists. Mappings have been through theirs."""
    if type(value) is list:
        return [item if type(item) is str else _spelled(item) for item in value]
    return str(value).lower() if type(value) is bool else value


def _integer(text: str) -> object:
    return int(text) if len(text) <= limits.NUMBER_DIGITS else text


def _float(text: str) -> object:
    return number if math.isfinite(number := float(text)) else text


def _without_half_characters(lines: Lines, log: Log) -> str:
    """JSON can spell half of a surrogate pair, which no page could be encoded with."""

    def replace(match: re.Match[str]) -> str:
        if not match["half"]:
            return match[0]
        message = f"{match[0]} is half of a character, and shows as \ufffd"
        log.warning("encoding", lines.place(match.start()), message, "complete it or delete it")
        return "\\ufffd"

    return _ESCAPE.sub(replace, lines.text)


def _offsets(text: str) -> Iterator[tuple[Keys, int, bool]]:
    """Each key and list item of valid JSON: its path, its offset, and whether it is a repeat."""
    path: list[Any] = []
    seen: list[set[str] | None] = []  # For each open mapping its keys; None for a list.
    after_key = False
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in "]}":
            path.pop()
            seen.pop()
            continue
        if after_key:
            after_key = False
        elif seen and (keys := seen[-1]) is not None:
            path[-1] = json.loads(token) if "\\" in token else token[1:-1]
            yield tuple(path), match.start(), path[-1] in keys
            keys.add(path[-1])
            after_key = True
        else:
            if path:
                path[-1] += 1
            yield tuple(path), match.start(), False
        if token in "[{":
            path.append(-1)
            seen.append(set() if token == "{" else None)


def _report_repeats(lines: Lines, log: Log) -> None:
    for keys, offset, is_repeat in _offsets(lines.text):
        if is_repeat:
            message = f'the key "{shorten(str(keys[-1]))}" is given twice'
            log.error("repeated-key", lines.place(offset), message, "remove or rename one of them")
