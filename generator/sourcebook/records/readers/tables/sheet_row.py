"""A row of a CSV file or of a workbook's sheet."""

from typing import NamedTuple


class SheetRow(NamedTuple):
    """A row that is not blank."""

    line: int
    cells: dict[int, str]  # Those that hold something, by column from 0, in order.
    follows_blank: bool = False
