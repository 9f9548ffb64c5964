"""The rule for values: `{{ expression }}`."""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

VALUE = re.compile(r'\{\{((?:"[^"\n]*+"|[^{}])*+)\}\}')
SHORTCODE = re.compile(r"\{\{[<%][^{}]*?[>%]\}\}")


def value(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{{", state.pos) or state.src.startswith("{{{", state.pos):
        return False
    shortcode = SHORTCODE.match(state.src, state.pos, state.posMax)
    if not shortcode and (match := VALUE.match(state.src, state.pos, state.posMax)):
        return push_mark(state, silent, "value", match[1].strip(), match.end())
    # Kept as text, for `foreign.py` to report.
    end = shortcode.end() if shortcode else state.pos + 2
    if not silent:
        state.pending += state.src[state.pos : end]
    state.pos = end
    return True
