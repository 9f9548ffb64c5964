"""Links one record: its sources, link fields, formulas and Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sourcebook.base.diagnostics import Cause, Log, Problem
from sourcebook.base.settings import PLAIN_FIELD
from sourcebook.blocks.columns import Column
from sourcebook.expr.cursors import at_record
from sourcebook.expr.result import Result, of_fact
from sourcebook.expr.working import check_workings
from sourcebook.link.linker import Dependencies, Linker
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.math.reading import MathOptions
from sourcebook.prose.reparsed import linked_nodes
from sourcebook.records.catalog import Catalog, Collection
from sourcebook.records.model import Fact, Formula, Record
from sourcebook.records.spelling import is_web_url
from sourcebook.records.values import NOT_ESTABLISHED, Kind

_NONE = Dependencies(set(), (), ())


@dataclass(slots=True, eq=False)
class LinkedRecord:
    """A record with its formulas computed, and its Markdown and links resolved."""

    record: Record
    derived: dict[Formula, Fact] = field(default_factory=dict)  # The result of each formula.
    # The parsed Markdown of its notes and Markdown facts. A relative URL is here too, as a link.
    prose: dict[Fact, Sequence[n.Block]] = field(default_factory=dict)
    links: dict[str, str] = field(default_factory=dict)  # Linked record's key -> field's label.
    site_links: tuple[n.Link, ...] = ()  # To pages or files of the site.
    cited: list[str] = field(default_factory=list)  # The sources behind its prose and formulas.
    index_cells: tuple[Result, ...] = ()  # Its row in the collection's index.
    has_mistakes: bool = False  # Then any new id may correct one, or change its hint.
    dependencies: Dependencies = _NONE  # What it read. A change there means linking it again.

    def facts(self) -> Sequence[Fact]:
        """Every fact, derived ones too, in the order of the file."""
        if not (derived := self.derived):
            return self.record.written
        found = (derived.get(x) if isinstance(x, Formula) else x for x in self.record.leaves)
        return list(filter(None, found))


def link_record(record: Record, catalog: Catalog, math: MathOptions, log: Log) -> LinkedRecord:
    linked, linker = LinkedRecord(record), Linker(catalog, log, record, math)
    catalog.check_sources(record, log)
    check_workings(record, catalog, log)
    for leaf in record.leaves:
        if leaf.field is PLAIN_FIELD:
            continue
        if isinstance(leaf, Formula):
            _derive(leaf, linked, linker)
        elif leaf.field.link:
            _follow_links(leaf, linked, linker)
        elif leaf.field.type == "markdown" and not leaf.value.is_missing:
            linked.prose[leaf] = linker.markdown(leaf)
        elif leaf.field.type == "url" and any(
            one.kind is Kind.URL and not is_web_url(one.text) for one in leaf.value.parts
        ):
            linked.prose[leaf] = [
                n.Paragraph(linker.shown(of_fact(leaf), leaf.origin, False).children, is_tight=True)
            ]
    if notes := record.own.get("notes"):
        linked.prose[notes] = linker.markdown(notes)
    site_links = []
    for node in (node for blocks in linked.prose.values() for node in linked_nodes(blocks)):
        if type(node) is n.Text or type(node) is n.Break:
            continue
        if isinstance(node, n.RecordLink):
            linked.links.setdefault(node.record.key, "")
        elif isinstance(node, n.Link) and not node.is_external:
            site_links.append(node)
        else:
            linked.cited += tree.sources_of(node)
    linked.links.pop(record.key, None)
    linked.site_links = tuple(site_links)
    expressions = dict(linker.evaluator.evaluated)
    _fill_index(linked, linker)
    linker.evaluator.evaluated = expressions  # Leave out the index's: all records share them.
    for warning in linker.evaluator.formula_warnings:
        log.add(warning, record.origin.span, "warning", Cause(varying=record.key))
    linked.dependencies = linker.dependencies()
    linked.has_mistakes = log.has_follow_ons or any(log)
    return linked


def index_columns(collection: Collection) -> list[Column]:
    """The columns listed in the collection's `index` setting, except `name`, which always shows."""
    origin = collection.settings.origin.child("index")
    return [
        Column(origin.child(at).inside(text))
        for at, text in enumerate(collection.settings.index)
        if text != "name"
    ]


def _derive(formula: Formula, linked: LinkedRecord, linker: Linker) -> None:
    try:
        fact = linked.derived[formula] = linker.evaluator.formulas.derive(formula, linked.record)
    except Problem as problem:
        linker.log.add(problem, linked.record.origin.span, cause=Cause(varying=linked.record.key))
        return
    linked.cited += fact.all_sources()


def _follow_links(fact: Fact, linked: LinkedRecord, linker: Linker) -> None:
    catalog = linker.catalog
    for part in fact.value.parts:
        if target := catalog.linked(fact, part):
            key = next(key for key in reversed(fact.path) if isinstance(key, str))
            linked.links.setdefault(target.key, fact.field.label_for(key))
        elif not part.is_missing and fact.field.link in catalog.collections:
            problem = catalog.unknown(part.written, fact.field.link)
            linker.log.add(problem, fact.origin.word(part.written), "warning")


def _fill_index(linked: LinkedRecord, linker: Linker) -> None:
    record = linked.record
    for column in index_columns(linker.catalog.collections[record.collection]):
        try:
            result = column.result(at_record(record), linker.evaluator)
        except Problem as problem:
            linker.log.add(problem, column.origin.span, cause=Cause(varying=record.key))
            result = Result(NOT_ESTABLISHED)
        linked.index_cells += (result,)
