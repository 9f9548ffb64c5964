"""Cuts one linked chapter into sections, and reads each section's evidence off its nodes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sourcebook.link.chapters import LinkedChapter
from sourcebook.link.documents import UNFINISHED, Section
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import Fact

# Most nodes of a large table are of these types, and none of them matters here.
_PLAIN = frozenset({n.Text, n.Break, n.Cell, n.Row})
_MOST_NAMED_INPUTS = 12


class CutSection(NamedTuple):
    """A section that has no number and no sources yet."""

    section: Section
    source_names: Sequence[str]  # Ids or URLs, in the order of first use.


@dataclass
class _SectionEvidence:
    """What the nodes of one section rest on. Each dict is a set, in the order of first use."""

    footnotes: dict[int, Sequence[n.Block]]  # The chapter's so far, by number.
    sources: dict[str, None] = field(default_factory=dict)
    disputed: dict[Fact, None] = field(default_factory=dict)
    records: dict[str, None] = field(default_factory=dict)
    named: set[str] = field(default_factory=set)
    _seen: set[Fact] = field(default_factory=set)  # Many cells may rest on one large total.

    def add(self, nodes: Iterable[n.Node]) -> None:
        for node in nodes:
            self._add_node(node)
            if isinstance(node, n.FootnoteMark):
                # A footnote backs every section that refers to it, and not only the first.
                text = self.footnotes.setdefault(node.number, node.children)
                for inner in () if node.children else tree.walk(text):
                    self._add_node(inner)

    def _add_node(self, node: n.Node) -> None:
        if isinstance(node, n.RecordLink):
            self.records[node.record.key] = None
            self.named.add(node.record.key)
        elif isinstance(node, (n.Shown, n.Assertion)):
            inputs = node.result.inputs
            for fact in inputs:
                if len(inputs) <= _MOST_NAMED_INPUTS:
                    self.named.add(fact.record)
                if fact not in self._seen:
                    self._add_fact(fact)
        else:
            self.sources.update(dict.fromkeys(tree.sources_of(node)))

    def _add_fact(self, fact: Fact) -> None:
        self._seen.add(fact)
        self.records[fact.record] = None
        for one in fact.written_facts():
            self.records[one.record] = None
            if one.evidence.conflicts:
                self.disputed[one] = None
        for name in fact.all_sources():
            self.sources[name] = None


def cut_sections(chapter: LinkedChapter, is_one_section: bool) -> list[CutSection]:
    """In a report's folder each file is one section. Elsewhere each `##` starts one."""
    sections: list[CutSection] = []
    footnotes: dict[int, Sequence[n.Block]] = {}
    for heading, body in _headings_and_bodies(chapter, is_one_section):
        evidence, unfinished = _SectionEvidence(footnotes), list[n.Node]()
        evidence.add(tree.walk([heading, *(() if sections else chapter.subtitle)]))
        if not sections:  # The sources in the front matter count as cited before the first block.
            evidence.sources.update({source.id: None for source in chapter.listed_sources})
        for block in body:
            nodes = [node for node in tree.walk([block]) if type(node) not in _PLAIN]
            evidence.add(nodes)
            unfinished += _unfinished(nodes)
        section = Section(
            chapter.chapter.path,
            heading,
            body,
            unfinished,
            disputed=list(evidence.disputed),
            uses=list(evidence.records),
            named=evidence.named,
        )
        sections.append(CutSection(section, list(evidence.sources)))
    return sections


def _headings_and_bodies(
    chapter: LinkedChapter, is_one_section: bool
) -> Iterator[tuple[n.Heading, list[n.Block]]]:
    heading, body = chapter.heading, list[n.Block]()
    for node in chapter.body:
        if isinstance(node, n.Heading) and node.level <= 2 and not is_one_section:
            yield heading, body
            heading, body = node, []
        else:
            body.append(node)
    yield heading, body


def _unfinished(nodes: Iterable[n.Node]) -> Iterator[n.Node]:
    """Those of one block's nodes that are unfinished, and the last table before each."""
    tables: list[n.Node] = []
    for node in nodes:
        if isinstance(node, n.Table):
            tables = [node]
        elif isinstance(node, UNFINISHED):
            yield from (*tables, node)
            tables = []
