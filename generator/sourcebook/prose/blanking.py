"""Masks the Markdown syntax that was parsed, so that `foreign.py` searches only plain text."""

from collections.abc import Iterable, Iterator

from markdown_it.token import Token


def blanked(source: str, tokens: Iterable[Token]) -> str:
    """Mask `source` without changing its length.

    Code becomes backticks. Escapes, URLs, HTML tags and Sourcebook's own syntax become NUL.
    """
    parts, done = [], 0
    for start, end, filler in sorted(_understood(tokens, 0)):
        start = max(start, done)
        parts += [source[done:start], filler * (end - start)]
        done = max(end, done)
    return "".join(parts) + source[done:]


def _understood(tokens: Iterable[Token], shift: int) -> Iterator[tuple[int, int, str]]:
    for token in tokens:
        # A backslash before a letter escapes nothing.
        if "end" not in token.meta or (token.info == "escape" and token.content == token.markup):
            continue
        start, end = token.meta["offset"] + shift, token.meta["end"] + shift
        if token.type == "image":
            yield from _understood(token.children or (), start + 2)
            yield from ((start, start + 2, "\0"), (start + 2 + len(token.content), end, "\0"))
        elif "text_end" in token.meta:
            yield from ((start, start + 1, "\0"), (token.meta["text_end"] + shift, end, "\0"))
        elif token.type != "hardbreak":
            yield start, end, "`" if token.type == "code_inline" else "\0"
