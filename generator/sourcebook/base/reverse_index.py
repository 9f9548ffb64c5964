"""Finds what refers to a key, such as the records that link to a record."""

from collections.abc import Callable, Mapping
from typing import Generic, TypeVar

T = TypeVar("T")


class ReverseIndex(Generic[T]):
    """A build looks up every key, and the preview often only one. So the first key is searched
    for, and the whole index is made only for a second.

    `build(None)` gives the whole index. `build(key)` need only be right for that key.
    """

    def __init__(self, build: Callable[[str | None], Mapping[str, T]]) -> None:
        self._build = build
        self._index: Mapping[str, T] | None = None
        self._only: str | None = None

    def get(self, key: str, default: T) -> T:
        if self._index is None:
            self._only, self._index = key, self._build(key)
        elif self._only not in (None, key):
            self._index, self._only = self._build(None), None
        return self._index.get(key, default)
