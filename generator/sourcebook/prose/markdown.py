"""The Markdown dialect: CommonMark, GitHub's and Material's additions, and our rules."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, image, link
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote.index import footnote_def

from sourcebook.base import limits
from sourcebook.prose.rules.autolinks import autolinks
from sourcebook.prose.rules.boxes import box
from sourcebook.prose.rules.citation import citation
from sourcebook.prose.rules.cross_reference import cross_reference
from sourcebook.prose.rules.escape import escaped_opening
from sourcebook.prose.rules.footnote import footnote_mark
from sourcebook.prose.rules.foreign import foreign
from sourcebook.prose.rules.record_link import record_link
from sourcebook.prose.rules.table_rows import checked_table
from sourcebook.prose.rules.value import value

# The library stops at every character that any plugin might want, and at each `w`.
_RULE_STARTS = re.compile(r"[\n!&*:<@\[\\\]_`{~]|www\.")


@cache
def markdown_parser(allows_html: bool) -> MarkdownIt:
    options = {
        "html": allows_html,
        "tasklists": True,
        "alerts": True,
        "maxNesting": limits.NESTING + 1,
    }
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(deflist_plugin).use(autolinks)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.at("table", checked_table, {"alt": interrupts[:2]})
    parser.block.ruler.before("table", "box", box, {"alt": interrupts})
    parser.block.ruler.before("reference", "footnote", footnote_def, {"alt": interrupts[:2]})
    for rule in (escaped_opening, foreign, value, cross_reference):
        parser.inline.ruler.before("escape", rule.__name__, rule)
    for rule in (record_link, citation, footnote_mark):
        parser.inline.ruler.before("link", rule.__name__, rule)
    parser.inline.ruler.at("link", _link_with_offset)
    parser.inline.terminator_re = _RULE_STARTS
    return parser


def _link_with_offset(state: StateInline, silent: bool) -> bool:
    """The library's links and pictures, with the offset that a diagnostic needs."""
    start, count = state.pos, len(state.tokens)
    if not (link(state, silent) or image(state, silent)):
        return False
    for token in state.tokens[count : count + 2]:
        if token.type in ("link_open", "image"):
            token.meta.setdefault("offset", start)
    return True
