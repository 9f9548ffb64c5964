"""Other tools' syntax, which would otherwise be published as stray text."""

import re

from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import push_mark

_FOREIGN = re.compile(
    r"(?P<shortcode>\{\{[<%][^{}]*?[>%]\}\})"
    r"|(?P<jinja>\{%[^{}]*?%\})"
    r"|(?P<role>\{[a-z][\w:-]*\}`[^`\n]+`)"
    r"|(?P<latex>\\(?:cite[pt]?|ref|autoref)\{[^{}\n]+\})"
    r"|(?P<directive>^:::+ *\{?\.?[a-z][^\n]*)"
    r"|(?P<pandoc>\[(?:-|[a-z.]+(?: [a-z.]+){0,2} )@(?!(?:sec|tbl|fig)-)[^\[\]\n]+\](?![(\[]))",
    re.M,
)
# What each form is, and the form to use here.
ADVICE = {
    "shortcode": ("a shortcode", "write {{ record.field }} for a value, or a table or chart block"),
    "jinja": ("a Jinja tag", "write {{ record.field }} for a value, and a table block for a loop"),
    "role": ("a MyST role", "write [@key] to cite, and @sec-id, @tbl-id or @fig-id to refer"),
    "latex": ("a LaTeX command", "write [@key] to cite, and @sec-id, @tbl-id or @fig-id to refer"),
    "directive": (
        "a MyST or Quarto directive",
        "write `!!! note`, or a table, stack or chart block",
    ),
    "pandoc": ("a Pandoc citation", "put the words before the bracket: see [@key, p. 12]"),
    "unclosed": ("never closed", r"end it with }}, or write \{{ to keep it as text"),
}


def foreign(state: StateInline, silent: bool) -> bool:
    match = None if silent else _FOREIGN.match(state.src, state.pos, state.posMax)
    return bool(match and push_mark(state, silent, "foreign", match.lastgroup or "", match.end()))
