"""Finds mistakes that would break MkDocs or its theme, and reports them with file and line."""

import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from pathspec import GitIgnoreSpec

from sourcebook.base.diagnostics import Log, did_you_mean
from sourcebook.base.spans import Keys
from sourcebook.link.documents import Page
from sourcebook.site.config import PLUGIN_NAME, config_origin
from sourcebook.site.site import Site

# Front matter that names a file of the theme, and where the theme looks for it.
_THEME_FILES = {"template": "{}", "icon": ".icons/{}.svg"}


def check_for_mkdocs(config: MkDocsConfig, site: Site, log: Log) -> None:
    known = [*site.pages, *site.edition.others]
    for keys, path in _menu_entries(config.nav, ("nav",)):
        is_page = path.endswith(".md") and "://" not in path
        if is_page and posixpath.normpath(path.lstrip("/")) not in known:
            span = config_origin(site.edition.folder)._replace(keys=keys).span
            hint = did_you_mean(path, known, "its path starts in the folder of pages")
            log.warning("broken-link", span, f'the menu names "{path}", which is no page', hint)
    for document in site.edition.documents:
        for page in document.pages.values():
            _check_front_matter(page, config, log)
    _check_only(config, site, log)


def _check_only(config: MkDocsConfig, site: Site, log: Log) -> None:
    """Warn if a pattern in `only` matches nothing: MkDocs would publish `{{ values }}` as typed."""
    edition = site.edition
    paths = [*edition.others, *(path for one in edition.documents for path in one.pages)]
    for pattern in config.plugins[PLUGIN_NAME].config["only"] or ():
        if not any(map(GitIgnoreSpec.from_lines([pattern.lstrip("!")]).match_file, paths)):
            span = config_origin(site.edition.folder).child("plugins").span
            message = f'"{pattern}" under `only` matches no page'
            log.warning("bad-setting", span, message, "a pattern starts in the folder of pages")


def _check_front_matter(page: Page, config: MkDocsConfig, log: Log) -> None:
    hidden = page.meta.get("hide")
    if isinstance(hidden, str) and (hidden.lower() in ("true", "yes", "on") or hidden.isdigit()):
        message, hint = '"hide" must be a list', "write hide: [navigation, toc]"
        log.error("bad-setting", page.origin.child("hide").span, message, hint)
    for key, pattern in _THEME_FILES.items():
        name = page.meta.get(key)
        if name and not any(Path(one, pattern.format(name)).is_file() for one in config.theme.dirs):
            message, hint = (
                f'the theme has no {key} "{name}"',
                "correct the name, or rename the key",
            )
            log.error("bad-setting", page.origin.child(key).span, message, hint)


def _menu_entries(item: Any, keys: Keys) -> Iterator[tuple[Keys, str]]:
    if isinstance(item, str):
        yield keys, item
    elif isinstance(item, dict | list):
        for key, inner in item.items() if isinstance(item, dict) else enumerate(item):
            yield from _menu_entries(inner, (*keys, key))
