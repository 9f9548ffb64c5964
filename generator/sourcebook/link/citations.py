"""Turns the marks that cite sources, such as `[@a, p. 3]`, into citations."""

import re
from collections.abc import Callable, Sequence

from sourcebook.base.diagnostics import Log, Problem, Problems, Severity
from sourcebook.base.spans import InputText, Origin
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.citations import AT, cited_keys
from sourcebook.prose.parsing import parse_inline
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record
from sourcebook.records.source_reader import source_names

_MARKUP = re.compile(r"[*_`\\&]")
_SourceNamed = Callable[[str, Origin], Record]  # Raises Problem if there is none.


def citation(mark: n.Mark, catalog: Catalog, source_named: _SourceNamed) -> Sequence[n.Inline]:
    cited, problems, end = [], [], 0
    typed = mark.origin.inside(mark.text)
    for prefix, key, locator, omits in cited_keys(mark.inner.text, catalog.find_source):
        at = AT.search(mark.text, end)
        start = max(mark.text.find(key, at.start() if at else end), 0)
        origin = typed.at(start, end := start + len(key))
        try:
            cited.append(n.Cited(source_named(key, origin), _plain(locator), _plain(prefix), omits))
        except Problem as problem:
            problems.append(problem.at(origin.span))
    if problems:
        raise Problems.of(problems)
    # A mention is part of its sentence, so it needs words as well as a label.
    name = [n.Text(f"{cited[0].source.name} ")] if mark.syntax == "mention" else []
    return [*name, n.Citation([], cited, is_mention=bool(name), origin=mark.origin)]


def listed_sources(
    mark: n.Mark, source_named: _SourceNamed, log: Log, severity: Severity
) -> n.Citation:
    """The silent citation for a heading's `{sources="a, b"}`."""
    cited, end = [], 0
    for name in filter(None, (one.lstrip("@") for one in source_names(mark.inner.text.strip()))):
        start = mark.inner.text.index(name, end)
        origin = mark.inner.at(start, end := start + len(name))
        try:
            cited.append(n.Cited(source_named(name, origin)))
        except Problem as problem:
            log.add(problem, origin, severity)
    return n.Citation([], cited, "silent", origin=mark.origin)


def _plain(words: str) -> str:
    """The words beside a cited key, without their emphasis, code marks and escapes."""
    if not _MARKUP.search(words):
        return words
    return tree.plain_text(parse_inline(InputText("", words), Log())) + " " * words.endswith(" ")
