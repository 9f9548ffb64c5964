"""Helpers shared by the inline rules."""

from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline

# Chinese, Japanese and Korean letters, as ranges for a regular expression's character class.
CJK = "\u1100-\u11ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f"
CJK += "\U00020000-\U000323af"
# A letter or digit of a script that puts spaces between its words.
SPACED_LETTER = rf"[^\W_{CJK}]"


def push_mark(state: StateInline, silent: bool, kind: str, inner: str, end: int) -> bool:
    """Add a token for the text up to `end`, and record its offsets, which markdown-it does not."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content = inner
        token.markup = state.src[state.pos : end]
        token.meta = {"offset": state.pos, "end": end}
    state.pos = end
    return True


def with_span(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    """Run one of markdown-it's rules, and record its token's offsets as `push_mark` does."""
    start, count = state.pos, len(state.tokens)
    if not rule(state, silent):
        return False
    # The rule may first have pushed a token for the text before the match. Skip that one.
    for token in state.tokens[count : count + 2]:
        if token.type != "text":
            token.meta |= {"offset": start, "end": state.pos}
            break
    return True
