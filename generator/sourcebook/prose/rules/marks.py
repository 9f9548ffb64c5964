"""What our inline rules share."""

from markdown_it.rules_inline import StateInline


def push_mark(state: StateInline, silent: bool, kind: str, inner: str, end: int) -> bool:
    """Make a token of the text up to `end`. Inline tokens have no place, so its offset is noted."""
    if not silent:
        token = state.push(kind, "", 0)
        token.content = inner
        token.markup = state.src[state.pos : end]
        token.meta = {"offset": state.pos}
    state.pos = end
    return True
