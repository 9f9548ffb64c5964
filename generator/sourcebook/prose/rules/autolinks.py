"""Turns bare URLs into links as GitHub does, but ends a URL at `[@`, `[^`, `[[` or `{{`."""

import re
from functools import partial

from markdown_it import MarkdownIt
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

_UP_TO_OURS = re.compile(r"(?:://|www\.)\S{0,2000}?(?=\[[@^\[]|\{\{)")


def autolinks(parser: MarkdownIt) -> None:
    gfm_autolink_plugin(parser)
    ruler = parser.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    for name in ("gfm_autolink_www", "gfm_autolink_protocol"):
        ruler.at(name, partial(_bounded, rules[name]))


def _bounded(rule: RuleFuncInlineType, state: StateInline, silent: bool) -> bool:
    end = state.posMax
    if match := _UP_TO_OURS.match(state.src, state.pos, end):
        state.posMax = match.end()
    found = rule(state, silent)
    state.posMax = end
    return found
