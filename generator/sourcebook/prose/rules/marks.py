"""What our inline rules share."""

from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline

# Chinese, Japanese and Korean letters, for a character class. No space parts them from a mark.
CJK = "\u1100-\u11ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
CJK += "\U00020000-\U000323af"
# A letter or digit of a script that puts spaces between its words.
SPACED_LETTER = rf"[^\W_{CJK}]"


def push_mark(state: StateInline, silent: bool, kind: str, inner: str, end: int) -> bool:
    """Make a token of the text up to `end`. Inline tokens have no place, so its span is noted."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content = inner
        token.markup = state.src[state.pos : end]
        token.meta = {"offset": state.pos, "end": end}
    state.pos = end
    return True


def with_span(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    """Run one of the library's rules, and note the span of its token as `push_mark` does."""
    start, count = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    # The text that stood before the match may have become a token first.
    for token in state.tokens[count : count + 2]:
        if token.type != "text":
            token.meta |= {"offset": start, "end": state.pos}
            break
    return True
