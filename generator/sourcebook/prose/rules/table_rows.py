"""Flags table rows with more cells than the header. markdown-it silently drops the extra cells."""

import re

from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_block.table import escapedSplit, getLine

_CODE = re.compile(r"`[^`]*`")
_OURS_WITH_PIPE = re.compile(r"\[\[[^\[\]|]*(?<!\\)\|[^\[\]]*\]\]|\{\{[^{}|]*(?<!\\)\|[^{}]*\}\}")


def checked_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    first_token = len(state.tokens)
    if not table(state, start, end, silent):
        return False
    width = _width(getLine(state, start + 1))
    for token in state.tokens[first_token:]:
        if token.type == "tr_open" and token.map:
            line = getLine(state, token.map[0])
            is_cut = _width(line) > width or _OURS_WITH_PIPE.search(_CODE.sub("", line))
            token.meta = {"is_cut": bool(is_cut)}
    return True


def _width(line: str) -> int:
    """The number of cells, without empty ones at the end."""
    return len(escapedSplit(line.strip().removeprefix("|").rstrip("| \t")))
