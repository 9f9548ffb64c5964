"""The tree of an expression."""

from dataclasses import dataclass
from typing import TypeAlias

from sourcebook.records.values import Value


@dataclass(frozen=True, slots=True)
class Literal:
    value: Value


@dataclass(frozen=True, slots=True)
class ListOf:
    items: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Selector:
    """`[precision = "fp8", dense = true]`: the rows for which every test holds."""

    tests: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Path:
    """`head` is a run such as `gpt-4.1.mem`: only the catalog knows where the id in it ends."""

    head: str
    steps: tuple[str | Selector, ...] = ()
    head_is_id: bool = False  # Written as record("…").

    @property
    def is_one_key(self) -> bool:
        return not (self.steps or self.head_is_id or "." in self.head or self.head == "this")


@dataclass(frozen=True, slots=True)
class Operation:
    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    arguments: tuple["Expression", ...]


@dataclass(frozen=True, slots=True)
class Filter:
    subject: "Expression"
    name: str
    argument: Value | None


Expression: TypeAlias = Literal | ListOf | Path | Operation | Call | Filter


def paths_in(node: Expression) -> list[Path]:
    match node:
        case Path():
            return [node]
        case ListOf(parts) | Operation(_, parts) | Call(_, parts):
            return [path for part in parts for path in paths_in(part)]
        case Filter(subject):
            return paths_in(subject)
    return []
