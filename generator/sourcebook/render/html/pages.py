"""A page of the site, before the theme puts its menus around it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple


class TocEntry(NamedTuple):
    """A line of a page's table of contents."""

    level: int
    title: str
    anchor: str


@dataclass(frozen=True)
class PageBody:
    """A page's HTML and its table of contents."""

    html: str
    contents: list[TocEntry] = field(default_factory=list)


@dataclass(frozen=True)
class SitePage:
    """A page of the site. Its body is rendered only when `body` is called."""

    path: str  # As MkDocs names it, such as `report/index.md`.
    title: str
    body: Callable[[], PageBody]
    is_wide: bool = False  # The page also uses the width of the table of contents.
