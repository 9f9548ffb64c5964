"""Saves the text of sources as snapshots, and checks the records' figures against them."""
