"""The rule for cross-references: `@sec-id`, `@tbl-id` and `@fig-id`."""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import CJK, SPACED_LETTER, push_mark

# `张三@sec-urity.org` is an e-mail address.
_CROSS_REFERENCE = re.compile(
    rf"(?<!{SPACED_LETTER})(?<!/)(?!(?<=[{CJK}])@[a-z0-9-]++\.[a-z]{{2}})"
    r"@((?:sec|tbl|fig)-[\w-]*[^\W_])"
)
_WORD_BREAK = re.compile(rf"(?<=[{CJK}])|(?=[{CJK}])")
_LONGEST_ID = 100


def cross_reference(state: StateInline, silent: bool) -> bool:
    match = _CROSS_REFERENCE.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "cross_reference", match[1], match.end()))


def possible_ids(typed: str) -> list[str]:
    """The prefixes of `typed` that could be an id, longest first.

    Chinese and Japanese put no space after an id (`tbl-z所示`), so any CJK letter may end it.
    """
    ends = {match.start() for match in _WORD_BREAK.finditer(typed[:_LONGEST_ID])} - {0}
    return [typed[:end] for end in sorted(ends | {len(typed)}, reverse=True)]
