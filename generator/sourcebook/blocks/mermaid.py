"""The `mermaid` block: Mermaid as written, with optional `%%| id:` and `%%| caption:` lines."""

import re
from dataclasses import replace

from sourcebook.base.diagnostics import Log, Place
from sourcebook.base.located import Keys, Locator, Origin, Raw
from sourcebook.base.shapes import Options
from sourcebook.blocks.context import CAPTION_KEYS, Body, Context
from sourcebook.blocks.drawing import draw
from sourcebook.prose.nodes import Diagram, Fence, Node

_OPTION = re.compile(r"""\s*%%\| *([\w-]*) *:? *(["']?)(.*)\2\s*""")


def build(fence: Fence, context: Context) -> Node | None:
    lines = fence.body.splitlines(keepends=True)
    body, count = _options(fence, lines, context.log)
    source = "".join(lines[count:])
    place = fence.spot.place
    diagram: list[Node] = []
    with context.log.catching(place):
        diagram.append(
            Diagram([], source, draw(source, replace(place, line=place.line + count + 1)))
        )
    return body.captioned("Figure", diagram, context)


def _options(fence: Fence, lines: list[str], log: Log) -> tuple[Body, int]:
    """The leading options and the number of their lines. A caption may hold a colon unquoted."""
    file = fence.spot.origin.locator
    given: dict[str, Raw] = {}
    places: dict[Keys, Place] = {}
    count = 0
    while count < len(lines) and (match := _OPTION.fullmatch(lines[count])):
        count += 1
        given[match[1]] = match[3].strip()
        places[(match[1],)] = Place(file.path, fence.spot.line + count)
    origin = Origin(Locator(file.path, file.text, lambda: places))
    return Body(Options(CAPTION_KEYS).read(given, origin, log), origin, fence, True), count
