"""Parses the values of a collection, each by the settings of its field."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace

from sourcebook.base.diagnostics import Log, Problem, did_you_mean
from sourcebook.base.parsed import Formatted
from sourcebook.base.settings import PLAIN_FIELD, CollectionSettings, Field
from sourcebook.records.spelling import read_value
from sourcebook.records.spelling.dialect import Dialect
from sourcebook.records.spelling.misspellings import needs_decimal_comma
from sourcebook.records.units import Unit, named_unit
from sourcebook.records.units.names import SCALE_WORDS
from sourcebook.records.values import Kind, Value, text_value

TEXT_FIELD = Field(type="text")
MARKDOWN_FIELD = Field(type="markdown")
UNIT_HINT = "see the list of units in the manual; add your own under `units` in sourcebook.yml"
_WIDE_NUMBER = re.compile("[－＋]?[０-９][０-９．，／－]*％?")  # As East Asian keyboards type one.


class Dialects:
    """The `Dialect` of each field of one collection, and a cache of the values parsed so far."""

    def __init__(self, settings: CollectionSettings, units: tuple[str, ...], log: Log) -> None:
        missing = frozenset(word.strip().lower() for word in settings.missing)
        self._plain = Dialect(units, settings.decimal, settings.dates, missing)
        self._dialects: dict[Field, Dialect] = {}
        self.known_values: dict[Field, dict[str, Value]] = {}
        self.has_met_doubt = False
        for field in (PLAIN_FIELD, TEXT_FIELD, MARKDOWN_FIELD, settings.root):
            self._declare(field, log)

    def __getitem__(self, field: Field) -> Dialect:
        return self._dialects[field]

    def read(self, text: str, field: Field) -> Value:
        if isinstance(text, Formatted):  # Cells that show alike may hold different numbers.
            return self._read_formatted(text, field)
        known = self.known_values[field]
        value = known.get(text)
        if value is None:
            dialect = self._dialects[field]
            is_wide = dialect.type != "text" and _WIDE_NUMBER.fullmatch(text)
            value = read_value(unicodedata.normalize("NFKC", text) if is_wide else text, dialect)
            self.has_met_doubt |= bool(value.doubt) or (
                "," in text and needs_decimal_comma(text, ()) and value.kind is Kind.TEXT
            )
            if len(text) < 64:
                known[text] = value
        return value

    def is_missing(self, text: str) -> bool:
        """Whether a text is empty, or spells n/d or n/a. Not cached, since names differ."""
        return read_value(text, self._dialects[TEXT_FIELD]).is_missing

    def _read_formatted(self, cell: Formatted, field: Field) -> Value:
        """The value that a workbook's cell stores, with the text that the cell shows."""
        shown, stored = str(cell), cell.exact + cell.suffix
        if self._dialects[field].type in ("text", "markdown", "url"):
            return self.read(shown, field)
        if not field.unit and self.read(stored, PLAIN_FIELD).kind is Kind.TEXT:
            stored = cell.exact  # The suffix is no unit, as in `5 pcs`.
        elif cell.suffix.strip() in (*SCALE_WORDS, "+"):
            stored = cell.exact  # A format never changes the size of a number.
        value = self.read(stored, field)
        if value.kind is Kind.TEXT:
            return text_value(shown)
        is_converted = field.show and field.show != (cell.suffix.strip() or field.unit)
        if value.is_missing or (is_converted and not shown.endswith(field.show)):
            return value
        with suppress(Problem):
            if (as_typed := self.read(shown, field)).kind is Kind.AMOUNT:
                shown = as_typed.text  # With the field's unit.
        return replace(value, text=shown)

    def _declare(self, field: Field, log: Log) -> None:
        unit, show = self._unit(field, "unit", log), self._unit(field, "show", log)
        if unit and show and unit.dimension != show.dimension:
            message = f"{unit.text} cannot be shown in {show.text}"
            hint = "`unit` and `show` must measure the same thing"
            log.error("unit-mismatch", field.origin.child("show").span, message, hint)
            show = None
        kind = "text" if field.link else field.type
        self._dialects[field] = replace(self._plain, type=kind, unit=unit, show=show)
        self.known_values[field] = {}
        for child in field.fields.values():
            self._declare(child, log)

    def _unit(self, field: Field, key: str, log: Log) -> Unit | None:
        text = getattr(field, key)
        unit = named_unit(text, self._plain.units) if text else None
        if text and not unit:
            hint = did_you_mean(text, self._plain.units, UNIT_HINT)
            log.error("bad-setting", field.origin.child(key).span, f'"{text}" is no unit', hint)
        return unit
