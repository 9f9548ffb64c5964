"""What differs between two editions of a project."""
