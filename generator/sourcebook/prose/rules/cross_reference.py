"""`@sec-id`, `@tbl-id` and `@fig-id`"""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

_CROSS_REFERENCE = re.compile(r"(?<![^\W_])(?<!/)@((?:sec|tbl|fig)-[\w-]*[^\W_])")


def cross_reference(state: StateInline, silent: bool) -> bool:
    match = _CROSS_REFERENCE.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "cross_reference", match[1], match.end()))
