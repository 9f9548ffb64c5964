"""A record's keys at every depth, without their values."""

from collections.abc import Hashable

from sourcebook.records.model import Fact, Group, Record, Rows


def key_layout(record: Record) -> Hashable:
    """Equal for records that add the same keys, in the same order, to those of their collection."""
    return _layout(record.facts), *record.own


def _layout(group: Group) -> Hashable:
    parts: list[Hashable] = [*group.items]
    for key, item in group.items.items():
        if type(item) is Fact:
            if item.evidence.notes:
                parts.append((key, Fact, *item.evidence.notes))
        elif type(item) is Group:
            parts.append((key, Group, _layout(item)))
        elif type(item) is Rows:
            parts.append((key, Rows, *dict.fromkeys(map(_layout, item.rows))))
    return tuple(parts)
