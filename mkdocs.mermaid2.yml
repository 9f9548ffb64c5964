# The example with its diagrams drawn in the browser: `make site-mermaid2`.
INHERIT: mkdocs.yml
site_dir: site-mermaid2

theme:
  custom_dir: build/mermaid2  # The Makefile copies Mermaid here from npm.

plugins:
  - sourcebook
  - mermaid2

# With a local Mermaid here, the plugin asks no CDN for one.
extra_javascript:
  - assets/mermaid.min.js
