"""Rich text as plain text, so that a footnote mark or a struck figure never joins a number."""

import re
from typing import TypeAlias
from xml.etree.ElementTree import Element

from sourcebook.records.readers.bibliographies.source_text import raised_or_lowered

Runs: TypeAlias = list[tuple[str, Element | None]]  # Pieces of text, each with its font if any.

_ESCAPED = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")
_MARKS = {"superscript": "^", "subscript": "_"}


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
        mark, core = _MARKS.get(_setting(font, "vertAlign")), piece.strip()
        if mark and core and not text[-1:].isalpha():
            piece = piece.replace(core, raised_or_lowered(core, mark, in_formula=True))
        text += piece
    return re.sub("\r\n?", "\n", _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text))


def _setting(font: Element | None, name: str) -> str:
    found = None if font is None else font.find("{*}" + name)
    return "" if found is None else found.get("val", "true")
