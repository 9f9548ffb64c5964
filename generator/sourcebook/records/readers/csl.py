"""CSL-JSON, as Zotero, Pandoc and doi.org write it, turned from plain JSON into sources."""

import re

from sourcebook.base.diagnostics import Place
from sourcebook.base.located import Keys, Locator, Origin, Parsed, Raw
from sourcebook.records.readers.citation import Citation, iso_date
from sourcebook.records.readers.places import OnDemand

_NATIVE_KEYS = frozenset({"name", "kind", "url", "authors", "published", "label", "snapshot"})
_NAME_PARTS = ("literal", "given", "dropping-particle", "non-dropping-particle", "family", "suffix")
_DATE_PARTS = frozenset({"date-parts", "raw", "literal"})
_MARKUP = re.compile(r'</?(?:i|b|sc|sub|sup)>|<span (?:class|style)="[^"<>]*">|</span>')


def as_sources(parsed: Parsed) -> Parsed:
    """The sources that a JSON file holds if it is CSL; else the file as it is."""
    data = parsed.data
    start: Keys = ()
    if isinstance(data, dict) and isinstance(data.get("items"), list) and "type" not in data:
        data, start = data["items"], ("items",)
    items = data if isinstance(data, list) else [data]
    if not any(isinstance(item, dict) and _is_csl(item) for item in items):
        return parsed
    citations = {at: _citation(item) for at, item in enumerate(items) if isinstance(item, dict)}
    sources = [citations[at].finish() if at in citations else one for at, one in enumerate(items)]
    is_single, locator = isinstance(data, dict), parsed.origin.locator

    def place(keys: Keys) -> Place:
        item, inside = ((), keys) if is_single else (keys[:1], keys[1:])
        if inside and (citation := citations.get(int(item[0]) if item else 0)):
            inside = (citation.written_as.get(str(inside[0]), inside[0]), *inside[1:])
        return locator.place(start + item + inside)

    result = sources[0] if is_single else sources
    origin = Origin(Locator(locator.path, locator.text, lambda: OnDemand(place)))
    return Parsed(result, origin, lambda: result, single=is_single)


def _is_csl(item: dict[str, Raw]) -> bool:
    if isinstance(item.get("issued"), dict) or "container-title" in item:
        return True
    authors = item.get("author")
    if isinstance(authors, list) and any(isinstance(a, dict) and _name(a) for a in authors):
        return True
    return "type" in item and "title" in item and _NATIVE_KEYS.isdisjoint(item)


def _citation(item: dict[str, Raw]) -> Citation:
    source = Citation({key: _plain(value) for key, value in item.items()}, "csl")
    for key in ("title", "container-title"):
        if isinstance(titles := source.rest.get(key), list) and len(titles) == 1:
            source.rest[key] = titles[0]
    if "://" in source.text("id"):  # Zotero's own ids are URLs, which nobody cites by.
        source.move("id", "citation-key")
    source.move("id", "id", "citation-key")
    source.move("name", "title", spell=_without_markup)
    source.move("kind", "type")
    authors = source.rest.get("author")
    if isinstance(authors, list) and all(isinstance(name, str) for name in authors):
        source.put("authors", source.rest.pop("author"), "author")
    elif isinstance(authors, list):
        source.put("authors", [name for one in authors if (name := _name(one))], "author")
    source.move("authors", "author")
    source.move("venue", "container-title", "event-title", "event", spell=_without_markup)
    source.move("publisher", "publisher")
    for key, field in (("published", "issued"), ("accessed", "accessed")):
        source.move(key, field)
        source.put(key, _date(source.rest.get(field)), field)
    source.move("url", "URL", "url")
    source.move("doi", "DOI", "doi")
    return source


def _plain(value: Raw) -> Raw:
    """Names and dates as text, where the text says all that they do."""
    if isinstance(value, dict) and _DATE_PARTS.issuperset(value):
        return _date(value) or value
    if isinstance(value, list) and all(
        isinstance(one, dict) and set(one).issubset(_NAME_PARTS) and _name(one) for one in value
    ):
        return [_name(one) for one in value]
    return value


def _name(person: Raw) -> str:
    if not isinstance(person, dict):
        return person if isinstance(person, str) else ""
    parts = _NAME_PARTS[:1] if person.get("literal") else _NAME_PARTS
    return " ".join(text for part in parts if isinstance(text := person.get(part), str) and text)


def _date(date: Raw) -> str:
    if not isinstance(date, dict):
        return ""
    ends = date.get("date-parts")
    spelled = [
        iso_date(*map(str, parts)) or "-".join(str(part) for part in parts if part)
        for parts in (ends if isinstance(ends, list) else [])
        if isinstance(parts, list)
    ]
    written = date.get("literal") or date.get("raw")
    return "/".join(filter(None, spelled)) or (written if isinstance(written, str) else "")


def _without_markup(text: str) -> str:
    return _MARKUP.sub("", text)
