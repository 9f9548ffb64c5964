"""The parts of a workbook, unpacked within the limits.

openpyxl's `load_workbook` is not used. It refuses a whole file for one odd colour, fill or window
setting, and in read-only mode it hides merged cells and formulas that have no saved result.
"""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.base.files import File
from sourcebook.base.spans import Span
from sourcebook.records.readers.tables.table import too_large
from sourcebook.records.readers.tables.xlsx.text import runs_of

# The built-in formats that East Asian editions use for dates, which openpyxl does not list.
_LOCAL_DATES = dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")
_STRICT = b"http://purl.oclc.org/ooxml/"  # Namespaces of "Strict Open XML", unknown to openpyxl.


def elements(xml: bytes, *endings: str) -> Iterator[Element]:
    """Each element whose tag has one of the endings. It is emptied after use, to save memory."""
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith(endings):
            yield element
            element.clear()


class Package:
    """A workbook's archive, with the strings, styles and date system that its sheets share."""

    def __init__(self, file: File) -> None:
        self.span, self._expanded = Span(file.path), 0
        self._zip = zipfile.ZipFile(io.BytesIO(file.bytes()))
        self._parts = {one.filename.lower().replace("\\", "/"): one for one in self._zip.filelist}
        name = dict(self._relations("").values())["officeDocument"]
        self._book, self._related = fromstring(self.read(name)), self._relations(name)
        is_1904 = any(one.get("date1904") in ("1", "true") for one in self._book)
        self.epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        names = dict(self._related.values())
        strings, styles = (
            self.read(names[kind]) if kind in names else b"<none/>"
            for kind in ("sharedStrings", "styles")
        )
        self.strings = [runs_of(item) for item in elements(strings, "}si")]
        self.styles = dict(enumerate(_formats_and_fonts(fromstring(styles))))

    def sheets(self) -> Iterator[tuple[str, bytes]]:
        """The name and the XML of each visible sheet."""
        cells = 0
        for sheet in self._book.iterfind("{*}sheets/{*}sheet"):
            kind, name = self._related.get(sheet.get(f"{{{REL_NS}}}id", ""), ("", ""))
            if sheet.get("state", "visible") == "visible" and kind == "worksheet":
                xml = self.read(name)
                cells += sum(map(xml.count, (b"<c ", b"<c>", b"<c/", b":c ")))
                if cells > limits.SHEET_CELLS:
                    raise too_large(self.span)
                yield sheet.attrib["name"], xml

    def expand(self, size: int) -> None:
        """Count bytes or characters against the limit, again each time that they are repeated."""
        self._expanded += size
        if self._expanded > limits.WORKBOOK_BYTES:
            message = f"the workbook expands past the limit of {limits.WORKBOOK_BYTES // 2**20} MiB"
            raise Problem("limit", message, "save the sheets that you need as CSV", self.span)

    def read(self, name: str) -> bytes:
        part = self._parts[posixpath.normpath(name.lower().replace("\\", "/")).lstrip("/")]
        self.expand(part.file_size)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("zipfile cannot limit the unpacked size of other compressions")
        with self._zip.open(part) as stream:
            xml = stream.read(part.file_size)
        if b"<!DOCTYPE" in xml.replace(b"\0", b""):
            raise ValueError("the entities of a DOCTYPE could expand past the limit")
        xml = xml.replace(_STRICT + b"spreadsheetml/main", SHEET_MAIN_NS.encode())
        return xml.replace(_STRICT + b"officeDocument/relationships", REL_NS.encode())

    def _relations(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that a part refers to, by id."""
        found = get_dependents(self, get_rels_path(name))  # type: ignore[arg-type, no-untyped-call]
        return {str(one.Id): (posixpath.basename(one.Type), one.Target) for one in found}


def _formats_and_fonts(styles: Element) -> Iterator[tuple[str, Element | None]]:
    """The number format and the font of each cell style."""
    codes = {**BUILTIN_FORMATS, **_LOCAL_DATES}
    for one in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(one.attrib["numFmtId"])] = one.get("formatCode", "")
    fonts = dict(enumerate(styles.iterfind("{*}fonts/{*}font")))
    for style in styles.iterfind("{*}cellXfs/{*}xf"):
        yield codes.get(int(style.get("numFmtId", 0)), ""), fonts.get(int(style.get("fontId", 0)))
