"""Keeps a result until its inputs change. Every step that caches uses this."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from sourcebook.base.diagnostics import Diagnostic, Log

T = TypeVar("T")
Given = TypeVar("Given")


@dataclass(slots=True)
class _Cached(Generic[T]):
    """A result, the inputs that it was made from, and what was logged while making it."""

    inputs: object
    result: T
    diagnostics: tuple[Diagnostic, ...]


class Cache(Generic[T]):
    """Results by key, such as a file's path. Each keeps its diagnostics, and reports them again."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, _Cached[T]] = {}

    def get(self, key: Hashable, inputs: object, make: Callable[[Log], T], log: Log) -> T:
        """The last result for `key` if its `inputs` were equal to these, else a new one."""
        entry = self._entries.get(key)
        if entry is None or entry.inputs != inputs:
            own = Log()
            result = make(own)
            entry = self._entries[key] = _Cached(inputs, result, tuple(own))
        if entry.diagnostics:
            log.extend(entry.diagnostics)
        return entry.result

    def get_each(
        self, inputs: Mapping[str, Given], make: Callable[[Given, Log], T], log: Log
    ) -> list[T]:
        """`get` for each key in turn, but quick for thousands. Any other key is forgotten."""
        entries, results = self._entries, list[T]()
        for key, given in inputs.items():
            entry = entries.get(key)
            if entry and entry.inputs is given and not entry.diagnostics:
                results.append(entry.result)
            else:
                results.append(self.get(key, given, partial(make, given), log))
                entries[key].inputs = given  # If it was only equal, it is identical next time.
        self.keep_only(inputs)
        return results

    def has(self, key: Hashable, inputs: object) -> bool:
        """Whether `get` would give the last result. Use it to make many results at once."""
        return key in self._entries and self._entries[key].inputs == inputs

    def get_checked(
        self, key: Hashable, inputs_of: Callable[[T], object], make: Callable[[Log], T], log: Log
    ) -> T:
        """Like `get`, for a result that names its own inputs, as `mkdocs.yml` names its hooks."""
        entry = self._entries.get(key)
        result = self.get(key, entry and inputs_of(entry.result), make, log)
        if self._entries[key] is not entry:
            self._entries[key].inputs = inputs_of(result)
        return result

    def drop(self, is_stale: Callable[[T], bool]) -> None:
        """Forget stale results. Use it when the inputs are not known before `make` runs."""
        for key in [key for key, one in self._entries.items() if is_stale(one.result)]:
            del self._entries[key]

    def keep_only(self, keys: Collection[Hashable]) -> None:
        if len(self._entries) > len(keys):
            self._entries = {key: one for key, one in self._entries.items() if key in keys}
