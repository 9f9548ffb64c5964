"""Computes the offsets of tokens. markdown-it gives only the line numbers of blocks."""

import re
from collections.abc import Sequence

from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

_LINE_END = re.compile(r"[^\n]*\n?[ \t]*")


def note_column(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """A block rule that never matches. It records the column at which the next token starts.

    That is after the markers of enclosing blocks: 4 for the heading in `> - # Title`.
    """
    start = state.bMarks[line] + state.tShift[line]
    line_start = state.eMarks[line - 1] + 1 if line else 0
    state.env.setdefault("columns", {})[len(state.tokens)] = line, start - line_start
    return False


def note_offsets(source: str, tokens: Sequence[Token], at: int = 0) -> None:
    """Put each token's start and end into its `meta["at"]`.

    The tokens follow one another without gaps. A text or emphasis token has the length of its
    content or markup. Most other tokens have their end in `meta["end"]`.
    """
    link_ends: list[int] = []
    run: Token | None = None  # The first of adjacent text tokens, which are merged into it later.
    for token in tokens:
        start, meta = at, token.meta
        if token.type == "link_open":
            link_ends.append(end := meta.get("end", at))
            at += source.startswith(("[", "<"), at)
        elif token.type == "link_close":
            at = end = link_ends.pop()
        elif "end" in meta:
            start, at = meta["offset"], (end := meta["end"])
            note_offsets(source, token.children or (), start + len("!["))
        elif token.type in ("softbreak", "hardbreak"):
            rest = _LINE_END.match(source, at)
            at = end = rest.end() if rest else at
        else:
            at = end = at + len(token.content if token.type == "text" else token.markup)
        meta["at"] = start, end
        run = (run or token) if token.type in ("text", "text_special") else None
        if run:
            run.meta["at"] = run.meta["at"][0], end
