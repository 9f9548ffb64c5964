"""One sheet as a header and rows. openpyxl parses the cells."""

from bisect import bisect_left, bisect_right
from typing import Any
from xml.etree.ElementTree import Element

from openpyxl.utils.datetime import to_excel
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, VALUE_TAG, WorkSheetParser
from openpyxl.worksheet.cell_range import CellRange

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, shorten
from sourcebook.base.spans import Span
from sourcebook.records.readers.tables.sheet_row import SheetRow
from sourcebook.records.readers.tables.table import column_letters, find_header, too_large, trimmed
from sourcebook.records.readers.tables.xlsx.formats import spell
from sourcebook.records.readers.tables.xlsx.package import Package, elements
from sourcebook.records.readers.tables.xlsx.text import joined, runs_of


class Sheet:
    """The rows of a sheet that hold something, and its merged ranges."""

    def __init__(self, name: str, xml: bytes, package: Package, decimal: str, log: Log) -> None:
        self.name, self.package, self.decimal, self.log = name, package, decimal, log
        self.rows: list[SheetRow] = []
        self.merges: list[tuple[int, int, range]] = []  # First line, last line, columns.
        parser: Any = WorkSheetParser("", package.strings, data_only=True)  # type: ignore[arg-type]
        for element in elements(xml, "}row", "}mergeCell"):
            if corners := element.get("ref"):
                left, top, right, bottom = CellRange(corners).bounds
                self.merges.append((top, bottom, range(left - 1, right)))
                continue
            line, parsed = parser.parse_row(element)
            pairs = zip(parsed, element, strict=True)
            texts = ((cell["column"] - 1, self._text(cell, xml)) for cell, xml in pairs if len(xml))
            if cells := {column: text for column, text in texts if text}:
                package.expand(sum(map(len, cells.values())))
                follows_blank = bool(self.rows) and self.rows[-1].line < line - 1
                self.rows.append(SheetRow(line, cells, follows_blank))

    def locate(self, line: int, column: int) -> Span:
        cell = f"{self.name}!{column_letters(column)}{line}"
        return Span(self.package.span.path, line, column + 1, cell=cell)

    def _text(self, cell: dict[str, Any], xml: Element) -> str:
        value, kind, epoch = cell["value"], cell["data_type"], self.package.epoch
        number_format, font = self.package.styles.get(cell["style_id"], ("", None))
        if (inline := xml.find(INLINE_STRING)) is not None:
            value = runs_of(inline)
        elif value is None:
            is_empty_text = kind == "str" and xml.find(VALUE_TAG) is not None
            if xml.find(FORMULA_TAG) is not None and not is_empty_text:
                message = "this formula has no saved result, so the cell is read as empty"
                self._warn(cell, message, "open the workbook in a spreadsheet program and save it")
            return ""
        elif kind == "n":
            return spell(value, number_format, epoch, self.decimal)
        elif kind == "d":
            serial = to_excel(value, epoch)  # type: ignore[no-untyped-call]
            is_general = number_format in ("", "General")
            return spell(serial, "ymd hs" if is_general else number_format, epoch, self.decimal)
        elif kind == "b":
            return str(value).lower()
        elif kind == "e":
            hint = "correct its formula, or write n/d"
            self._warn(cell, f"this cell holds the error {shorten(value)}", hint)
        return trimmed(joined([(value, None)] if isinstance(value, str) else value, font))

    def _warn(self, cell: dict[str, Any], message: str, hint: str) -> None:
        self.log.warning("bad-record", self.locate(cell["row"], cell["column"] - 1), message, hint)

    def header_and_body(self) -> tuple[SheetRow, list[SheetRow]]:
        at = find_header(self.rows)
        header, body = self.rows[at], self.rows[at + 1 :]
        if body and (joined := self._two_row_header(header, body[0])):
            header, body = joined, body[1:]
        return header, self._unmerged(header, body)

    def _two_row_header(self, upper: SheetRow, lower: SheetRow) -> SheetRow | None:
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
        return SheetRow(upper.line, dict(sorted(headings.items())))

    def _unmerged(self, header: SheetRow, body: list[SheetRow]) -> list[SheetRow]:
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
