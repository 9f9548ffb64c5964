"""YAML as located values. It is read as events, so no scalar is ever retyped."""

import re
from collections.abc import Callable
from sys import intern
from typing import Any

import yaml
from yaml.events import (
    AliasEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
    SequenceStartEvent,
    StreamEndEvent,
)

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Place, Problem, shorten
from sourcebook.base.located import Keys, Locator, Origin, Parsed
from sourcebook.base.scalars import core_type

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_NUMBER_SIGN = re.compile(r" #[0-9]")
_QUOTE_IT = "put the value in quotes"


def parse_yaml(
    path: str, text: str, log: Log, first_line: int = 1, file_text: str | None = None
) -> Parsed:
    """Read YAML that starts on `first_line` of a file. Several documents make a list."""

    def places() -> dict[Keys, Place]:
        found: dict[Keys, Place] = {}
        _Reader(path, text, Log(), first_line, places=found).read()
        return found or {(): Place(path, max(first_line - 1, 1))}

    def typed() -> object:
        return _Reader(path, text, Log(), first_line, convert=core_type).read()

    data = _Reader(path, text, log, first_line).read()
    return Parsed(data, Origin(Locator(path, file_text or text, places)), typed)


class _Reader:
    def __init__(
        self,
        path: str,
        text: str,
        log: Log,
        first_line: int,
        places: dict[Keys, Place] | None = None,
        convert: Callable[[str], object] | None = None,
    ) -> None:
        self.path, self.text, self.log, self.first_line = path, text, log, first_line
        self.places, self.convert = places, convert
        self.next: Callable[[], Any] = yaml.CBaseLoader(text).get_event
        self.anchors: dict[str, Any] = {}
        self.weights: dict[int, tuple[int, int, int]] = {}
        self.aliased_values = self.aliased_characters = 0
        self.lines: list[str] = []
        self.may_be_cut = " #" in text and _NUMBER_SIGN.search(text) is not None

    def read(self) -> Any:
        documents: list[Any] = []
        try:
            while type(event := self.next()) is not StreamEndEvent:
                if isinstance(event, yaml.NodeEvent):
                    document = self.node(event, (len(documents),))
                    documents += [document] if document is not None else []
        except yaml.MarkedYAMLError as error:
            if "nesting" in str(error.problem):  # The library reads ahead, and has its own limit.
                raise self.too_deep(error.problem_mark) from None
            raise self.syntax_problem(error) from None
        except yaml.reader.ReaderError as error:
            line = self.first_line + self.text.encode()[: error.position].count(b"\n")
            message = "YAML does not allow this control character"
            raise Problem("syntax", message, "delete it", Place(self.path, line)) from None
        if len(documents) > 1:
            return documents
        if self.places:
            lifted = {keys[1:]: place for keys, place in self.places.items()}
            self.places.clear()
            self.places.update(lifted)
        return documents[0] if documents else None

    def node(self, event: Any, keys: Keys) -> Any:
        if self.places is not None:
            self.places.setdefault(keys, self.place(event.start_mark))
        kind = type(event)
        if kind is AliasEvent:
            return self.alias(event, len(keys))
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            message = f'YAML reads "{event.tag}" as a tag and would drop it'
            self.log.error("syntax", self.place(event.start_mark), message, _QUOTE_IT)
        value: Any
        if kind is ScalarEvent:
            value = self.scalar(event)
        elif len(keys) > limits.NESTING:
            raise self.too_deep(event.start_mark)
        elif kind is MappingStartEvent:
            value = self.mapping(keys, event.flow_style)
        else:
            value = []
            while type(item := self.next()) is not SequenceEndEvent:
                value.append(self.node(item, (*keys, len(value))))
        if event.anchor:
            self.anchors[event.anchor] = value
        return value

    def scalar(self, event: Any) -> Any:
        text = event.value
        if event.style or event.tag:
            if not text and event.style == ">" and re.match(r">\d", self.rest(event.start_mark)):
                message = f'YAML reads "{self.rest(event.start_mark)[:2]}" as empty text'
                self.log.error("syntax", self.place(event.start_mark), message, _QUOTE_IT)
            return text
        if self.may_be_cut and text and _NUMBER_SIGN.match(rest := self.rest(event.end_mark)):
            message = f'YAML reads "{shorten(rest)}" as a comment, and drops it'
            hint = f"{_QUOTE_IT}; if it is a comment, put a space after the #"
            self.log.warning("syntax", self.place(event.start_mark), message, hint)
        if text in _NULLS:
            return None
        return self.convert(text) if self.convert else text

    def mapping(self, keys: Keys, in_braces: bool) -> dict[str, Any]:
        found: dict[str, Any] = {}
        merged: list[Any] = []
        next_event, places = self.next, self.places
        as_written = places is None and self.convert is None and not self.may_be_cut
        while type(key_event := next_event()) is not MappingEndEvent:
            key = (
                intern(key_event.value)
                if type(key_event) is ScalarEvent
                else self.odd_key(key_event)
            )
            if places is not None:
                places.setdefault((*keys, key), self.place(key_event.start_mark))
            event = next_event()
            # Most values are ordinary scalars, and a call for each is a third of the time.
            if (
                as_written
                and type(event) is ScalarEvent
                and event.value not in _NULLS
                and not (event.anchor or event.tag)
            ):
                value = event.value
            else:
                value = self.node(event, (*keys, key))
                if value is None and in_braces:
                    self.check_cut_value(key_event)
            if key == "<<" and not key_event.style:
                merged += value if isinstance(value, list) else [value]
            elif key in found:
                message = f'the key "{shorten(key)}" is given twice'
                place = self.place(key_event.start_mark)
                self.log.error("repeated-key", place, message, "remove or rename one of them")
            else:
                found[key] = value
        return self.merge(merged, found, key_event) if merged else found

    def merge(self, bases: list[Any], own: dict[str, Any], end: Any) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for base in bases:
            if not isinstance(base, dict):
                place = self.place(end.start_mark)
                raise Problem("syntax", "<< merges only mappings", "write <<: *anchor", place)
            result = base | result
        return result | own

    def odd_key(self, event: Any) -> str:
        if type(event) is AliasEvent and isinstance(key := self.alias(event, 0), str):
            return key
        what = "a list" if type(event) is SequenceStartEvent else "a mapping"
        hint = f"if this is text that starts with {{{{ or [[, {_QUOTE_IT}"
        raise Problem(
            "syntax", f"YAML reads {what} as a key here", hint, self.place(event.start_mark)
        )

    def check_cut_value(self, key: Any) -> None:
        """`{peak: 2,517 TFLOPS}` is valid YAML for `peak: 2` and a key `517 TFLOPS`."""
        if type(key) is ScalarEvent and not self.rest(key.end_mark).lstrip().startswith(":"):
            message = f'inside {{ }} a comma ends a value, which cuts off "{shorten(key.value)}"'
            self.log.error("syntax", self.place(key.start_mark), message, _QUOTE_IT)

    def alias(self, event: Any, depth: int) -> Any:
        place = self.place(event.start_mark)
        if event.anchor not in self.anchors:
            message = f"no finished anchor &{event.anchor} comes before this alias"
            raise Problem("syntax", message, f"if the * is text, {_QUOTE_IT}", place)
        value = self.anchors[event.anchor]
        values, characters, height = self.weight(value)
        self.aliased_values += values
        self.aliased_characters += characters
        if depth + height > limits.NESTING + 1:
            raise self.too_deep(event.start_mark)
        if (
            self.aliased_values > limits.ALIAS_VALUES
            or self.aliased_characters > limits.ALIAS_CHARACTERS
        ):
            message = (
                f"the aliases in this file expand past the limit of {limits.ALIAS_VALUES:,} values"
                f" or {limits.ALIAS_CHARACTERS // 2**20} MiB"
            )
            raise Problem("limit", message, "use fewer aliases of aliases", place)
        return value

    def weight(self, value: Any) -> tuple[int, int, int]:
        """The values, characters and depth of an anchor, counted without expanding it."""
        if not isinstance(value, dict | list):
            return 1, len(str(value)), 0
        if id(value) not in self.weights:
            items = [*value, *value.values()] if isinstance(value, dict) else value
            values, characters, heights = zip((1, 0, 0), *map(self.weight, items), strict=True)
            self.weights[id(value)] = sum(values), sum(characters), max(heights) + 1
        return self.weights[id(value)]

    def too_deep(self, mark: Any) -> Problem:
        message = f"values are nested deeper than the limit of {limits.NESTING}"
        return Problem("limit", message, "flatten the data", self.place(mark))

    def syntax_problem(self, error: yaml.MarkedYAMLError) -> Problem:
        cause = error.problem or "it is malformed"
        # These two are noticed lines after their cause, which the context points at.
        late = "end of stream" in cause or "expected '" in cause or "expected ','" in cause
        mark = error.context_mark if late and error.context_mark else error.problem_mark
        hint = "check the indentation; quote a value that holds `: ` or starts with a symbol"
        if "\t" in self.line(mark):
            hint = "YAML indents with spaces, not tabs"
        elif re.search(r":\s+[>|@`%*]\S", self.line(mark)):
            hint = _QUOTE_IT
        return Problem("syntax", f"this is not valid YAML: {cause}", hint, self.place(mark))

    def place(self, mark: Any) -> Place:
        return Place(self.path, self.first_line + mark.line, mark.column + 1)

    def line(self, mark: Any) -> str:
        self.lines = self.lines or re.split("[\n\x85\u2028\u2029]", self.text)
        return str(self.lines[mark.line]) if mark.line < len(self.lines) else ""

    def rest(self, mark: Any) -> str:
        return self.line(mark)[mark.column :]
