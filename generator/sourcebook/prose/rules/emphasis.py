"""`是**{{ a.b }}**的`: emphasis around one of our marks, in text that has no spaces.

CommonMark starts no emphasis between a letter and punctuation. Our marks are typed with
punctuation but stand for words, so here they count as letters.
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
