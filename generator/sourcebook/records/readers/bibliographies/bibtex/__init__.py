"""BibTeX and biblatex files as sources."""

from sourcebook.records.readers.bibliographies.bibtex.entries import read_all

__all__ = ["read_all"]
