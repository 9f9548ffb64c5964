"""Readers of CSV files and workbooks, which turn each row into a record."""
