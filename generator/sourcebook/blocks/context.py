"""What every block needs from its surroundings, and what all blocks have in common."""

import re
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.located import Origin
from sourcebook.base.shapes import Options, Shape, Text
from sourcebook.base.yaml_text import parse_yaml
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.paths import Cursor
from sourcebook.expr.result import Result
from sourcebook.prose.nodes import Captioned, Fence, Node, Spot

CAPTION_KEYS: dict[str, tuple[Shape, str]] = {
    "id": (Text(), "The name that @tbl-… or @fig-… refers to."),
    "caption": (Text(), "The caption, in Markdown."),
}


class Context(Protocol):
    evaluator: Evaluator
    log: Log

    def inline(self, text: str, origin: Origin, scope: Cursor | None = None) -> list[Node]:
        """Inline Markdown, linked. With a `scope` it is the text of a table cell."""

    def shown(self, result: Result, spot: Spot, in_cell: bool) -> Node:
        """A result as readers see it."""


@dataclass(frozen=True)
class Body:
    """A block's checked settings."""

    options: dict[str, Any]
    origin: Origin
    fence: Fence
    is_sound: bool

    def captioned(
        self, noun: Literal["Table", "Figure"], children: list[Node], context: Context
    ) -> Captioned:
        """The numbered block. A faulty one is made too, so that references to it hold."""
        anchor = self.options.get("id", "")
        if not re.fullmatch(r"[\w.:-]*", anchor):
            hint = "use letters, digits and hyphens, starting with tbl- or fig-"
            context.log.error(
                "bad-block", self.origin.child("id").place, f'"{anchor}" is no id', hint
            )
        caption = context.inline(self.options.get("caption", ""), self.origin.child("caption"))
        return Captioned(children, noun, caption, self.fence.spot, anchor)


def read_body(fence: Fence, shape: Options, log: Log) -> Body:
    file, own_log = fence.spot.origin.locator, Log()
    try:
        parsed = parse_yaml(file.path, fence.body, own_log, fence.spot.line + 1, file.text)
    except Problem as problem:
        log.add(problem, fence.spot.place)
        named = re.search(r"^id: *([\w.:-]+)", fence.body, re.M)
        return Body({"id": named[1]} if named else {}, fence.spot.origin, fence, is_sound=False)
    options = shape.read(parsed.data, parsed.origin, own_log)
    log.extend(own_log)
    if options is None:
        given = parsed.data if isinstance(parsed.data, dict) else {}
        options = {key: given[key] for key in CAPTION_KEYS if isinstance(given.get(key), str)}
    return Body(options, parsed.origin, fence, is_sound=not own_log.fails())
