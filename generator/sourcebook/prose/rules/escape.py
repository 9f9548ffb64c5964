"""A backslash before `{{` or `[@` keeps both characters as text, not only the first."""

from markdown_it.rules_inline import StateInline


def escaped_opening(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith(("\\{{", "\\[@"), state.pos, state.posMax):
        return False
    if not silent:
        state.push("text_special", "", 0).content = state.src[state.pos + 1 : state.pos + 3]
    state.pos += 3
    return True
