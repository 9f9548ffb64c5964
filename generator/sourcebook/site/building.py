"""Runs `build`: reads and checks the project, runs MkDocs, and replaces the last site."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import Folder
from sourcebook.base.spans import Span
from sourcebook.link.content import ContentLayout
from sourcebook.records.loading import Progress, no_progress
from sourcebook.render.html.templating import Templates
from sourcebook.site import output
from sourcebook.site.checks import check_for_mkdocs
from sourcebook.site.config import (
    PLUGIN_NAME,
    config_name,
    layout_of,
    load_config,
    options_of,
)
from sourcebook.site.inputs import Inputs, TrackedFolder
from sourcebook.site.messages import mkdocs_messages
from sourcebook.site.plugin import SourcebookPlugin
from sourcebook.site.site import Site
from sourcebook.workspace import Workspace


@dataclass
class Outcome:
    log: Log
    site: Site | None = None
    folder: Path | None = None  # Where the site was written, if it was.
    pages: int = 0


def check(folder: Folder, progress: Progress = no_progress) -> Outcome:
    log = Log()
    config = load_config(folder, log)
    return _finished(_prepare(folder, config, log, progress, with_templates=True), log)


def build(
    folder: Folder, out: Path | None, strict: bool, progress: Progress = no_progress
) -> Outcome:
    log, folder = Log(), TrackedFolder(folder.root)
    config = load_config(folder, log)
    site = _prepare(folder, config, log, progress, with_templates=False)
    if config and site:
        site_folder = Path(os.path.realpath(out or config.site_dir))
        shown = str(
            site_folder.relative_to(folder.root)
            if site_folder.is_relative_to(folder.root)
            else site_folder
        )
        with log.catching(Span(shown)):
            try:
                inputs = Inputs(folder, site.edition.catalog.settings, config)
                inputs.check_site_folder(
                    site_folder, Span(shown), "choose another folder with --out"
                )
                strict = strict or config.strict
                return _write(site, config, site_folder, shown, strict, log, progress)
            except OSError as error:
                message = f"the site cannot be written: {error.strerror}"
                raise Problem(
                    "unwritable", message, "check the permissions and the free space"
                ) from None
    return _finished(site, log)


def _write(
    site: Site,
    config: MkDocsConfig,
    site_folder: Path,
    shown: str,
    strict: bool,
    log: Log,
    progress: Progress,
) -> Outcome:
    if (outcome := _finished(site, log)).log.fails(strict):
        return outcome
    with output.staging(site_folder, shown) as staged:
        plugin_of(config).drive(site, log, progress)
        run_mkdocs(config, site.edition.folder, staged.new, log)
        if (outcome := _finished(site, log)).log.fails(strict):
            return outcome
        written = list(output.files_in(staged.new))
        output.write_manifest(staged.new, written)
        staged.replace_site()
    return Outcome(outcome.log, site, site_folder, sum(path.endswith(".html") for path in written))


def plugin_of(config: MkDocsConfig) -> SourcebookPlugin:
    plugin = config.plugins[PLUGIN_NAME]
    assert isinstance(plugin, SourcebookPlugin)
    return plugin


def run_mkdocs(config: MkDocsConfig, folder: Folder, site_folder: Path, log: Log) -> None:
    from mkdocs.commands.build import build as mkdocs_build

    config.site_dir, config.strict = str(site_folder), False
    config.validation.nav.not_found = logging.DEBUG  # `check_for_mkdocs` says it, with its line.
    with mkdocs_messages(Span(config_name(folder)), log):
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()


def _prepare(
    folder: Folder, config: MkDocsConfig | None, log: Log, progress: Progress, with_templates: bool
) -> Site | None:
    """Read and link. A faulty mkdocs.yml does not hide the faults in the rest."""
    edition = Workspace(folder, layout_of(config) if config else ContentLayout()).edition(progress)
    log.extend(edition.log)
    templates = Templates(folder, log)
    if config is None:
        return None
    site = Site(edition, templates, options_of(config))
    check_for_mkdocs(config, site, log)
    if not log.fails():
        site.rehearse(log, with_templates)
    return site


def _finished(site: Site | None, log: Log) -> Outcome:
    ignored = site.edition.catalog.settings.ignore if site else ()
    return Outcome(log.without(ignored), site)
