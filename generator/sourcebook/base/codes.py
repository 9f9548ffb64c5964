"""The code of every diagnostic. `docs/diagnostics.md` explains each."""

from typing import Literal, get_args

Code = Literal[
    # Files and settings
    "unreadable-file",
    "encoding",
    "syntax",
    "limit",
    "outside-project",
    "dangling-link",
    "unknown-setting",
    "bad-setting",
    # Records
    "bad-record",
    "repeated-key",
    "too-many-cells",
    "bad-id",
    "repeated-id",
    "repeated-slug",
    "repeated-label",
    "unknown-source",
    "unknown-macro",
    "wrong-type",
    "required-field",
    "schema",
    # Expressions
    "bad-expression",
    "unknown-record",
    "ambiguous-record",
    "unknown-field",
    "unit-mismatch",
    "not-a-number",
    "ambiguous-value",
    "division-by-zero",
    "formula-cycle",
    "false-assertion",
    "silent-gap",
    # Chapters and blocks
    "unknown-reference",
    "broken-link",
    "repeated-anchor",
    "footnote",
    "foreign-syntax",
    "published-draft",
    "bad-block",
    "bad-diagram",
    "empty-block",
    "mixed-sort",
    # Evidence
    "typed-figure",
    "near-miss-key",
    "unsourced",
    "placeholder",
    "missing-figure",
    "fetch-failed",
    "bad-revision",
    # Output
    "address-clash",
    "foreign-folder",
    "unwritable",
    "template",
    "mkdocs",
    "missing-extra",
    "missing-glyph",
    "pdf",
]
CODES: tuple[str, ...] = get_args(Code)
