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
    html: str
    contents: list[TocEntry] = field(default_factory=list)


@dataclass(frozen=True)
class SitePage:
    """A page that is made only when it is asked for."""

    path: str
    title: str
    body: Callable[[], PageBody]
    is_wide: bool = False  # It takes the room of the table of contents too.
