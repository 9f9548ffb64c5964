"""Every limit on input. `docs/limits.md` states them; each is far above real use."""

FILE_BYTES = 32 * 2**20
NESTING = 40
ALIAS_VALUES = 500_000
ALIAS_CHARACTERS = 32 * 2**20
WORKBOOK_BYTES = 128 * 2**20
SHEET_CELLS = 5_000_000
NUMBER_DIGITS = 100
EXPRESSION_CHARACTERS = 2_000
