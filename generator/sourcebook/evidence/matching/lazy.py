"""An attribute that is computed when it is first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_T = TypeVar("_T")


class lazy(Generic[_T]):
    """Like `functools.cached_property`, without the lock that makes that slow in Python 3.11."""

    def __init__(self, compute: Callable[[Any], _T]) -> None:
        self._compute, self._name = compute, compute.__name__

    def __get__(self, instance: object, owner: type | None = None) -> _T:
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value
