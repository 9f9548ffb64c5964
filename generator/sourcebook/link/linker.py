"""Replaces Sourcebook's syntax in a tree with the records, results and blocks that it names."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem, Severity, shorten
from sourcebook.base.spans import InputText, JoinedText, Origin
from sourcebook.base.vocabulary import box_title, status_word
from sourcebook.blocks import build_block
from sourcebook.expr.assertions import check_assertion
from sourcebook.expr.cursors import Cursor, at_record
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.names import Use
from sourcebook.expr.parser import claim_of
from sourcebook.expr.result import Result
from sourcebook.expr.selections import Selections
from sourcebook.expr.suspicions import GapInTotal
from sourcebook.link.citations import citation, listed_sources
from sourcebook.link.values import shown_value
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.block_tokens import Footnote
from sourcebook.prose.captions import with_alternative_text
from sourcebook.prose.math.reading import NO_MATH, MathOptions
from sourcebook.prose.parsing import Prose, parse_inline, parse_notes
from sourcebook.prose.reparsed import Reparsed
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Fact, Record
from sourcebook.records.reader_text import reader_text, separator_of
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import Kind, Value

MOST_RECORDS_WITH_TREES = 10_000  # In a larger project, memory matters more than time.


@dataclass(frozen=True, slots=True)
class Dependencies:
    """What linking one chapter or record looked at."""

    reads: set[str]  # See `Paths.reads`. A change to one needs a new link.
    uses: Sequence[Use]  # The names that are written outside expressions.
    expressions: Sequence[tuple[InputText, Cursor | None]]  # Each with its scope.


class Linker:
    """Links one chapter, or the Markdown of one record."""

    def __init__(
        self,
        catalog: Catalog,
        log: Log,
        record: Record | None = None,
        math: MathOptions = NO_MATH,
        selections: Selections | None = None,
    ) -> None:
        self.catalog, self.log, self.record = catalog, log, record
        self.evaluator, self.selections = Evaluator(catalog), selections or Selections()
        self.footnote_count = 0
        self._math = math
        self._severity: Severity = "warning" if record else "error"
        self._uses: dict[Use, None] = {}
        self._footnotes: Mapping[str, Footnote] = {}
        self._footnote_numbers: dict[str, int] = {}
        self._footnote_depth = 0
        self._scope = at_record(record) if record else None
        self._in_cell = self._in_value = False
        # The text of a table's column is parsed once, and its mistakes are reported once.
        self._parsed: dict[InputText, Sequence[n.Inline]] = {}
        self._failed: set[n.Node] = set()

    def dependencies(self) -> Dependencies:
        reads, expressions = self.evaluator.reads, tuple(self.evaluator.evaluated.items())
        return Dependencies(reads, tuple(self._uses), expressions)

    def prose(self, prose: Prose) -> Sequence[n.Block]:
        self._footnotes, self._footnote_numbers = prose.footnotes, {}
        blocks = tree.rewritten(prose.blocks, self._link)
        for label, footnote in prose.footnotes.items():
            if label not in self._footnote_numbers:
                message = f"nothing refers to the footnote [^{label}], so it is not shown"
                self.log.warning(
                    "footnote", footnote.origin.span, message, "refer to it or delete it"
                )
        if prose.footnotes:
            self._refuse_footnotes_in_pictures(blocks)
        return blocks

    def markdown(self, fact: Fact) -> Sequence[n.Block]:
        """The blocks of a record's notes, or of a field of type `markdown`."""
        written = fact.origin.inside("\n\n".join(part.written for part in fact.value.parts))
        if self.record and self.record.note_texts and fact is self.record.own["notes"]:
            written = JoinedText(self.record.note_texts)
        prose = parse_notes(written, self.log, self.catalog.source_ids, self._math)
        if prose.footnotes or len(self.catalog.by_key) <= MOST_RECORDS_WITH_TREES:
            return self.prose(prose)
        self._footnotes, self._footnote_numbers = {}, {}
        again = partial(_blocks_of_notes, written, self.catalog.source_ids, self._math)
        return Reparsed(prose.blocks, self._link, again)

    def inline(self, written: InputText, scope: Cursor | None = None) -> Sequence[n.Inline]:
        outer = self._scope, self._in_cell
        # A text that names the qualifier puts it in place itself.
        self._scope, self._in_cell = scope, scope is not None and ".qualifier" not in written.text
        nodes = tree.rewritten(self._parse(written), self._link)
        self._scope, self._in_cell = outer
        return nodes

    def shown(self, result: Result, origin: Origin, in_cell: bool) -> n.Shown:
        self._warn(result, origin, in_cell)
        fact = result.facts[0] if result.facts and not result.formula else None
        children: list[n.Inline] = []
        for part in result.value.parts:
            children += [n.Text(separator_of(result.value))] if children else []
            children += self._part(part, fact, origin)
        node = shown_value(children, result, self.catalog, in_cell, origin)
        # The node shows their status, so it must be made again when one of them changes.
        sources = self.catalog.sources(result.for_marks().sources())
        self.evaluator.reads.update(one.key for one in sources)
        return node

    def record_named(self, name: str, origin: Origin) -> Record:
        return self._used(self.catalog.record(name), origin)

    def source_named(self, name: str, origin: Origin) -> Record:
        return self._used(self.catalog.source(name), origin)

    def note_use(self, use: Use) -> None:
        self._uses[use] = None

    def _used(self, record: Record, origin: Origin) -> Record:
        self.evaluator.reads.add(record.key)
        self.note_use(Use("record", record.key, origin))
        return record

    def _parse(self, written: InputText) -> Sequence[n.Inline]:
        if written not in self._parsed:
            sources, in_record = self.catalog.source_ids, bool(self.record)
            self._parsed[written] = parse_inline(
                written, self.log, sources, self._math, in_record=in_record
            )
        return self._parsed[written]

    def _link(self, node: n.Node) -> Sequence[n.Node] | None:
        if isinstance(node, n.Mark):
            try:
                return self._mark(node)
            except Problem as problem:
                self._report(problem, node)
                return [n.Text(node.text, origin=node.origin)]
        if isinstance(node, n.Fence):
            return build_block(node, self)
        if isinstance(node, n.Admonition):
            return [_with_own_title(tree.inside(node, self._link))]
        if isinstance(node, n.Cell):
            outer, self._in_cell = self._in_cell, True
            cell = tree.inside(node, self._link)
            self._in_cell = outer
            return [cell]
        if isinstance(node, n.Captioned) and node.noun == "Figure":
            return [with_alternative_text(tree.inside(node, self._link))]
        if self.record and isinstance(node, n.Link):
            return _safe_link(tree.inside(node, self._link))
        return None

    def _mark(self, mark: n.Mark) -> Sequence[n.Inline]:
        inner = mark.inner.text
        if mark.syntax == "value":
            return [self._value(mark)]
        if mark.syntax == "footnote":
            return [self._footnote(mark)]
        if mark.syntax == "sources":
            return [listed_sources(mark, self.source_named, self.log, self._severity)]
        if mark.syntax == "bad_citation":
            hint = r"write [@key] or [@key, p. 12], or \[@ to keep it as text"
            raise Problem("syntax", f"the citation {mark.text} {inner}", hint)
        if "{{" in inner:
            message = f"a value is not read inside {shorten(mark.text)}"
            raise Problem("foreign-syntax", message, "put the value outside the brackets")
        if mark.syntax != "record":
            return citation(mark, self.catalog, self.source_named)
        name, _, text = (part.strip() for part in inner.partition("|"))
        name = name.removesuffix("\\")
        try:
            record = self.record_named(name, origin := mark.inner.at(0, len(name)))
        except Problem as problem:
            raise problem.at(origin.span) from None
        return [n.RecordLink(record, text or record.name, origin=mark.origin)]

    def _report(self, problem: Problem, node: n.Node) -> None:
        if node not in self._failed:
            self._failed.add(node)
            for one in problem.each():
                # A faulty formula is an error in the settings, whichever note shows its result.
                if not (self.record and one.span and one.span.path != node.origin.path):
                    self.log.add(one, node.origin, self._severity)

    def _warn(self, result: Result, origin: Origin, in_cell: bool) -> None:
        for warning in result.warnings:
            if not (in_cell and isinstance(warning, GapInTotal)):
                self.log.add(warning, origin, "warning")

    def _value(self, mark: n.Mark) -> n.Inline:
        inner = mark.inner
        if (text := claim_of(inner.text)) is None:
            return self.shown(
                self.evaluator.evaluate(inner, self._scope), mark.origin, self._in_cell
            )
        claim = inner.at(len(inner.text) - len(text), len(inner.text)).inside(text)
        result = self.evaluator.evaluate(claim, self._scope)
        self._warn(result, mark.origin, in_cell=False)
        try:
            check_assertion(result, claim)
        except Problem as problem:
            if self.record or problem.code != "false-assertion":
                raise
            # A false assertion still rests on its sources, and `diff` must not see them as lost.
            self._report(problem, mark)
        return n.Assertion(result, origin=mark.origin)

    def _part(self, value: Value, fact: Fact | None, origin: Origin) -> Sequence[n.Inline]:
        """One value, or one item of a list, as text or as a link."""
        if value.kind is Kind.URL:
            where = fact.origin if fact else origin
            return [n.Link([n.Text(value.text)], value.text, is_from_record=True, origin=where)]
        if fact and fact.field.link and (target := self.catalog.linked(fact, value)):
            self.evaluator.reads.add(target.key)
            return [n.RecordLink(target, target.name)]
        # One level only, since notes may show themselves. Their own record reports their faults.
        if fact and value.kind is Kind.MARKDOWN and not self._in_value:
            math = self._math._replace(is_inline=self.catalog.settings.math)
            inner = Linker(self.catalog, Log(), self.catalog.by_key[fact.record], math)
            inner._in_value = True
            nodes = tree.rewritten(inner._parse(fact.origin.inside(value.text)), inner._link)
            self.evaluator.reads.update(inner.evaluator.reads)
            return nodes
        is_status = fact is not None and fact.path == ("status",)
        return [n.Text(status_word(value.text) if is_status else reader_text(value))]

    def _footnote(self, mark: n.Mark) -> n.FootnoteMark:
        label = mark.inner.text.lower()
        if number := self._footnote_numbers.get(label):
            return n.FootnoteMark([], label, number, origin=mark.origin)
        if label not in self._footnotes:
            hint = rf"add a line `[^{label}]: …`, or write \[ to keep it as text"
            raise Problem("footnote", f"there is no footnote {mark.text}", hint)
        if self._footnote_depth >= limits.FOOTNOTE_NESTING:
            message = f"footnotes hold footnotes past the limit of {limits.FOOTNOTE_NESTING} levels"
            raise Problem("limit", message, "join some of them")
        self.footnote_count += 1
        number = self._footnote_numbers[label] = self.footnote_count
        self._footnote_depth += 1
        blocks = tree.rewritten(self._footnotes[label].blocks, self._link)
        self._footnote_depth -= 1
        return n.FootnoteMark(blocks or [n.Paragraph([])], label, number, origin=mark.origin)

    def _refuse_footnotes_in_pictures(self, blocks: Sequence[n.Block]) -> None:
        pictures = (node for node in tree.walk(blocks) if isinstance(node, (n.Diagram, n.Image)))
        for mark in tree.walk(pictures):
            if isinstance(mark, n.FootnoteMark):
                message, hint = "a picture cannot show a footnote", "move the mark to its caption"
                self._report(Problem("footnote", message, hint), mark)


def _blocks_of_notes(
    written: InputText, sources: Collection[str], math: MathOptions
) -> Sequence[n.Block]:
    return parse_notes(written, Log(), sources, math).blocks


def _with_own_title(box: n.Admonition) -> n.Admonition:
    """The parser titles `!!! note` "Note". This puts that word in the project's language."""
    english, title = box.kind.capitalize(), box_title(box.kind)
    is_default = title != english and tree.plain_text(box.title) == english
    return replace(box, title=[n.Text(title)]) if is_default else box


def _safe_link(link: n.Link) -> Sequence[n.Inline]:
    """In a record, only web, mail and relative URLs are links, and no remote picture loads."""
    if isinstance(link, n.CrossReference) or not link.is_external:
        return [replace(link, is_from_record=True)]
    if not is_web_url(link.url):
        return tree.as_typed(link)
    return [n.Link(link.children or [n.Text(link.url)], link.url, link.title, origin=link.origin)]
