"""Offers for the end of a half-typed expression."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from lsprotocol.types import CompletionItemKind

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import InputText
from sourcebook.expr.cursors import Cursor
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.parser import FILTERS, FUNCTIONS, parse, signature
from sourcebook.expr.paths import GROUP_ROWS
from sourcebook.expr.syntax import Path
from sourcebook.lsp.completion import offers
from sourcebook.lsp.completion.offers import Offer
from sourcebook.lsp.completion.units import units
from sourcebook.lsp.half_typed import SAMPLE, ending_of, followed, scopes_of
from sourcebook.lsp.summaries import held_at
from sourcebook.records.model import OWN_KEYS, Fact
from sourcebook.records.values import Value
from sourcebook.workspace import Edition

_PLAIN_KEY = re.compile(r"[\w-]+")
_PLAIN_ID = re.compile(r"[a-z][\w-]*")  # Most are, and need no parsing.
_ROWS_FOR_TEXTS = 1000


def in_expression(
    text: str, scopes: list[Cursor], edition: Edition, may_be_key: bool = False
) -> Iterator[Offer]:
    """`may_be_key` is for a table's column, where `TDP (W)` alone needs no quotes."""
    catalog, evaluator = edition.catalog, Evaluator(edition.catalog)
    kind, word, subject, _ = ending = ending_of(text)
    most = _ROWS_FOR_TEXTS if kind == "text" else SAMPLE
    scopes = scopes_of(ending, evaluator, scopes[:most], most)
    if kind == "filter":
        for name in FILTERS:
            yield Offer(name, CompletionItemKind.Function, word, signature(name))
    elif kind in ("unit", "amount"):
        found = units(word, catalog.settings.units, _value(subject, evaluator, scopes))
        yield from (one._replace(detail="") for one in found) if kind == "amount" else found
    elif kind == "operator":
        yield from offers.words(("and", "or", "in", "not in") if word else (), word)
    elif kind == "id":
        yield from offers.every_record(catalog, word)
    elif kind == "text":
        items = (one.item for one in followed(subject, evaluator, scopes, most))
        parts = (part for one in items if isinstance(one, Fact) for part in one.value.parts)
        yield from offers.words(dict.fromkeys(one.written for one in parts), word)
    elif kind == "value":
        for one in _in_scope(scopes, word, edition):
            is_plain = (may_be_key and text == word) or _is_path(one.label)
            yield one if is_plain else one._replace(text=f"this[{_quoted(one.label)}]")
        yield from offers.collections(catalog, word)
        yield from (Offer(x, CompletionItemKind.Function, word, signature(x)) for x in FUNCTIONS)
        yield from _ids(word, edition)
    else:
        found_at = followed(subject, evaluator, scopes)
        holders = [row for one in found_at for row in evaluator.paths.spread(one)]
        for one in fields(holders, word, edition):
            if kind == "key" and not _PLAIN_KEY.fullmatch(one.label):
                one = one._replace(typed=f".{word}", text=f"[{_quoted(one.label)}]")
            yield one
        if kind == "key" and not holders:  # The dot may be part of an id, as in `gpt-4.1`.
            yield from _ids(f"{subject}.{word}", edition)


def fields(holders: list[Cursor], typed: str, edition: Edition) -> Iterator[Offer]:
    """The keys under some records, groups or rows: first those that these have themselves."""
    if not holders:
        return
    paths = Evaluator(edition.catalog).paths
    collection, path = paths.within(holders[0])

    def values(key: str) -> str:
        with suppress(Problem):
            return held_at([paths.step(one, key) for one in holders[:SAMPLE]], edition)
        return ""

    known = collection.keys_under(path)
    own = getattr(holders[0].item, "items", ())
    for key in sorted(known, key=lambda key: key not in own):
        if key in collection.written_keys(path) or key not in OWN_KEYS:
            yield Offer(key, CompletionItemKind.Field, typed, partial(values, key))


def _in_scope(scopes: list[Cursor], typed: str, edition: Edition) -> Iterator[Offer]:
    if scopes and scopes[0].members:
        yield Offer(GROUP_ROWS, CompletionItemKind.Variable, typed, "the rows of the group")
        scopes = list(scopes[0].members)
    while scopes:
        yield from fields(scopes, typed, edition)
        scopes = [one.outer for one in scopes if one.outer]


def _ids(typed: str, edition: Edition) -> Iterator[Offer]:
    for one in offers.every_record(edition.catalog, typed):
        is_plain = _PLAIN_ID.fullmatch(one.label) or _is_path(one.label)
        yield one if is_plain else one._replace(text=f"record({_quoted(one.label)})")


def _is_path(name: str) -> bool:
    node = parse(name)
    return isinstance(node, Path) and not node.steps


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _value(text: str, evaluator: Evaluator, scopes: list[Cursor]) -> Value | None:
    with suppress(Problem):
        return evaluator.evaluate(InputText("", text), scopes[0] if scopes else None).value
    return None
