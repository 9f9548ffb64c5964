"""Reads the names of sources in a record: ids, URLs and free text."""

import re
from collections.abc import Callable
from functools import lru_cache
from sys import intern
from typing import TypeVar, cast

from sourcebook.base.diagnostics import Log
from sourcebook.base.parsed import Raw
from sourcebook.base.spans import Keys, Origin
from sourcebook.records.dialects import TEXT_FIELD
from sourcebook.records.row_dialects import RowDialects

_T = TypeVar("_T")
# A comma or semicolon inside a URL is part of it, unless a space or another URL follows.
_URL_BREAK = re.compile(r"[,;]?\s+|[,;](?=https?://)")
ID_BREAK = re.compile(r"\s*[,;\n]\s*")


# Interns a tuple, such as a path, so that all facts that have it share one and save memory.
shared = cast(Callable[[_T], _T], lru_cache(maxsize=2**16)(lambda one: one))


def is_flat(raw: Raw) -> bool:
    """Whether `raw` is one value or a list of values."""
    if isinstance(raw, list):
        return all(item is None or isinstance(item, str) for item in raw)
    return not isinstance(raw, dict)


def source_names(text: str) -> list[str]:
    """The ids or URLs in one cell of a sheet."""
    return (_URL_BREAK if text.startswith("http") else ID_BREAK).split(text)


class SourceReader:
    """Reads the sources that one record names, and notes where it names each."""

    def __init__(self, record: str, origin: Origin, dialects: RowDialects, log: Log) -> None:
        self.record, self.dialects, self.log = record, dialects, log
        self.base = origin
        self.named_sources: dict[str, Origin] = {}
        self.source_lists: list[tuple[Keys, tuple[str, ...]]] = []
        self.source_texts: tuple[str, ...] = ()
        self._named_alone: dict[str, tuple[str, ...]] = {}

    def origin(self, path: Keys) -> Origin:
        return Origin(self.base.input, self.base.keys + path)

    def sources(self, raw: Raw, path: Keys) -> tuple[str, ...]:
        known = self._named_alone.get(raw) if isinstance(raw, str) else None
        if names := known or self._read_sources(raw, path):
            self.source_lists.append(shared((shared(path), names)))
        return names

    def sources_in_text(self, raw: Raw, key: str) -> tuple[str, ...]:
        """Like `sources`, for free text: a comma is part of a name, and does not separate two."""
        items = raw if isinstance(raw, list) else [raw]
        texts = [" ".join(one.split()) if isinstance(one, str) else one for one in items]
        names = self.sources(texts, (key,))
        self.source_texts += names
        return names

    def _read_sources(self, raw: Raw, path: Keys) -> tuple[str, ...]:
        if not is_flat(raw):
            hint = "write an id from records/sources, a URL, or a list of them"
            self.log.error("bad-record", self.origin(path).span, "this is not a source", hint)
            return ()
        found = []
        for at, item in enumerate(raw if isinstance(raw, list) else [raw]):
            if not isinstance(item, str) or self.dialects.read(item, TEXT_FIELD).is_missing:
                continue
            for name in map(
                intern, [item.strip()] if isinstance(raw, list) else source_names(item.strip())
            ):
                if name and name not in self.named_sources:
                    self.named_sources[name] = self.origin(shared((*path, at)))
                found.append(name)
        names = shared(tuple(filter(None, dict.fromkeys(found))))
        return self._named_alone.setdefault(raw, names) if isinstance(raw, str) else names
