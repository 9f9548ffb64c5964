"""Parses and links one Markdown file of `content/`."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from sourcebook.base.diagnostics import Log, closest, suggestion
from sourcebook.base.front_matter import is_yes
from sourcebook.base.parsed import Raw
from sourcebook.base.shapes import Flag, ListOf, MapOf, Options, String, TextOr
from sourcebook.base.words import say
from sourcebook.expr.selections import Selections
from sourcebook.link.addresses import is_index
from sourcebook.link.content import Chapter
from sourcebook.link.labels import OwnLabel
from sourcebook.link.linker import Dependencies, Linker
from sourcebook.prose import nodes as n
from sourcebook.prose import tree
from sourcebook.prose.math.reading import MathOptions
from sourcebook.prose.parsing import Prose, parse_blocks
from sourcebook.records.catalog import Catalog
from sourcebook.records.model import Record
from sourcebook.records.reader_text import written_date

FRONT_MATTER = Options(
    {
        "type": (String(), "`report` makes the file, or as index.md its folder, a report."),
        "title": (String(), "The title."),
        "subtitle": (String(), "A report's subtitle."),
        "date": (String(), "A report's date."),
        "author": (ListOf(String()), "A name or a list of names, shown under the title."),
        "sources": (ListOf(String()), "Sources that back the section, with no mark in its text."),
        "math": (Flag(), "Whether $…$ within a line is TeX mathematics."),
        "csl": (String(), "A citation style, such as apa, or the path of a .csl file."),
        "pdf": (Flag(), "Whether the site offers the document as a PDF."),
        "labels": (
            MapOf(TextOr(MapOf(String()))),
            "This document's own labels, each with its source's id, perhaps under headings.",
        ),
    }
)
# The keys that get a warning when misspelt. `label` and `authors` belong to other tools.
_SPELLCHECKED = ("type", "title", "subtitle", "date", "sources", "pdf")


@dataclass(frozen=True, eq=False)
class LinkedChapter:
    """A chapter with its values computed. It does not depend on any other chapter."""

    chapter: Chapter
    title: str  # For the menu.
    heading: n.Heading  # Its first `#` heading, else one made from its `title` or its file's name.
    body: Sequence[n.Block]  # Without the heading.
    subtitle: Sequence[n.Inline]
    date: str
    authors: Sequence[str]
    offers_pdf: bool
    listed_sources: Sequence[Record]  # From `sources` in the front matter.
    labels: Sequence[OwnLabel]
    abbreviations: Sequence[n.Abbreviation]
    footnote_count: int
    dependencies: Dependencies  # What it read. A change there means linking it again.


def math_options(chapter: Chapter, inherited: MathOptions) -> MathOptions:
    given = chapter.file.meta.get("math")
    return inherited if given is None else inherited._replace(is_inline=is_yes(given))


def parse_chapter(chapter: Chapter, catalog: Catalog, math: MathOptions, log: Log) -> Prose:
    body = chapter.file.body
    return parse_blocks(body.inside(body.text), log, catalog.source_ids, math)


def link_chapter(
    chapter: Chapter,
    prose: Prose,
    is_main: bool,
    catalog: Catalog,
    math: MathOptions,
    selections: Selections,
    log: Log,
) -> LinkedChapter:
    """Link a parsed chapter. `is_main` is true for a document's first chapter."""
    linker, origin = (
        Linker(catalog, log, math=math, selections=selections),
        chapter.file.front.origin,
    )
    given = _front_matter(chapter, catalog, log)
    subtitle = linker.inline(origin.child("subtitle").inside(given.get("subtitle", "") * is_main))
    title = linker.inline(origin.child("title").inside(given.get("title", "")))
    heading, body = _heading_and_body(chapter, title, list(linker.prose(prose)))
    if "csl" in given and not is_main:
        message, hint = "a report has one citation style", "move `csl` to the report's index.md"
        log.warning("bad-setting", origin.child("csl").key_span, message, hint)
    listed = []
    for at, name in enumerate(given.get("sources", ())):
        with log.catching(item := origin.child("sources").child(at)):
            listed.append(linker.source_named(name.lstrip("@"), item))
    labels = []
    for key, held in given.get("labels", {}).items():
        heading_of_group, group = (key, held) if isinstance(held, dict) else ("", {key: held})
        parent = origin.child("labels").child(key) if heading_of_group else origin.child("labels")
        for label, name in group.items():
            with log.catching(item := parent.child(label)):
                source = linker.source_named(name.lstrip("@"), item)
                labels.append(OwnLabel(label, source, item, heading_of_group))
    return LinkedChapter(
        chapter,
        tree.one_line(title or heading.children),
        heading,
        body,
        subtitle,
        written_date(given.get("date", "")),
        [name for name in given.get("author", catalog.settings.author) if name.strip()],
        given.get("pdf", False),
        listed,
        labels,
        prose.abbreviations,
        linker.footnote_count,
        linker.dependencies(),
    )


def _heading_and_body(
    chapter: Chapter, title: Sequence[n.Inline], body: list[n.Block]
) -> tuple[n.Heading, list[n.Block]]:
    first = next((at for at, node in enumerate(body) if isinstance(node, n.Heading)), 0)
    if body and isinstance(typed := body[first], n.Heading) and typed.level == 1:
        if not (
            chapter.is_report and title and tree.one_line(title) != tree.one_line(typed.children)
        ):
            return typed, body[:first] + body[first + 1 :]
        body[first] = replace(typed, level=2)
    start = chapter.file.body.input.at(0, 0)
    return n.Heading(title or [n.Text(_title_from_name(chapter.path))], 1, origin=start), body


def _title_from_name(path: str) -> str:
    name = posixpath.dirname(path) if is_index(path) else posixpath.splitext(path)[0]
    words = re.sub(r"^[0-9]+[-_. ]+", "", posixpath.basename(name)) or say("Home")
    return words[0].upper() + re.sub(r"[-_]", " ", words[1:])


def _front_matter(chapter: Chapter, catalog: Catalog, log: Log) -> dict[str, Any]:
    """Read Sourcebook's keys. Others are left to the theme and plugins, but typos get a warning."""
    meta, origin = chapter.file.meta, chapter.file.front.origin
    ours = {key: value for key, value in meta.items() if key in FRONT_MATTER.keys}
    if isinstance(ours.get("date"), dict):  # Material's blog has `date: {created: …}`.
        del ours["date"]
    if ours.get("author") is not None:
        ours["author"] = _author_names(ours["author"])
    ours.pop("math", None)  # `math_options` reads it. Themes give it other values too.
    if not _are_labels(ours.get("labels"), catalog):
        ours.pop("labels", None)
    for key in meta.keys() - FRONT_MATTER.keys.keys():
        meant = closest(key, ["labels"] if _are_labels(meta[key], catalog) else _SPELLCHECKED)
        if meant and meant not in meta and abs(len(meant) - len(key)) <= 1 and key != "data":
            message = f'"{key}" means nothing in front matter'
            log.warning(
                "near-miss-key", origin.child(key).key_span, message, suggestion(key, meant)
            )
    if not chapter.is_report and closest(str(meta.get("type")), ["report"]):
        message = f'"{meta["type"]}" is no type, so this is an article'
        log.warning(
            "bad-setting",
            origin.child("type").span,
            message,
            suggestion(str(meta["type"]), "report"),
        )
    if is_yes(meta.get("draft")):
        message = "this page is marked as a draft, but it is published"
        hint = f"to leave it out, add `draft_docs: /{chapter.path}` to mkdocs.yml"
        log.warning("published-draft", origin.child("draft").span, message, hint)
    return FRONT_MATTER.read(ours, origin, log) or {}


def _author_names(raw: Raw) -> Raw:
    """Quarto and some themes give each author as a mapping, with a `name` among other keys."""
    listed = raw if isinstance(raw, list) else [raw]
    names = (one.get("name") if isinstance(one, dict) else one for one in listed)
    return [name for name in names if isinstance(name, str)]


def _are_labels(raw: Raw, catalog: Catalog) -> bool:
    """Themes use `labels` too, for tags. Ours are like `P04`, or name sources."""
    return isinstance(raw, dict) and any(
        re.fullmatch("[A-Z]*[0-9]+", key)
        or catalog.find_source(str(name))
        or _are_labels(name, catalog)
        for key, name in raw.items()
    )
