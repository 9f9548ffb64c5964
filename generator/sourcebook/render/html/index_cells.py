"""One column of an index as JSON: its texts, and what sorts and filters them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sourcebook.base.diagnostics import shorten
from sourcebook.expr.ordering import as_date
from sourcebook.prose import tree
from sourcebook.records.catalog import Collection
from sourcebook.records.model import NO_EVIDENCE, Fact
from sourcebook.records.reader_text import reader_text
from sourcebook.records.units import ONE
from sourcebook.records.values import Kind, Value, is_non_number, text_value
from sourcebook.render.cells import is_numeric, ranks
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.data import Json
from sourcebook.render.html.index_columns import IndexColumn
from sourcebook.render.html.index_text import readable_numbers, without_markup

_LONGEST_CELL = 90


class IndexCells:
    """Describes the columns of one collection. Each list has an entry for each record."""

    def __init__(self, collection: Collection, context: PageContext) -> None:
        self._collection, self._context = collection, context

    def of_column(self, column: IndexColumn) -> Json:
        key, facts, values = column.key, column.facts, column.values()
        distinct = list(dict.fromkeys(values))  # Columns repeat their values.
        # Beside a decimal comma, a comma between thousands would mislead.
        has_commas = self._collection.settings.decimal == ","
        reworded = {} if has_commas else readable_numbers(key, distinct)
        shown = {one: _cell_text(one, reworded.get(one)) for one in distinct}
        texts = [shown[one] for one in values]
        if any(fact and (fact.field.link or fact.field.type == "markdown") for fact in facts):
            texts = [
                self._typed_text(fact) or text for fact, text in zip(facts, texts, strict=True)
            ]
        scale, sizes = _scale(distinct)
        data: Json = {
            "numeric": is_numeric(distinct),
            "texts": texts,
            # If each text is one whole value, rows can be selected without fetching the parts.
            "isExact": all(
                text == one.text and not one.items for text, one in zip(texts, values, strict=True)
            ),
            "qualifiers": {
                at: text
                for at, fact in enumerate(facts)
                if fact
                and fact.evidence is not NO_EVIDENCE
                and (text := fact.evidence.note("qualifier"))
            },
        }
        if scale:
            data |= {"scale": scale, "sizes": [sizes.get(one) for one in values]}
        # Sorting is slow, and sizes alone can sort a column that has nothing but amounts.
        if "units" not in scale or not data["numeric"] or _count_known(distinct) > len(sizes):
            text_of = dict(zip(values, texts, strict=True))
            keys = [text_value(text_of[one]) if one.kind is Kind.TEXT else one for one in distinct]
            rank_of = dict(zip(distinct, ranks(keys), strict=True))
            data["ranks"] = [rank_of[one] for one in values]
        return data | {"disputed": column.disputed()}

    def _typed_text(self, fact: Fact | None) -> str:
        """The names of the records that a `link` field holds, or the words of a `markdown` one."""
        text = ""
        if fact and fact.field.link:
            known = (part for part in fact.value.parts if not part.is_missing)
            found = ((self._context.catalog.linked(fact, part), part) for part in known)
            text = ", ".join(target.name if target else part.text for target, part in found)
        elif fact and fact.field.type == "markdown":
            text = tree.one_line(self._context.edition.records[fact.record].prose.get(fact, ()))
        return _shortened(text)


def _cell_text(value: Value, reworded: str | None) -> str:
    if reworded:
        return reader_text(replace(value, text=reworded))
    text = reader_text(value)
    return text if value.kind is Kind.AMOUNT else _shortened(without_markup(text))


def _shortened(text: str) -> str:
    return shorten(text, _LONGEST_CELL) if len(text) > _LONGEST_CELL else text


def _count_known(values: Sequence[Value]) -> int:
    return sum(not (one.is_missing or is_non_number(one)) for one in values)


def _scale(values: Sequence[Value]) -> tuple[Json, dict[Value, float | str]]:
    """How to filter by a range, and each value's size, if most values are dates or like amounts.

    A date's size is its ISO text. An amount's is in base units, and `units` gives the factor and
    the zero of each unit in the column, the most common first.
    """
    least = _count_known(values) / 2
    sizes: dict[Value, float | str]
    if any(one.kind is Kind.DATE for one in values):
        dates = {one: date[:3] for one in values if (date := one.date or as_date(one))}
        sizes = {one: "-".join(f"{x:02}" for x in date).zfill(4) for one, date in dates.items()}
        if len(sizes) > least:
            return {"isDate": True}, sizes
    amounts = [one for one in values if one.kind is Kind.AMOUNT]
    common = [unit for unit, _ in Counter([one.unit for one in amounts]).most_common()]
    units = {
        unit: (float(unit.scale), float(unit.zero))
        for unit in common
        if unit.dimension == common[0].dimension
    }
    sizes = {
        one: float(one.number if one.unit is ONE else one.magnitude)
        for one in amounts
        if one.unit in units
    }
    if len(sizes) <= least:
        return {}, {}
    return {"units": [[unit.text, *factors] for unit, factors in units.items()]}, sizes
