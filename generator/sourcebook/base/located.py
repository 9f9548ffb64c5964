"""Located values: what every reader yields, whatever the format.

Data is plain dicts, lists and text exactly as written. Places are worked out only when a
diagnostic asks for one, so a clean build pays nothing for them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sourcebook.base.diagnostics import Place

Raw: TypeAlias = "str | list[Raw] | dict[str, Raw] | None"
Keys: TypeAlias = tuple[str | int, ...]


class Formatted(str):
    """A workbook's cell as it shows, such as `2 kg`, with what it stores: `2.4` and ` kg`."""

    exact: str  # The stored number or date, spelled as it would be typed.
    suffix: str  # What the format writes after a number. It may be a unit.

    def __new__(cls, shown: str, exact: str = "", suffix: str = "") -> "Formatted":
        cell = super().__new__(cls, shown)
        cell.exact, cell.suffix = exact, suffix
        return cell


class Locator:
    """Finds keys in one file. `index` may leave keys out: they get the place of their parent."""

    __slots__ = ("_index", "_lines", "_places", "path", "text")

    def __init__(self, path: str, text: str, index: Callable[[], Mapping[Keys, Place]]) -> None:
        self.path, self.text, self._index = path, text, index
        self._places: Mapping[Keys, Place] | None = None
        self._lines: list[str] | None = None

    def place(self, keys: Keys) -> Place:
        if self._places is None:
            self._places = self._index()
        for length in range(len(keys), -1, -1):
            if place := self._places.get(keys[:length]):
                return place
        return Place(self.path)

    def find(self, words: str, start: Place, lines: int) -> Place:
        """Where `words` first stand in the `lines` lines from `start`; else `start`."""
        if self._lines is None:
            self._lines = self.text.split("\n")
        skip = start.column - 1
        for number, line in enumerate(
            self._lines[start.line - 1 : start.line - 1 + lines], start.line
        ):
            if (column := line.find(words, skip)) >= 0:
                return Place(self.path, number, column + 1)
            skip = 0
        return start


class Origin(NamedTuple):
    """Where a value was written."""

    locator: Locator
    keys: Keys = ()

    def child(self, key: str | int) -> "Origin":
        return Origin(self.locator, (*self.keys, key))

    @property
    def place(self) -> Place:
        return self.locator.place(self.keys)

    def find(self, words: str) -> Place:
        """The place of some words inside the value, which may run over many lines."""
        return self.locator.find(words.partition("\n")[0], self.place, lines=2000)


@dataclass(frozen=True, slots=True)
class Parsed:
    """A file's content. A list holds many records, a mapping one (or, alone, one for each key)."""

    data: Raw
    origin: Origin
    typed: Callable[[], object]  # The same shape in the format's own types, for JSON Schema.
    single: bool = False  # The format cannot hold many records, wherever the file lies.
