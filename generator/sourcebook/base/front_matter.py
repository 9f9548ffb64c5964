"""Splits a Markdown file into its YAML front matter and its body."""

import re
from dataclasses import dataclass

from sourcebook.base.diagnostics import Log, Place, Problem
from sourcebook.base.located import Parsed, Raw
from sourcebook.base.yaml_text import parse_yaml

# A first line that is no `key:` or comment makes the dashes a rule, as in plain Markdown.
_OPENING = re.compile(r"\s*?---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*[^\s#][^\n]*?:(?:\s|$))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.M)


@dataclass(frozen=True, slots=True)
class MarkdownFile:
    front: Parsed
    meta: dict[str, Raw]
    body: str
    body_line: int


def is_yes(raw: object) -> bool:
    """Whether a flag in front matter is on, as MkDocs's YAML reads it."""
    return str(raw).lower() in ("true", "yes", "on")


def split_front_matter(path: str, text: str, log: Log) -> MarkdownFile:
    opening = _OPENING.match(text)
    if not opening:
        return MarkdownFile(parse_yaml(path, "", log, file_text=text), {}, text, 1)
    first_line = opening[0].count("\n") + 1
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        hint = "end it with a line of three dashes"
        raise Problem("syntax", "the front matter never ends", hint, Place(path, first_line - 1))
    front = parse_yaml(path, text[opening.end() : closing.start()], log, first_line, text)
    if not isinstance(front.data, dict):
        message = "front matter must be a mapping"
        raise Problem("syntax", message, "write `key: value` lines", Place(path, first_line))
    body_line = text.count("\n", 0, closing.end()) + 1
    return MarkdownFile(front, front.data, text[closing.end() :], body_line)
