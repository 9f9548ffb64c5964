"""Keeps a project in memory, and renders each page on request exactly as a build would."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from mkdocs.commands.build import _build_page, _populate_page
from mkdocs.config.defaults import MkDocsConfig

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import File, Folder
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.spans import Span
from sourcebook.base.words import current_language
from sourcebook.render.html.data import SiteFile
from sourcebook.render.html.templating import TEMPLATES_FOLDER, Templates
from sourcebook.site.building import plugin_of, run_mkdocs
from sourcebook.site.checks import check_for_mkdocs
from sourcebook.site.config import load_config, settings_of
from sourcebook.site.hooks import forget_hooks
from sourcebook.site.inputs import Inputs, theme_paths
from sourcebook.site.menu import has_many_records
from sourcebook.site.messages import mkdocs_messages
from sourcebook.site.redirects import redirect_file
from sourcebook.site.site import Site
from sourcebook.workspace import Workspace
from sourcebook.workspace.mkdocs_yml import config_name


class Preview:
    """The site that `serve` shows. While there are errors, it keeps the last good version."""

    inputs: Inputs  # Set by each refresh.

    def __init__(self, folder: Folder, scratch: Path) -> None:
        self.folder, self.scratch = folder, scratch
        self.log = Log()
        self._workspace = Workspace(folder)
        self._configs = Cache[MkDocsConfig | None]()
        self._templates = Cache[Templates]()
        self._theme_runs = Cache[_ThemeRun]()
        self._record_pages = Cache[_RecordPages]()
        self._sound_config: MkDocsConfig | None = None  # The last that loaded.
        self._sound_templates: Templates | None = None  # The last that rendered every page.
        self._theme: _ThemeRun | None = None
        self._shown: _ServedFiles | None = None
        self._state: object = None

    def refresh(
        self, progress: Progress = no_progress, edited: Sequence[Path] | None = None
    ) -> bool:
        """Read what has changed, and say whether anything has. See `Workspace.edition`."""
        folder, workspace = self.folder, self._workspace
        log = workspace.new_log()
        config = self._configs.get_checked(None, self._config_stamps, self._load_config, log)
        workspace.site = settings_of(self._sound_config, folder, log)
        edition = workspace.edition(progress, edited=edited)
        log.extend(edition.log)
        stamps = folder.stamps(TEMPLATES_FOLDER)
        templates = self._templates.get(None, stamps, partial(Templates, folder), log)
        self.inputs = Inputs(edition)
        shown = None
        if config and not log.fails():
            site = Site(edition, templates)
            check_for_mkdocs(config, site, log)
            site.check_diagrams(log)
            if templates is not self._sound_templates:
                site.rehearse_templates(log)
                self._sound_templates = None if log.fails() else templates
            with log.catching(Span(config_name(self.folder))):
                shown = None if log.fails() else self._served_files(site, log)
        state = (
            list(log),
            [*edition.records.values()],
            edition.documents,
            edition.verdicts,
            templates,
            self._theme,
        )
        if state == self._state:
            return False
        self._state, self._shown, self.log = state, shown or self._shown, log
        return True

    def file(self, path: str) -> bytes | None:
        """The file that a build would write at `path`. Raises Problem if it cannot be made."""
        return self._shown.file(path, self.log) if self._shown else None

    @property
    def site_url(self) -> str:
        return self._shown.site.edition.site.url if self._shown else ""

    def _load_config(self, log: Log) -> MkDocsConfig | None:
        if self._sound_config:
            forget_hooks(self._sound_config)
        config = load_config(self.folder, log)
        self._sound_config = config or self._sound_config
        self._theme_runs.keep_only(())
        return config

    def _config_stamps(self, config: MkDocsConfig | None) -> object:
        if config is None:
            return object()  # Equal to nothing: the cause may be any file, so always try again.
        paths = theme_paths(self.folder, settings_of(config, self.folder, Log()))
        files = (one for path in paths for one in (path, *sorted(path.rglob("*"))))
        stamps = [(one, File("", str(one)).stamp()) for one in files if one.is_file()]
        return stamps, self.folder.is_folder("content")

    def _served_files(self, site: Site, log: Log) -> "_ServedFiles":
        edition = site.edition
        inputs = list(edition.records), edition.catalog.settings
        pages = self._record_pages.get(None, inputs, lambda _: _record_pages(site), log)
        site.frames = pages.frames  # Or rendering a page would find them again.
        # All that the menu, the sitemap and the copied files depend on.
        outline = (
            [(page.path, page.title) for page in site.pages.values()],
            [
                (one.path, one.title, [page.meta for page in one.pages.values()])
                for one in edition.documents
            ],
            [(path, file.stamp()) for path, file in edition.others.items()],
            site.frames,
            pages.are_many,
            current_language(),
            edition.catalog.settings.brand,
            list(edition.records) if site.edition.site.url else (),
        )
        theme = self._theme_runs.get(None, outline, partial(_ThemeRun, site, self.scratch), log)
        if self._theme and self._theme is not theme:
            self._theme.site_root.cleanup()
        self._theme = theme
        return _ServedFiles(site, theme, pages.keys)


class _RecordPages(NamedTuple):
    """What follows from the records' ids and the settings alone."""

    keys: dict[str, str]  # Each record's key, by the path of its page.
    frames: dict[str, str]
    are_many: bool


def _record_pages(site: Site) -> _RecordPages:
    keys = {path: one.record.key for path, one in site.record_pages.items()}
    return _RecordPages(keys, site.frames, has_many_records(site))


class _ThemeRun:
    """MkDocs, run once with empty pages, and kept to render single pages again."""

    def __init__(self, site: Site, scratch: Path, log: Log) -> None:
        self.folder = site.edition.folder
        self.site_root = TemporaryDirectory(dir=scratch)
        config = load_config(self.folder, Log())  # A run changes its settings, so it gets its own.
        if config is None:
            raise Problem("mkdocs", "the settings changed while they were read", "save them again")
        self.config, self.plugin = config, plugin_of(config)
        self.plugin.drive(site, log)
        self.plugin.is_previewing, self.plugin.fills_pages = True, False
        run_mkdocs(config, self.folder, Path(self.site_root.name), log)
        self.plugin.fills_pages = True

    def render(self, path: str, site: Site, log: Log) -> None:
        plugin = self.plugin
        plugin.theming.site = site
        page, files = plugin.theming.page_at(path), plugin.files
        with mkdocs_messages(Span(config_name(self.folder)), log):
            _populate_page(page, self.config, files)
            _build_page(page, self.config, files.documentation_pages(), plugin.nav, plugin.env)

    def written(self, path: str) -> bytes | None:
        site_root = Path(self.site_root.name).resolve()
        file = (site_root / path).resolve()
        return file.read_bytes() if file.is_relative_to(site_root) and file.is_file() else None


class _ServedFiles:
    """The site's files for one edition, each made when it is first requested."""

    def __init__(self, site: Site, theme: _ThemeRun, records: Mapping[str, str]) -> None:
        self._records = records  # Their keys, by the paths of their pages.
        self.site, self.theme, self.theming = site, theme, theme.plugin.theming
        site.urls.moved.update(self.theming.site.urls.moved)
        self._unrendered = {site.urls.output(path): path for path in site.pages}
        self._last_record = Cache[bytes]()  # A reload need not render it again.
        self._data: dict[str, bytes] = {}
        self._started: dict[str, Iterator[SiteFile]] = {}

    def file(self, path: str, log: Log) -> bytes | None:
        if path in self._unrendered:
            self.theme.render(self._unrendered[path], self.site, log)
            del self._unrendered[path]
        if (content := self.theme.written(path)) is not None:
            return content
        if key := self._records.get(path.removesuffix("html") + "md"):
            return self._last_record.get(None, key, lambda _: self._record_page(key), log)
        if record := self.site.former_pages.get(page := path.removesuffix("html") + "md"):
            return b"".join(redirect_file(page, record, self.site.urls)[1])
        return None if path.endswith(".html") else self._data_file(path, log)

    def _record_page(self, key: str) -> bytes:
        linked = self.site.edition.records[key]
        return b"".join(self.site.record_file(linked, self.theming.frames)[1])

    def _data_file(self, path: str, log: Log) -> bytes | None:
        """Each job runs only until it has yielded the file."""
        for start, job in self.site.data_jobs(self.theming.other_pages.values(), log).items():
            if path not in self._data and (
                path == start or path.startswith((f"{start}/", f"{start}."))
            ):
                if start not in self._started:
                    self._started[start] = iter(job())
                for made, pieces in self._started[start]:
                    self._data[made] = b"".join(pieces)
                    if made == path:
                        break
        return self._data.get(path)
