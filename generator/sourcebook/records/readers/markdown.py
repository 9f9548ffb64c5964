"""Markdown records: the front matter holds the facts, and the body is `notes`."""

import re

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import File
from sourcebook.base.front_matter import MarkdownFile, split_front_matter
from sourcebook.base.parsed import Parsed
from sourcebook.base.spans import InputText, Keys, KeyValue, Offsets
from sourcebook.records.readers.toml import parse_toml

_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*(\n.*?)^\+\+\+[ \t]*$\n?", re.S | re.M)


def read(file: File, log: Log) -> Parsed:
    written = file.input_text()
    page = _split(written, log)
    front, data = page.front.origin, dict(page.meta)
    key = next((key for key in data if key.lower() == "notes"), "notes")
    body = page.body.text.lstrip("\n")
    if body.strip():
        above = data.get(key) or ""
        if not isinstance(above, str):
            message = f'the body is the record\'s notes, so "{key}" is given twice'
            raise Problem("repeated-key", message, "rename this key", front.child(key).key_span)
        data[key] = f"{above}\n\n{body}" if above else body

    def lookup(keys: Keys) -> KeyValue:
        in_front, end = front._replace(keys=keys).extent(), len(written.text)
        if keys != (key,) or not body.strip():
            return in_front
        if page.meta.get(key) and isinstance(in_front.value, Offsets):
            return KeyValue(None, Offsets(in_front.value.start, end))
        return KeyValue(None, Offsets(end - len(body), end))

    return Parsed(data, written.with_lookup(lookup), lambda: page.front.typed() or {}, single=True)


def _split(file: InputText, log: Log) -> MarkdownFile:
    match = _TOML_FRONT_MATTER.match(file.text)
    if not match:
        return split_front_matter(file, log)
    front = parse_toml(file, Offsets(*match.span(1)))
    assert isinstance(front.data, dict)
    return MarkdownFile(front, front.data, file.at(match.end(), len(file.text)))
