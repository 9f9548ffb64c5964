"""Works out once what is the same for every row, such as the sum in `mw / sum(plants.mw)`.

The sum in `sum(plants[fuel = this.fuel].mw)` is worked out once for each fuel.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.expr.cursors import Cursor, written_at
from sourcebook.expr.paths import Paths
from sourcebook.expr.result import Result, Step, step
from sourcebook.expr.syntax import Call, Expression, Path, paths_in
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import SOURCES, Fact

_MOST_UNSHARED = 12  # A row keeps its own total over so few rows like it, and lists them.


@dataclass(frozen=True)
class _SharedOutcome:
    """What one part of an expression gave, and all that must be repeated for another row."""

    result: Result | Problem
    warnings: list[Problem]
    collections: set[str]  # Those that it read.


@dataclass
class _Memory:
    """Kept for a whole catalog, because each record's formulas have an evaluator of their own."""

    outcomes: dict[Hashable, _SharedOutcome] = field(default_factory=dict)
    compared: dict[Hashable, list[str]] = field(default_factory=dict)  # The keys after `this`.
    rows_reread: Counter[Hashable] = field(default_factory=Counter)


_memories: WeakKeyDictionary[Catalog, _Memory] = WeakKeyDictionary()


def reset_limits(catalog: Catalog) -> None:
    """Count from zero, or each edit to a chapter would bring a limit nearer."""
    if memory := _memories.get(catalog):
        memory.rows_reread.clear()


def names_collection(node: Expression, catalog: Catalog) -> bool:
    for path in paths_in(node):
        if (
            names_collection(path.pick, catalog)
            if path.pick
            else path.head[0].name in catalog.collections
        ):
            return True
    return False


def shared(
    node: Call | Path, text: str, scope: Cursor, paths: Paths, evaluate: Callable[[], Result]
) -> Result:
    """The result of `node`, a part of `text`. It is kept for the rows that would get the same."""
    memory = _memories.get(paths.catalog) or _memories.setdefault(paths.catalog, _Memory())
    scopes = list(_outward(scope))
    key = text, node.at, *((one.record.collection, one.path, bool(one.members)) for one in scopes)
    compared = memory.compared.get(key, [])
    if outcome := memory.outcomes.get((key, *_values(scope, compared))):
        for name in compared:
            paths.note_scope(scope, name)
    else:
        if memory.rows_reread[key] > limits.ROWS_REREAD:
            message = f"each row reads a collection anew, past the limit of {limits.ROWS_REREAD:,}"
            raise Problem("limit", message, "use a table's `group`, or a `link` field")
        listed = paths.rows_listed
        outcome, used = _tried(paths, evaluate)
        is_limit = isinstance(outcome.result, Problem) and outcome.result.code == "limit"
        ours = {(one, name) for one, name in used if one in map(id, scopes)}
        compared = sorted(name for one, name in ours if name and one == id(scope))
        is_large = isinstance(outcome.result, Result) and len(outcome.result.facts) > _MOST_UNSHARED
        if is_limit or ours:
            memory.rows_reread[key] += paths.rows_listed - listed
        if not is_limit and (not ours or (is_large and len(compared) == len(ours))):
            if isinstance(outcome.result, Result):
                part = " ".join(text[node.at.start : node.at.end].split())
                outcome = replace(
                    outcome, result=_condensed(outcome.result, node, part, paths.catalog)
                )
            memory.compared[key] = compared
            memory.outcomes[key, *_values(scope, compared)] = outcome
    paths.warn(outcome.warnings)
    paths.reads |= outcome.collections
    if isinstance(outcome.result, Problem):
        raise outcome.result.with_traceback(None)
    paths.rows_listed += len(outcome.result.value.items)
    return replace(outcome.result)


def _values(scope: Cursor, keys: list[str]) -> list[Hashable]:
    """Equal values are one object, so they can be looked up."""
    return [(key, (fact := written_at(scope, key)) and fact.value) for key in keys]


def _tried(
    paths: Paths, evaluate: Callable[[], Result]
) -> tuple[_SharedOutcome, set[tuple[int, str]]]:
    """The outcome, and its `Paths.scopes_used`."""
    outer = paths.reads, paths.scopes_used
    reads, used = paths.reads, paths.scopes_used = set[str](), set[tuple[int, str]]()
    result: Result | Problem
    try:
        with paths.one_expression() as warnings:
            result = evaluate()
    except Problem as problem:
        result = problem
    finally:
        paths.reads, paths.scopes_used = outer
    if paths.scopes_used is not None:
        paths.scopes_used |= used
    collections = {name.partition("/")[0] for name in reads} | {SOURCES}  # For their statuses.
    return _SharedOutcome(result, list(warnings.values()), collections), used


def _outward(scope: Cursor | None) -> Iterator[Cursor]:
    while scope:
        yield scope
        scope = scope.outer


def _condensed(result: Result, node: Call | Path, formula: str, catalog: Catalog) -> Result:
    """The result with few inputs, or a thousand cells would each list a thousand facts."""
    if isinstance(node, Call):
        whole = step(formula, result.value, result.inputs, result=result)
        result = Result(result.value, whole) if whole else result
    for fact in result.inputs:
        if isinstance(fact, Step):
            fact.inputs = _representatives(fact, catalog)
            fact.doubtful = _doubtful(fact.inputs, catalog)
    return result


def _representatives(whole: Step, catalog: Catalog) -> tuple[Fact, ...]:
    """Enough facts to carry the evidence: each doubtful one, and one for each set of sources."""
    chosen: dict[Hashable, Fact] = {}
    for fact in whole.written_facts():
        is_doubtful = fact.evidence.conflicts or catalog.by_key[fact.record].caveat
        chosen.setdefault(fact if is_doubtful else (fact.sources, fact.evidence.searched), fact)
    return tuple(chosen.values())


def _doubtful(facts: tuple[Fact, ...], catalog: Catalog) -> tuple[Fact, ...]:
    """One disputed fact, one whose record has a caveat, and one whose source has one."""
    kinds = (
        (one for one in facts if one.evidence.conflicts),
        (one for one in facts if catalog.by_key[one.record].caveat),
        (one for one in facts if any(source.caveat for source in catalog.sources(one.sources))),
    )
    return tuple(filter(None, (next(kind, None) for kind in kinds)))
