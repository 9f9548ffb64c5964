"""Fenced blocks: a fence's settings and the records in, nodes out.

A block is a module or package with `build(fence, context) -> Captioned`, named for its fence.
"""

from importlib import import_module

from sourcebook.blocks.context import Context
from sourcebook.prose.nodes import Captioned, Fence


def build_block(fence: Fence, context: Context) -> list[Captioned]:
    """The block, or nothing after logging why there is none."""
    with context.log.catching(fence.origin):
        return [import_module(f"{__name__}.{fence.language}").build(fence, context)]
    return []
