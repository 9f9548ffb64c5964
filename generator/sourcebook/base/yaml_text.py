"""Reads YAML from libyaml's events, which keeps scalars as text: `1.10` does not become 1.1."""

import re
from collections.abc import Callable
from sys import intern
from typing import Any, NamedTuple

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
from sourcebook.base.diagnostics import Log, Problem, shorten
from sourcebook.base.parsed import Parsed
from sourcebook.base.scalars import core_type
from sourcebook.base.spans import InputText, Keys, KeyValue, LazyIndex, Offsets, Span

_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_NUMBER_SIGN = re.compile(r" #[0-9]")
_LINE_END = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_QUOTE_IT = "put the value in quotes"


def parse_yaml(written: InputText, log: Log, part: Offsets | None = None) -> Parsed:
    """Read a text, or a part of it, as YAML. Several documents make a list."""
    text = _YamlText(written, part or written.whole)
    data = _YamlReader(*text, log).read()
    return Parsed(data, written.with_lookup(LazyIndex(text.keys)), text.typed)


class _YamlText(NamedTuple):
    """Reads its text again on demand. Each file keeps one, and closures would be larger."""

    written: InputText
    part: Offsets

    def keys(self) -> dict[Keys, KeyValue]:
        found: dict[Keys, KeyValue] = {}
        _YamlReader(*self, Log(), index=found).read()
        return found

    def typed(self) -> object:
        return _YamlReader(*self, Log(), convert=core_type).read()


def too_deep(span: Span) -> Problem:
    message = f"values are nested deeper than the limit of {limits.NESTING}"
    return Problem("limit", message, "flatten the data", span)


class _YamlReader:
    """Builds data from libyaml's events. If given an `index`, fills it with each key's offsets."""

    def __init__(
        self,
        written: InputText,
        part: Offsets,
        log: Log,
        index: dict[Keys, KeyValue] | None = None,
        convert: Callable[[str], object] | None = None,
    ) -> None:
        self.written, self.start, self.log = written, part.start, log
        self.text = text = written.text[part.start : part.end]
        self.index, self.convert = index, convert
        self.next: Callable[[], Any] = yaml.CBaseLoader(text).get_event
        self.anchors: dict[str, Any] = {}
        self.weights: dict[int, tuple[int, int, int]] = {}
        self.aliased_values = self.aliased_characters = 0
        self.line_starts: list[int] = []
        self.may_be_cut = " #" in text and _NUMBER_SIGN.search(text) is not None

    def read(self) -> Any:
        documents: list[Any] = []
        try:
            while type(event := self.next()) is not StreamEndEvent:
                if isinstance(event, yaml.NodeEvent):
                    document = self.node(event, (len(documents),))
                    documents += [document] if document is not None else []
        except yaml.MarkedYAMLError as error:
            if "nesting" in str(error.problem):  # libyaml hit its own nesting limit first.
                raise too_deep(self.span(error.problem_mark)) from None
            raise self.syntax_problem(error) from None
        except yaml.reader.ReaderError as error:
            at = self.start + len(self.text.encode()[: error.position].decode(errors="ignore"))
            span = self.written.span(Offsets(at, at + 1))
            message = "YAML does not allow this control character"
            raise Problem("syntax", message, "delete it", span) from None
        if len(documents) > 1:
            return documents
        if self.index:  # With one document, drop the document number from each key path.
            lifted = {keys[1:]: found for keys, found in self.index.items()}
            self.index.clear()
            self.index.update(lifted)
        return documents[0] if documents else None

    def node(self, event: Any, keys: Keys, key_event: Any = None) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            self.note(keys, key_event, event, event)
            return self.alias(event, len(keys))
        if event.tag and not event.tag.startswith("tag:yaml.org"):
            message = f'YAML reads "{event.tag}" as a tag and would drop it'
            self.log.error("syntax", self.span_of(event), message, _QUOTE_IT)
        value: Any
        last = event
        if kind is ScalarEvent:
            value = self.scalar(event)
        elif len(keys) > limits.NESTING:
            raise too_deep(self.span(event.start_mark))
        elif kind is MappingStartEvent:
            value, last = self.mapping(keys, event.flow_style)
        else:
            value = []
            while type(last := self.next()) is not SequenceEndEvent:
                value.append(self.node(last, (*keys, len(value))))
        if event.anchor:
            self.anchors[event.anchor] = value
        self.note(keys, key_event, event, last)
        return value

    def note(self, keys: Keys, key_event: Any, first: Any, last: Any) -> None:
        if self.index is not None:
            key = key_event and self.extent(key_event, key_event)
            self.index.setdefault(keys, KeyValue(key, self.extent(first, last), first is last))

    def scalar(self, event: Any) -> Any:
        text = event.value
        if event.style or event.tag:
            if not text and event.style == ">" and re.match(r">\d", self.rest(event.start_mark)):
                message = f'YAML reads "{self.rest(event.start_mark)[:2]}" as empty text'
                self.log.error("syntax", self.span_of(event), message, _QUOTE_IT)
            return text
        if self.may_be_cut and text and _NUMBER_SIGN.match(rest := self.rest(event.end_mark)):
            message = f'YAML reads "{shorten(rest)}" as a comment, and drops it'
            hint = f"{_QUOTE_IT}; if it is a comment, put a space after the #"
            self.log.warning("syntax", self.span_of(event), message, hint)
        if text in _NULLS:
            return None
        return self.convert(text) if self.convert else text

    def mapping(self, keys: Keys, in_braces: bool) -> tuple[dict[str, Any], Any]:
        """The mapping, and the event that ends it."""
        found: dict[str, Any] = {}
        merged: list[Any] = []
        next_event = self.next
        as_written = self.index is None and self.convert is None and not self.may_be_cut
        while type(key_event := next_event()) is not MappingEndEvent:
            key = (
                intern(key_event.value)
                if type(key_event) is ScalarEvent
                else self.odd_key(key_event)
            )
            event = next_event()
            # Fast path for ordinary scalars. Calling `node` for each takes a third of the time.
            if (
                as_written
                and type(event) is ScalarEvent
                and event.value not in _NULLS
                and not (event.anchor or event.tag)
            ):
                value = event.value
            else:
                value = self.node(event, (*keys, key), key_event)
                if value is None and in_braces:
                    self.check_cut_value(key_event)
            if key == "<<" and not key_event.style:
                merged += value if isinstance(value, list) else [value]
            elif key in found:
                message = f'the key "{shorten(key)}" is given twice'
                span = self.span_of(key_event)
                self.log.error("repeated-key", span, message, "remove or rename one of them")
            else:
                found[key] = value
        return self.merge(merged, found, key_event) if merged else found, key_event

    def merge(self, bases: list[Any], own: dict[str, Any], end: Any) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for base in bases:
            if not isinstance(base, dict):
                span = self.span(end.start_mark)
                raise Problem("syntax", "<< merges only mappings", "write <<: *anchor", span)
            result = base | result
        return result | own

    def odd_key(self, event: Any) -> str:
        if type(event) is AliasEvent and isinstance(key := self.alias(event, 0), str):
            return key
        what = "a list" if type(event) is SequenceStartEvent else "a mapping"
        hint = f"if this is text that starts with {{{{ or [[, {_QUOTE_IT}"
        raise Problem("syntax", f"YAML reads {what} as a key here", hint, self.span_of(event))

    def check_cut_value(self, key: Any) -> None:
        """Report `{peak: 2,517 TFLOPS}`, which YAML reads as `peak: 2` and a key `517 TFLOPS`."""
        if type(key) is ScalarEvent and not self.rest(key.end_mark).lstrip().startswith(":"):
            message = f'inside {{ }} a comma ends a value, which cuts off "{shorten(key.value)}"'
            self.log.error("syntax", self.span_of(key), message, _QUOTE_IT)

    def alias(self, event: Any, depth: int) -> Any:
        span = self.span_of(event)
        if event.anchor not in self.anchors:
            message = f"no finished anchor &{event.anchor} comes before this alias"
            raise Problem("syntax", message, f"if the * is text, {_QUOTE_IT}", span)
        value = self.anchors[event.anchor]
        values, characters, height = self.weight(value)
        self.aliased_values += values
        self.aliased_characters += characters
        if depth + height > limits.NESTING + 1:
            raise too_deep(self.span(event.start_mark))
        if (
            self.aliased_values > limits.ALIAS_VALUES
            or self.aliased_characters > limits.ALIAS_CHARACTERS
        ):
            message = (
                f"the aliases in this file expand past the limit of {limits.ALIAS_VALUES:,} values"
                f" or {limits.ALIAS_CHARACTERS // 2**20} MiB"
            )
            raise Problem("limit", message, "use fewer aliases of aliases", span)
        return value

    def weight(self, value: Any) -> tuple[int, int, int]:
        """Count an anchor's values, characters and nesting depth, without expanding aliases."""
        if not isinstance(value, dict | list):
            return 1, len(str(value)), 0
        if id(value) not in self.weights:
            items = [*value, *value.values()] if isinstance(value, dict) else value
            values, characters, heights = zip((1, 0, 0), *map(self.weight, items), strict=True)
            self.weights[id(value)] = sum(values), sum(characters), max(heights) + 1
        return self.weights[id(value)]

    def syntax_problem(self, error: yaml.MarkedYAMLError) -> Problem:
        cause = error.problem or "it is malformed"
        # libyaml notices these errors lines after their cause. `context_mark` points at the cause.
        late = "end of stream" in cause or "expected '" in cause or "expected ','" in cause
        mark = error.context_mark if late and error.context_mark else error.problem_mark
        hint = "check the indentation; quote a value that holds `: ` or starts with a symbol"
        if "\t" in self.line(mark):
            hint = "YAML indents with spaces, not tabs"
        elif re.search(r":\s+[>|@`%*]\S", self.line(mark)):
            hint = _QUOTE_IT
        elif "expected ','" in cause and re.search(r"[\w)]\[", self.line(error.problem_mark)):
            hint = """within { } or [ ], put single quotes around brackets: 'this["Mass (kg)"]'"""
        return Problem("syntax", f"this is not valid YAML: {cause}", hint, self.span(mark))

    def offset(self, mark: Any) -> int:
        if not self.line_starts:
            self.line_starts = [0, *(match.end() for match in _LINE_END.finditer(self.text))]
        is_in_text = mark.line < len(self.line_starts)
        return int(self.line_starts[mark.line] + mark.column) if is_in_text else len(self.text)

    def extent(self, first: Any, last: Any) -> Offsets:
        start, end = self.offset(first.start_mark), self.offset(last.end_mark)
        while end > start and self.text[end - 1 : end].isspace():  # Trim trailing blank lines.
            end -= 1
        return Offsets(self.start + start, self.start + end)

    def span_of(self, event: Any) -> Span:
        return self.written.span(self.extent(event, event))

    def span(self, mark: Any) -> Span:
        return self.written.token_span(self.start + self.offset(mark))

    def line(self, mark: Any) -> str:
        return self.text[self.offset(mark) - mark.column : self.offset(mark)] + self.rest(mark)

    def rest(self, mark: Any) -> str:
        """The text from the mark to the end of its line."""
        end = _LINE_END.search(self.text, self.offset(mark))
        return self.text[self.offset(mark) : end.start() if end else None]
