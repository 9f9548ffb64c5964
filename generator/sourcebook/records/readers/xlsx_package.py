"""The parts of a workbook, unpacked within the limits.

openpyxl's own loaders do not serve: the streaming one hides merged cells and whether a formula
has a saved result, and the other makes an object for every cell of a merged range, however large.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse

from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH

from sourcebook.base import limits
from sourcebook.base.diagnostics import Place, Problem
from sourcebook.base.files import File
from sourcebook.records.readers.table import too_large

_ESCAPED = re.compile(r"_x(?![dD][89a-fA-F])([0-9a-fA-F]{4})_")
# The built-in formats that East Asian editions use for dates, which openpyxl does not list.
_LOCAL_DATES = dict.fromkeys([*range(27, 32), 36, *range(50, 59)], "yyyy-mm-dd")


def local_name(name: str) -> str:
    """Without its namespace, which differs between the two editions of the standard."""
    return name.rpartition("}")[2]


def elements(xml: bytes, *names: str) -> Iterator[Element]:
    """Each element of those names. It is emptied after use, to keep memory flat."""
    endings = tuple("}" + name for name in names)
    for _, element in iterparse(io.BytesIO(xml)):
        if element.tag.endswith(endings):
            yield element
            element.clear()


def unescaped(text: str) -> str:
    text = _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def rich_text(item: Element) -> str:
    """The text of a string item, without its pronunciation guides."""
    runs = (run for run in item if not run.tag.endswith("}rPh"))
    return unescaped(
        "".join(t.text or "" for run in runs for t in run.iter() if t.tag[-2:] == "}t")
    )


class Package:
    def __init__(self, file: File) -> None:
        self._place = Place(file.path)
        self._archive = zipfile.ZipFile(io.BytesIO(file.bytes()))
        self._parts = {part.filename.lower(): part for part in self._archive.infolist()}
        self._expanded = 0
        if sum(part.file_size for part in self._archive.infolist()) > limits.WORKBOOK_BYTES:
            raise self._too_expansive()
        name = dict(self._relations("").values())["officeDocument"]
        book, relations = fromstring(self._read(name)), self._relations(name)
        self.sheets = list(self._visible_sheets(book, relations))
        cells = (
            xml.count(tag) for _, xml in self.sheets for tag in (b"<c ", b"<c>", b"<c/", b":c ")
        )
        if sum(cells) > limits.SHEET_CELLS:
            raise too_large(self._place)
        is_1904 = any(one.get("date1904") in ("1", "true") for one in book)
        self.epoch = MAC_EPOCH if is_1904 else WINDOWS_EPOCH
        by_kind = dict(relations.values())
        self.strings: list[str] = []
        if "sharedStrings" in by_kind:
            self.strings += map(rich_text, elements(self._read(by_kind["sharedStrings"]), "si"))
        self.formats = self._number_formats(by_kind["styles"]) if "styles" in by_kind else {}

    def expand(self, size: int) -> None:
        """Count bytes or characters against the limit: references can repeat either."""
        self._expanded += size
        if self._expanded > limits.WORKBOOK_BYTES:
            raise self._too_expansive()

    def _too_expansive(self) -> Problem:
        message = f"the workbook expands past the limit of {limits.WORKBOOK_BYTES // 2**20} MiB"
        return Problem("limit", message, "save the sheets that you need as CSV", self._place)

    def _read(self, name: str) -> bytes:
        part = self._parts[name.lower()]
        self.expand(part.file_size)
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("no other compression can be unpacked within a bound")
        with self._archive.open(part) as stream:
            xml = stream.read(part.file_size)
        if b"<!DOCTYPE" in xml.replace(b"\0", b""):
            raise ValueError("no workbook has one, and its entities could expand past the limit")
        return xml

    def _relations(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that a part refers to, by id."""
        folder, base = posixpath.split(name)
        return {
            one.attrib["Id"]: (
                posixpath.basename(one.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, one.attrib["Target"])).lstrip("/"),
            )
            for one in fromstring(self._read(posixpath.join(folder, "_rels", base + ".rels")))
        }

    def _visible_sheets(
        self, book: Element, relations: dict[str, tuple[str, str]]
    ) -> Iterator[tuple[str, bytes]]:
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            about = {local_name(key): value for key, value in sheet.attrib.items()}
            kind, name = relations.get(about.get("id", ""), ("", ""))
            if about.get("state", "visible") == "visible" and kind == "worksheet":
                yield about["name"], self._read(name)

    def _number_formats(self, name: str) -> dict[str, str]:
        """The number format of each cell style, by the style's position."""
        styles = fromstring(self._read(name))
        codes = {**BUILTIN_FORMATS, **_LOCAL_DATES}
        for one in styles.iterfind("{*}numFmts/{*}numFmt"):
            codes[int(one.attrib["numFmtId"])] = one.get("formatCode", "")
        return {
            str(at): codes.get(int(style.get("numFmtId", "0")), "")
            for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        }
