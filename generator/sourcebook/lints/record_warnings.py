"""Warnings about records that load without error and are still likely to be wrong."""

from collections.abc import Mapping, Sequence

from sourcebook.base.diagnostics import Cause, Log
from sourcebook.base.spans import Origin, without_rows
from sourcebook.lints.placeholders import first_placeholder
from sourcebook.records.catalog import Collection
from sourcebook.records.model import NO_EVIDENCE, SOURCES, Fact, Record
from sourcebook.records.values import Kind, Value, is_non_number

_TEXT = Kind.TEXT  # Looking a member up is slow.
_WITH_TEXT = (Kind.TEXT, Kind.MARKDOWN, Kind.LIST)


def warn_about_record(record: Record, log: Log) -> None:
    """Log the warnings `unsourced` and `placeholder` for one record."""
    needs_sources = record.status.lower() == "verified" and record.collection != SOURCES
    for meaning in ("name", "notes"):
        if own := record.own.get(meaning):
            _check_text(own.value, own.origin, log)
    for fact in record.written:
        if needs_sources and not (fact.sources or fact.value.is_missing or _is_title(fact)):
            message = f"the record is verified, but {fact.field_name} has no source"
            hint = "give the fact or the record a `source`, or change the `status`"
            log.warning("unsourced", fact.origin.span, message, hint, Cause(record.collection))
        if fact.value.kind in _WITH_TEXT:  # Most cells of a table are numbers.
            _check_text(fact.value, fact.origin, log)
        if fact.evidence is not NO_EVIDENCE:
            _check_notes(fact.evidence.notes, fact.origin, log)
            for conflict in fact.evidence.conflicts:
                _check_text(conflict.value, conflict.origin, log)
                _check_notes(conflict.notes, conflict.origin, log)


def non_numbers(record: Record) -> tuple[Fact, ...]:
    """The facts that hold `NaN`, `Infinity` or the like."""
    texts = [one for one in record.written if one.value.kind is _TEXT]
    return tuple([one for one in texts if is_non_number(one.value)])


def warn_about_non_numbers(collection: Collection, odd: Sequence[Fact], log: Log) -> None:
    """Log one `placeholder` warning if any of its `non_numbers` are in fields of numbers."""
    if not odd:
        return
    facts = (x for one in collection.records.values() for x in one.written)
    paths = {one.path for one in facts if one.value.kind is Kind.AMOUNT}
    numeric = set(map(without_rows, paths))
    if odd := [one for one in odd if without_rows(one.path) in numeric]:
        first, found = odd[0], sorted({one.value.text for one in odd})
        spellings = ", ".join([*collection.settings.missing, *found])
        message = f'"{first.value.text}" is read as text, among the numbers of {first.field_name}'
        if len(odd) > 1:
            message += f"; the collection has {len(odd):,} such values"
        settings = f"site_config/collections/{collection.name}.yml"
        hint = f"to read such values as n/d, write `missing: [{spellings}]` in {settings}"
        log.warning("placeholder", first.origin.span, message, hint)


def _is_title(fact: Fact) -> bool:
    return fact.field_name.lower() == "title"


def _check_notes(notes: Mapping[str, Value], origin: Origin, log: Log) -> None:
    for key, note in notes.items():
        if key != "quote":  # A quote is the source's text, so it may say `TBD`.
            _check_text(note, origin.child(key), log)


def _check_text(value: Value, origin: Origin, log: Log) -> None:
    if value.kind is Kind.LIST:
        for item in value.items:
            _check_text(item, origin, log)
    elif value.kind in (Kind.TEXT, Kind.MARKDOWN) and (found := first_placeholder(value.text)):
        hint = "write what belongs here; if it is meant, put it in `backticks`"
        if found == value.text:
            hint = "write the value or n/d, or list this spelling under the collection's `missing`"
        log.warning(
            "placeholder", origin.word(found).span, f'"{found}" looks like a placeholder', hint
        )
