"""HTML tags such as `<b>` in the labels of a `mermaid` fence.

A PDF cannot hold HTML labels, so merman draws SVG text, in which it would print the tags. Each tag
is swapped for a private-use character before drawing, and that for a style afterwards.
"""

import re

_STYLES = {
    "b": "font-weight:bold",
    "strong": "font-weight:bold",
    "i": "font-style:italic",
    "em": "font-style:italic",
    "u": "text-decoration:underline",
    "s": "text-decoration:line-through",
    "code": "font-family:monospace",
    "small": "font-size:80%",
    "sub": "font-size:75%;baseline-shift:sub",
    "sup": "font-size:75%;baseline-shift:super",
}
_OPENING = {name: chr(0xF700 + at) for at, name in enumerate(_STYLES)}
_CLOSING = {name: chr(0xF720 + at) for at, name in enumerate(_STYLES)}
_NAMES = {mark: name for marks in (_OPENING, _CLOSING) for name, mark in marks.items()}
_MARK = re.compile(f"([{''.join(_NAMES)}])")
_PAIR = re.compile(rf"<({'|'.join(_STYLES)})>(.*?)</\1>", re.I)


def tags_as_marks(source: str) -> str:
    def mark(pair: re.Match[str]) -> str:
        name = pair[1].lower()
        return _OPENING[name] + tags_as_marks(pair[2]) + _CLOSING[name]

    return _PAIR.sub(mark, source)


def marks_as_styles(svg: str) -> str:
    open_tags: list[str] = []  # A tag stays open across the lines of a wrapped label.

    def restyle(text: re.Match[str]) -> str:
        parts = []
        for part in filter(None, _MARK.split(text[0])):
            if (name := _NAMES.get(part)) is None:
                style = ";".join(_STYLES[tag] for tag in open_tags)
                parts.append(f'<tspan style="{style}">{part}</tspan>' if style else part)
            elif part == _OPENING[name]:
                open_tags.append(name)
            elif name in open_tags:
                open_tags.remove(name)
        return "".join(parts)

    def in_text(element: re.Match[str]) -> str:
        return re.sub(r"(?<=>)[^<]+", restyle, element[0])

    if not _MARK.search(svg):
        return svg
    return _MARK.sub("", re.sub(r"<text\b[^>]*(?<!/)>.*?</text>", in_text, svg, flags=re.S))
