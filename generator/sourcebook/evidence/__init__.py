"""Snapshots of sources, verdicts on figures, and warnings about weak evidence."""
