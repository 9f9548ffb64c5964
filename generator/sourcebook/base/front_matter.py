"""Splits a Markdown file into its YAML front matter and its body."""

import re
from dataclasses import dataclass

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.parsed import Parsed, Raw
from sourcebook.base.spans import InputText, Offsets, Origin
from sourcebook.base.yaml_text import parse_yaml

# A first line that is no `key:` or comment makes the dashes a rule, as in plain Markdown.
_OPENING = re.compile(r"\s*?---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*[^\s#][^\n]*?:(?:\s|$))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.M)


@dataclass(frozen=True, slots=True)
class MarkdownFile:
    """A Markdown file, split into its front matter and its body."""

    front: Parsed
    meta: dict[str, Raw]  # The front matter's data; empty if there is none.
    body: Origin


def is_yes(raw: object) -> bool:
    """Whether a flag in front matter is on, as MkDocs's YAML reads it."""
    return str(raw).lower() in ("true", "yes", "on")


def split_front_matter(file: InputText, log: Log) -> MarkdownFile:
    text = file.text
    opening = _OPENING.match(text)
    if not opening:
        return MarkdownFile(parse_yaml(file, log, Offsets(0, 0)), {}, file.at(0, len(text)))
    closing = _CLOSING.search(text, opening.end())
    if not closing:
        dashes = file.at(start := text.index("---"), start + 3).span
        hint = "end it with a line of three dashes"
        raise Problem("syntax", "the front matter never ends", hint, dashes)
    front = parse_yaml(file, log, Offsets(opening.end(), closing.start()))
    if not isinstance(front.data, dict):
        message = "front matter must be a mapping"
        raise Problem("syntax", message, "write `key: value` lines", front.origin.span)
    return MarkdownFile(front, front.data, file.at(closing.end(), len(text)))
