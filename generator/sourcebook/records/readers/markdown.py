"""Markdown records: the front matter holds the facts, and the body is `notes`."""

import re

from sourcebook.base.diagnostics import Log, Place, Problem
from sourcebook.base.files import File
from sourcebook.base.front_matter import MarkdownFile, split_front_matter
from sourcebook.base.located import Keys, Locator, Origin, Parsed
from sourcebook.records.readers.places import OnDemand
from sourcebook.records.readers.toml import parse_toml

_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*(\n.*?)^\+\+\+[ \t]*$\n?", re.S | re.M)


def read(file: File, log: Log) -> Parsed:
    text = file.text()
    page = _split(file.path, text, log)
    front, data = page.front.origin.locator, dict(page.meta)
    key = next((key for key in data if key.lower() == "notes"), "notes")
    body = page.body.lstrip("\n")
    body_place = Place(file.path, page.body_line + len(page.body) - len(body))
    if body.strip():
        above = data.get(key) or ""
        if not isinstance(above, str):
            message = f'the body is the record\'s notes, so "{key}" is given twice'
            raise Problem("repeated-key", message, "rename this key", front.place((key,)))
        data[key] = f"{above}\n\n{body}" if above else body

    def place(keys: Keys) -> Place:
        return body_place if keys == (key,) and not page.meta.get(key) else front.place(keys)

    origin = Origin(Locator(file.path, text, lambda: OnDemand(place)))
    return Parsed(data, origin, lambda: page.front.typed() or {}, single=True)


def _split(path: str, text: str, log: Log) -> MarkdownFile:
    match = _TOML_FRONT_MATTER.match(text)
    if not match:
        return split_front_matter(path, text, log)
    front = parse_toml(path, match[1], text)
    assert isinstance(front.data, dict)
    return MarkdownFile(front, front.data, text[match.end() :], match[0].count("\n") + 1)
