"""Material's `!!! note`, `??? note` and `=== "Tab"`: a marker line over an indented body."""

import re

from markdown_it.rules_block import StateBlock

_ADMONITION = re.compile(r'(!!!|\?\?\?\+?) *([A-Za-z][\w-]*)(?:[\w -]*"(.*)"|(?: +(.*))?) *')
_TAB = re.compile(r'(===[!+]?) +()"(.*)"() *')


def box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    line = state.src[state.bMarks[start] + state.tShift[start] : state.eMarks[start]]
    match = _ADMONITION.fullmatch(line) or _TAB.fullmatch(line)
    if not match or state.is_code_block(start):
        return False
    if silent:
        return True
    marker, kind, quoted_title, bare_title = match.groups()
    indent, last = state.sCount[start], start
    body_indent = indent + 4
    for number in range(start + 1, end):
        if not state.isEmpty(number):
            if state.sCount[number] < indent + 2:
                break
            body_indent, last = min(body_indent, state.sCount[number]), number

    name = "admonition" if kind else "tab"
    opening = state.push(f"{name}_open", "div", 1)
    opening.markup, opening.info, opening.map = marker, kind.lower(), [start, last + 1]
    title = state.push("inline", "", 0)
    title.content = bare_title or kind.capitalize() if quoted_title is None else quoted_title
    title.map, title.children = [start, start + 1], []
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = body_indent, last + 1
    state.md.block.tokenize(state, start + 1, last + 1)
    state.blkIndent, state.lineMax = outer
    state.push(f"{name}_close", "div", -1)
    state.line = last + 1
    return True
