"""What every other layer needs: spans, diagnostics, file access, YAML and settings."""
