"""The linked model as HTML, Markdown and Typst."""
