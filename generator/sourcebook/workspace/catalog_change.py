"""Which linked records and chapters a change to the catalog makes stale."""

from sourcebook.expr.paths import keys_of
from sourcebook.expr.selections import Selections
from sourcebook.link.chapters import LinkedChapter
from sourcebook.link.records import LinkedRecord
from sourcebook.records.catalog import Catalog
from sourcebook.records.key_layout import key_layout
from sourcebook.records.model import Record


class CatalogChange:
    """The difference between two catalogs of one project."""

    def __init__(self, old: Catalog, new: Catalog) -> None:
        self._catalog = new
        # The records that are new, or were read again.
        self.edited = [one for key, one in new.by_key.items() if old.by_key.get(key) is not one]
        added = [one for one in self.edited if one.key not in old.by_key]
        is_any_gone = len(old.by_key) + len(added) > len(new.by_key)
        self._removed = old.by_key.keys() - new.by_key.keys() if is_any_gone else set()
        # A name that may be in an unreadable file is not reported as unknown.
        unread = {name for name, _ in _unread(old).items() ^ _unread(new).items()}
        records = *self.edited, *(old.by_key[key] for key in self._removed)
        self._changed = unread | {name for one in records for name in (one.key, one.collection)}
        self._changed.update(map(keys_of, unread))
        self._changed.update(
            keys_of(one.collection) for one in records if not _has_same_keys(one.key, old, new)
        )
        self._names_differ = bool(added or self._removed or unread)
        self._touches_all = (
            old.settings is not new.settings
            or old.collections.keys() != new.collections.keys()
            or old.source_ids.keys() != new.source_ids.keys()  # They decide what `@a` is.
            or any(_may_shadow(one, new) for one in added)
        )
        self.is_any = self._touches_all or bool(self._changed)
        # Whether the edited records only took the places of those with their ids.
        self.is_in_place = not self._touches_all and list(old.by_key) == list(new.by_key)
        self._touches_every_chapter = self._names_differ or not self.is_in_place

    def update_selections(self, selections: Selections) -> None:
        """Call this before `touches_chapter`, which needs to know those that change."""
        if self._touches_every_chapter:
            selections.keep_only(())
        self._changed |= selections.update(self.edited, self._changed, self._catalog)

    def touches_chapter(self, linked: LinkedChapter) -> bool:
        reads = linked.dependencies.reads
        return self._touches_every_chapter or not self._changed.isdisjoint(reads)

    def touches_record(self, linked: LinkedRecord) -> bool:
        """A record that is being typed comes and goes with each key, so most others must stay."""
        if self._touches_all or not self._changed.isdisjoint(linked.dependencies.reads):
            return True
        return self._names_differ and (
            linked.has_mistakes
            or bool(linked.dependencies.expressions)
            or not self._removed.isdisjoint(linked.links)
        )


def _has_same_keys(key: str, old: Catalog, new: Catalog) -> bool:
    before, after = old.by_key.get(key), new.by_key.get(key)
    return bool(before and after and key_layout(before) == key_layout(after))


def _may_shadow(record: Record, catalog: Catalog) -> bool:
    """Whether a new id may change what a sound name means, as `a.b` does in `a.b.c`."""
    is_plain = "." not in record.id and "/" not in record.id
    return not (is_plain and catalog.is_unique(record.id)) or record.id in catalog.collections


def _unread(catalog: Catalog) -> dict[str, str]:
    return {name: collection.unread for name, collection in catalog.collections.items()}
