"""The `stack` block: layers and links, drawn through Mermaid."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from urllib.parse import quote

from sourcebook.base.diagnostics import Problem, did_you_mean
from sourcebook.base.shapes import MapOf, Options, String
from sourcebook.blocks.context import CAPTION_KEYS, BlockSettings, Context, read_settings
from sourcebook.blocks.drawing import draw, edited
from sourcebook.prose import nodes as n
from sourcebook.prose import tree

SHAPE = Options(
    CAPTION_KEYS
    | {
        "layers": (MapOf(String()), "Give each layer as `name: text`, from the top down."),
        "links": (MapOf(String(), empty=""), "`a -- b: label` for a line, `a -> b` for an arrow."),
    },
    required=("layers",),
)
_LINK = re.compile(r"(.+?) *(-+>|--+) *(.+)")
_SPECIAL = re.compile(r"[^\w .,/+%=?()~\u0080-\U0010ffff-](?<![:;](?= ))|_")

# A label as its characters, each with the key of the record that it links to, if any.
Label = list[tuple[str, str]]


@dataclass(frozen=True)
class _Edge:
    """A line or arrow between two layers, which are given by position."""

    start: int
    end: int
    arrow: str
    text: Sequence[n.Inline]


def build(fence: n.Fence, context: Context) -> n.Captioned:
    settings = read_settings(fence, SHAPE, context.log)
    given: dict[str, str] = settings.options.get("layers", {})
    if not given:
        if settings.is_sound:
            raise Problem("bad-block", "the stack has no layers", "give each as `name: text`")
        return settings.captioned("Figure", [], context)
    layers = [
        context.inline(settings.origin.child("layers").child(name).inside(text))
        for name, text in given.items()
    ]
    edges = list(_edges(settings, list(given), context))
    texts = [*layers, *(edge.text for edge in edges)]

    # merman mangles escaped characters, so draw placeholder text and then swap the real text in.
    drawing = draw(fence.origin.inside(_mermaid(layers, edges, _stand_in)))
    labels = [_label(text) for text in (*(edge.text for edge in edges), *layers)]
    drawing = edited(drawing, lambda svg: _with_labels(svg, labels))
    paragraphs = [n.Paragraph(text) for text in texts if text]
    diagram = n.Diagram(
        paragraphs, _mermaid(layers, edges, _escaped), drawing, _mermaid(layers, edges, _linked)
    )
    return settings.captioned("Figure", [diagram], context)


def _edges(settings: BlockSettings, names: list[str], context: Context) -> Iterator[_Edge]:
    for key, text in settings.options.get("links", {}).items():
        origin = settings.origin.child("links").child(key)
        if not (match := _LINK.fullmatch(key)):
            hint = "write `a -- b: label`, or `a -> b: label` for an arrow"
            context.log.error("bad-block", origin.key_span, f'"{key}" is no link', hint)
            continue
        unknown = [name for name in (match[1], match[3]) if name not in names]
        for name in unknown:
            message = f'there is no layer "{name}"'
            context.log.error("bad-block", origin.key_span, message, did_you_mean(name, names))
        label = context.inline(origin.inside(text))
        if not unknown:
            arrow = "-->" if match[2].endswith(">") else "---"
            yield _Edge(names.index(match[1]), names.index(match[3]), arrow, label)


def _mermaid(
    layers: list[Sequence[n.Inline]], edges: list[_Edge], spell: Callable[[Label], str]
) -> str:
    lines = [f'n{at}["{spell(_label(text)) or " "}"]' for at, text in enumerate(layers)]
    for edge in edges:
        label = spell(_label(edge.text))
        lines.append(
            f"n{edge.start} {edge.arrow}" + (f'|"{label}"|' if label else "") + f" n{edge.end}"
        )
    linked = {at for edge in edges for at in (edge.start, edge.end)}
    # An invisible link (`~~~`) keeps a layer with no links in its position in the stack.
    lines += [f"n{a} ~~~ n{b}" for a, b in pairwise(range(len(layers))) if not {a, b} <= linked]
    return "flowchart TB\n" + "".join(f"    {line}\n" for line in lines)


def _label(nodes: Sequence[n.Inline]) -> Label:
    label: Label = []
    for character, key in _characters(nodes):
        if character.isprintable() and not character.isspace():
            label.append((character, key))
        elif label and label[-1][0] != " ":
            label.append((" ", key))
    return label[:-1] if label and label[-1][0] == " " else label


def _characters(nodes: Sequence[n.Inline]) -> Iterator[tuple[str, str]]:
    for node in nodes:
        if isinstance(node, n.Shown | n.Styled):
            yield from _characters(node.children)
        else:
            key = node.record.key if isinstance(node, n.RecordLink) else ""
            yield from ((character, key) for character in tree.plain_text([node]))


def _text(label: Label) -> str:
    return "".join(character for character, _ in label)


def _stand_in(label: Label) -> str:
    return re.sub(r"[^\w \u2e80-\uffef]|[_\ufb00-\ufb06]", "i", _text(label))


def _escaped(label: Label) -> str:
    return _SPECIAL.sub(lambda match: f"#{ord(match[0])};", _text(label))


def _linked(label: Label) -> str:
    return _with_links(label, _escaped, "<a href='{}'>")


def _with_links(label: Label, spell: Callable[[Label], str], opening: str) -> str:
    parts = []
    for key, run in groupby(label, key=lambda pair: pair[1]):
        text = spell(list(run))
        parts.append(f"{opening.format(n.RECORD_HREF + quote(key))}{text}</a>" if key else text)
    return "".join(parts)


def _with_labels(svg: str, labels: list[Label]) -> str:
    """Replace the SVG's placeholder text with `labels`, which are in the order of the SVG."""
    pending = [pair for label in labels for pair in label][::-1]

    def refill(line: re.Match[str]) -> str:
        wanted = len(re.sub(r"<[^>]*>|\s", "", line[2]))
        taken: Label = []
        while wanted:
            taken.append(pending.pop())
            wanted -= taken[-1][0] != " "
        text = _with_links(
            taken[1:] if taken[:1] and taken[0][0] == " " else taken,
            lambda run: html.escape(_text(run)),
            '<a href="{}">',
        )
        return f"{line[1]}{text}</tspan>"

    lines = r'(<tspan class="row[^>]*(?<!/)>)((?:<tspan[^>]*>[^<]*</tspan>)*)</tspan>'
    return re.sub(lines, refill, svg)
