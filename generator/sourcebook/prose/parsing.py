"""Parses Markdown into nodes, by way of markdown-it's tokens."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.spans import InputText
from sourcebook.prose import nodes as n
from sourcebook.prose.block_tokens import Footnote, TokenReader
from sourcebook.prose.markdown import markdown_parser
from sourcebook.prose.math.reading import NO_MATH, MathOptions
from sourcebook.prose.simple import simple_blocks


@dataclass(frozen=True, slots=True, eq=False)
class Prose:
    """Parsed Markdown. Values, citations and record links are still unresolved `Mark` nodes."""

    blocks: Sequence[n.Block]
    footnotes: Mapping[str, Footnote] = field(default_factory=dict)  # By label, in lower case.
    abbreviations: Sequence[n.Abbreviation] = ()  # One for each line that explains one.


def parse_blocks(
    written: InputText,
    log: Log,
    sources: Collection[str] = (),
    math: MathOptions = NO_MATH,
    *,
    in_record: bool = False,
) -> Prose:
    """Parse a chapter's body, or Markdown from a record, where HTML is text and fences are code.

    `sources` are the ids of the sources. `@a` is a citation if `a` is one, and else plain text.
    """
    reader = TokenReader(written, log, math, in_record)
    tokens = markdown_parser(allows_html=not in_record).parse(
        written.text, {"sources": sources, "math": math}
    )
    try:
        return Prose(reader.blocks(iter(tokens)), reader.footnotes, reader.abbreviations)
    except Problem as problem:
        log.add(problem, reader.lines(reader.line, reader.line + 1))
        return Prose([n.Paragraph([n.Text(written.text)])])


def parse_notes(
    written: InputText, log: Log, sources: Collection[str] = (), math: MathOptions = NO_MATH
) -> Prose:
    """Like `parse_blocks` for a record, but much faster for the plain text of most notes."""
    blocks = simple_blocks(
        written,
        lambda part: parse_inline(part, log, sources, math, in_record=True),
        lambda part: parse_blocks(part, log, sources, math, in_record=True).blocks,
    )
    if blocks is None:
        return parse_blocks(written, log, sources, math, in_record=True)
    return Prose(blocks)


def parse_inline(
    written: InputText,
    log: Log,
    sources: Collection[str] = (),
    math: MathOptions = NO_MATH,
    *,
    in_record: bool = False,
) -> list[n.Inline]:
    """Parse one line, such as a caption."""
    text, whole = written.text.strip(), written.at(*written.whole)
    try:
        tokens = markdown_parser(allows_html=False).parseInline(
            text, {"sources": sources, "math": math}
        )
        return TokenReader(written, log, math, in_record).inlines(tokens[0], whole)
    except Problem as problem:
        log.add(problem, whole)
        return [n.Text(written.text, origin=whole)]
