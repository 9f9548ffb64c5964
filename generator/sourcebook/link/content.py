"""Reads `content/`, and sorts its files into documents and assets."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Log
from sourcebook.base.files import File, Folder
from sourcebook.base.front_matter import MarkdownFile, is_yes, split_front_matter
from sourcebook.base.names import natural_key
from sourcebook.base.spans import Span
from sourcebook.link.addresses import is_index, is_page


def _never(path: str) -> bool:
    return False


@dataclass(frozen=True)
class ContentLayout:
    """The content folder, and tests that say how to treat a path relative to it."""

    folder: str = "content"
    is_excluded: Callable[[str], bool] = _never  # Not published at all.
    is_passed_through: Callable[[str], bool] = _never  # Rendered by MkDocs itself.
    is_blog_post: Callable[[str], bool] = _never  # Material's blog plugin hides its own drafts.


@dataclass(frozen=True, eq=False)
class Chapter:
    """One Markdown file of `content/`, as read."""

    path: str  # Relative to the content folder.
    file: MarkdownFile

    @property
    def is_report(self) -> bool:
        return str(self.file.meta.get("type")).lower() == "report"


@dataclass
class Content:
    """The files of `content/`."""

    # Each document's path -> its chapters, the main one first.
    documents: dict[str, list[Chapter]] = field(default_factory=dict)
    # Images, other files, and the pages that MkDocs renders itself, by path.
    others: dict[str, File] = field(default_factory=dict)


def read_content(
    folder: Folder, layout: ContentLayout, cache: Cache[Chapter | None], log: Log
) -> Content:
    """Read the chapters and group them into documents. `cache` skips unchanged files."""
    content = Content()
    chapters: list[Chapter] = []
    paths = set()
    for file in folder.walk(layout.folder, log, also_inside=layout.folder):
        path = file.path.removeprefix(layout.folder + "/")
        if layout.is_excluded(path):
            continue
        content.others[path] = file
        if is_page(path) and not layout.is_passed_through(path):
            paths.add(path)
            chapter = cache.get(
                path, (file.path, file.stamp()), partial(_read_chapter, path, file), log
            )
            if chapter and not (
                is_yes(chapter.file.meta.get("draft")) and layout.is_blog_post(path)
            ):
                chapters.append(chapter)
                del content.others[path]
    cache.keep_only(paths)
    chapters.sort(key=lambda chapter: page_order(chapter.path))
    reports = {posixpath.dirname(c.path): c for c in chapters if is_index(c.path) and c.is_report}
    for chapter in chapters:
        content.documents.setdefault(_document_of(chapter, reports), []).append(chapter)
    return content


def _read_chapter(path: str, file: File, log: Log) -> Chapter | None:
    with log.catching(Span(file.path)):
        return Chapter(path, split_front_matter(file.input_text(), log))
    return None


def page_order(path: str) -> list[tuple[bool, tuple[object, ...]]]:
    """A sort key for pages: `2-a` before `10-b`, and each folder's index first."""
    parts = posixpath.splitext(path)[0].split("/")
    return [(not is_index(part), natural_key(part)) for part in parts]


def _document_of(chapter: Chapter, reports: dict[str, Chapter]) -> str:
    folder = chapter.path
    while folder and (is_index(chapter.path) or not chapter.is_report):
        folder = posixpath.dirname(folder)
        if folder in reports:
            return folder
    return chapter.path
