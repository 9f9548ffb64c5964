"""One module a format. Each has `read(file, log) -> Parsed`, and raises Problem for a bad file."""

from collections.abc import Sequence
from importlib import import_module

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import File
from sourcebook.base.parsed import Parsed
from sourcebook.base.spans import Span
from sourcebook.records.readers.csl import as_sources

# Modules are named, not imported: a project pays only for the formats that it uses.
READERS = {
    ".yml": "yaml",
    ".yaml": "yaml",
    ".json": "json",
    ".toml": "toml",
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".md": "markdown",
    ".markdown": "markdown",
    ".bib": "bibtex",
    ".ris": "ris",
}
# Files of these formats refer to each other, so the module has `read_all(files, log)` instead.
READ_TOGETHER = frozenset({".bib"})
# These also take the collection's decimal mark: under a comma, a stored 1.234 must not be 1234.
_WITH_MARK = frozenset({"csv", "json", "toml", "xlsx"})


def read_files(
    files: Sequence[File], are_sources: bool, log: Log, decimal: str = ""
) -> list[Parsed]:
    """Read one file, or all of a collection's files of a format in READ_TOGETHER."""
    first = files[0]
    name = READERS[first.suffix]
    reader = import_module(f"{__name__}.{name}")
    with log.catching(Span(first.path)):
        if first.suffix in READ_TOGETHER:
            return list(reader.read_all(files, log))
        parsed = reader.read(first, log, decimal) if name in _WITH_MARK else reader.read(first, log)
        return [as_sources(parsed) if are_sources and name == "json" else parsed]
    return []
