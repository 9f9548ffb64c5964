"""Works out once what is the same for every row, such as the sum in `mw / sum(plants.mw)`."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from weakref import WeakKeyDictionary

from sourcebook.base import limits
from sourcebook.base.diagnostics import Problem
from sourcebook.expr.paths import Cursor, Paths
from sourcebook.expr.result import Result, Step, step
from sourcebook.expr.syntax import Call, Expression, Path, paths_in
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import SOURCES, Fact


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
    rows_reread: Counter[Hashable] = field(default_factory=Counter)


_memories: WeakKeyDictionary[Catalog, _Memory] = WeakKeyDictionary()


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
    """The result of `node`, a part of `text`. It is kept if it did not read the row in `scope`."""
    memory = _memories.get(paths.catalog) or _memories.setdefault(paths.catalog, _Memory())
    scopes = list(_outward(scope))
    key = text, node.at, *((one.record.collection, one.path, bool(one.members)) for one in scopes)
    if (outcome := memory.outcomes.get(key)) is None:
        if memory.rows_reread[key] > limits.ROWS_REREAD:
            message = f"each row reads a collection anew, past the limit of {limits.ROWS_REREAD:,}"
            raise Problem("limit", message, "use a table's `group`, or a `link` field")
        listed = paths.rows_listed
        outcome, used = _tried(paths, evaluate)
        is_limit = isinstance(outcome.result, Problem) and outcome.result.code == "limit"
        if is_limit or not used.isdisjoint(map(id, scopes)):
            memory.rows_reread[key] += paths.rows_listed - listed
        else:
            if isinstance(outcome.result, Result):
                part = " ".join(text[node.at.start : node.at.end].split())
                outcome = replace(
                    outcome, result=_condensed(outcome.result, node, part, paths.catalog)
                )
            memory.outcomes[key] = outcome
    paths.warn(outcome.warnings)
    paths.reads |= outcome.collections
    if isinstance(outcome.result, Problem):
        raise outcome.result.with_traceback(None)
    paths.rows_listed += len(outcome.result.value.items)
    return replace(outcome.result)


def _tried(paths: Paths, evaluate: Callable[[], Result]) -> tuple[_SharedOutcome, set[int]]:
    """The outcome, and the `id` of each scope in which a name was found."""
    outer = paths.reads, paths.scopes_used
    reads, used = paths.reads, paths.scopes_used = set[str](), set[int]()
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
