"""A backslash before `{{` or `[@` keeps both characters as text, not only the first."""

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark


def escaped_opening(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith(("\\{{", "\\[@"), state.pos, state.posMax):
        return False
    opening = state.src[state.pos + 1 : state.pos + 3]
    return push_mark(state, silent, "text_special", opening, state.pos + 3)
