"""`{{ expression }}`"""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

VALUE = re.compile(r'\{\{((?:"[^"\n]*+"|[^{}])*+)\}\}')


def value(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("{{", state.pos) or state.src.startswith("{{{", state.pos):
        return False
    if match := VALUE.match(state.src, state.pos, state.posMax):
        return push_mark(state, silent, "value", match[1].strip(), match.end())
    return push_mark(state, silent, "foreign", "unclosed", state.pos + 2)
