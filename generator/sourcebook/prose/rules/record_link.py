"""The rule for links to records: `[[id]]` and `[[id|text]]`."""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

# `[[1]](url)` is an ordinary link with brackets in its text.
RECORD_LINK = re.compile(r"\[\[([^\[\]]++)\]\](?!\(\S*\))")


def record_link(state: StateInline, silent: bool) -> bool:
    # markdown-it scans a link's text in silent mode. A match there would make it reject the link.
    match = None if silent else RECORD_LINK.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "record", match[1].strip(), match.end()))
