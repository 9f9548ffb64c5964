"""Saves the text of sources. Nothing else in Sourcebook uses the network."""
