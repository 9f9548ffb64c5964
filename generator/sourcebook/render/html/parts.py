"""Splits a record's facts into the parts of its page: lists of facts, and tables of rows."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.language import Language
from sourcebook.base.settings import Field
from sourcebook.base.spans import Keys
from sourcebook.base.words import current_language, say
from sourcebook.link.addresses import item_anchor
from sourcebook.records.model import NO_EVIDENCE, Fact, Formula, Group, Item, Rows
from sourcebook.records.values import NOT_ESTABLISHED
from sourcebook.render.cells import is_numeric, ranks
from sourcebook.render.html.facts import FactWriter
from sourcebook.render.html.inline import escape
from sourcebook.render.html.tables import cell_attributes, table_box


class FactLine(NamedTuple):
    """One fact on a record page, as templates see it."""

    label: str
    anchor: str
    value: Markup
    sources: Markup
    details: list[tuple[str, Markup]]


class RecordPart(NamedTuple):
    """One part of a record page: the top level, a group, or rows (which fill `table`)."""

    title: str
    anchor: str
    facts: list[FactLine]
    table: Markup
    unknown: list[tuple[str, str]]  # The label and anchor of each fact that is plainly n/d.


def parts_of(
    group: Group, facts: FactWriter, path: Keys = (), title: str = ""
) -> Iterator[RecordPart]:
    part = RecordPart(title, item_anchor(path) if path else "", [], Markup(), [])
    inner: list[RecordPart] = []
    for key, item in group.items.items():
        label, anchor = _label(group.field, key), item_anchor((*path, key))
        if isinstance(item, (Fact, Formula)):
            fact = facts.fact(item)
            if _is_blank(fact):
                part.unknown.append((label, anchor))
            else:
                value = Markup(facts.value(fact))
                part.facts.append(
                    FactLine(label, anchor, value, facts.backing(fact), facts.details(fact))
                )
            continue
        name = f"{title} › {label}" if title else label
        if isinstance(item, Group):
            inner += parts_of(item, facts, (*path, key), name)
        else:
            table = table_box(_table(item, facts, sorts=True), name)
            inner.append(
                RecordPart(name, anchor, [], Markup(f'<div class="sb-table">{table}</div>'), [])
            )
    if path or part.facts or part.unknown:
        yield part
    yield from inner


def _table(rows: Rows, facts: FactWriter, sorts: bool) -> str:
    groups = [row for row in rows.rows if not all(map(_is_blank, row.items.values()))]
    sorts = sorts and len(groups) > 1
    titles: list[str] = []
    columns = []
    for key in {key: None for row in groups for key in row.items}:
        items = [row.items.get(key) for row in groups]
        values = [
            facts.fact(one).value if isinstance(one, (Fact, Formula)) else NOT_ESTABLISHED
            for one in items
        ]
        align = "right" if titles and is_numeric(values) else ""
        titles.append(
            f'<th scope="col"{cell_attributes(align)}>{escape(_label(rows.field, key))}</th>'
        )
        order = ranks(values) if sorts else [None] * len(values)
        columns.append(
            [
                f"<td{cell_attributes(align, rank, len(value.text))}>{_cell(item, facts)}</td>"
                for item, value, rank in zip(items, values, order, strict=True)
            ]
        )
    if any(backing := [_sources(row) for row in groups]):
        titles.append(f'<th scope="col">{escape(say("Sources"))}</th>')
        columns.append([f"<td>{facts.labels(names)}</td>" for names in backing])
    head = f"<thead><tr>{''.join(titles)}</tr></thead>"
    body = "".join([f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns, strict=True)])
    return f'<table class="sb-grid"{" data-sortable" * sorts}>{head}<tbody>{body}</tbody></table>'


def _sources(row: Group) -> tuple[str, ...]:
    """The sources of a row, plus those that `source_from` gives to single cells."""
    own = [
        item.sources
        for item in row.items.values()
        if type(item) is Fact and item.sources is not row.sources
    ]
    return sum(own, row.sources)


def _cell(item: Item | None, facts: FactWriter) -> str:
    if isinstance(item, (Fact, Formula)):
        fact = facts.fact(item)
        has_links = fact.field.link or fact in facts.linked.prose
        return (
            facts.writer.fact(fact)
            if fact.value.is_missing or (facts.has_details(fact) and not has_links)
            else facts.value(fact)
        )
    if isinstance(item, Rows):
        return _table(item, facts, sorts=False)
    if isinstance(item, Group):
        lines = (
            f"<dt>{escape(_label(item.field, key))}</dt><dd>{_cell(one, facts)}</dd>"
            for key, one in item.items.items()
        )
        return f'<dl class="sb-nested">{"".join(lines)}</dl>'
    return facts.writer.gap()


def _label(holder: Field, key: str) -> str:
    return _cached_label(holder, key, current_language())


@lru_cache(maxsize=4096)
def _cached_label(holder: Field, key: str, _: Language) -> str:
    return holder.child(key).label_for(key)


def _is_blank(item: Item) -> bool:
    """Whether the item is n/d and has no notes or other evidence."""
    return type(item) is Fact and item.value is NOT_ESTABLISHED and item.evidence is NO_EVIDENCE
