"""Spells composed documents as HTML, Markdown and PDF. `protocol.py` says what they share."""
