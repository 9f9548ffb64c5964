"""The `links` of a stack."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sourcebook.base.diagnostics import did_you_mean
from sourcebook.blocks.context import BlockSettings, Context
from sourcebook.prose import nodes as n

_LINK = re.compile(r"(.+?) *(-+>|--+) *(.+)")


@dataclass(frozen=True)
class StackLink:
    """A line or arrow between two layers or bands, which are given by position."""

    start: int
    end: int
    arrow: str
    text: Sequence[n.Inline]


def read_links(
    settings: BlockSettings, names: list[str], noun: str, context: Context
) -> Iterator[StackLink]:
    for key, text in settings.options.get("links", {}).items():
        origin = settings.origin.child("links").child(key)
        if not (match := _LINK.fullmatch(key)):
            hint = "write `a -- b: label`, or `a -> b: label` for an arrow"
            context.log.error("bad-block", origin.key_span, f'"{key}" is no link', hint)
            continue
        unknown = [name for name in (match[1], match[3]) if name not in names]
        for name in unknown:
            message = f'there is no {noun} "{name}"'
            context.log.error("bad-block", origin.key_span, message, did_you_mean(name, names))
        label = context.inline(origin.inside(text))
        if not unknown:
            arrow = "-->" if match[2].endswith(">") else "---"
            yield StackLink(names.index(match[1]), names.index(match[3]), arrow, label)
