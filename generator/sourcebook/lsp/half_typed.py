"""Works out what the end of an unfinished expression stands for. The parser needs a whole one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal, NamedTuple

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.scanner import TEXT

_TOKEN = re.compile(
    rf"""{TEXT.pattern}|(?P<open>["'“].*)|(?P<name>\w[\w/-]*)|[!<>]=|\S""", re.DOTALL
)
_NUMBER = re.compile(r"(?<![\w.-])-?[0-9][0-9,.]* +$")
_WORDS = ("and", "or", "not", "in", "assert")
SAMPLE = 3  # How many records or rows stand for all of them.


class Ending(NamedTuple):
    """The last word of an expression, and what may stand there.

    | kind       | as in                 | subject       |
    | value      | `1 + bi`              |               |
    | operator   | `a > 1 W an`          |               |
    | key        | `birch.po`            | `birch`       |
    | quoted key | `birch["TD`           | `birch`       |
    | id         | `record("bi`          |               |
    | text       | `fuel = "Co`          | `fuel`        |
    | filter     | `birch.power | ro`    |               |
    | unit       | `birch.power | to("k` | `birch.power` |
    | amount     | `birch.power > 2 k`   | `birch.power` |
    """

    kind: Literal[
        "value", "operator", "key", "quoted key", "id", "text", "filter", "unit", "amount"
    ]
    word: str
    subject: str
    within: tuple[str, ...]  # The paths whose rows are in scope, outermost first.


@dataclass
class _Bracket:
    """The whole expression, or a bracket that is still open."""

    start: int  # Of its present item.
    function: str = ""
    rows: str = ""  # For a selector, the path before it.
    path: int | None = None  # Where the path that is being read starts.
    compared: str = ""  # The path before the last operator.
    filtered: str = ""  # All before the last `|`.


def ending_of(text: str) -> Ending:
    tokens = list(_TOKEN.finditer(text))
    is_unfinished = tokens and tokens[-1].lastgroup and tokens[-1].end() == len(text)
    last = tokens.pop() if is_unfinished else None
    word, head = (last[0], text[: last.start()]) if last else ("", text)
    brackets = _open_brackets(text, tokens)
    inner, outer = brackets[-1], brackets[-2:][0]
    within = tuple(one.rows for one in brackets if one.rows)
    if last and last["open"]:
        if inner.function == "to":
            return Ending("unit", word[1:], outer.filtered, within)
        if inner.function == "record":
            return Ending("id", word[1:], "", within)
        if inner.rows and head.rstrip().endswith("["):
            return Ending("quoted key", word[1:], inner.rows, within[:-1])
        return Ending("text", word[1:], inner.compared or outer.compared, within)
    if head.endswith(".") and inner.path is not None:
        return Ending("key", word, head[inner.path : -1], within)
    if head.rstrip().endswith("|"):
        return Ending("filter", word, "", within)
    if _NUMBER.search(head):
        return Ending("amount", word, inner.compared, within)
    follows_value = inner.path is not None or head.rstrip().endswith((")", "]", '"', "'"))
    return Ending("operator" if follows_value else "value", word, "", within)


def _open_brackets(text: str, tokens: list[re.Match[str]]) -> list[_Bracket]:
    brackets, previous, end = [_Bracket(0)], "", 0
    for token in tokens:
        top, symbol, touches = brackets[-1], token[0], token.start() == end
        path = "" if top.path is None else text[top.path : end]
        if token["name"] and symbol not in _WORDS:
            top.path = top.path if previous == "." and touches else token.start()
        elif symbol in ("(", "["):
            name = path if touches else ""
            top.path = top.path if name else None
            is_call = symbol == "("
            brackets.append(_Bracket(token.end(), name * is_call, name * (not is_call)))
        elif symbol in (")", "]"):
            del brackets[max(len(brackets) - 1, 1) :]
        elif symbol == ",":
            if top.function in ("highest", "lowest"):
                top.rows = text[top.start : end].strip()
            top.start, top.path, top.compared = token.end(), None, ""
        elif symbol != ".":
            top.path, top.compared = None, path or top.compared
            if symbol == "|":
                top.filtered = text[top.start : end].removeprefix("assert ").strip()
        previous, end = symbol, token.end()
    return brackets


def scopes_of(
    ending: Ending, evaluator: Evaluator, outer: list[Cursor], most: int = SAMPLE
) -> list[Cursor]:
    """Some of the rows whose fields the ending may name directly."""
    for path in ending.within:
        found = followed(path, evaluator, outer, most)
        rows = [row for one in found for row in evaluator.paths.spread(one)][:most]
        outer = [row._replace(outer=outer[0] if outer else None) for row in rows]
    return outer


def followed(
    path: str, evaluator: Evaluator, scopes: list[Cursor], most: int = SAMPLE
) -> list[Cursor]:
    """Where a path leads from each scope. Nowhere, if it has a mistake."""
    found: list[Cursor] = []
    starts: Sequence[Cursor | None] = scopes
    for scope in starts or [None]:
        with suppress(Problem):
            found += evaluator.follow(InputText("", path), scope)[0]
        if len(found) >= most:
            break
    return found[:most]
