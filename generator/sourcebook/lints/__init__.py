"""Warnings about input that builds, but is likely to be a mistake."""
