"""TeX between `$…$`, `$$…$$`, `\\(…\\)` or `\\[…\\]` is kept as typed, not read as Markdown."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from sourcebook.prose.rules.marks import CJK, SPACED_LETTER, push_mark

_BODY = r"((?:[^$\\]|\\.)++)"
# Pandoc's rule: no space inside either dollar, and no digit after the second. Here a value may
# not follow it either, since `${{ a.low }}-${{ a.high }}` gives prices.
_INLINE = re.compile(rf"(?<!\$)\$(?!\s){_BODY}(?<!\s)\$(?![0-9]|\{{\{{)", re.S)
_DISPLAY = re.compile(rf"(?<!\$)\$\${_BODY}\$\$(?![$0-9])", re.S)
_BACKSLASHED = re.compile(r"\\[(\[]((?:[^\\]|\\[^()\[\]])++)\\[)\]]")

_COMMAND = re.compile(r"\\[a-zA-Z]{2}")
_MARKDOWN = re.compile(r"(?<![\w^}])\{\{|\[[@^]|\[\[[^\W\d]|`|\]\([^()]*[./#]|</[a-z]")
_SENTENCE = re.compile(rf"[^\W\d_]{{2}}[,.;:]?\s+\w|\w[,.;:)]?\s+\(?[^\W\d_]{{2}}|[{CJK}]")
_FUNCTION = re.compile(r"\b(?:sin|cos|tan|log|ln|exp|max|min|mod|d[a-z])\b|[_^]\{?\w+")
_WHOLE_FORMULA = re.compile(r"(?![*/),.;:=]).*(?:[\w)\]}|!'%]|\^[*+-])", re.S)
_AMOUNTS = re.compile(r"[0-9][0-9.,]*+\w*+\s*[-–/,=(]\s*(?:[0-9.,]++|[A-Z]{1,3})")
_LETTER = re.compile(SPACED_LETTER)


def tex(state: StateInline, silent: bool) -> bool:
    src, start = state.src, state.pos
    if silent or src[start] not in "$\\":
        return False
    if match := _BACKSLASHED.match(src, start, state.posMax):
        is_tex = bool(_COMMAND.search(match[1]) or re.search(r"\w\^[\w{]", match[1]))
    elif match := _DISPLAY.match(src, start, state.posMax):
        is_tex = _looks_like_tex(match[1])
    elif match := _INLINE.match(src, start, state.posMax):
        # Dollars next to a letter are not TeX (`US$5`), unless the body starts like `H$_2$O`.
        touches = _LETTER.search(src[start - 1 : start] + src[match.end() : match.end() + 1])
        is_tex = _looks_like_tex(match[1]) and (not touches or match[1][0] in "\\^_")
    else:
        return False
    if not is_tex or _MARKDOWN.search(match[1]):
        return False
    return push_mark(state, silent, "tex", match[1], match.end())


def tex_block(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Keep the lines from `$$` to `$$` in one paragraph, or `+ b` would start a list."""
    opening = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("$$", opening) or state.is_code_block(start):
        return False
    last = start
    while state.src.find("$$", opening + 2, state.eMarks[last]) < 0:
        last += 1
        if last >= end or state.isEmpty(last) or state.sCount[last] < state.blkIndent:
            return False
        opening = state.bMarks[last] - 2
    text = state.getLines(start, last + 1, state.blkIndent, False).strip()
    match = _DISPLAY.match(text)
    if last == start or not match or not _looks_like_tex(match[1]) or _MARKDOWN.search(match[1]):
        return False
    if not silent:
        state.line = last + 1
        state.push("paragraph_open", "p", 1).map = [start, state.line]
        inline = state.push("inline", "", 0)
        inline.content, inline.map, inline.children = text, [start, state.line], []
        state.push("paragraph_close", "p", -1)
    return True


def _looks_like_tex(body: str) -> bool:
    """Reject prose that fits Pandoc's rule for TeX, such as `($/kW) and ($/MWh)`."""
    body = body.strip()
    if _COMMAND.search(body):
        return True
    if _SENTENCE.search(_FUNCTION.sub("x", body)) or _AMOUNTS.fullmatch(body):
        return False
    return bool(_WHOLE_FORMULA.fullmatch(body.rstrip(".,"))) and body not in ("and", "or", "to")
