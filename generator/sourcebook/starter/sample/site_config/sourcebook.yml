# The groups of the reference list. Their sources are labelled D01, D02, S01, …
references:
  - {prefix: D, title: Data sheets, kinds: [datasheet]}
  - {prefix: S, title: Studies and other sources}
