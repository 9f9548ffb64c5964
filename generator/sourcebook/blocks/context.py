"""What all blocks share: their interface to the linker, and reading their settings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.shapes import Options, Shape, String
from sourcebook.base.spans import InputText, Origin
from sourcebook.base.yaml_text import parse_yaml
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.names import Use
from sourcebook.expr.result import Result
from sourcebook.expr.selections import Selections
from sourcebook.prose.nodes import Captioned, Chart, Diagram, Fence, Inline, Shown, Table
from sourcebook.records.model import Record

CAPTION_KEYS: dict[str, tuple[Shape, str]] = {
    "id": (String(), "The name that @tbl-… or @fig-… refers to."),
    "caption": (String(), "The caption, in Markdown."),
}


class Context(Protocol):
    """The part of a chapter's linker that blocks use."""

    evaluator: Evaluator
    selections: Selections
    log: Log

    def inline(self, written: InputText, scope: Cursor | None = None) -> Sequence[Inline]:
        """Parse and link a line of Markdown. For a table's cell, `scope` is its row."""

    def shown(self, result: Result, origin: Origin, in_cell: bool) -> Shown:
        """The node that shows a result. Its sources are added to those of the section."""

    def record_named(self, name: str, origin: Origin) -> Record:
        """Raises Problem if no record has that id."""

    def note_use(self, use: Use) -> None:
        """Add a name outside any expression, such as that in `from:`, to the index of uses."""


@dataclass(frozen=True)
class BlockSettings:
    """The settings in a block's fence, checked against its shape."""

    options: dict[str, Any]  # The valid settings, by key.
    origin: Origin  # That of the mapping. `origin.child(key)` is that of one setting.
    fence: Fence
    is_sound: bool  # False if a mistake in them has been logged.

    def written(self, key: str) -> InputText:
        """The text of one setting, with its origin."""
        return self.origin.child(key).inside(self.options.get(key, ""))

    def captioned(
        self,
        noun: Literal["Table", "Figure"],
        children: Sequence[Table | Diagram | Chart],
        context: Context,
    ) -> Captioned:
        """Add the caption and id. A block with errors gets them too, so references to it work."""
        anchor = self.options.get("id", "")
        if not re.fullmatch(r"[\w.:-]*", anchor):
            hint = "use letters, digits and hyphens, starting with tbl- or fig-"
            span = self.origin.child("id").span
            context.log.error("bad-block", span, f'"{anchor}" is no id', hint)
        caption = context.inline(self.written("caption"))
        return Captioned(children, noun, caption, anchor, origin=self.fence.origin)


def read_settings(fence: Fence, shape: Options, log: Log) -> BlockSettings:
    own_log = Log()
    try:
        parsed = parse_yaml(fence.body.inside(fence.text), own_log)
    except Problem as problem:
        log.add(problem, fence.origin)
        named = re.search(r"^id: *([\w.:-]+)", fence.text, re.M)
        return BlockSettings({"id": named[1]} if named else {}, fence.origin, fence, is_sound=False)
    origin = fence.origin if parsed.data is None else parsed.origin
    options = shape.read(parsed.data, origin, own_log)
    log.extend(own_log)
    if options is None:
        given = parsed.data if isinstance(parsed.data, dict) else {}
        options = {key: given[key] for key in CAPTION_KEYS if isinstance(given.get(key), str)}
    return BlockSettings(options, origin, fence, is_sound=not own_log.fails())
