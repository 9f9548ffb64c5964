"""One line that says what a name holds, for a menu or a hover."""

from collections.abc import Iterable
from itertools import islice

from sourcebook.base.diagnostics import shorten
from sourcebook.base.reporting import counted
from sourcebook.base.words import DISPUTED_MARK
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.lsp.half_typed import SAMPLE
from sourcebook.lsp.mentions import fact_at
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.catalog import Collection
from sourcebook.records.model import Group, Rows
from sourcebook.records.values import YES
from sourcebook.workspace import Edition


def first_records(collection: Collection, count: int = SAMPLE) -> list[Cursor]:
    return list(map(at_record, islice(collection.records.values(), count)))


def held_at(cursors: list[Cursor], edition: Edition) -> str:
    """`1.5 kW`, or for the same key of several records `900 W, 1.5 kW, …`."""
    texts = [_held(one, edition) for one in cursors[:SAMPLE]]
    return shorten(", ".join(dict.fromkeys(texts))) + ", …" * (len(cursors) >= SAMPLE)


def _held(cursor: Cursor, edition: Edition) -> str:
    if isinstance(cursor.item, Group):
        return f"{{{', '.join(cursor.item.items)}}}"
    if isinstance(cursor.item, Rows):
        return counted(len(cursor.item.rows), "row")
    return fact.value.text if (fact := fact_at(cursor, edition)) else "n/d"


def printed(values: Iterable[n.Shown | n.Assertion]) -> str:
    """What the page shows for a `{{ }}`. For one in a table's column, the first few cells."""
    texts = [
        tree.one_line([one]) + DISPUTED_MARK * one.is_disputed
        if isinstance(one, n.Shown)
        else ("holds" if one.result.value is YES else "fails")
        for one in islice(values, SAMPLE + 1)
    ]
    return shorten(", ".join(texts[:SAMPLE])) + ", …" * (len(texts) > SAMPLE)
