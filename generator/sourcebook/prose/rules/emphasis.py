"""Allows emphasis around Sourcebook's syntax in text without spaces: `是**{{ a.b }}**的`.

CommonMark does not start emphasis between a letter and punctuation. A value or a citation starts
with punctuation but is shown as words, so this rule treats it as a letter.
"""

import re

from markdown_it.rules_inline import StateInline
from markdown_it.rules_inline.emphasis import tokenize

from sourcebook.prose.rules.marks import CJK

_OPENS = re.compile(rf"(?<=[{CJK}])\*++(?:\{{\{{|\[[\[@]|@)")
_CLOSES = re.compile(rf"\*++[{CJK}]")


def emphasis(state: StateInline, silent: bool) -> bool:
    start, count = state.pos, len(state.delimiters)
    last = state.tokens[-1].type if state.tokens and not state.pending else ""
    if not tokenize(state, silent):
        return False
    opens = _OPENS.match(state.src, start)
    closes = last in ("value", "record", "citation", "mention") and _CLOSES.match(state.src, start)
    for delimiter in state.delimiters[count:]:
        delimiter.open |= bool(opens)
        delimiter.close |= bool(closes)
    return True
