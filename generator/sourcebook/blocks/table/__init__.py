"""The `table` block. Charts use its columns and layout for the table of their data."""

from sourcebook.blocks.table.block import build
from sourcebook.blocks.table.cells import TableColumn, value_column
from sourcebook.blocks.table.layout import table_of
from sourcebook.blocks.table.settings import SHAPE, written_column

__all__ = ["SHAPE", "TableColumn", "build", "table_of", "value_column", "written_column"]
