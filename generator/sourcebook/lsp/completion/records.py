"""Offers in a file of records."""

import csv
import re
from collections.abc import Iterator

from lsprotocol.types import CompletionItemKind

from sourcebook.base.spans import without_rows
from sourcebook.expr.cursors import Cursor
from sourcebook.lsp.completion import offers
from sourcebook.lsp.completion.expressions import fields
from sourcebook.lsp.completion.markdown import in_markdown
from sourcebook.lsp.completion.offers import Offer
from sourcebook.lsp.completion.units import units
from sourcebook.lsp.completion.yaml_place import YamlPlace
from sourcebook.lsp.summaries import first_records
from sourcebook.records.catalog import Collection
from sourcebook.records.facts import EVIDENCE_KEYS
from sourcebook.records.model import CAVEATS, OWN_KEYS, Fact
from sourcebook.workspace import Edition

_AMOUNT = re.compile(r"[~≈<>≤≥]?-?[0-9][0-9,.]* (\S*)")
_LAST_ITEM = re.compile(r"[^,;\s]*\Z")
_RECORDS_FOR_VALUES = 200


def in_record(
    place: YamlPlace, collection: Collection, scopes: list[Cursor], edition: Edition
) -> Iterator[Offer]:
    """`place.keys` starts inside the record."""
    path = without_rows(place.keys)
    if place.is_key or place.may_be_key:
        yield from _keys(path, place, collection, edition)
    if path and not place.is_key:
        yield from in_value(path, place.typed, collection, scopes, edition)


def _keys(
    path: tuple[str, ...], place: YamlPlace, collection: Collection, edition: Edition
) -> Iterator[Offer]:
    if path[-1:] in (("sources",), ("searched",), ("source",)):
        return
    declared = collection.settings.root.at(path)
    holders = [Cursor(one.record, None, path) for one in first_records(collection, 1)]
    known = [] if declared.link else [one.label for one in fields(holders, "", edition)]
    is_fact = path and (not known or "value" in place.siblings or {*known} <= EVIDENCE_KEYS)
    usual = sorted(EVIDENCE_KEYS) if is_fact else ["source", *OWN_KEYS * (not path)]
    for key in dict.fromkeys([*known, *usual]):
        if key not in place.siblings and not declared.child(key).formula:
            about = declared.child(key).label
            yield Offer(key, CompletionItemKind.Property, place.typed, about, f"{key}: ")


def in_value(
    path: tuple[str, ...],
    typed: str,
    collection: Collection,
    scopes: list[Cursor],
    edition: Edition,
) -> Iterator[Offer]:
    catalog, settings, key = edition.catalog, collection.settings, path[-1].lower()
    path = path[:-1] if key == "value" and path[1:] else path
    field = settings.root.at(path)
    item = match[0] if (match := _LAST_ITEM.search(typed)) else ""
    source_keys = {"source", "sources", "searched", *map(str.lower, settings.sources_from)}
    if (found := in_markdown(typed, scopes, edition, "")) is not None:
        yield from found
    elif key in source_keys:
        yield from offers.sources(catalog, item)
    elif field.link in catalog.collections:
        yield from offers.records(catalog.collections[field.link].records.values(), item)
    elif path == ("status",):
        yield from offers.words(("verified", *CAVEATS), typed)
    elif amount := _AMOUNT.fullmatch(typed):
        others = (one.record.leaves for one in first_records(collection, _RECORDS_FOR_VALUES))
        facts = (one for leaves in others for one in leaves if isinstance(one, Fact))
        like = next((x.value for x in facts if x.path == path and x.value.unit.text), None)
        yield from (x._replace(detail="") for x in units(amount[1], catalog.settings.units, like))


def in_sheet(
    before: str, collection: Collection, scopes: list[Cursor], edition: Edition
) -> Iterator[Offer]:
    """For a CSV file whose first line is its header."""
    header, _, rest = before.partition("\n")
    separator = max(",;\t|", key=header.count)
    headings, cells = (
        next(csv.reader([line], delimiter=separator)) or [""]
        for line in (header, rest.rpartition("\n")[2])
    )
    if "\n" in before and len(cells) <= len(headings):
        key = headings[len(cells) - 1].strip()
        yield from in_value((key,), cells[-1].lstrip(), collection, scopes, edition)
