"""The site as HTML: page bodies, their templates, and the scripts and styles."""
