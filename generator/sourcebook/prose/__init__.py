"""Parses Markdown into a tree of nodes that every output format is rendered from."""
