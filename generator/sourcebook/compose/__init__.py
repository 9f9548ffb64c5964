"""Finishes a linked document once, for all outputs: numbers, labels, links, notes, references."""
