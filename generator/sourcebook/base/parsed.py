"""What every reader returns, whatever the format: plain data, and where it was written."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sourcebook.base.spans import Origin

# Dicts, lists and text exactly as written. No reader turns text into a number or a date.
Raw: TypeAlias = "str | list[Raw] | dict[str, Raw] | None"


class Formatted(str):
    """A workbook's cell as it shows, such as `2 kg`, with what it stores: `2.4` and ` kg`."""

    exact: str  # The stored number or date, spelled as it would be typed.
    suffix: str  # What the format writes after a number. It may be a unit.

    def __new__(cls, shown: str, exact: str = "", suffix: str = "") -> "Formatted":
        cell = super().__new__(cls, shown)
        cell.exact, cell.suffix = exact, suffix
        return cell


@dataclass(frozen=True, slots=True)
class Parsed:
    """A file's content. A list holds many records, a mapping one (or, alone, one for each key)."""

    data: Raw
    origin: Origin
    typed: Callable[[], object]  # The same shape in the format's own types, for JSON Schema.
    single: bool = False  # The format cannot hold many records, wherever the file lies.
