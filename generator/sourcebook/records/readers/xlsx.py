"""Workbook records: each row of each visible sheet."""

import zipfile
import zlib
from bisect import bisect_left, bisect_right
from xml.etree.ElementTree import Element, ParseError

from openpyxl.utils.cell import coordinate_to_tuple

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Place, Problem, shorten
from sourcebook.base.files import File
from sourcebook.base.located import Parsed
from sourcebook.records.readers.table import (
    Row,
    Tables,
    column_letters,
    find_header,
    names_records,
    too_large,
    trimmed,
)
from sourcebook.records.readers.xlsx_numbers import spell
from sourcebook.records.readers.xlsx_package import (
    Package,
    elements,
    local_name,
    rich_text,
    unescaped,
)

# What zipfile, the XML parser and the conversions raise for a damaged or encrypted file.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ParseError,
    EOFError,
    OSError,
    LookupError,
    ValueError,
    ArithmeticError,
    RuntimeError,
)


def read(file: File, log: Log, decimal: str = "") -> Parsed:
    try:
        package = Package(file)
        sheets = [_Sheet(file.path, name, package, decimal, log) for name, _ in package.sheets]
        for sheet, (_, xml) in zip(sheets, package.sheets, strict=True):
            sheet.read(xml)
        package.sheets.clear()
    except _DAMAGE:
        message = "this is not an .xlsx workbook, or it is damaged or has a password"
        hint = "open it and save it again as .xlsx with no password, or as CSV"
        raise Problem("syntax", message, hint, Place(file.path)) from None
    split = [(sheet, *sheet.header_and_body()) for sheet in sheets if sheet.rows]
    has_table = any(len(header.cells) > 1 for _, header, _ in split)
    tables = Tables(file.path, log)
    for sheet, header, body in split:
        if len(header.cells) > 1 or names_records(header) or not has_table:
            tables.add(header, body, sheet.locate)
        else:
            message = f'the sheet "{shorten(sheet.name)}" has no header, and is not read'
            hint = "hide the sheet, or give it a row of headings such as `name`"
            log.warning("bad-record", sheet.locate(header.line, min(header.cells)), message, hint)
    return tables.parsed("", decimal)


class _Sheet:
    def __init__(self, path: str, name: str, package: Package, decimal: str, log: Log) -> None:
        self.path, self.name, self.package = path, name, package
        self.decimal, self.log = decimal, log
        self.rows: list[Row] = []
        self.merges: list[tuple[int, int, range]] = []  # First line, last line, columns.

    def locate(self, line: int, column: int) -> Place:
        return Place(self.path, line, column + 1, f"{self.name}!{column_letters(column)}{line}")

    def read(self, xml: bytes) -> None:
        line = 0
        for element in elements(xml, "row", "mergeCell"):
            if corners := element.get("ref"):
                first, _, last = corners.partition(":")
                (top, left), (bottom, right) = _position(first), _position(last or first)
                self.merges.append((top, bottom, range(left, right + 1)))
                continue
            line = int(element.get("r", line + 1))
            cells, column = {}, -1
            for cell in element:
                column = _position(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                if len(cell) and (text := trimmed(self._text(cell, line, column))):
                    cells[column] = text
            if cells:
                self.package.expand(sum(map(len, cells.values())))
                self.rows.append(
                    Row(line, cells, bool(self.rows) and self.rows[-1].line < line - 1)
                )

    def _text(self, cell: Element, line: int, column: int) -> str:
        parts = {local_name(part.tag): part for part in cell}
        kind = cell.get("t", "n")
        stored = parts["v"].text or "" if "v" in parts else ""
        if "is" in parts:
            return rich_text(parts["is"])
        if not stored:
            if "f" in parts and not (kind == "str" and "v" in parts):
                message = "this formula has no saved result, so the cell is read as empty"
                hint = "open the workbook in a spreadsheet program and save it"
                self.log.warning("bad-record", self.locate(line, column), message, hint)
            return ""
        match kind:
            case "n":
                number_format = self.package.formats.get(cell.get("s", "0"), "")
                return spell(stored, number_format, self.package.epoch, self.decimal)
            case "s":
                return self.package.strings[int(stored)]
            case "b":
                return "true" if stored in ("1", "true") else "false"
            case "d":
                return stored.removesuffix("Z").removesuffix("T00:00:00")
            case "e":
                message = f"this cell holds the error {shorten(stored)}"
                hint = "correct its formula, or write n/d"
                self.log.warning("bad-record", self.locate(line, column), message, hint)
        return unescaped(stored)

    def header_and_body(self) -> tuple[Row, list[Row]]:
        at = find_header(self.rows)
        header, body = self.rows[at], self.rows[at + 1 :]
        if body and (joined := self._two_row_header(header, body[0])):
            header, body = joined, body[1:]
        return header, self._unmerged(header, body)

    def _two_row_header(self, upper: Row, lower: Row) -> Row | None:
        """`Memory`, merged above `Size` and `Speed`, heads `Memory Size` and `Memory Speed`."""
        headings, columns, is_grouped = dict(upper.cells), sorted(lower.cells), False
        for top, bottom, span in self.merges:
            if top == bottom == upper.line and span.start in upper.cells:
                below = columns[bisect_left(columns, span.start) : bisect_left(columns, span.stop)]
                self.package.expand(len(below) * len(upper.cells[span.start]))
                headings.update(dict.fromkeys(below, upper.cells[span.start]))
                is_grouped = is_grouped or len(below) > 1
        if not is_grouped:
            return None
        for column, text in lower.cells.items():
            headings[column] = f"{headings.get(column, '')} {text}".strip()
        return Row(upper.line, dict(sorted(headings.items())))

    def _unmerged(self, header: Row, body: list[Row]) -> list[Row]:
        """The body, with the value of a merged range in each of its cells under a heading."""
        lines, headed = [row.line for row in body], sorted(header.cells)
        by_line = {row.line: row for row in body}
        filled = 0
        for top, bottom, span in self.merges:
            if top not in by_line or not (text := by_line[top].cells.get(span.start)):
                continue
            columns = headed[bisect_left(headed, span.start) : bisect_left(headed, span.stop)]
            if len(columns) == len(headed) > 1:
                message = f'"{shorten(text)}" is merged across the table, and is not read'
                hint = "if it describes the rows below, give it a column of its own"
                self.log.warning("bad-record", self.locate(top, span.start), message, hint)
                del by_line[top]
                continue
            rows = body[bisect_left(lines, top) : bisect_right(lines, bottom)]
            filled += len(rows) * max(len(columns), 1)
            if filled > limits.SHEET_CELLS:
                raise too_large(self.locate(top, span.start))
            self.package.expand(len(rows) * len(columns) * len(text))
            for row in rows:
                row.cells.update(dict.fromkeys(columns, text))
        return [row for row in body if row.line in by_line]


def _position(reference: str) -> tuple[int, int]:
    """The line, and the column from 0, of a reference such as C5."""
    if not reference[-1:].isdigit():
        raise ValueError(reference)
    line, column = coordinate_to_tuple(reference)
    return line, column - 1
