"""Looks for a figure or a quote in the text of a snapshot."""
