"""`[[id]]` and `[[id|text]]`"""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

# `[[1]](url)` is an ordinary link with brackets in its text.
RECORD_LINK = re.compile(r"\[\[([^\[\]]++)\]\](?!\(\S*\))")


def record_link(state: StateInline, silent: bool) -> bool:
    # Unseen while a link's text is scanned, which would otherwise refuse to hold it.
    match = None if silent else RECORD_LINK.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "record", match[1].strip(), match.end()))
