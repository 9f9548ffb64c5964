"""The tree of an expression. Every part knows where it stands in the expression's text."""

from dataclasses import dataclass, field, replace
from typing import TypeAlias

from sourcebook.base.diagnostics import Problem
from sourcebook.base.spans import Offsets
from sourcebook.records.values import Value


@dataclass(frozen=True, slots=True)
class _Part:
    at: Offsets = field(kw_only=True)


@dataclass(frozen=True, slots=True)
class Literal(_Part):
    """A number, quantity, date, quoted text, `true` or `false`."""

    value: Value


@dataclass(frozen=True, slots=True)
class ListLiteral(_Part):
    """`[a, b]`"""

    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Key(_Part):
    """One name in a path: `power` in `birch.power`, or `TDP (W)` in `birch["TDP (W)"]`."""

    name: str


@dataclass(frozen=True, slots=True)
class Selector(_Part):
    """`[precision = "fp8", dense = true]`: the rows for which every test holds."""

    tests: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Path(_Part):
    """Names some facts, such as `birch.prices[region = "north"].cost`.

    `head` is the dotted names before the first bracket. An id may hold dots (`gpt-4.1.mem`), so
    only the catalog can tell how many of them name the record.
    """

    head: tuple[Key, ...]
    steps: tuple[Key | Selector, ...] = ()
    head_is_id: bool = False  # It was written as record("…").
    pick: "Call | None" = None  # In `highest(pumps, power).name`, the call. `head` is its name.
    is_outer: bool = False  # Its `this` is the row outside the selector: see `with_outer_this`.

    @property
    def only_key(self) -> str:
        """The name, if the path is nothing but one name."""
        is_one = len(self.head) == 1 and not (self.steps or self.head_is_id or self.pick)
        return self.head[0].name if is_one and self.head[0].name != "this" else ""


@dataclass(frozen=True, slots=True)
class Operation(_Part):
    """An operator with its operands. `a + b + c` is one operation."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Call(_Part):
    """`sum(a, b)`"""

    function: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Filter(_Part):
    """`subject | round(2)`"""

    subject: "Expression"
    name: str
    argument: Value | None


@dataclass(frozen=True, slots=True)
class Invalid(_Part):
    """Text that could not be parsed. It keeps its sound parts, so that they are checked too."""

    problem: Problem
    parts: tuple["Expression", ...] = ()


Expression: TypeAlias = Literal | ListLiteral | Path | Operation | Call | Filter | Invalid


def operands_of(node: Expression) -> tuple[Expression, ...]:
    """The expressions directly inside one. The tests of a selector belong to its path."""
    match node:
        case ListLiteral(parts) | Operation(_, parts) | Call(_, parts) | Invalid(_, parts):
            return parts
        case Filter(subject):
            return (subject,)
    return ()


def paths_in(node: Expression) -> list[Path]:
    if isinstance(node, Path):
        return [node]
    return [path for part in operands_of(node) for path in paths_in(part)]


def with_outer_this(test: Expression) -> Expression:
    """In `fuel = this.fuel`, make `this` the row outside the selector.

    That is so for a `this` that is compared with a field: with a bare one, or with its own twin.
    """
    if not isinstance(test, Operation):
        return test
    if test.operator in ("and", "or", "not") or len(test.operands) != 2:
        return replace(test, operands=tuple(map(with_outer_this, test.operands)))
    left, right = test.operands
    names = [[path.head[0].name for path in paths_in(side)] for side in (left, right)]
    has_bare = [any(name != "this" for name in side) for side in names]
    if has_bare[0] or _keys_in(left) == _keys_in(right):
        return replace(test, operands=(left, _marked_outer(right)))
    return replace(test, operands=(_marked_outer(left), right)) if has_bare[1] else test


def _keys_in(node: Expression) -> list[str]:
    steps = (step for path in paths_in(node) for step in (*path.head, *path.steps))
    return [step.name for step in steps if isinstance(step, Key)]


def _marked_outer(node: Expression) -> Expression:
    match node:
        case Path():
            return replace(node, is_outer=node.head[0].name == "this")
        case Operation(_, parts):
            return replace(node, operands=tuple(map(_marked_outer, parts)))
        case Call(_, parts):
            return replace(node, arguments=tuple(map(_marked_outer, parts)))
        case Filter(subject):
            return replace(node, subject=_marked_outer(subject))
    return node
