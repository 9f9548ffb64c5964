"""Fenced blocks: settings and records in, format-free nodes out.

A block is a module with `build(fence, context) -> Node | None`, named for its fence.
"""

from importlib import import_module

from sourcebook.blocks.context import Context
from sourcebook.prose.nodes import Fence, Node


def build_block(fence: Fence, context: Context) -> Node | None:
    """The block, or None after logging why there is none."""
    with context.log.catching(fence.spot.place):
        node: Node | None = import_module(f"{__name__}.{fence.kind}").build(fence, context)
        return node
    return None
