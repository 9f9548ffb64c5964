"""The paths, URLs and anchors of everything in the site.

Generated pages have paths like those of files in `content/`, such as `records/chips/index.md`.
"""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import quote, urlencode

from sourcebook.base.names import portable_path
from sourcebook.base.spans import Keys
from sourcebook.prose.nodes import Target
from sourcebook.records.model import Fact, Group, Item, Record

HOME_PAGE = "index.md"
RECORDS_PAGE = "records/index.md"
EVIDENCE_PAGE = "records/evidence.html"
ASSETS = "assets/sourcebook"
WORK_LIST_JSON = f"{ASSETS}/work-list.json"
REPORT_PAGES = ("source-map", "references", "full")
PAGE_SUFFIXES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")


def is_page(path: str) -> bool:
    return path.lower().endswith(PAGE_SUFFIXES)


def is_index(path: str) -> bool:
    return posixpath.splitext(posixpath.basename(path))[0] in ("index", "README")


def report_page(folder: str, name: str) -> str:
    return posixpath.join(folder, f"{name}.md")


def pdf_path(main_page: str) -> str:
    stem = posixpath.dirname(main_page) if is_index(main_page) else posixpath.splitext(main_page)[0]
    return f"{stem}/{posixpath.basename(stem)}.pdf" if stem else "report.pdf"


@lru_cache(maxsize=2**10)
def collection_folder(name: str) -> str:
    return f"records/{portable_path(name)}"


def collection_page(name: str) -> str:
    return f"{collection_folder(name)}/index.md"


def collection_json(name: str) -> str:
    return f"{collection_folder(name)}.json"


def index_json(name: str) -> str:
    return f"{collection_folder(name)}/index.json"


def rows_by_source_json(name: str) -> str:
    return f"{collection_folder(name)}/rows-by-source.json"


def part_file(name: str, number: int) -> str:
    return f"{collection_folder(name)}/part-{number}.bin"


def column_json(name: str, number: int) -> str:
    return f"{collection_folder(name)}/column-{number}.json"


def compare_page(name: str) -> str:
    return f"{collection_folder(name)}/compare.html"


@lru_cache(maxsize=2**17)
def record_page(key: str) -> str:
    """The path of a record's page, if it has one. To link to a record, use `record_target`."""
    collection, _, record_id = key.partition("/")
    return f"{collection_folder(collection)}/{portable_path(record_id)}/index.md"


def record_target(record: Record, fact: Fact | None = None) -> Target:
    """Where a link to a record, or to one of its facts, leads.

    That is the record's page or, if it has none, the index with only its row selected.
    """
    if not record.has_page:
        return _row_target(record.collection, record.id)
    return Target(record_page(record.key), fact_anchor(record, fact) if fact else "")


@lru_cache(maxsize=2**17)
def _row_target(collection: str, record_id: str) -> Target:
    return index_target(collection, [("id", record_id)])


def index_target(
    collection: str, selection: Sequence[tuple[str, str]] = (), source_id: str = ""
) -> Target:
    """A collection's index, with only the rows that have these values and rest on this source.

    Each pair is a key and a value as it is shown, such as `("fuel", "Coal")` or `("id", "ash")`.
    Pairs with one key are alternatives. `assets/index-selection.js` reads the query.
    """
    pairs = [(key if key == "id" else f"where.{key}", text) for key, text in selection]
    pairs += [("source", source_id)] if source_id else []
    return Target(collection_page(collection), query=urlencode(pairs))


# Generated anchors contain a colon, so they never clash with the anchor of a heading.


def fact_anchor(record: Record, fact: Fact) -> str:
    """The anchor of a fact on its record's page. A cell of rows gets that of its table."""
    item: Item = record.facts
    depth = 0
    for key in fact.path:
        if not (isinstance(item, Group) and isinstance(key, str) and key in item.items):
            break
        item, depth = item.items[key], depth + 1
    return item_anchor(fact.path[:depth]) if depth and record.has_page else ""


@lru_cache(maxsize=2**14)
def item_anchor(keys: Keys) -> str:
    return "fact:" + ":".join(portable_path(str(key)) for key in keys)


@lru_cache(maxsize=2**14)
def reference_anchor(source_id: str) -> str:
    return f"ref:{portable_path(source_id)}"


def footnote_anchor(number: int) -> str:
    return f"fn:{number}"


def footnote_mark_anchor(number: int) -> str:
    return f"fnref:{number}"


@dataclass(frozen=True)
class Urls:
    """Turns paths into URLs. These are relative, so the site works under any sub-path."""

    use_directories: bool = True
    # The URLs of pages that another plugin publishes elsewhere, such as the posts of a blog.
    moved: dict[str, str] = field(default_factory=dict, compare=False)

    def output(self, path: str) -> str:
        """The path of the output file: `a.md` gives `a/index.html`."""
        if not is_page(path):
            return path
        if is_index(path):
            return posixpath.join(posixpath.dirname(path), "index.html")
        return posixpath.splitext(path)[0] + ("/index.html" if self.use_directories else ".html")

    def url(self, path: str) -> str:
        """The URL relative to the site's root: `a.md` gives `a/`."""
        return self.moved.get(path) or _url(path, self.use_directories)

    def of_record(self, record: Record) -> str:
        """The URL of `record_target(record)`, relative to the site's root."""
        if record.has_page:
            return _url(record_page(record.key), self.use_directories)
        path, _, query = record_target(record)
        return self.url(path) + (query and f"?{query}")

    def root(self, page: str) -> str:
        """The relative URL from a page to the site's root, such as `../../`, or empty."""
        return "../" * self.url(page).count("/")


@lru_cache(maxsize=2**17)
def _url(path: str, use_directories: bool) -> str:
    output = Urls(use_directories).output(path)
    is_folder = use_directories and is_page(path)
    return quote(output.removesuffix("index.html") if is_folder else output)
