"""Places in files, diagnostics, the one reader of project files, and settings."""
