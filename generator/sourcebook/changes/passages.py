"""Compares two lists of blocks: their text, their markup and their order."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import groupby, pairwise, zip_longest

from sourcebook.base.diagnostics import shorten
from sourcebook.changes.blocks import ProseBlock
from sourcebook.changes.fingerprints import NodeAttribute, attributes, node_label
from sourcebook.changes.model import BlockChange, Changes, Detail, NamedChange, change_of
from sourcebook.changes.pairing import pair, unmoved
from sourcebook.changes.tables import compare_cells
from sourcebook.prose import nodes as n

# These can differ in a passage that nobody edited.
_FROM_RECORDS = ("value", "record link", "record link text", "shown qualifier")
_Kept = list[tuple[ProseBlock, ProseBlock]]


def compare_blocks(old: list[ProseBlock], new: list[ProseBlock], changes: Changes) -> None:
    above = {one: before for side in (old, new) for before, one in pairwise(side)}
    below = {before: one for one, before in above.items()}

    def beside(one: ProseBlock, other: ProseBlock | None) -> Hashable:
        return one.as_typed(), one.fingerprint, other and other.as_typed()

    pairs = pair(
        old,
        new,
        # Neighbours tell equal blocks apart, so that deleting one does not seem to move another.
        lambda one: beside(one, above.get(one)),
        lambda one: beside(one, below.get(one)),
        lambda one: beside(one, None),
        # Typed text is tried before shown text, or two passages that swap values would be missed.
        ProseBlock.as_typed,
        ProseBlock.as_read,
        lambda one: (one.kind, one.anchor) if one.anchor else one,
        traits=ProseBlock.traits,
    )
    for was, now in pairs:
        if was and now:
            changes.passages += _changed(was, now)
        elif block := was or now:
            changes.passages.append(_added_or_removed(block, was, now))
    kept = [(was, now) for was, now in pairs if was and now]
    positions = {block: at for at, block in enumerate(old)}
    stayed = unmoved([positions[was] for was, _ in kept])
    for has_stayed, group in groupby(kept, lambda one: positions[one[0]] in stayed):
        run = list(group)
        changes.arrangement += _regrouped(run) if has_stayed else [_moved(run, above)]


def _added_or_removed(
    block: ProseBlock, was: ProseBlock | None, now: ProseBlock | None
) -> BlockChange:
    text = block.reading.text or (node_label(block.node) if block.kind == "passage" else "")
    # Assertions print nothing, so the text does not show that they came or went.
    claims = [one for one in attributes([block.node]) if one.name == "assertion"]
    details = _paired_by_name(claims if was else [], claims if now else [])
    old, new = text if was else None, text if now else None
    return BlockChange(
        change_of(was, now), block.kind, block.name, block.span, old, new, True, details=details
    )


def _changed(was: ProseBlock, now: ProseBlock) -> Iterator[BlockChange]:
    reads_alike = was.as_read() == now.as_read()
    details = [] if was.fingerprint == now.fingerprint else _markup(was, now, reads_alike)
    if was.container != now.container:
        details.append(Detail("within", was.container or None, now.container or None))
    if reads_alike and not details:
        return
    follows = {*_FROM_RECORDS, *(() if reads_alike else ("heading id",))}
    is_fence = isinstance(now.node, n.Captioned)
    is_edited = was.as_typed() != now.as_typed() or any(
        one.name == "within" or not (is_fence or one.name in follows) for one in details
    )
    old = (now if was.reading.key == now.reading.key else was).reading.text
    cells, reordered = compare_cells(was.cells, now.cells)
    head = now.kind, now.name, now.span
    yield BlockChange("changed", *head, old, now.reading.text, is_edited, cells, reordered, details)


def _markup(was: ProseBlock, now: ProseBlock, reads_alike: bool) -> list[Detail]:
    """Differences in markup, such as a link's URL. Never empty if the two texts are equal."""
    if isinstance(was.node, n.Captioned) and isinstance(now.node, n.Captioned):
        # Show the edit to the fenced block, which is clearer than its effect on cells or SVG.
        if was.typed != now.typed:
            return [Detail("definition", was.typed, now.typed)]
        if not reads_alike:
            return []
    before, after = (_attributes(one) for one in (was, now))
    gone, come = (
        [one for one in extra.elements() if reads_alike or not _is_in_text(one, block)]
        for extra, block in ((before - after, was), (after - before, now))
    )
    whole = [Detail("markup", was.fingerprint, now.fingerprint)] if reads_alike else []
    return _paired_by_name(gone, come) or whole


def _attributes(block: ProseBlock) -> Counter[NodeAttribute]:
    found = list(attributes([block.node]))
    # Count each attribute of a table once, or a new row would report every column's alignment.
    return Counter(dict.fromkeys(found, 1)) if block.cells else Counter(found)


def _is_in_text(attribute: NodeAttribute, block: ProseBlock) -> bool:
    """Whether the attribute is already visible in the block's text, as a citation is."""
    is_text = attribute.name.endswith(("text", "HTML"))
    return attribute.name.startswith("citation") or (
        is_text and " ".join(attribute.text.split()) in block.reading.text
    )


def _paired_by_name(old: list[NodeAttribute], new: list[NodeAttribute]) -> list[Detail]:
    return [
        Detail(name, *texts)
        for name in dict.fromkeys(one.name for one in (*new, *old))
        for texts in zip_longest(
            *([one.text for one in side if one.name == name] for side in (old, new))
        )
    ]


def _moved(run: _Kept, above: dict[ProseBlock, ProseBlock]) -> NamedChange:
    """One change for adjacent blocks that moved together, such as a whole section."""
    was, now = (f"after {_title(above[one])}" if one in above else "first" for one in run[0])
    more = f" and the next {len(run) - 1:,}" if len(run) > 1 else ""
    first = run[0][1]
    return NamedChange("changed", f"place of {_title(first)}{more}", first.span, was, now)


def _regrouped(run: _Kept) -> Iterator[NamedChange]:
    """Finds a list or quote that was split in two, or two that were joined."""
    for (was_above, now_above), (was, now) in pairwise(run):
        old, new = _shared_parent(was_above, was), _shared_parent(now_above, now)
        # A move into a different container is reported by `_changed`.
        is_told = was.container != now.container or was_above.container != now_above.container
        if old != new and not is_told:
            name = f"what {_title(now)} shares with {_title(now_above)}"
            yield NamedChange("changed", name, now.span, old, new)


def _shared_parent(first: ProseBlock, second: ProseBlock) -> str:
    return (
        " › ".join(node_label(one) for one in first.parents if one in second.parents) or "nothing"
    )


def _title(block: ProseBlock) -> str:
    return block.name or f'"{shorten(block.reading.text or node_label(block.node), 40)}"'
