"""Every node of parsed Markdown has a span that lies in its parent's and selects its own source."""

import html
import re
from urllib.parse import unquote

from hypothesis import given, settings
from hypothesis import strategies as st

from sourcebook.base.diagnostics import Log
from sourcebook.base.spans import InputText
from sourcebook.prose import nodes as n
from sourcebook.prose.parsing import parse_blocks, parse_notes

PIECES = [
    *("a", "word", "中文", "😀", "é", "a\tb", "x_y", "1.", "#", "-", "*", "**", "[", "]", "<", "!"),
    *("*em*", "**strong**", "***both***", "~~gone~~", "*a **b** c*", "`code`", "`` a`b ``"),
    *("&amp;", r"\*", r"\|", r"\{{", "<b>", "</b>", '<a href="a.md">', "$x^2$", "www.example.org"),
    *("[text](a.md)", '[*a* `b`](<a b.md> "T")', "![*alt* b](p.png)", "<https://example.org>"),
    *("https://example.org/a", "a@example.org", "[ref]", "[[birch]]", "[^n]", "@sec-a", "@review"),
    *("{{ a.b }}", "{{a.b}}", "[@review, p. 3]", "@review [p. 3]", "[{{ a.b }}](a.md)"),
]
lines = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map(" ".join)
breaks = st.sampled_from(["\n", "  \n", "\\\n", "\n   ", " \n"])
paragraphs = lines | st.tuples(lines, breaks, lines).map("".join)
leaves = st.one_of(
    paragraphs,
    st.sampled_from(["# {}", "### {} ###", "## {} {{#a}}", "{}\n===", "{0}\n: {0}"]).flatmap(
        lambda form: lines.map(form.format)
    ),
    st.tuples(lines, lines, lines).map(lambda cells: "| {} | {} |\n|---|--:|\n|{}|".format(*cells)),
    st.sampled_from(["---", "```\ncode\n```", "```table\nfrom: a\n```", "<p>\n<img src=a></p>"]),
)
# The prefix of a container's first line, and of its other lines.
CONTAINERS = [
    *(("> ", "> "), (">", ">"), ("> [!NOTE]\n> ", "> "), ("- ", "  "), ("-\t", "\t")),
    *(("1. ", "   "), ("- [x] ", "  "), ("[^n]: ", "    "), ("term\n:   ", "    ")),
    *(('!!! note "A *b*"\n    ', "    "), ("!!! tip\n\t", "\t"), ('=== "Tab"\n    ', "    ")),
]


def contained(inner):
    def indented(parts):
        (first, rest), blocks = parts
        return first + "\n\n".join(blocks).replace("\n", "\n" + rest)

    return st.tuples(st.sampled_from(CONTAINERS), st.lists(inner, min_size=1, max_size=2)).map(
        indented
    )


chapters = st.lists(st.recursive(leaves, contained, max_leaves=4), min_size=1, max_size=3).map(
    "\n\n".join
)
SHAPES = {
    n.Code: r"`.*`",
    n.Styled: r"[*_~].*[*_~]",
    n.Image: r"!\[.*[)\]]",
    n.Break: r"[ \t\\]*\n[ \t>]*",
    n.Rule: r"[-*_][-*_\s]*",
    n.Quote: r">.*",
    n.ListItem: r"([-*+]|[0-9]+[.)]).*",
    n.ItemList: r"([-*+]|[0-9]+[.)]).*",
    n.Admonition: r"(!!!|>).*",
    n.Tab: r"===.*",
    n.Tabs: r"===.*",
    n.Definition: r":.*",
    n.Fence: r"```table.*",
    n.Heading: r"#.*|.*[-=]",
}


def bare(text):
    """Without the marks of enclosing quotes and the white space, which a parser removes."""
    return re.sub(r"[\s>\\]", "", html.unescape(text))


def check(node, source, outer, may_lack=()):
    if type(node) in may_lack and not node.origin.path:
        return outer[0]
    span, starts = node.origin.span, InputText("", source).line_start
    start, end = (
        starts(span.line - 1) + span.column - 1,
        starts(span.end_line - 1) + span.end_column - 1,
    )
    typed, name = source[start:end], type(node).__name__
    assert outer[0] <= start <= end <= outer[1], (name, typed, source[slice(*outer)])
    if isinstance(node, n.Text):
        assert bare(typed) == bare(node.text) or node.text in ("Tip", "Note"), (name, typed)
    elif isinstance(node, n.CrossReference):
        assert typed == f"@{node.url}"
    elif isinstance(node, n.Html):
        assert bare(typed) == bare(node.html), (name, typed)
    elif isinstance(node, n.Link) and not isinstance(node, n.Image):
        assert re.fullmatch(r"\[.*[)\]]|<.*>", typed, re.S) or unquote(node.url).endswith(typed), (
            typed
        )
    elif type(node) in SHAPES:
        assert re.fullmatch(SHAPES[type(node)], typed, re.S), (name, typed)
    for branch in node.branches:
        done = start
        for child in getattr(node, branch):
            done = check(child, source, (done, end), may_lack)
    return end


def check_all(prose, source, may_lack=()):
    for blocks in (prose.blocks, *(one.blocks for one in prose.footnotes.values())):
        done = 0
        for block in blocks:
            done = check(block, source, (done, len(source)), may_lack)


@given(chapters)
@settings(max_examples=150)
def test_the_nodes_of_a_chapter(markdown):
    source = f"{markdown}\n\n[ref]: a.md\n"
    check_all(parse_blocks(InputText("a.md", source), Log(), ["review"]), source)


@given(chapters)
def test_the_nodes_of_a_record_s_notes(source):
    notes = parse_notes(InputText("a.md", source), Log(), ["review"])
    check_all(notes, source, may_lack=(n.Text, n.Styled, n.Code))
