"""Builds nodes from `table`, `chart`, `stack` and `mermaid` fences.

Each kind of fence has a module or package of that name, with `build(fence, context) -> Captioned`.
"""

from importlib import import_module

from sourcebook.blocks.context import Context
from sourcebook.prose.nodes import Captioned, Fence


def build_block(fence: Fence, context: Context) -> list[Captioned]:
    """A list with the block's node, or an empty one after logging an error."""
    with context.log.catching(fence.origin):
        return [import_module(f"{__name__}.{fence.language}").build(fence, context)]
    return []
