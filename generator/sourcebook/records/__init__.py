"""Record files in, a catalog of facts with their evidence out."""
