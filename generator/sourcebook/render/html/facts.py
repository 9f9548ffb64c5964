"""A record's facts as the parts of its page: lists of facts, and tables of rows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markupsafe import Markup

from sourcebook.base.located import Keys
from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.expr.result import of_fact
from sourcebook.link.addresses import item_anchor
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.records.model import NO_EVIDENCE, Conflict, Fact, Formula, Group, Item, Rows
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import NOT_ESTABLISHED, Kind, Value
from sourcebook.render.apparatus import DISPUTED_MARK
from sourcebook.render.cells import is_numeric, ranks
from sourcebook.render.html.blocks import Writer, cell_attributes, table_box
from sourcebook.render.html.inline import escape
from sourcebook.render.html.pages import Press

VERDICT_WORDS = {
    "found": "Found in the source",
    "weak": "The number occurs in the source",
    "missing": "Not found in the source",
}
_NOTE_WORDS = {"at": "Where", "unchecked": "Not checked"}
_URL = re.compile(r"""https?://[^\s/<>"][^\s<>"]*[^\s<>"'.,;:!?)\]]""")
_FOLDS_AT = 3000


class FactLine(NamedTuple):
    label: str
    anchor: str
    value: Markup
    sources: Markup
    details: list[tuple[str, Markup]]


class Part(NamedTuple):
    """The top level, a group or some rows. `table` is empty unless it is rows."""

    title: str
    anchor: str
    facts: list[FactLine]
    table: Markup
    unknown: list[tuple[str, str]]  # The label and anchor of each fact that is plainly n/d.


class FactWriter:
    def __init__(self, linked: LinkedRecord, writer: Writer, press: Press) -> None:
        self.linked, self.writer, self.press, self.catalog = linked, writer, press, press.catalog
        self._labels: dict[tuple[str, ...], Markup] = {}

    def parts(self, group: Group, path: Keys = (), title: str = "") -> Iterator[Part]:
        part = Part(title, item_anchor(path) if path else "", [], Markup(), [])
        inner: list[Part] = []
        for key, item in group.items.items():
            label, keys = group.field.child(key).label_for(key), (*path, key)
            name = f"{title} › {label}" if title else label
            if isinstance(item, Group):
                inner += self.parts(item, keys, name)
            elif isinstance(item, Rows):
                table = Markup(f'<div class="sb-table">{table_box(self.table(item), name)}</div>')
                inner.append(Part(name, item_anchor(keys), [], table, []))
            elif (
                fact := self.fact(item)
            ).value is NOT_ESTABLISHED and fact.evidence is NO_EVIDENCE:
                part.unknown.append((label, item_anchor(keys)))
            else:
                details = (
                    []
                    if fact.evidence is NO_EVIDENCE
                    and not fact.formula
                    and not self.press.edition.verdicts
                    else self.details(fact)
                )
                part.facts.append(
                    FactLine(
                        label,
                        item_anchor(keys),
                        Markup(self.value(fact)),
                        self.backing(fact),
                        details,
                    )
                )
        if path or part.facts or part.unknown:
            yield part
        yield from inner

    def fact(self, item: Fact | Formula) -> Fact:
        return self.linked.derived[item] if isinstance(item, Formula) else item

    def backing(self, fact: Fact) -> Markup:
        return self.labels(tuple(fact.all_sources()) if fact.formula else fact.sources)

    def labels(self, names: tuple[str, ...]) -> Markup:
        if names not in self._labels:
            self._labels[names] = Markup(self.writer.label_links(self.catalog.sources(names)))
        return self._labels[names]

    def value(self, fact: Fact) -> str:
        value = fact.value
        if fact in self.linked.prose:
            write = self.writer.blocks if fact.field.type == "markdown" else self.writer.inlines
            html = write(self.linked.prose[fact])
        elif value.kind is Kind.AMOUNT:
            html = escape(value.text)
        elif value.kind is Kind.LIST and max(len(one.text) for one in value.items) > 60:
            html = f"<ul>{''.join(f'<li>{self.part(one, fact)}</li>' for one in value.items)}</ul>"
        else:
            html = ", ".join([self.part(one, fact) for one in value.parts])
        if fact.evidence.conflicts:
            html += f'<span class="sb-disputed">{DISPUTED_MARK}</span>'
        if qualifier := fact.evidence.note("qualifier"):
            html += f' <span class="sb-qualifier">{escape(qualifier)}</span>'
        return html

    def part(self, value: Value, fact: Fact) -> str:
        if value.is_missing:
            return f'<span class="sb-missing">{value.text}</span>'
        if fact.field.link and (target := self.catalog.linked(fact, value)):
            return self.writer.record_link(target)
        return text_html(value.text)

    def details(self, fact: Fact) -> list[tuple[str, Markup]]:
        evidence = fact.evidence
        found = [
            (
                _NOTE_WORDS.get(key) or PLAIN_FIELD.label_for(key),
                f"<q>{escape(note.text)}</q>" if key == "quote" else text_html(note.text),
            )
            for key, note in evidence.notes.items()
            if key != "qualifier"
        ]
        if evidence.searched:
            found.append(("Searched", self.labels(evidence.searched)))
        if fact.formula:
            inputs = (f"{escape(self.input_name(one))} = {self.shown(one)}" for one in fact.inputs)
            found.append(
                (
                    "Formula",
                    f"<code>{escape(fact.formula)}</code>" + "".join(f"; {one}" for one in inputs),
                )
            )
        if checked := self.verdict(fact, fact):
            found.append(("Check", checked))
        for conflict in evidence.conflicts:
            labels = self.labels(conflict.sources)
            parts = [escape(conflict.value.text) + (f" [{labels}]" if labels else "") + "."]
            parts += [
                f"<q>{escape(note.text)}</q>" if key == "quote" else text_html(note.text)
                for key, note in conflict.notes.items()
            ]
            found.append(("Also given", " ".join([*parts, self.verdict(fact, conflict)])))
        return [(name, Markup(html)) for name, html in found]

    def input_name(self, fact: Fact) -> str:
        label = self.catalog.fact_label(fact)
        return (
            label
            if fact.record == self.linked.record.key
            else f"{self.catalog.by_key[fact.record].name}, {label}"
        )

    def shown(self, fact: Fact) -> str:
        return self.writer.shown(
            n.Shown([n.Text(fact.value.text)], of_fact(fact), n.Spot(fact.origin, ""))
        )

    def verdict(self, fact: Fact, claim: Fact | Conflict) -> str:
        verdict = self.press.edition.verdict(fact, claim)
        if verdict is None or verdict.verdict == "unchecked":
            return ""
        lead = "; nearest" if verdict.verdict == "missing" else ""
        excerpt = f"{lead}: <q>{escape(verdict.excerpt)}</q>" if verdict.excerpt else ""
        words = VERDICT_WORDS[verdict.verdict]
        return f'<span class="sb-verdict" data-verdict="{verdict.verdict}">{words}</span>{excerpt}'

    def table(self, rows: Rows) -> str:
        groups = [
            row for row in rows.rows if any(not _is_blank(item) for item in row.items.values())
        ]
        keys = list({key: None for row in groups for key in row.items})
        titles: list[str] = []
        columns = []
        for key in keys:
            items = [row.items.get(key) for row in groups]
            values = [
                self.fact(one).value if isinstance(one, Fact | Formula) else NOT_ESTABLISHED
                for one in items
            ]
            align = "right" if titles and is_numeric(values) else ""
            titles.append(f'<th scope="col"{cell_attributes(align)}>{_label(rows, key)}</th>')
            columns.append(
                [
                    f"<td{cell_attributes(align, rank, len(value.text) * (type(item) is Fact))}>"
                    f"{self.cell(item)}</td>"
                    for item, value, rank in zip(items, values, ranks(values), strict=True)
                ]
            )
        if any(row.sources for row in groups):
            titles.append('<th scope="col">Sources</th>')
            columns.append([f"<td>{self.labels(self.row_sources(row))}</td>" for row in groups])
        body = "".join([f"<tr>{''.join(cells)}</tr>\n" for cells in zip(*columns, strict=True)])
        sorts = " data-sortable" * (len(groups) > 1)
        head = f"<thead><tr>{''.join(titles)}</tr></thead>"
        return f'<table class="sb-grid"{sorts}>{head}<tbody>{body}</tbody></table>'

    def row_sources(self, row: Group) -> tuple[str, ...]:
        own = (
            item.sources
            for item in row.items.values()
            if isinstance(item, Fact) and item.sources is not row.sources
        )
        return sum(own, row.sources)

    def cell(self, item: Item | None) -> str:
        if item is None:
            return '<span class="sb-missing">n/d</span>'
        if isinstance(item, Rows):
            return self.table(item).replace(" data-sortable", "", 1)
        if isinstance(item, Group):
            lines = (
                f"<dt>{_label(item, key)}</dt><dd>{self.cell(one)}</dd>"
                for key, one in item.items.items()
            )
            return f'<dl class="sb-nested">{"".join(lines)}</dl>'
        fact = self.fact(item)
        opens = fact.formula or fact.evidence is not NO_EVIDENCE or self.verdict(fact, fact)
        return self.shown(fact) if opens and not fact.field.link else self.value(fact)


def text_html(text: str) -> str:
    """Text from a record: web addresses are links, line ends are kept, and a long one folds."""
    if len(text) > _FOLDS_AT:
        cut = max(text.rfind(" ", 0, _FOLDS_AT // 3), 0) or _FOLDS_AT // 3
        summary = f"<summary>{len(text) - cut:,} more characters</summary>"
        rest = f'<details class="sb-data">{summary}{_linked(text[cut:])}</details>'
        return _linked(text[:cut]) + rest
    return _linked(text)


def _linked(text: str) -> str:
    if is_web_url(text):
        return f'<a href="{escape(text)}">{escape(text)}</a>'
    parts, position = [], 0
    for match in _URL.finditer(text) if "://" in text else ():
        url = escape(match[0])
        parts += [escape(text[position : match.start()]), f'<a href="{url}">{url}</a>']
        position = match.end()
    return "".join([*parts, escape(text[position:])]).replace("\n", "<br />\n")


def _label(holder: Group | Rows, key: str) -> str:
    return escape(holder.field.child(key).label_for(key))


def _is_blank(item: Item) -> bool:
    return isinstance(item, Fact) and item.value is NOT_ESTABLISHED
