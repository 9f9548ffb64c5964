"""Splits a Markdown file into its YAML front matter and its body."""

import re
from dataclasses import dataclass

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.parsed import Parsed, Raw
from sourcebook.base.spans import InputText, Offsets, Origin
from sourcebook.base.yaml_text import parse_yaml

# `---` opens front matter only if a `key:` line follows. Otherwise it is a horizontal rule.
_OPENING = re.compile(r"\s*?---[ \t]*\n(?=(?:[ \t]*(?:#.*)?\n)*[^\s#][^\n]*?:(?:\s|$))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.M)


@dataclass(frozen=True, slots=True)
class MarkdownFile:
    """A Markdown file, split into its front matter and its body."""

    front: Parsed  # The front matter, with the origins of its keys.
    meta: dict[str, Raw]  # The front matter's data; empty if there is none.
    body: Origin  # The Markdown after the front matter.


def is_yes(raw: object) -> bool:
    """Whether a flag in front matter is on. As in MkDocs, `yes` and `on` count as true."""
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
