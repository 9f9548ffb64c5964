"""A cell's text, in which raised, lowered and struck characters never join a number."""

import re
from typing import TypeAlias
from xml.etree.ElementTree import Element

Runs: TypeAlias = list[tuple[str, Element | None]]  # Pieces of text, each with its font if any.

_ESCAPED = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")
_SCRIPTS = {
    "superscript": ("^", str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")),
    "subscript": ("_", str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")),
}


def runs_of(item: Element) -> Runs:
    """The pieces of a string item, without its pronunciation guides."""
    runs = [(run.findtext("{*}t", ""), run.find("{*}rPr")) for run in item.iterfind("{*}r")]
    return [(item.findtext("{*}t", ""), None), *runs]


def joined(runs: Runs, cell_font: Element | None) -> str:
    """10 with a raised 6 is `10⁶`. After a letter nothing changes: `m2`, `CO2`."""
    text = runs[0][0]
    styled = [(piece, cell_font if font is None else font) for piece, font in runs[1:]]
    kept = [run for run in styled if _setting(run[1], "strike") not in ("1", "true")]
    for piece, font in kept if any(piece.strip() for piece, _ in kept) else styled:
        script = _SCRIPTS.get(_setting(font, "vertAlign"))
        if script and not text[-1:].isalpha() and piece.strip() not in ("st", "nd", "rd", "th"):
            piece = script[0] * piece.strip()[:1].isalpha() + piece.translate(script[1])
        text += piece
    return re.sub("\r\n?", "\n", _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text))


def _setting(font: Element | None, name: str) -> str:
    found = None if font is None else font.find("{*}" + name)
    return "" if found is None else found.get("val", "true")
