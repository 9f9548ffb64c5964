"""Ids in the SVG of diagrams and charts."""

import re

from sourcebook.prose.nodes import DRAWING_ID


def with_own_ids(svg: str) -> str:
    """Prefix each id with DRAWING_ID and drop repeated ids, so that drawings can share a page."""
    seen: set[str] = set()

    def define(match: re.Match[str]) -> str:
        is_new = match[1] not in seen
        seen.add(match[1])
        return f' id="{own(match[1])}"' if is_new else ""

    def own(name: str) -> str:
        return name if name.startswith(DRAWING_ID) else f"{DRAWING_ID}-{name}"

    svg = re.sub(r' id="([^"]*)"(?=[^<>]*>)', define, svg)
    references = r'(url\(#|href="#|aria-(?:labelled|described)by=")([^)"]+)'
    return re.sub(references, lambda m: m[1] + own(m[2]) if m[2] in seen else m[0], svg)
