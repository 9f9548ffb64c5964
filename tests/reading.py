"""What the tests of the readers share: a file's content as read, and workbooks to read."""

import io
import zipfile

import openpyxl

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.records.readers import read_files


def parse(project, files):
    """Write files that are read together, and read them. Gives the results and the log."""
    project.write(files)
    folder, log = Folder(project.root), Log()
    are_sources = next(iter(files)).startswith("records/sources")
    return read_files([folder.file(name) for name in files], are_sources, log), log


def read(project, name, content):
    """The data of one file, which must have no diagnostics."""
    [parsed], log = parse(project, {name: content})
    assert not list(log)
    return parsed.data


def workbook(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    book.active.title = "Parts"
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def with_part(book, change, name="xl/worksheets/sheet1.xml"):
    """A workbook with `change` applied to the bytes of one part."""
    saved = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(book)) as old,
        zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return saved.getvalue()
