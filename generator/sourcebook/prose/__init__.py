"""Markdown in, a format-free tree out."""
