"""Compares two tables cell by cell, allowing for added, removed and moved rows and columns."""

from collections.abc import Iterable, Iterator, Sequence

from sourcebook.changes.blocks import Grid
from sourcebook.changes.model import CellChange
from sourcebook.changes.pairing import pair
from sourcebook.changes.reading import Reading

_Line = tuple[int, Sequence[Reading]]  # A row or a column, with its position.
_Pairs = list[tuple[_Line | None, _Line | None]]


def compare_cells(old: Grid, new: Grid) -> tuple[list[CellChange], bool]:
    """The changes, and whether the rows or columns that both tables have were reordered."""
    columns = _pair_lines(zip(*old, strict=True), zip(*new, strict=True))
    rows = _pair_lines(old[1:], new[1:])
    changes = [CellChange(None, name, was, now) for name, was, now in _unpaired(columns)]
    changes += [CellChange(name, None, was, now) for name, was, now in _unpaired(rows)]
    shared = [(was[0], now[0]) for was, now in columns if was and now]
    headers = [(None, old[0], new[0])] if shared else []
    bodies = [(now[1][0].text, was[1], now[1]) for was, now in rows if was and now]
    for name, before, after in (*headers, *bodies):
        changes += [
            CellChange(name, new[0][to].text, before[at].text, after[to].text)
            for at, to in shared
            if before[at].key != after[to].key
        ]
    return changes, _is_reordered(rows) or _is_reordered(columns)


def _pair_lines(old: Iterable[Sequence[Reading]], new: Iterable[Sequence[Reading]]) -> _Pairs:
    """Match rows or columns by all their cells, then by the first cell, then by most cells."""
    return pair(
        list(enumerate(old)),
        list(enumerate(new)),
        lambda line: tuple(cell.key for cell in line[1]),
        lambda line: line[1][0].key,
        traits=lambda line: {cell.key for cell in line[1]} - {"", "n/d"},
    )


def _unpaired(pairs: _Pairs) -> Iterator[tuple[str, str | None, str | None]]:
    for was, now in pairs:
        if not (was and now) and (line := was or now):
            first, *rest = (cell.text for cell in line[1])
            text = "; ".join(filter(None, rest))
            yield first, text if was else None, text if now else None


def _is_reordered(pairs: _Pairs) -> bool:
    order = [was[0] for was, now in pairs if was and now]
    return order != sorted(order)
