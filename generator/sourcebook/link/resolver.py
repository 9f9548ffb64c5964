"""Replaces our syntax in a tree with the records, results and blocks that it names."""

import re
from typing import Literal

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.located import Origin
from sourcebook.blocks import build_block
from sourcebook.expr.evaluator import Evaluator
from sourcebook.expr.parser import claim_of
from sourcebook.expr.paths import Cursor, at_record
from sourcebook.expr.result import Result
from sourcebook.expr.suspicions import GapInTotal
from sourcebook.prose import nodes as n
from sourcebook.prose.citations import cited_keys
from sourcebook.prose.parsing import Footnote, Prose, parse_inline, parse_notes
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import SOURCES, Fact, Record
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import Kind, Value

_MARKUP = re.compile(r"[*_`\\&]")
_SETTLED = frozenset({n.Text, n.Break, n.Code})


class Resolver:
    """Links one document, or the Markdown of one record. It takes over the nodes it is given."""

    def __init__(self, catalog: Catalog, log: Log, record: Record | None = None) -> None:
        self.catalog, self.log, self.record = catalog, log, record
        self.evaluator = Evaluator(catalog)
        sources = catalog.collections.get(SOURCES)
        self.source_ids = sources.records if sources else {}
        self._footnotes: dict[str, Footnote] = {}
        self._numbers: dict[str, int] = {}
        self._footnote_count = self._footnote_depth = 0
        self._scope = at_record(record) if record else None
        self._in_cell = self._in_value = False
        self._failed: set[tuple[Origin, str]] = set()

    def prose(self, prose: Prose) -> list[n.Node]:
        self._footnotes, self._numbers = prose.footnotes, {}
        nodes = self._resolve(prose.nodes)
        for label, footnote in prose.footnotes.items():
            if label not in self._numbers:
                message = f"nothing refers to the footnote [^{label}], so it is not shown"
                self.log.warning(
                    "footnote", footnote.spot.place, message, "refer to it or delete it"
                )
        if prose.footnotes:
            self._refuse_unseen_footnotes(nodes)
        return nodes

    def markdown(self, fact: Fact) -> list[n.Node]:
        """The blocks of a record's notes, or of a field of type `markdown`."""
        text = "\n\n".join(part.written for part in fact.value.parts)
        return self.prose(parse_notes(text, fact.origin, self.log, self.source_ids))

    def inline(self, text: str, origin: Origin, scope: Cursor | None = None) -> list[n.Node]:
        outer = self._scope, self._in_cell
        # A text that names the qualifier places it itself.
        self._scope, self._in_cell = scope, scope is not None and ".qualifier" not in text
        nodes = self._resolve(self._parse(text, origin))
        self._scope, self._in_cell = outer
        return nodes

    def shown(self, result: Result, spot: n.Spot, in_cell: bool) -> n.Shown:
        self._warn(result, spot, in_cell)
        fact = result.facts[0] if result.facts and not result.formula else None
        children: list[n.Node] = []
        for part in result.value.parts:
            children += [n.Text(", ")] if children else []
            children += self._part(part, fact, spot)
        qualifier = result.fact.evidence.note("qualifier") if in_cell and result.fact else ""
        return n.Shown(children, result, spot, qualifier)

    def cite(self, name: str) -> Record:
        source = self.catalog.source(name)
        self.evaluator.reads.add(source.key)
        return source

    def _parse(self, text: str, origin: Origin) -> list[n.Node]:
        return parse_inline(text, origin, self.log, self.source_ids, in_record=bool(self.record))

    def _warn(self, result: Result, spot: n.Spot, in_cell: bool) -> None:
        for warning in result.warnings:
            if not (in_cell and isinstance(warning, GapInTotal)):
                self.log.add(warning, spot.place, "warning")

    def _refuse_unseen_footnotes(self, nodes: list[n.Node]) -> None:
        pictures = (node for node in n.walk(nodes) if isinstance(node, (n.Diagram, n.Image)))
        for mark in n.walk(pictures):
            if isinstance(mark, n.FootnoteMark):
                message, hint = "a picture cannot show a footnote", "move the mark to its caption"
                self._report(Problem("footnote", message, hint), mark.spot)

    def _part(self, value: Value, fact: Fact | None, spot: n.Spot) -> list[n.Node]:
        if value.kind is Kind.URL:
            link_spot = n.Spot(fact.origin, value.text) if fact else spot
            return [n.Link([n.Text(value.text)], value.text, link_spot, is_from_record=True)]
        if fact and fact.field.link and (target := self.catalog.linked(fact, value)):
            self.evaluator.reads.add(target.key)
            return [n.RecordLink(target, target.name)]
        # One level only, since notes may show themselves. Their record reports their faults.
        if fact and value.kind is Kind.MARKDOWN and not self._in_value:
            inner = Resolver(self.catalog, Log(), self.catalog.by_key[fact.record])
            inner._in_value = True
            nodes = inner._resolve(inner._parse(value.text, fact.origin))
            self.evaluator.reads |= inner.evaluator.reads
            return nodes
        return [n.Text(value.text)]

    def _resolve(self, nodes: list[n.Node]) -> list[n.Node]:
        resolved: list[n.Node] = []
        for node in nodes:
            if type(node) in _SETTLED:
                resolved.append(node)
            elif isinstance(node, n.Written):
                resolved += self._written(node)
            elif isinstance(node, n.Fence):
                resolved += [block] if (block := build_block(node, self)) else []
            elif isinstance(node, n.FootnoteMark):
                resolved.append(self._footnote(node))
            else:
                outer = self._in_cell
                self._in_cell = outer or isinstance(node, n.Cell)
                for branch in node.branches:
                    setattr(node, branch, self._resolve(getattr(node, branch)))
                self._in_cell = outer
                resolved += _safe_link(node) if self.record and isinstance(node, n.Link) else [node]
        return resolved

    def _written(self, node: n.Written) -> list[n.Node]:
        try:
            if node.syntax == "value":
                return [self._value(node)]
            if node.syntax == "bad_citation":
                hint = r"write [@key] or [@key, p. 12], or \[@ to keep it as text"
                raise Problem("syntax", f"the citation {node.spot.words} {node.inner}", hint)
            if "{{" in node.inner:
                hint = "put the value outside the brackets"
                raise Problem(
                    "foreign-syntax", f"a value is not read inside {shorten(node.spot.words)}", hint
                )
            if node.syntax == "record":
                name, _, text = (part.strip() for part in node.inner.partition("|"))
                record = self.catalog.record(name.removesuffix("\\"))
                self.evaluator.reads.add(record.key)
                return [n.RecordLink(record, text or record.name)]
            return self._citation(node)
        except Problem as problem:
            self._report(problem, node.spot)
        return [n.Text(node.spot.words)]

    def _report(self, problem: Problem, spot: n.Spot) -> None:
        # The text of a column fails once, not once for each row.
        if self._scope and not self.record:
            if (spot.origin, spot.words) in self._failed:
                return
            self._failed.add((spot.origin, spot.words))
        severity: Literal["error", "warning"] = "warning" if self.record else "error"
        if not (self.record and problem.place):
            self.log.add(problem, spot.place, severity)

    def _value(self, node: n.Written) -> n.Node:
        if (claim := claim_of(node.inner)) is not None:
            try:
                result = self.evaluator.assertion(claim, self._scope)
            except Problem as problem:
                if self.record or problem.code != "false-assertion":
                    raise
                # A false one still rests on its sources, and `diff` must not see them as lost.
                self._report(problem, node.spot)
                result = self.evaluator.evaluate(claim, self._scope)
            self._warn(result, node.spot, in_cell=False)
            return n.Assertion(result, node.spot)
        return self.shown(
            self.evaluator.evaluate(node.inner, self._scope), node.spot, self._in_cell
        )

    def _citation(self, node: n.Written) -> list[n.Node]:
        keys, citation = cited_keys(node.inner, self.catalog.find_source), n.Citation([])
        for at, (prefix, key, locator) in enumerate(keys):
            try:
                citation.cited.append((self.cite(key), _plain(locator, node.spot)))
            except Problem as problem:
                self._report(problem, node.spot)
            if prefix:
                citation.prefixes[at] = _plain(prefix, node.spot)
        if len(citation.cited) < len(keys):
            return [n.Text(node.spot.words)]
        # In the text, a citation is part of the sentence, so it needs words as well as a label.
        name = [n.Text(f"{citation.cited[0][0].name} ")] if node.syntax == "mention" else []
        return [*name, citation]

    def _footnote(self, mark: n.FootnoteMark) -> n.Node:
        if mark.label in self._numbers:
            mark.number = self._numbers[mark.label]
        elif mark.label not in self._footnotes:
            hint = rf"add a line `[^{mark.label}]: …`, or write \[ to keep it as text"
            self._report(
                Problem("footnote", f"there is no footnote {mark.spot.words}", hint), mark.spot
            )
        elif self._footnote_depth >= limits.FOOTNOTE_NESTING:
            message = f"footnotes hold footnotes past the limit of {limits.FOOTNOTE_NESTING} levels"
            self._report(Problem("limit", message, "join some of them"), mark.spot)
        else:
            self._footnote_count += 1
            mark.number = self._numbers[mark.label] = self._footnote_count
            self._footnote_depth += 1
            mark.children = self._resolve(self._footnotes[mark.label].blocks) or [n.Paragraph([])]
            self._footnote_depth -= 1
        return mark if mark.number else n.Text(mark.spot.words)


def _plain(words: str, spot: n.Spot) -> str:
    """The words beside a cited key, without their emphasis, code marks and escapes."""
    if not _MARKUP.search(words):
        return words
    return n.plain_text(parse_inline(words, spot.origin, Log())) + " " * words.endswith(" ")


def _safe_link(link: n.Link) -> list[n.Node]:
    """From a record, only web, mail and relative URLs are links, and no far picture loads."""
    if isinstance(link, n.CrossReference) or not link.is_external:
        link.is_from_record = True
        return [link]
    if not is_web_url(link.url):
        return link.as_typed()
    return [n.Link(link.children or [n.Text(link.url)], link.url, link.spot, link.title)]
