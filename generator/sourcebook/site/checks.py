"""Runs `check`: prepares the site without writing it, and looks for what would break MkDocs."""

import posixpath
from collections.abc import Callable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pathspec import GitIgnoreSpec

from sourcebook.base.diagnostics import Diagnostic, Log, did_you_mean
from sourcebook.base.files import Folder
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.spans import Keys
from sourcebook.evidence.gate import enforce, enforce_typed
from sourcebook.link.documents import Page
from sourcebook.render.html.templating import Templates
from sourcebook.site.site import Site
from sourcebook.workspace import Edition, Workspace
from sourcebook.workspace.mkdocs_yml import config_files, config_name, config_origin

if TYPE_CHECKING:
    from mkdocs.config.defaults import MkDocsConfig

# Front matter that names a file of the theme, and where the theme looks for it.
_THEME_FILES = {"template": "{}", "icon": ".icons/{}.svg"}


def check(folder: Folder, progress: Progress = no_progress) -> Log:
    """MkDocs is loaded only if there is a `mkdocs.yml`, whose theme and plugins it must check."""
    workspace = Workspace(folder)
    log, config = workspace.new_log(), None
    if has_config := folder.exists(config_name(folder)):
        from sourcebook.site.config import load_config, settings_of

        config = load_config(folder, log)
        workspace.site = settings_of(config, folder, log)
    site = read_site(workspace, log, progress)
    if config or not has_config:
        check_for_mkdocs(config, site, log)
    if not log.fails():
        site.rehearse(log, with_templates=True)
    return log


def check_as_data(
    workspace: Workspace, after_records: Callable[[Log], None], edited: Sequence[Path] | None
) -> tuple[Site, Log]:
    """Like `check`, but it runs no hook, plugin or template, and leaves the PDFs to the caller.

    An editor starts it as soon as a file is opened, perhaps in a stranger's project.
    """
    log, folder = workspace.new_log(), workspace.folder
    site = _site_of(workspace.edition(after_records=after_records, edited=edited), log)
    given = {k: v for one in config_files(folder, Log())[::-1] for k, v in one.values.items()}
    theme, own = given.get("theme") or "material", site.edition.site.custom_dir
    is_material = (
        theme.get("name", "material") if isinstance(theme, dict) else theme
    ) == "material"
    folders = [*_default_theme_folders(), *[str(folder.root / own)] * bool(own)]
    _check_for_theme(given.get("nav"), folders if is_material else None, site, log)
    if not log.fails():
        site.check_diagrams(log)
    return site, log


def read_site(workspace: Workspace, log: Log, progress: Progress = no_progress) -> Site:
    return _site_of(workspace.edition(progress), log)


def _site_of(edition: Edition, log: Log) -> Site:
    log.extend(_with_requirement(edition))
    return Site(edition, Templates(edition.folder, log))


def _with_requirement(edition: Edition) -> list[Diagnostic]:
    """The edition's diagnostics, and the errors of the setting `require`.

    These are not in the edition's log, so that they stop no preview, export or `diff`.
    """
    errors, catalog = Log(), edition.catalog
    if level := catalog.settings.require:
        enforce(
            level,
            catalog,
            (one for record in catalog for one in edition.every_verdict(record)),
            errors,
        )
        enforce_typed(level, edition.typed.values(), errors)
    raised = {(one.code, one.span) for one in errors}  # A warning need not repeat one of these.
    return [*(one for one in edition.log if (one.code, one.span) not in raised), *errors]


def check_for_mkdocs(config: "MkDocsConfig | None", site: Site, log: Log) -> None:
    """Report, with file and line, what MkDocs or its theme would fail on. None means defaults."""
    theme_folders = config.theme.dirs if config else _default_theme_folders()
    _check_for_theme(config and config.nav, theme_folders, site, log)


def _check_for_theme(nav: Any, theme_folders: list[str] | None, site: Site, log: Log) -> None:
    """`theme_folders` is None if only MkDocs could find them."""
    known = [*site.pages, *site.edition.others]
    for keys, path in _menu_entries(nav, ("nav",)):
        is_page = path.endswith(".md") and "://" not in path
        if is_page and posixpath.normpath(path.lstrip("/")) not in known:
            span = config_origin(site.edition.folder)._replace(keys=keys).span
            hint = did_you_mean(path, known, "its path starts in the folder of pages")
            log.warning("broken-link", span, f'the menu names "{path}", which is no page', hint)
    for document in site.edition.documents:
        for page in document.pages.values():
            _check_front_matter(page, theme_folders, log)
    _check_only(site.edition, log)


def _default_theme_folders() -> list[str]:
    """Material's templates and MkDocs's own, found without importing either package."""
    specs = filter(None, map(find_spec, ("material", "mkdocs")))
    return [f"{one}/templates" for spec in specs for one in spec.submodule_search_locations or ()]


def _check_only(edition: Edition, log: Log) -> None:
    """Warn if a pattern in `only` matches nothing: MkDocs would publish `{{ values }}` as typed."""
    paths = [*edition.others, *(path for one in edition.documents for path in one.pages)]
    for pattern in edition.site.only:
        if not any(map(GitIgnoreSpec.from_lines([pattern.lstrip("!")]).match_file, paths)):
            span = config_origin(edition.folder).child("plugins").span
            message = f'"{pattern}" under `only` matches no page'
            log.warning("bad-setting", span, message, "a pattern starts in the folder of pages")


def _check_front_matter(page: Page, theme_folders: list[str] | None, log: Log) -> None:
    hidden = page.meta.get("hide")
    if isinstance(hidden, str) and (hidden.lower() in ("true", "yes", "on") or hidden.isdigit()):
        message, hint = '"hide" must be a list', "write hide: [navigation, toc]"
        log.error("bad-setting", page.origin.child("hide").span, message, hint)
    for key, pattern in _THEME_FILES.items():
        name = page.meta.get(key)
        files = (Path(one, pattern.format(name)) for one in theme_folders or ())
        if name and theme_folders and not any(one.is_file() for one in files):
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
