"""BibTeX and biblatex entries as sources. Macros and crossrefs reach across files."""

import re
from collections.abc import Sequence
from functools import cache

from bibtexparser.middlewares.names import (
    parse_single_name_into_parts,
    split_multiple_persons_names,
)

from sourcebook.base import limits
from sourcebook.base.diagnostics import Log, Place, Problem, shorten
from sourcebook.base.files import File
from sourcebook.base.located import Keys, Locator, Origin, Parsed, Raw
from sourcebook.records.readers.bibtex_blocks import BibFile, Entry, split_file
from sourcebook.records.readers.bibtex_macros import MONTHS, Macros
from sourcebook.records.readers.citation import Citation, iso_date
from sourcebook.records.readers.places import OnDemand
from sourcebook.records.readers.tex import plain_text, plain_url
from sourcebook.records.readers.tex_commands import Commands

_NAME_FIELDS = frozenset({"author", "editor", "translator", "bookauthor"})
_VERBATIM_FIELDS = re.compile(r"(.*[-_])?(url(-\d+)?|doi)|eprint|file|pdf|crossref|ids|biburl")
# These describe one entry, and would be wrong for the entries that are part of it.
_NOT_INHERITED = frozenset(
    {"crossref", "ids", "key", "abstract", "annote", "keywords", "shorttitle", "subtitle"}
)
_WHOLE_BOOKS = frozenset({"book", "proceedings", "collection"})
_MONTH_NUMBERS = {
    spelled.lower(): str(number)
    for number, name in enumerate(MONTHS, 1)
    for spelled in (name, name[:3], name[:4])
}
_ISO_DATE = re.compile(r"[0-9]{4}(-[0-9]{2}){0,2}")


def read_all(files: Sequence[File], log: Log) -> list[Parsed]:
    split: list[BibFile] = []
    for file in files:
        with log.catching(Place(file.path)):
            split.append(split_file(file, log))
    bibliography = _Bibliography(split, log)
    return [bibliography.parsed(file) for file in split]


class _Bibliography:
    def __init__(self, files: Sequence[BibFile], log: Log) -> None:
        self.log = log
        self.macros = Macros(files, log)
        self.commands = Commands(self.macros.spend)
        self.person = cache(_person)  # The same people write many papers.
        for file in files:
            for preamble in file.preambles:
                self.commands.define(self.macros.text(preamble))
        entries = [entry for file in files for entry in file.entries]
        self.by_key = {entry.key.lower(): entry for entry in reversed(entries)}
        self.fields = {id(entry): self._own_fields(entry) for entry in entries}

    def parsed(self, file: BibFile) -> Parsed:
        citations = [_citation(entry, self._with_inherited(entry)) for entry in file.entries]
        sources: list[Raw] = [citation.finish() for citation in citations]

        def place(keys: Keys) -> Place | None:
            if not keys or not isinstance(keys[0], int):
                return None
            entry, written_as = file.entries[keys[0]], citations[keys[0]].written_as
            written = entry.fields.get(written_as.get(str(keys[1]), "")) if keys[1:] else None
            return written.place if written else entry.place

        locator = Locator(file.path, file.text, lambda: OnDemand(place))
        return Parsed(sources, Origin(locator), lambda: sources)

    def _own_fields(self, entry: Entry) -> dict[str, Raw]:
        fields: dict[str, Raw] = {}
        for name, written in entry.fields.items():
            try:
                if value := self._decoded(name, self.macros.text(written)):
                    fields[name] = value
            except Problem as problem:
                raise problem.at(written.place) from None
        return fields

    def _decoded(self, name: str, tex: str) -> Raw:
        if _VERBATIM_FIELDS.fullmatch(name):
            return plain_url(tex)
        tex = self.commands.expand(tex)
        if name in _NAME_FIELDS:
            return [text for one in split_multiple_persons_names(tex) if (text := self.person(one))]
        return plain_text(tex)

    def _with_inherited(self, entry: Entry) -> dict[str, Raw]:
        fields = dict(self.fields[id(entry)])
        child, seen = entry, {id(entry)}
        while (parent := self._parent(child)) and id(parent) not in seen:
            inherited = {
                name: value
                for name, value in self.fields[id(parent)].items()
                if name not in _NOT_INHERITED and not (name == "date" and "year" in fields)
            }
            if "title" in fields and "title" in inherited:
                inherited.setdefault("booktitle", inherited["title"])
            try:
                for name in inherited.keys() - fields.keys():
                    self.macros.spend(len(str(inherited[name])))
                if len(seen) > limits.NESTING:
                    message = f"crossrefs are nested deeper than the limit of {limits.NESTING}"
                    raise Problem("limit", message, "shorten the chain")
            except Problem as problem:
                raise problem.at(entry.place) from None
            fields |= {name: value for name, value in inherited.items() if name not in fields}
            child = parent
            seen.add(id(parent))
        return fields

    def _parent(self, entry: Entry) -> Entry | None:
        key = str(self.fields[id(entry)].get("crossref", ""))
        parent = self.by_key.get(key.lower())
        if key and not parent:
            message = f'there is no entry "{shorten(key)}" to take the other fields from'
            hint = "add the .bib file that has it to this collection"
            self.log.warning("unknown-source", entry.fields["crossref"].place, message, hint)
        return parent


def _person(tex: str) -> str:
    if tex == "others":
        return "et al."
    if "," in tex:
        # The library takes the accent \~ for a space, so it is hidden meanwhile.
        parts = parse_single_name_into_parts(tex.replace("\\~", "\0"), strict=False)
        tex = parts.merge_first_name_first.replace("\0", "\\~")
    return plain_text(tex)


def _citation(entry: Entry, fields: dict[str, Raw]) -> Citation:
    source = Citation(fields, "bibtex")
    source.put("id", entry.key, "")
    source.move("name", "title")
    source.put("kind", entry.kind, "")
    source.put("authors", source.rest.pop("author", None), "author")
    source.move("venue", "journal", "journaltitle")
    if entry.kind not in _WHOLE_BOOKS:
        source.move("venue", "booktitle")
    how = source.text("howpublished")
    is_link = re.fullmatch(r"https?://\S+", how)
    source.put("venue", "" if "://" in how else how, "howpublished")
    source.move("publisher", "publisher")
    for field in ("school", "institution", "organization"):
        source.put("publisher", source.text(field), field)
    _add_date(source)
    source.move("url", "url", *(["howpublished"] if is_link else []))
    source.move("doi", "doi")
    source.move("accessed", "urldate")
    return source


def _add_date(source: Citation) -> None:
    """A field is dropped only if `published` says all that it does: "Jan/Feb" stays."""
    date, year = source.text("date"), source.text("year")
    if (start := _ISO_DATE.match(date)) and date.startswith(year):
        source.put("published", start[0], "date")
        source.rest.pop("year", None)
        if start[0] == date:
            del source.rest["date"]
        return
    month = source.text("month")
    month = _MONTH_NUMBERS.get(month.lower().removesuffix("."), month)
    if published := iso_date(year, month, source.text("day")):
        source.put("published", published, "year")
        for field in ("year", "month", "day")[: published.count("-") + 1]:
            del source.rest[field]
    source.move("published", "year", "date")
