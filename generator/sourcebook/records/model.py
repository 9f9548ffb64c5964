"""Records and their facts. Nothing here changes once a file has been read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias, cast

from sourcebook.base.parsed import Raw
from sourcebook.base.settings import Field
from sourcebook.base.spans import InputText, Keys, Origin
from sourcebook.records.values import Value

SOURCES = "sources"
# The keys that Sourcebook reads on any record.
MEANINGS = ("id", "name", "title", "status", "confidence", "updated", "source", "sources", "notes")
OWN_KEYS = ("id", "name", "status", "confidence", "updated", "notes")  # See `Record.own`.
# The further keys that Sourcebook reads on a source.
SOURCE_KEYS = (
    *("kind", "authors", "venue", "publisher", "published", "url", "doi", "accessed"),
    *("archived_url", "label", "snapshot", "local_copy"),
)
FORMERLY = "formerly"  # The key that lists the ids which a record had before it was renamed.
CAVEATS = ("draft", "contested", "deprecated")  # The statuses that every output must show.


@dataclass(frozen=True, slots=True, eq=False)
class Conflict:
    """Another figure for a fact, which the record does not use."""

    value: Value
    sources: tuple[str, ...]
    origin: Origin
    notes: Mapping[str, Value]  # `note`, `at`, `quote`, `unchecked` and any other key.


@dataclass(frozen=True, slots=True)
class Evidence:
    """The keys beside a fact's `value`, other than its sources."""

    conflicts: tuple[Conflict, ...] = ()
    searched: tuple[str, ...] = ()  # The sources that were searched without finding a value.
    # `basis`, `quote`, `at`, `qualifier`, `note`, `unchecked` and any other key, as written.
    notes: Mapping[str, Value] = field(default_factory=dict)

    def note(self, key: str) -> str:
        return self.notes[key].text if key in self.notes else ""


NO_EVIDENCE = Evidence()


@dataclass(slots=True, eq=False)
class Fact:
    """One value of a record, with its sources and where it is written."""

    record: str  # `collection/id`.
    path: Keys  # Its keys in the record. A row counts by position: ("prices", 0, "hourly").
    value: Value
    sources: tuple[str, ...]  # Ids or URLs, as written: `Catalog.source` resolves them.
    # The two halves of `origin`: the record's origin, and the keys below it. Facts share these
    # objects; an Origin for each fact would take a tenth of a large project's memory.
    base: Origin
    keys: Keys
    field: Field  # Its settings, or PLAIN_FIELD.
    evidence: Evidence = NO_EVIDENCE
    # Only a DerivedFact stores these two.
    inputs = cast(tuple["Fact", ...], ())  # For a formula: the facts that it read.
    formula = ""  # Empty for a fact that is written in a file.

    @property
    def origin(self) -> Origin:
        return Origin(self.base.input, self.base.keys + self.keys)

    @property
    def notes(self) -> Mapping[str, Value]:
        return self.evidence.notes

    @property
    def collection(self) -> str:
        return self.record.partition("/")[0]

    @property
    def field_name(self) -> str:
        """`flops.bf16`, or for a cell of the second row `prices[2].hourly`."""
        return _field_name(self.path)

    def written_facts(self) -> list["Fact"]:
        """The fact itself, or for a formula every written fact beneath it, each once."""
        if not self.formula:
            return [self]
        found: dict[Fact, None] = {}
        pending: list[Fact] = [self]
        while pending:
            if (fact := pending.pop()) not in found:
                found[fact] = None
                pending += reversed(fact.inputs)
        return [fact for fact in found if not fact.formula]

    def all_sources(self) -> Iterator[str]:
        """Every source behind the fact: its own, those searched, and those that disagree."""
        for fact in self.written_facts():
            yield from fact.sources
            yield from fact.evidence.searched
            for conflict in fact.evidence.conflicts:
                yield from conflict.sources


@dataclass(slots=True, eq=False)
class Formula:
    """A placeholder for a fact that a formula computes when the record is linked."""

    path: Keys
    field: Field


@dataclass(slots=True, eq=False)
class Group:
    """A record's top level, a group of facts, or one row."""

    items: dict[str, "Item"]
    sources: tuple[str, ...]  # They back each fact in it that names none.
    field: Field


@dataclass(slots=True, eq=False)
class Rows:
    """A list of mappings in a record, such as `prices: [{…}, {…}]`."""

    rows: list[Group]
    field: Field


Item: TypeAlias = Fact | Formula | Group | Rows


@dataclass(slots=True, eq=False)
class Record:
    """One thing in a collection, such as a chip or a source, with its facts."""

    collection: str
    id: str
    name: str
    origin: Origin
    facts: Group
    # The special keys, such as `id` and `status`. With `name_from: Model`, the name is under
    # both `name` and `Model`. Keys that name sources are here too, for expressions to read.
    own: dict[str, Fact]
    # Each source that the record names anywhere, and where it first does.
    named_sources: dict[str, Origin]
    # Each key that names sources, with the names that it gives.
    source_lists: list[tuple[Keys, tuple[str, ...]]]
    # The names in `named_sources` that are free text, from the setting `source_text_from`.
    source_texts: tuple[str, ...] = ()
    has_page: bool = True  # False if it is shown only in the index of its collection.
    note_texts: tuple[InputText, ...] = ()  # Each key's text, if the notes join several keys.
    # For a source: what its reader gave, which has the parts of names for a citation style.
    as_written: Mapping[str, Raw] = field(default_factory=dict)
    key: str = field(init=False)  # `collection/id`.
    leaves: Sequence[Fact | Formula] = field(init=False)  # Every fact, at any depth, in file order.
    written: list[Fact] = field(init=False)  # The same, without those that a formula computes.
    status: str = field(init=False)
    caveat: str = field(init=False)  # The status, if it is one of CAVEATS, in lower case.

    def __post_init__(self) -> None:
        self.key = f"{self.collection}/{self.id}"
        self.leaves = leaves(self.facts)
        self.written = [leaf for leaf in self.leaves if isinstance(leaf, Fact)]
        if len(self.written) == len(self.leaves):
            self.leaves = self.written  # One list takes less memory.
        self.status = self.own["status"].value.text if "status" in self.own else ""
        self.caveat = next((one for one in CAVEATS if one == self.status.lower()), "")

    @property
    def sources(self) -> tuple[str, ...]:
        return self.facts.sources

    def fact(self, key: str) -> Fact | None:
        """The top-level fact of that lower-case name, in any letter case, unless n/d or n/a."""
        item = self.facts.items.get(key)
        if item is None:
            item = next(
                (one for name, one in self.facts.items.items() if name.lower() == key), None
            )
        return item if isinstance(item, Fact) and not item.value.is_missing else None

    def text(self, key: str) -> str:
        return fact.value.text if (fact := self.fact(key)) else ""


@lru_cache(maxsize=2**14)
def _field_name(path: Keys) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path)[1:]


def leaves(group: Group) -> list[Fact | Formula]:
    """Every fact and formula in a group, at any depth, in the order of the file."""
    found: list[Fact | Formula] = []
    for item in group.items.values():
        if isinstance(item, (Fact, Formula)):
            found.append(item)
        else:
            for inner in item.rows if isinstance(item, Rows) else [item]:
                found += leaves(inner)
    return found
