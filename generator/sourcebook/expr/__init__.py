"""The expression language: parse, then evaluate against the catalog."""
