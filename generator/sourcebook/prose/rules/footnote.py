"""The rule for `[^label]`. It matches undefined labels too, so that they can be reported."""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

_MARK = re.compile(r"\[\^([^\s\[\]]++)\](?!\(\S*\))")


def footnote_mark(state: StateInline, silent: bool) -> bool:
    match = None if silent else _MARK.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "footnote", match[1], match.end()))
