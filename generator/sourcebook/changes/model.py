"""What a comparison finds. `old` is None for what was added, and `new` for what was removed.

A place is in the working tree, or for what was removed in the old revision.
"""

from dataclasses import dataclass, field
from typing import Literal

from sourcebook.base.diagnostics import Place

Change = Literal["changed", "removed", "added"]
BlockKind = Literal["passage", "table", "chart", "diagram"]


def change_of(old: object, new: object) -> Change:
    return "added" if old is None else "removed" if new is None else "changed"


@dataclass(frozen=True)
class RecordChange:
    change: Change
    record: str
    name: str
    place: Place


@dataclass(frozen=True)
class Detail:
    """Something beside a fact's value: its sources, conflicts, formula or one of its notes."""

    name: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class FactChange:
    change: Change
    record: str
    field: str
    place: Place
    old: str | None
    new: str | None
    details: list[Detail]


@dataclass(frozen=True)
class CellChange:
    """With no `column` it is a whole row, and with no `row` a whole column or its heading."""

    row: str | None
    column: str | None
    old: str | None
    new: str | None


@dataclass(frozen=True)
class BlockChange:
    change: Change
    kind: BlockKind
    name: str  # Such as `Table 2`, if it is numbered.
    place: Place
    old: str | None  # Of a table or chart, the caption.
    new: str | None
    edited: bool  # False if it follows from the records alone, so that git does not show it.
    cells: list[CellChange] = field(default_factory=list)
    reordered: bool = False


@dataclass(frozen=True)
class SourceChange:
    section: str
    place: Place
    gained: list[str]
    lost: list[str]


@dataclass(frozen=True)
class FailedAssertion:
    place: Place
    message: str
    hint: str


@dataclass(frozen=True)
class Changes:
    revision: str
    commit: str
    caveats: list[str]
    assertions: list[FailedAssertion]
    records: list[RecordChange]
    facts: list[FactChange]
    derived: list[FactChange]
    passages: list[BlockChange]
    sources: list[SourceChange]
