"""`[@id]`, `[@a; @b]` and `[@a, p. 12]`"""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

# `[@handle](url)` is an ordinary link, and `[@sec-scope]` a cross-reference in brackets.
CITATION = re.compile(r"\[(@(?!(?:sec|tbl|fig)-)[^\s\[\]][^\[\]]*+)\](?!\(\S*\))")


def citation(state: StateInline, silent: bool) -> bool:
    match = None if silent else CITATION.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "citation", match[1].strip(), match.end()))
