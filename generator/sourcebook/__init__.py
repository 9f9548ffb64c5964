"""Sourcebook: records and chapters in, a cross-referenced report site out."""
