"""The MkDocs plugin, the output folder, search and the preview server."""
