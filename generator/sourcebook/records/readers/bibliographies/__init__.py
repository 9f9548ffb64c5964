"""Readers of BibTeX, RIS and CSL-JSON, which turn each entry into a source."""
