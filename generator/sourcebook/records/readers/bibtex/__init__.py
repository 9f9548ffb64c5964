"""BibTeX and biblatex files as sources."""

from sourcebook.records.readers.bibtex.entries import read_all

__all__ = ["read_all"]
