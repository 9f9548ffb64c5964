"""What one snapshot says near one record's name. All the record's claims share it."""

from functools import lru_cache

from sourcebook.evidence.matching.lazy import lazy
from sourcebook.evidence.matching.mentions import Mention
from sourcebook.evidence.matching.names import Naming
from sourcebook.evidence.matching.numerals import YEAR
from sourcebook.evidence.matching.owners import Ownership
from sourcebook.evidence.matching.roster import Roster
from sourcebook.evidence.matching.snapshot_index import SnapshotIndex

MOST_NEAR = 250  # This keeps the work for one figure bounded, however long the source is.


_NO_NAMES = Roster({})


class Vicinity:
    """Where one snapshot may speak of one record. A figure typed in a chapter has no roster."""

    def __init__(self, snapshot: SnapshotIndex, roster: Roster | None, record: str) -> None:
        self.ownership = own = Ownership(snapshot.contexts(roster or _NO_NAMES), record)
        self.name_years = frozenset(filter(YEAR.fullmatch, own.stems))
        self.is_about = not roster or snapshot.is_about(record, roster)
        # The record alone cites the source, and the source names no record.
        self.is_left_to_it = bool(
            roster and record == snapshot.cited_for and snapshot.names_none(roster)
        )
        # The mentions that have a word of one of its names around them.
        self.near = dict.fromkeys(snapshot.near((name.words for name in own.names), MOST_NEAR))

    @lazy
    def named(self) -> dict[Mention, list[Naming]]:
        """Those of them whose words give the name, and not only a word of it."""
        return self.ownership.named(self.near)

    @lazy
    def labelled(self) -> dict[int, list[Mention]]:
        """By table, the cells whose row or column is named after the record."""
        cells = self.named
        found: dict[int, list[Mention]] = {}
        if any(one.is_label for namings in cells.values() for one in namings):
            for cell in cells:
                if any(one.is_label for one in self.ownership.namings(cell)):
                    found.setdefault(cell.passage.around.block, []).append(cell)
        return found


@lru_cache(maxsize=16)
def vicinity(snapshot: SnapshotIndex, roster: Roster | None, record: str) -> Vicinity:
    return Vicinity(snapshot, roster, record)
