"""Decides where the pages on their side go, by asking Typst how the text falls.

Turning the paper ends a page. So a wide table waits, as a float does, until the text has filled
the page that mentions it, and the rest of its section goes on under it as far as there is room.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sourcebook.render.pdf.engine import Engine
from sourcebook.render.pdf.source import call, content, string

_BLOCKS_AHEAD = 80
_PAGES_AHEAD = 3
# Shares of a page.
_LITTLE, _FULL, _BRIM = 0.5, 0.75, 0.88  # Past the brim, fuller looks no better.
_CLEAN_CUT = 0.25  # What it is worth to turn the paper at a heading.


@dataclass(frozen=True)
class FlowItem:
    markup: str
    section: str  # Its title.
    sideways: tuple[str, ...] = ()  # What it has set aside.
    is_heading: bool = False
    is_prose: bool = False  # Then it can stand in a column of any width.


def arranged(setup: str, body: list[FlowItem], back: list[FlowItem], engine: Engine) -> str:
    parts: list[str] = []
    while (first := next((at for at, one in enumerate(body) if one.sideways), None)) is not None:
        ahead, section = body[: first + _BLOCKS_AHEAD], body[first].section
        is_last = len(ahead) == len(body)
        starts = _starts(setup, ahead + back * is_last, engine)
        if is_last and starts[len(body)] < _LITTLE:
            # Too little text for a page of its own: it stands around the tables.
            is_all = starts[-1] < 1
            turned = [part for one in body + back * is_all for part in (one.markup, *one.sideways)]
            body, back = [], [] if is_all else back
        else:
            cut = _cut(ahead, starts, first)
            parts += [one.markup for one in body[:cut]]
            turned = [part for block in body[:cut] for part in block.sideways]
            rest = list(takewhile(lambda one: one.is_prose, _of_section(body[cut:], section)))
            left, right = _columns(setup, turned, rest[:_BLOCKS_AHEAD], engine)
            turned += [call("two-columns", _held(left), _held(right))] if left else []
            body = body[cut + len(left) + len(right) :]
        parts.append(_sideways(section, turned))
    return _joined([*parts, *(block.markup for block in body + back)])


def _of_section(blocks: Sequence[FlowItem], section: str) -> Iterable[FlowItem]:
    return takewhile(lambda one: one.section == section, blocks)


def _starts(setup: str, blocks: Sequence[FlowItem], engine: Engine) -> list[float]:
    """Where each block starts, and the last ends, in pages: 1.5 is halfway down the second."""
    marked = [part for block in blocks for part in ("#position", block.markup)]
    return engine.ask(setup + _joined([*marked, "#position"]))


def _cut(blocks: Sequence[FlowItem], starts: Sequence[float], first: int) -> int:
    """How many blocks go before the paper turns."""
    best: dict[int, tuple[float, int]] = {}
    section = blocks[first].section
    for cut in range(first + 1, len(blocks) + 1):
        following = blocks[cut] if cut < len(blocks) else None
        if following and blocks[cut - 1].is_heading:
            continue
        page, down = divmod(starts[cut], 1)
        # A block at the top of a page has left the one before as full as it gets.
        page, down = (page - 1, _BRIM) if down < 0.01 else (page, min(down, _BRIM))
        if blocks[cut - 1].section != section:
            down -= _CLEAN_CUT / 2
        elif following and following.is_heading and following.section == section:
            down += _CLEAN_CUT
        best[int(page)] = max(best.get(int(page), (down, cut)), (down, cut))
    choices = list(best.values())[:_PAGES_AHEAD]
    return next((one for one in choices if one[0] >= _FULL), max(choices))[1]


def _columns(
    setup: str, turned: list[str], blocks: list[FlowItem], engine: Engine
) -> tuple[list[FlowItem], list[FlowItem]]:
    """As many of the blocks as fit under the tables, in two columns of like height."""
    if not blocks:
        return [], []
    asked = [call("column-height", _held([one])) for one in blocks]
    room, *heights = engine.ask(setup + _sideways("", [*turned, "#room-left", *asked]))
    ends = [at for at, one in enumerate(blocks, 1) if not one.is_heading]
    for end in reversed(ends):
        tallest, middle = min(
            (max(sum(heights[:at]), sum(heights[at:end])), at) for at in ends if at <= end
        )
        if tallest <= room:
            return blocks[:middle], blocks[middle:end]
    return [], []


def _sideways(section: str, parts: Sequence[str]) -> str:
    return call("sideways", string(section), content(_joined(parts)))


def _held(blocks: Sequence[FlowItem]) -> str:
    return content(_joined([block.markup for block in blocks]))


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(parts)
