"""Splits a BibTeX file into entries, macros and preambles, with their values as written."""

import logging
import re
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from bibtexparser import model
from bibtexparser.splitter import Splitter

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.files import File
from sourcebook.base.spans import KeyValue, Offsets, Span

# It logs each block that it cannot split, which would repeat our diagnostic on standard error.
logging.getLogger("bibtexparser").addHandler(logging.NullHandler())
logging.getLogger("bibtexparser").propagate = False

_MARK = re.compile(r'(?P<start>(?<!\w)@\w+[ \t]*[{(])|\\.|[{}")%@]')
_COMMENTARY = re.compile(r"@(?=commentary[ \t]*[{(])", re.I)
_DELIMITER = re.compile(r'\\.|[{}"]', re.S)
_WORD = re.compile(r"[^\s\"#%'(),={}]+")
_JOIN = re.compile(r"\s*#\s*(?=\S)")
# Exporters repeat these fields, with one value in each.
_REPEATABLE = re.compile(r"keywords?|.*(tags|groups)|(an)?note|annotation|comment|file|is[bs]n|url")
_LOST_ENTRY = re.compile(
    r"^[ \t]*(?:@(?!comment)\w+|\w+[ \t]*\{[^\s,]+,|\w+[ \t]*=[ \t]*[{\"])", re.I | re.M
)
_SYNTAX_HINT = "write @type{key, field = {value}, …}: check its braces, quotes and commas"


class Piece(NamedTuple):
    """One part of a value that is joined with `#`: text, or the name of a macro."""

    text: str
    is_macro: bool


class BibValue(NamedTuple):
    """The value of a field, macro or preamble, with its macros not yet expanded."""

    pieces: list[Piece]
    span: Span


@dataclass
class BibEntry:
    """One `@type{key, …}`."""

    kind: str
    key: str
    span: Span
    fields: dict[str, BibValue] = field(default_factory=dict)


@dataclass
class BibFile:
    """The blocks of one file."""

    path: str
    text: str
    entries: list[BibEntry] = field(default_factory=list)
    macros: list[tuple[str, BibValue]] = field(default_factory=list)
    preambles: list[BibValue] = field(default_factory=list)


def split_file(file: File, log: Log) -> BibFile:
    found = BibFile(file.path, file.text())
    # The splitter misses a line break after a backslash, and takes @commentary for @comment.
    text = _COMMENTARY.sub("@_", found.text.replace("\\\n", "\\ \n"))
    text = _without_comments(text)
    for block in Splitter(text).split().blocks:
        span = Span(file.path, (block.start_line or 0) + 1)
        # A repeated key or field is reported later, with both of its places.
        while isinstance(block, model.ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        with log.catching(span):
            _add(block, span, found, log)
    return found


def _without_comments(text: str) -> str:
    """Drops `%` comments outside values, and the `@` of an address between entries.

    The splitter would read an entry that is commented out, and trip over a field that is.
    """
    parts: list[str] = []
    done = depth = 0
    closing, in_quotes = "}", False
    for match in _MARK.finditer(text):
        mark, at = match[0], match.start()
        if at < done:
            continue
        if match["start"] and (not depth or text[at - 1] == "\n"):
            depth, closing, in_quotes = 1, ")" if mark[-1] == "(" else "}", False
            if mark[1:8].lower() == "comment":
                in_quotes = True
        elif mark == "%" and depth <= 1 and not in_quotes:
            parts.append(text[done:at])
            done = end if (end := text.find("\n", at)) >= 0 else len(text)
        elif not depth:
            if mark == "@" and text[at - 1 : at].isalnum():
                parts.append(text[done:at])
                done = at + 1
        elif mark[-1] == "{" and mark[0] != "\\":
            depth += 1
        elif mark == "}" or (mark == closing and depth == 1 and not in_quotes):
            depth -= 1
            in_quotes = in_quotes and depth > 0
        elif mark == '"' and depth == 1:
            in_quotes = not in_quotes
    return "".join(parts) + text[done:]


def _add(block: model.Block, span: Span, found: BibFile, log: Log) -> None:
    match block:
        case model.Entry():
            found.entries.append(_entry(block, span, log))
        case model.String():
            found.macros.append((block.key.lower(), _value(block.value.rstrip(", \n"), span)))
        case model.Preamble():
            found.preambles.append(_value(block.value, span))
        case model.ParsingFailedBlock():
            start = shorten((block.raw or "").partition("\n")[0])
            raise Problem("syntax", f'the entry "{start}" is malformed', _SYNTAX_HINT)
        case model.ImplicitComment() if lost := _LOST_ENTRY.search(block.comment):
            # BibTeX takes whatever stands between entries for a comment, and so loses it.
            line = span.line + block.comment.count("\n", 0, lost.start())
            message = f'"{shorten(lost[0])}" looks like part of an entry, but stands outside any'
            hint = f"{_SYNTAX_HINT}; start each line of a comment with %"
            # Taking away the @ is the traditional way to comment an entry out.
            report = log.error if "@" in lost[0] else log.warning
            report("syntax", Span(span.path, line), message, hint)


def _entry(block: model.Entry, span: Span, log: Log) -> BibEntry:
    if not block.key or not block.entry_type:
        raise Problem("syntax", "this entry has no key or no type", _SYNTAX_HINT)
    entry = BibEntry(block.entry_type.lower().lstrip("_"), block.key, span)
    url_numbers = count(2)
    for one in block.fields:
        name = one.key.lower()
        here = Span(span.path, span.line + (one.start_line or 0) - (block.start_line or 0))
        with log.catching(here):
            if not _WORD.fullmatch(name):
                raise Problem("syntax", f'"{shorten(name)}" is no field name', _SYNTAX_HINT)
            value = _value(one.value, here)
            first = entry.fields.setdefault(name, value)
            if first.pieces == value.pieces:
                continue
            if not _REPEATABLE.fullmatch(name):
                message = f'the field "{shorten(name)}" is given twice'
                raise Problem("repeated-key", message, "remove or rename one of them")
            if name == "url":  # Two URLs joined would be a broken link.
                entry.fields[f"url-{next(url_numbers)}"] = value
            else:
                first.pieces.extend([Piece(", ", False), *value.pieces])
    return entry


def _value(text: str, span: Span) -> BibValue:
    """The operands of `"text" # {text} # 12 # macro`, which the splitter leaves as one."""
    pieces: list[Piece] = []
    text, at = text.strip(), 0
    while at < len(text):
        if word := _WORD.match(text, at):
            pieces.append(Piece(word[0], not word[0][0].isdigit()))
            at = word.end()
        elif text[at] in '{"' and (end := closing_offset(text, at)):
            pieces.append(Piece(text[at + 1 : end], False))
            at = end + 1
        else:
            break
        if not (join := _JOIN.match(text, at)):
            break
        at = join.end()
    if rest := text[at:].lstrip():
        message = f'the value cannot go on with "{shorten(rest, 30)}"'
        hint = "end each field with a comma, and put its text in braces"
        line = span.line + text.count("\n", 0, -len(rest))
        raise Problem("syntax", message, hint, Span(span.path, line))
    return BibValue(pieces, span)


def field_extent(text: str, line_start: int, name: str) -> KeyValue | None:
    """Where a field on that line stands, or with no `name` the key of the entry there."""
    opening = rf".*?(?<![\w-])({re.escape(name)})\s*=\s*" if name else r".*?@(\w+)\s*[{(]\s*"
    if not (match := re.compile(opening, re.I).match(text, line_start)):
        return None
    end = at = match.end()
    while word := _WORD.match(text, at) or _DELIMITER.match(text, at):
        end = max(word.end(), closing_offset(text, at) + 1 if word[0] in '{"' else 0)
        if not (join := _JOIN.match(text, end)):
            break
        at = join.end()
    return KeyValue(Offsets(*match.span(1)) if name else None, Offsets(match.end(), end))


def closing_offset(text: str, start: int) -> int:
    """The offset of the brace or quote that closes the one at `start`, or 0."""
    closing, depth = "}" if text[start] == "{" else '"', 0
    for match in _DELIMITER.finditer(text, start + 1):
        if match[0] == closing and not depth:
            return match.start()
        depth += (match[0] == "{") - (match[0] == "}")
        if depth > limits.NESTING:
            message = f"braces are nested deeper than the limit of {limits.NESTING}"
            raise Problem("limit", message, "remove some of them")
    return 0
