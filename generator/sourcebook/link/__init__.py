"""Names to targets: evidence for each section, labels and back-references."""
