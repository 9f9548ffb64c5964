"""Fills in what a link or citation cannot know until the whole project is linked."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from sourcebook.compose.styled_labels import StyledLabels
from sourcebook.link.labels import Labels
from sourcebook.link.targets import Destination
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.records.model import Record

Destinations = Mapping[n.Link, Destination | None]
MOST_LABELS = 40  # More than this make a wall that nobody reads.


def with_destination(link: n.Link, destination: Destination | None) -> Sequence[n.Inline]:
    """A link that leads nowhere becomes text, as it was typed."""
    if destination is None:
        return tree.as_typed(link)
    target, name, rest = destination
    return [replace(link, target=target, name=name), *([n.Text(rest)] if rest else [])]


def with_html_destinations(html: n.Html, destinations: Destinations) -> n.Html:
    found = ((link, destinations.get(link)) for link in html.links)
    return replace(html, links=[replace(link, target=to.target) for link, to in found if to])


def with_destinations(nodes: Sequence[tree.N], destinations: Destinations) -> Sequence[tree.N]:
    """For a record's Markdown, in which there is no raw HTML."""

    def change(node: n.Node) -> Sequence[n.Node] | None:
        if isinstance(node, n.Link) and node in destinations:
            return with_destination(tree.inside(node, change), destinations[node])
        return None

    return tree.rewritten(nodes, change)


def labelled(citation: n.Citation, labels: Labels) -> n.Citation:
    if isinstance(labels, StyledLabels) and citation in labels.citations:
        return replace(citation, children=labels.citations[citation], style="bare")
    children: list[n.Inline] = []
    if citation.style == "bare":
        children = label_list((one.source for one in citation.cited), labels)
    elif citation.style == "brackets":
        for at, (source, locator, prefix, _) in enumerate(citation.cited):
            children += [n.Text(before)] if (before := "; " * bool(at) + prefix) else []
            children.append(
                n.SourceLabel(source, ", ".join(filter(None, (labels[source], locator))))
            )
    return replace(citation, children=children)


def label_list(sources: Iterable[Record], labels: Labels) -> list[n.Inline]:
    """`P01, P03`, in the order of the labels."""
    nodes: list[n.Inline] = []
    for source in labels.in_order(sources):
        nodes += [_separator(labels)] if nodes else []
        nodes.append(n.SourceLabel(source, labels[source]))
    return nodes


def label_runs(sources: Sequence[Record], labels: Labels) -> list[n.Inline]:
    """Like `label_list`, but a long list is shortened to its runs: `P01–P40, P52`.

    The sources must be in the order of their labels.
    """
    if len(sources) <= MOST_LABELS:
        return label_list(sources, labels)
    runs: list[list[Record]] = []
    expected = None
    for source in sources:
        place, following = _place(labels[source])
        if place and place == expected:
            runs[-1].append(source)
        else:
            runs.append([source])
        expected = following
    nodes: list[n.Inline] = []
    for first, *rest in runs:
        nodes += [*[_separator(labels)] * bool(nodes), n.SourceLabel(first, labels[first])]
        if rest:
            nodes += [n.Text("–" if rest[1:] else ", "), n.SourceLabel(rest[-1], labels[rest[-1]])]
    return nodes


def _separator(labels: Labels) -> n.Text:
    """A label such as `Holm, 2020` has a comma of its own."""
    return n.Text("; " if isinstance(labels, StyledLabels) and not labels.are_numbers else ", ")


@lru_cache(maxsize=2**12)
def _place(label: str) -> tuple[object, object]:
    """`P07` gives its own place `("P", 7)` and the next one. A label with no number has none."""
    match = re.fullmatch(r"(\D*)([0-9]{1,9})", label)
    return ((match[1], int(match[2])), (match[1], int(match[2]) + 1)) if match else (None, None)
