"""Matches the items of an old list with those of a new one, whatever their order."""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence, Set
from typing import TypeVar

T = TypeVar("T")
# Each unmatched old item is scored against each new one. Past this many scores, pair by position.
_MOST_TRIALS = 250_000
_LEAST_LIKENESS = 0.5


def pair(
    old: Sequence[T],
    new: Sequence[T],
    *keys: Callable[[T], Hashable],
    traits: Callable[[T], Set[Hashable]] | None = None,
) -> list[tuple[T | None, T | None]]:
    """Pair by each key in turn, and the rest by the traits that they share.

    The pairs come in the new order, and then the old things that have no partner.
    """
    partners: dict[int, int] = {}
    free_old, free_new = dict(enumerate(old)), dict(enumerate(new))

    def join(was: int, now: int) -> None:
        if was in free_old and now in free_new:
            partners[now] = was
            del free_old[was], free_new[now]

    for key in keys:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for at, one in free_old.items():
            waiting[key(one)].append(at)
        for at, one in list(free_new.items()):
            if queue := waiting.get(key(one)):
                join(queue.popleft(), at)
    if traits and free_old and free_new:
        before = {at: traits(one) for at, one in free_old.items()}
        after = {at: traits(one) for at, one in free_new.items()}
        for was, now in _most_alike(before, after):
            join(was, now)
    return [
        *((old[partners[at]] if at in partners else None, one) for at, one in enumerate(new)),
        *((one, None) for one in free_old.values()),
    ]


def is_reordered(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the items that are in both lists come in another order."""
    shared = {*old} & {*new}
    return [one for one in old if one in shared] != [one for one in new if one in shared]


def unmoved(positions: Sequence[int]) -> set[int]:
    """The longest increasing subsequence: of old positions [2, 0, 1], only 2 has moved."""
    ends: list[int] = []  # The least last position of a subsequence of each length.
    previous: dict[int, int | None] = {}
    for position in positions:
        length = bisect_left(ends, position)
        previous[position] = ends[length - 1] if length else None
        ends[length : length + 1] = [position]
    found, last = set(), ends[-1] if ends else None
    while last is not None:
        found.add(last)
        last = previous[last]
    return found


def _most_alike(
    old: dict[int, Set[Hashable]], new: dict[int, Set[Hashable]]
) -> list[tuple[int, int]]:
    if len(old) * len(new) > _MOST_TRIALS:
        return list(zip(old, new, strict=False))
    scored = (
        (2 * len(before & after) / (len(before) + len(after) or 1), was, now)
        for was, before in old.items()
        for now, after in new.items()
    )
    alike = sorted((one for one in scored if one[0] >= _LEAST_LIKENESS), key=lambda one: -one[0])
    return [(was, now) for _, was, now in alike]
