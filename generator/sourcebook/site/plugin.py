"""The MkDocs plugin. Under `mkdocs` it reads the project; under `sourcebook` it is given a Site."""

import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mkdocs.config import config_options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_build_date
from mkdocs.utils.templates import TemplateContext

from sourcebook.base.diagnostics import Log
from sourcebook.base.files import Folder
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.reporting import as_text
from sourcebook.site import frames
from sourcebook.site.branding import ThemeBranding
from sourcebook.site.checks import read_site
from sourcebook.site.config import settings_of
from sourcebook.site.inputs import Inputs
from sourcebook.site.look import Look
from sourcebook.site.menu import LongMenu, complete_menu, long_menus, pruned
from sourcebook.site.output import files_in, write_manifest
from sourcebook.site.site import Site
from sourcebook.site.theming import NO_DATE, Theming
from sourcebook.site.writing import write_all
from sourcebook.workspace import Workspace
from sourcebook.workspace.mkdocs_yml import config_origin

if TYPE_CHECKING:  # A build need not load a server.
    from mkdocs.livereload import LiveReloadServer

_logger = logging.getLogger("mkdocs.plugins.sourcebook")
_FIRST, _LAST = 100, -100


class PluginOptions(Config):
    """Which pages are ours: those that match `only`, if it is set, and not `passthrough`."""

    only = config_options.Optional(config_options.ListOfItems(config_options.Type(str)))
    passthrough = config_options.ListOfItems(config_options.Type(str), default=[])

    @property
    def is_joined(self) -> bool:
        """Whether the site leaves pages to MkDocs."""
        return self.only is not None or bool(self.passthrough)


class SourcebookPlugin(BasePlugin[PluginOptions]):
    """Adds Sourcebook's pages and files to a MkDocs build. MkDocs calls the `on_…` methods."""

    theming: Theming
    nav: Navigation
    long_menus: list[LongMenu]
    log: Log
    inputs: Inputs
    look: Look
    branding: ThemeBranding
    is_driven = False
    progress: Progress = staticmethod(no_progress)
    # The preview wants only the theme's own files from a run, and asks for pages one by one.
    is_previewing = False
    fills_pages = True

    def drive(self, site: Site, log: Log, progress: Progress = no_progress) -> None:
        self.theming, self.log, self.progress, self.is_driven = Theming(site), log, progress, True

    @event_priority(_FIRST)
    def on_config(self, config: MkDocsConfig) -> None:
        # With `only`, most pages are MkDocs's own, so the default theme stays MkDocs's too.
        default_theme = "material" if self.config.only is None else "mkdocs"
        self.look = Look(config, default_theme, self.config.is_joined)

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """This comes before MkDocs empties the site's folder, so a mistake leaves it whole."""
        if self.is_driven:
            return
        folder = Folder(Path(config.config_file_path).parent)
        workspace = Workspace(folder)
        log = workspace.new_log()
        workspace.site = settings_of(config, folder, log)
        site = read_site(workspace, log)
        self.theming, self.log, self.inputs = Theming(site), log, Inputs(site.edition)
        with log.catching(span := config_origin(folder).child("site_dir").span):
            hint = "MkDocs empties that folder first; choose another with `site_dir` or -d"
            self.inputs.check_site_folder(Path(config.site_dir), span, hint)
        if not log.fails():
            site.rehearse(log, with_templates=True)
        for severity, text in as_text(self.log, folder.root):
            _logger.log(logging.ERROR if severity == "error" else logging.WARNING, text)
        if self.log.fails(config.strict):
            raise PluginError("Sourcebook found the mistakes above.")

    def on_serve(
        self, server: "LiveReloadServer", /, *, config: MkDocsConfig, builder: Any
    ) -> None:
        for path in self.inputs.watched:
            if path.exists():
                server.watch(str(path.resolve()))

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.look.use_language()
        self.theming.add_files(files, config)
        self.branding = ThemeBranding(config, self.theming.site.edition.catalog.settings.brand)
        self.files = files

    @event_priority(_LAST)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        complete_menu(nav, self.theming.site.edition, self.theming.page_at, config.nav is None)
        self.theming.name_pages()
        for path in self.theming.follow_moves(files):
            _logger.warning(
                f"another plugin moves {path}, which breaks its links;"
                " list it under `passthrough` in the settings of the sourcebook plugin"
            )
        self.nav, self._steps_done, self._steps = nav, 0, 2 * len(files.documentation_pages())
        self.long_menus = list(long_menus(self.theming.site.edition, self.theming.page_at))

    @event_priority(_FIRST)
    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        """Our pages are parsed already, so neither MkDocs nor a macro plugin sees their text."""
        page.update_date = NO_DATE
        return "" if page.file.src_uri in self.theming.paths else markdown

    @event_priority(_FIRST)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        self._count_page()
        path = self.theming.paths.get(page.file.src_uri)
        if path is None:
            self.theming.note_other_page(page, html)
            return html
        return self.theming.fill(page, path, self.fills_pages)

    def _count_page(self) -> None:
        """MkDocs goes through the pages twice: for their content, and for the theme."""
        self.progress("Making pages", self._steps_done, self._steps)
        self._steps_done += 1

    def on_env(self, env: Any, /, **_: Any) -> None:
        self.env = env

    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> None:
        self.theming.mark_collection(page.file.src_uri, is_active=True)
        self._for_page = ExitStack()
        if frames.is_frame(page.file.src_uri):
            self._for_page.enter_context(pruned(config.theme, self.theming.site))
        for menu in self.long_menus:
            menu.shorten(page)
            self._for_page.callback(menu.restore)
        self.branding.switch(is_ours=page.file.src_uri in self.theming.paths)
        if page.file.src_uri not in self.theming.paths and page.update_date == NO_DATE:
            page.update_date = get_build_date()  # The sitemap is written; a theme may show this.

    @event_priority(_LAST)
    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        path = page.file.src_uri
        self._count_page()
        self._for_page.close()
        output = self.look.finish(output, is_ours=path in self.theming.paths)
        if not frames.is_frame(path):
            return output
        self.theming.mark_collection(path, is_active=False)
        self.theming.frames[path] = frames.Frame(output)
        return ""

    def on_template_context(self, context: TemplateContext, /, **_: Any) -> None:
        self.branding.switch(is_ours=not self.config.is_joined)

    def on_post_template(self, output: str, /, *, template_name: str, **_: Any) -> str:
        """For the theme's own pages, such as the 404 page."""
        output = self.look.finish(output, is_ours=not self.config.is_joined)
        return self.theming.sitemap(output) if template_name == "sitemap.xml" else output

    @event_priority(_LAST)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        if self.is_previewing:
            return
        theming, site_folder = self.theming, Path(config.site_dir)
        data_jobs = theming.site.data_jobs(theming.other_pages.values(), self.log)
        jobs = [*data_jobs.values(), *theming.site.record_jobs(theming.frames)]
        write_all(jobs, config.site_dir, self.log, self.progress)
        frames.drop_from_search(site_folder / "search/search_index.json")
        if not self.is_driven:
            # MkDocs keeps hidden files such as .git in the folder, and they are not ours.
            ours = {file.dest_uri for file in self.files}
            write_manifest(
                site_folder, (one for one in files_in(site_folder) if one[0] != "." or one in ours)
            )
