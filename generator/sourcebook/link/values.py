"""A result as a node, with its marks of doubt."""

from collections.abc import Sequence

from sourcebook.base.spans import NOWHERE, Origin
from sourcebook.expr.result import Result
from sourcebook.prose import nodes as n
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact


def shown_value(
    children: Sequence[n.Inline],
    result: Result,
    catalog: Catalog,
    in_cell: bool = False,
    origin: Origin = NOWHERE,
) -> n.Shown:
    """`children` is the result's text. Only a table's cell shows a fact's qualifier."""
    qualifier = result.fact.evidence.note("qualifier") if in_cell and result.fact else ""
    marked = result.for_marks()
    caveat = _caveat(marked, catalog)
    return n.Shown(children, result, qualifier, bool(marked.disputed()), caveat, origin=origin)


def _caveat(result: Result, catalog: Catalog) -> str:
    """That of the first record that has one, else of the first supporting source."""
    written: list[Fact] = []
    for fact in result.inputs:
        written += (beneath := fact.written_facts())
        for one in fact, *beneath:
            if caveat := catalog.by_key[one.record].caveat:
                return caveat
    sources = (catalog.find_source(name) for fact in written for name in fact.sources)
    return next((one.caveat for one in sources if one and one.caveat), "")
