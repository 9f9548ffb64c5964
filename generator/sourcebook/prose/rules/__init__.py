"""Our Markdown syntax, one markdown-it rule a file."""
