"""The settings of a table and of its columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.shapes import Choice, Flag, ListOf, Options, Shape, String, TextOr
from sourcebook.base.spans import InputText, Origin
from sourcebook.blocks.columns import Column
from sourcebook.blocks.context import CAPTION_KEYS, BlockSettings, Context
from sourcebook.blocks.grouping import Grouping
from sourcebook.blocks.selection import SELECTION_KEYS
from sourcebook.prose import nodes as n
from sourcebook.records.model import SOURCES

_CELL_KEYS: dict[str, tuple[Shape, str]] = {
    "label": (String(), "The heading."),
    "value": (String(), "A key or an expression."),
    "text": (String(), "Inline Markdown, with {{ values }}."),
    "unit": (String(), "The unit to convert the cells to. It goes in the heading."),
    "total": (Choice(("sum", "mean", "median", "min", "max")), "What the Total row shows."),
    "best": (Choice(("max", "min")), "Which cell is bold."),
}
_NEEDS_VALUE = ("unit", "total", "best")
_HEADING_LEVELS = 3


def _columns(levels: int) -> tuple[Shape, str]:
    """The shape of `columns`, with up to `levels` levels of spanning headings."""
    inner = {"columns": _columns(levels - 1)} if levels else {}
    about = "List the columns: keys, expressions or mappings."
    return ListOf(TextOr(Options(_CELL_KEYS | inner))), about


SHAPE = Options(
    CAPTION_KEYS
    | SELECTION_KEYS
    | {
        "across": (String(), "With `group`: a key whose values become the columns."),
        "value": (TextOr(Options(_CELL_KEYS)), "With `across`: what each cell shows."),
        "rank": (Flag(), "Whether a first column gives each row's position."),
        "transpose": (Flag(), "Whether each record is a column."),
        "columns": _columns(_HEADING_LEVELS),
    }
)


@dataclass(frozen=True, eq=False)
class OuterHeading:
    """A heading that spans columns. All the columns under it share this object."""

    label: str  # As written.
    nodes: Sequence[n.Inline]


@dataclass(frozen=True)
class ColumnSettings:
    """One column of a table, as its author set it."""

    options: Mapping[str, Any]
    origin: Origin
    column: Column  # Its `value`, or its `text` if it has one. It gives the scope of each cell.
    above: tuple[OuterHeading, ...] = ()  # Outermost first.
    heading: Sequence[n.Inline] | None = None  # A pivot's column has the value of `across` here.

    @property
    def is_text(self) -> bool:
        return "text" in self.options

    @property
    def is_sources(self) -> bool:
        return self.options.get("value") == SOURCES

    def written(self, key: str) -> InputText:
        return self.origin.child(key).inside(self.options[key])


def written_column(given: str | dict[str, str], origin: Origin) -> dict[str, InputText]:
    """A column's settings. Text alone is short for `{value: text}`."""
    if isinstance(given, str):
        return {"value": origin.inside(given)}
    return {key: origin.child(key).inside(text) for key, text in given.items()}


def has_its_keys(settings: BlockSettings, log: Log) -> bool:
    """Whether the table has each key that its other keys need. Logs an error if not."""
    options, origin = settings.options, settings.origin
    example = "write `group: country`, `across: year` and `value: sum(rows.twh)`"
    if "across" in options:
        lacking = [key for key in ("group", "value") if not options.get(key)]
        problem = lacking and Problem(
            "bad-block", f'"across" needs "{lacking[0]}"', example, origin.child("across").key_span
        )
    elif "value" in options:
        hint = f"put it in `columns`; or for a column for each year, {example}"
        span = origin.child("value").key_span
        problem = Problem("bad-block", 'a table\'s "value" needs "across"', hint, span)
    elif "columns" not in options:
        problem = Problem("bad-setting", '"columns" is missing', SHAPE.keys["columns"][1])
    elif not options["columns"]:
        span = origin.child("columns").span
        problem = Problem("bad-block", "the table has no columns", "list some", span)
    else:
        return True
    if problem and settings.is_sound:  # Otherwise the key may only be misspelled.
        log.add(problem, origin)
    return not problem


def listed_columns(
    listed: Sequence[Any],
    origin: Origin,
    grouping: Grouping,
    context: Context,
    above: tuple[OuterHeading, ...] = (),
) -> Iterator[ColumnSettings]:
    """The columns from left to right, including those under spanning headings."""
    for at, given in enumerate(listed):
        with context.log.catching(item := origin.child(at)):
            if isinstance(given, dict) and "columns" in given:
                outer = (*above, _outer_heading(given, item, context))
                inner = item.child("columns")
                yield from listed_columns(given["columns"], inner, grouping, context, outer)
            else:
                yield one_column(given, item, grouping, above)


def one_column(
    given: str | dict[str, str],
    origin: Origin,
    grouping: Grouping,
    above: tuple[OuterHeading, ...] = (),
) -> ColumnSettings:
    written = written_column(given, origin)
    if ("value" in written) == ("text" in written):
        hint = "write {label: …, value: <expression>} or {label: …, text: <Markdown>}"
        raise Problem("bad-block", "a column has either a value or a text", hint)
    options = {key: one.text for key, one in written.items()}
    column = Column(written["text"]) if "text" in written else grouping.column(written["value"])
    settings = ColumnSettings(options, origin, column, above)
    if (settings.is_text or settings.is_sources) and (
        key := next((key for key in _NEEDS_VALUE if key in options), "")
    ):
        message = (
            f'"{key}" needs a column of values, not of {"text" if settings.is_text else SOURCES}'
        )
        hint = f"remove `{key}`, or give the column a `value` such as `sum(rows.mw)`"
        raise Problem("bad-block", message, hint, origin.child(key).key_span)
    return settings


def _outer_heading(given: dict[str, Any], origin: Origin, context: Context) -> OuterHeading:
    hint = "write {label: Size, columns: [width, height]}"
    if other := next((key for key in given if key not in ("label", "columns")), ""):
        message = f'a heading that spans columns has no "{other}"'
        hint = f"move `{other}` to the columns under it"
        raise Problem("bad-block", message, hint, origin.child(other).key_span)
    if not (given.get("label") and given["columns"]):
        raise Problem("bad-block", "a heading that spans columns needs a label and columns", hint)
    return OuterHeading(
        given["label"], context.inline(origin.child("label").inside(given["label"]))
    )
