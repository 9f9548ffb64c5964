"""The result of reading a data file in any format: plain data and its origin."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from sourcebook.base.spans import Origin

# Dicts, lists and text exactly as written. No reader turns text into a number or a date.
Raw: TypeAlias = "str | list[Raw] | dict[str, Raw] | None"


class Formatted(str):
    """A workbook cell's displayed text, such as `2 kg`, with its stored value attached."""

    exact: str  # The stored number or date, such as `2.4`.
    suffix: str  # The text that the cell's format adds after a number, such as ` kg`.

    def __new__(cls, shown: str, exact: str = "", suffix: str = "") -> "Formatted":
        cell = super().__new__(cls, shown)
        cell.exact, cell.suffix = exact, suffix
        return cell


@dataclass(frozen=True, slots=True)
class Parsed:
    """The content of a data file.

    A list holds many records. A mapping holds one record or, if the file is a whole collection such
    as `records/sources.yml`, one record for each key.
    """

    data: Raw
    origin: Origin  # The top of `data`. `origin.child(key)` leads to the spans inside it.
    typed: Callable[[], object]  # Returns `data` with real numbers and booleans, for JSON Schema.
    single: bool = False  # The file is always one record, as a Markdown file is.
