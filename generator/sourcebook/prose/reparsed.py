"""A rewritten tree that is parsed again whenever it is read, to save memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from sourcebook.prose import nodes as n
from sourcebook.prose import tree


class Reparsed(Sequence[n.Block]):
    """Like `tree.rewritten(blocks, change)`, but it keeps only what `change` returned.

    `parse` must give blocks like `blocks` again. A tree takes five times the memory of its text.
    """

    __slots__ = ("_length", "_parse", "_replacements")

    def __init__(
        self, blocks: Sequence[n.Block], change: tree.Change, parse: Callable[[], Sequence[n.Block]]
    ) -> None:
        replacements: list[Sequence[n.Node] | None] = []

        def noted(node: n.Node) -> Sequence[n.Node] | None:
            replacements.append(new := change(node))
            return new

        self._length = len(tree.rewritten(blocks, noted))
        self._parse, self._replacements = parse, tuple(replacements)

    def __iter__(self) -> Iterator[n.Block]:
        replacements = iter(self._replacements)
        return iter(tree.rewritten(self._parse(), lambda _: next(replacements)))

    def __getitem__(self, at: Any) -> Any:
        return list(self)[at]

    def __len__(self) -> int:
        return self._length


def linked_nodes(blocks: Sequence[n.Block]) -> Iterable[n.Node]:
    """Some of the tree's nodes, in order: at least all that linking made. It parses nothing."""
    if isinstance(blocks, Reparsed):
        return tree.walk(node for new in blocks._replacements if new for node in new)
    return tree.walk(blocks)
