"""The tree of an expression. Every part knows where it stands in the expression's text."""

from dataclasses import dataclass, field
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
