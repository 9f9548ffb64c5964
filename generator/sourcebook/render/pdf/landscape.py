"""Decides where the pages on their side go.

Turning the paper ends a page. So a wide table waits, as a float does, until the text has filled
the page on which it is mentioned; Typst is asked where that is.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from sourcebook.render.pdf.engine import Engine
from sourcebook.render.pdf.source import call, content

_BLOCKS_AHEAD = 80
_PAGES_AHEAD = 3
_FULL = 0.75  # Of a page.
_LITTLE = 0.5


@dataclass(frozen=True)
class Block:
    markup: str
    sideways: tuple[str, ...] = ()  # What it has set aside.
    is_heading: bool = False
    is_ending: bool = False  # The sources of a section, which should not start a page.


def arranged(setup: str, body: list[Block], back: list[Block], engine: Engine) -> str:
    parts: list[str] = []
    while (first := next((at for at, one in enumerate(body) if one.sideways), None)) is not None:
        ahead = body[: first + _BLOCKS_AHEAD]
        is_last = len(ahead) == len(body)
        starts = _starts(setup, ahead + back * is_last, engine)
        if is_last and starts[len(body)] < _LITTLE:
            # Too little text for a page of its own: it stands around the tables.
            is_all = starts[-1] < 1
            kept = [part for one in body + back * is_all for part in (one.markup, *one.sideways)]
            parts.append(call("sideways", content(_joined(kept))))
            body, back = [], [] if is_all else back
        else:
            cut = _cut(ahead, starts, first)
            turned = [part for block in body[:cut] for part in block.sideways]
            parts += [
                *(one.markup for one in body[:cut]),
                call("sideways", content(_joined(turned))),
            ]
            body = body[cut:]
    return _joined([*parts, *(block.markup for block in body + back)])


def _starts(setup: str, blocks: Sequence[Block], engine: Engine) -> list[float]:
    """Where each block starts, and the last ends, in pages: 1.5 is halfway down the second."""
    marked = [part for block in blocks for part in ("#position", block.markup)]
    return engine.ask(setup + _joined([*marked, "#position"]))


def _cut(blocks: Sequence[Block], starts: Sequence[float], first: int) -> int:
    """How many blocks go before the paper turns."""
    fullest: dict[int, tuple[float, int]] = {}
    for cut in range(first + 1, len(blocks) + 1):
        if blocks[cut - 1].is_heading and cut < len(blocks):
            continue
        page, down = divmod(starts[cut], 1)
        # A block at the top of a page has left the one before as full as it gets.
        page, down = (page - 1, 1) if down < 0.01 else (page, down)
        is_awkward = cut < len(blocks) and blocks[cut].is_ending
        found = down - 0.1 * is_awkward, cut
        fullest[int(page)] = max(fullest.get(int(page), found), found)
    choices = list(fullest.values())[:_PAGES_AHEAD]
    return next((one for one in choices if one[0] >= _FULL), max(choices))[1]


def _joined(parts: Sequence[str]) -> str:
    return "\n\n".join(parts)
