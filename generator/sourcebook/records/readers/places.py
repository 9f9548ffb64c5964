"""Where things stand in a file: its rows, its lines, and the index for a reader's Locator."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from sourcebook.base.diagnostics import Place
from sourcebook.base.located import Keys


class Row(NamedTuple):
    """A row that is not blank."""

    line: int
    cells: dict[int, str]  # Those that hold something, by column from 0, in order.
    follows_blank: bool = False


class Lines:
    """Converts between offsets in a text and places."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text

    @cached_property
    def starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def place(self, offset: int) -> Place:
        line = bisect_right(self.starts, offset)
        return Place(self.path, line, offset - self.starts[line - 1] + 1)


class OnDemand(Mapping[Keys, Place]):
    """An index that works out each place when asked, and lists none: a sheet has millions."""

    def __init__(self, find: Callable[[Keys], Place | None]) -> None:
        self._find = find

    def __getitem__(self, keys: Keys) -> Place:
        if place := self._find(keys):
            return place
        raise KeyError(keys)

    def __iter__(self) -> Iterator[Keys]:
        return iter(())

    def __len__(self) -> int:
        return 0
