"""The `stack` block: layers or bands and their links, drawn through Mermaid."""

from sourcebook.base.diagnostics import Problem
from sourcebook.base.shapes import ListOf, MapOf, Options, String
from sourcebook.blocks.context import CAPTION_KEYS, Context, read_settings
from sourcebook.blocks.stack import bands, layers
from sourcebook.prose import nodes as n

_BANDS = (MapOf(ListOf(String())), "Give each band as `Name: [part, part]`, from the top down.")
_GENERATION = Options(
    {"title": (String(), "Give the generation a `title`, such as its year."), "bands": _BANDS},
    required=("title", "bands"),
)
SHAPE = Options(
    CAPTION_KEYS
    | {
        "bands": _BANDS,
        "generations": (ListOf(_GENERATION), "Two stacks to compare, the earlier one first."),
        "layers": (MapOf(String()), "Give each layer as `name: text`, from the top down."),
        "links": (MapOf(String(), empty=""), "`a -- b: label` for a line, `a -> b` for an arrow."),
    }
)
_FORMS = {"bands": bands.diagram, "generations": bands.diagram, "layers": layers.diagram}


def build(fence: n.Fence, context: Context) -> n.Captioned:
    settings = read_settings(fence, SHAPE, context.log)
    given = [key for key in settings.options if key in _FORMS]
    diagrams = []
    with context.log.catching(fence.origin):
        if len(given) > 1:
            message = f'a stack cannot have both "{given[0]}" and "{given[1]}"'
            span = settings.origin.child(given[1]).key_span
            raise Problem("bad-block", message, "keep one of them", span)
        if given and settings.is_sound:
            diagrams.append(_FORMS[given[0]](settings, context))
        elif settings.is_sound:
            hint = "give it `bands`, `generations` or `layers`"
            raise Problem("bad-setting", "the stack has nothing to draw", hint)
    return settings.captioned("Figure", diagrams, context)
