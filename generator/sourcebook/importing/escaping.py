"""Keeps text as text where Sourcebook would read it as its own syntax."""

import re
from collections.abc import Container, Iterator

from sourcebook.importing.report import TypedReport
from sourcebook.importing.splices import Splice
from sourcebook.prose.block_tokens import BLOCK_KINDS
from sourcebook.prose.citations import AT, KEY

_INLINE_SYNTAX = ("value", "record", "citation", "bad_citation", "mention", "cross_reference")
_KEPT_WHOLE = re.compile(
    r"`[^`]*`|\[\[[^\[\]]*\]\]|\{\{[^{}]*\}\}|\[[^\[\]]*\]\(|\$[^$ ][^$]*[^$ ]\$"
)
_PIPE = re.compile(r"(?<!\\)\|")


def escaped(text: str) -> str:
    """Text in which nothing starts a value, a record link, a citation or a footnote."""
    return re.sub(r"(?<!\\)(?:\{(?=\{)|\[(?=[\[^@])|(?<![\w\[/])@)", r"\\\g<0>", text)


def escapes(report: TypedReport, sources: Container[str]) -> Iterator[Splice]:
    """Citations of sources that the project has stay, as do references to the report's own ids."""
    ids = set(re.findall(r"\{[^{}\n]*?#([\w:.-]+)", report.text))
    notes = {f"[^{one.token.meta['label']}]".lower() for one in report.all("footnote_reference")}
    for kind, part in report.syntax:
        typed = report[part]
        keys = [KEY.match(typed, at.end()) for at in AT.finditer(typed)]
        cites = kind == "citation" and all(key and (key[1] or key[0]) in sources for key in keys)
        if (kind in _INLINE_SYNTAX and not cites and typed[1:] not in ids) or (
            kind == "footnote" and typed.lower() not in notes
        ):
            # Insert, and replace nothing, since a citation mark may stand inside.
            for match in re.finditer(r"^\{\{|^\[(?!-?@)|(?<=^\[)\[|(?<![\w\\])@", typed):
                yield Splice(part.start + match.start(), part.start + match.start(), "\\")
    for fence in report.all("fence"):
        language = (fence.token.info.split() or [""])[0]
        if language.lower() in BLOCK_KINDS and language.lower() != "mermaid":
            at = report.text.index(language, fence.start)
            yield Splice(at, at, "text ")


def pipe_escapes(report: TypedReport) -> Iterator[Splice]:
    """Escape each `|` that cuts a row into too many cells, whose text would be dropped."""
    for table in report.all("table"):
        for row in (one for one in table.inside("tr") if one.token.meta.get("is_cut")):
            line = report[row].rstrip("| \t")
            first = len(line) - len(line.lstrip("> \t"))
            pipes = [one.start() for one in _PIPE.finditer(line, first + 1)]
            spans = [one.span() for one in _KEPT_WHOLE.finditer(line)]
            inner = [at for at in pipes if any(start < at < end for start, end in spans)]
            outer = [at for at in pipes if at not in inner]
            for at in inner + outer[len(row.children) - 1 :]:
                yield Splice(row.start + at, row.start + at, "\\")
