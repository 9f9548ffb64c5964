"""One fact on its record's page: its value, its labels, and the evidence beside it."""

import re

from markupsafe import Markup

from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.base.vocabulary import key_label, verdict_sentence
from sourcebook.base.words import DISPUTED_MARK, phrase, say
from sourcebook.compose.references import source_url
from sourcebook.expr.result import Step, of_fact
from sourcebook.link.addresses import reference_anchor
from sourcebook.link.records import LinkedRecord
from sourcebook.prose import nodes as n
from sourcebook.records.model import NO_EVIDENCE, Conflict, Fact, Formula
from sourcebook.records.reader_text import reader_text, separator_of
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import Kind, Value
from sourcebook.render import checks
from sourcebook.render.html.blocks import HtmlWriter
from sourcebook.render.html.context import PageContext
from sourcebook.render.html.inline import escape

_NOTE_WORDS = {"at": phrase("Where"), "unchecked": phrase("Not checked")}
_URL = re.compile(r"""https?://[^\s/<>"][^\s<>"]*[^\s<>"'.,;:!?)\]]""")
_FOLDS_AT = 3000
_MOST_LABELS = 8  # Beside a derived fact. More are only counted.


class FactWriter:
    """Writes the facts of one record as HTML."""

    def __init__(self, linked: LinkedRecord, writer: HtmlWriter, context: PageContext) -> None:
        self.linked, self.writer, self.context, self.catalog = (
            linked,
            writer,
            context,
            context.catalog,
        )
        self._verdicts = context.edition.verdicts.get(linked.record.key, {})
        self._labels: dict[tuple[str, ...], Markup] = {}

    def fact(self, item: Fact | Formula) -> Fact:
        return self.linked.derived[item] if isinstance(item, Formula) else item

    def backing(self, fact: Fact) -> Markup:
        if not fact.formula:
            return self.labels(fact.sources)
        names = tuple(fact.all_sources())
        if len(sources := self.catalog.sources(names)) <= _MOST_LABELS:
            return self.labels(names)
        href = self.writer.href(self.writer.page, reference_anchor(sources[0].id))
        return Markup(f'<a href="{href}">{escape(say("{count} sources", count=len(sources)))}</a>')

    def labels(self, names: tuple[str, ...]) -> Markup:
        if names not in self._labels:
            self._labels[names] = Markup(self.writer.label_links(self.catalog.sources(names)))
        return self._labels[names]

    def value(self, fact: Fact) -> str:
        value = fact.value
        if fact.evidence is NO_EVIDENCE and fact.field is PLAIN_FIELD and _is_short_text(value):
            return escape(reader_text(value))
        if fact in self.linked.prose:
            html = self.writer.blocks(self.linked.prose[fact])
        elif value.kind is Kind.LIST and max(len(one.text) for one in value.items) > 60:
            html = f"<ul>{''.join(f'<li>{self.part(one, fact)}</li>' for one in value.items)}</ul>"
        else:
            html = escape(separator_of(value)).join([self.part(one, fact) for one in value.parts])
        if fact.evidence.conflicts:
            html += f'<span class="sb-disputed">{DISPUTED_MARK}</span>'
        if qualifier := fact.evidence.note("qualifier"):
            html += f' <span class="sb-qualifier">{escape(qualifier)}</span>'
        return html

    def part(self, value: Value, fact: Fact) -> str:
        if value is fact.value and value.is_missing:
            return self.writer.shown(n.Shown([n.Text(reader_text(value))], of_fact(fact)))
        if value.is_missing:
            return f'<span class="sb-missing">{escape(reader_text(value))}</span>'
        if fact.field.link and (target := self.catalog.linked(fact, value)):
            return self.writer.record_link(target)
        return text_html(reader_text(value))

    def has_details(self, fact: Fact) -> bool:
        if fact.evidence is not NO_EVIDENCE or fact.formula:
            return True
        return fact in self._verdicts and self._verdicts[fact].verdict != "unchecked"

    def details(self, fact: Fact) -> list[tuple[str, Markup]]:
        if not self.has_details(fact):
            return []
        evidence = fact.evidence
        found = [
            (
                say(_NOTE_WORDS[key])
                if key in _NOTE_WORDS
                else key_label(PLAIN_FIELD.label_for(key)),
                f"<q>{escape(note.text)}</q>" if key == "quote" else text_html(note.text),
            )
            for key, note in evidence.notes.items()
            if key != "qualifier"
        ]
        if evidence.searched:
            found.append((say("Searched"), self.labels(evidence.searched)))
        if fact.formula:
            inputs = (
                f"{escape(self.input_name(one))} = {self.writer.fact(one)}" for one in fact.inputs
            )
            found.append(
                (
                    say("Formula"),
                    "<br />".join([self._formula(fact), *inputs]),
                )
            )
        if checked := self.verdict(fact, fact):
            found.append((say("Check"), checked))
        for conflict in evidence.conflicts:
            labels = self.labels(conflict.sources)
            parts = [escape(reader_text(conflict.value)) + (f" [{labels}]" if labels else "") + "."]
            parts += [
                f"<q>{escape(note.text)}</q>" if key == "quote" else text_html(note.text)
                for key, note in conflict.notes.items()
            ]
            found.append((say("Also given"), " ".join([*parts, self.verdict(fact, conflict)])))
        return [(name, Markup(html)) for name, html in found]

    def _formula(self, fact: Fact) -> str:
        """In words, then as it was typed."""
        words, typed = self.context.explainer.words(fact), f"<code>{escape(fact.formula)}</code>"
        return typed if words in ("", fact.formula) else f"{escape(words)}<br />{typed}"

    def input_name(self, fact: Fact) -> str:
        if isinstance(fact, Step):
            return self.context.explainer.words(fact)
        label = self.catalog.fact_label(fact)
        return (
            label
            if fact.record == self.linked.record.key
            else f"{self.catalog.by_key[fact.record].name}, {label}"
        )

    def verdict(self, fact: Fact, claim: Fact | Conflict) -> str:
        verdict = self.context.edition.verdict(fact, claim)
        if verdict is None or verdict.verdict == "unchecked":
            return ""
        excerpt = verdict.excerpt and f": <q>{escape(verdict.excerpt)}</q>"
        if excerpt and verdict.verdict == "missing":
            excerpt = f"; {escape(say('nearest'))}{excerpt}"
        working_from = reader_text(verdict.value) if verdict.working else ""
        words = escape(verdict_sentence(verdict.verdict, working_from))
        source = self.catalog.find_source(verdict.source)
        place = escape(checks.place_words(verdict))
        if url := source and checks.passage_url(verdict, source_url(source)):
            place = f'<a href="{escape(url)}">{place or escape(say("Open at this place"))}</a>'
        details = " ".join(filter(None, (place and f"({place})", escape(checks.advice(verdict)))))
        mark = f'<span class="sb-verdict" data-verdict="{verdict.verdict}">{words}</span>'
        return f"{mark}{excerpt} {details}".rstrip()


def _is_short_text(value: Value) -> bool:
    return len(value.text) < 60 and not (
        value.is_missing or value.items or ":" in value.text or "\n" in value.text
    )


def text_html(text: str) -> str:
    """Plain text as HTML: URLs become links, line breaks stay, and long text is collapsed."""
    if len(text) > _FOLDS_AT:
        cut = max(text.rfind(" ", 0, _FOLDS_AT // 3), 0) or _FOLDS_AT // 3
        more = say("{count} more characters", count=len(text) - cut)
        summary = f"<summary>{escape(more)}</summary>"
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
