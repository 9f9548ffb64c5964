"""`check` and `build`: the first is the second without its last steps."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig

from sourcebook.base.diagnostics import Log, Place, Problem
from sourcebook.base.files import Folder
from sourcebook.link.content import Layout
from sourcebook.project import Project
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
from sourcebook.site.publication import Publication


@dataclass
class Outcome:
    log: Log
    publication: Publication | None = None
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
    publication = _prepare(folder, config, log, progress, with_templates=False)
    if config and publication:
        site = Path(os.path.realpath(out or config.site_dir))
        shown = str(site.relative_to(folder.root) if site.is_relative_to(folder.root) else site)
        with log.catching(Place(shown)):
            try:
                inputs = Inputs(folder, publication.book.catalog.settings, config)
                inputs.check_site_folder(site, Place(shown), "choose another folder with --out")
                strict = strict or config.strict
                return _write(publication, config, site, shown, strict, log, progress)
            except OSError as error:
                message = f"the site cannot be written: {error.strerror}"
                raise Problem(
                    "unwritable", message, "check the permissions and the free space"
                ) from None
    return _finished(publication, log)


def _write(
    publication: Publication,
    config: MkDocsConfig,
    site: Path,
    shown: str,
    strict: bool,
    log: Log,
    progress: Progress,
) -> Outcome:
    if (outcome := _finished(publication, log)).log.fails(strict):
        return outcome
    with output.staging(site, shown) as staged:
        plugin_of(config).drive(publication, log, progress)
        run_mkdocs(config, publication.edition.folder, staged.new, log)
        if (outcome := _finished(publication, log)).log.fails(strict):
            return outcome
        written = list(output.files_in(staged.new))
        output.write_manifest(staged.new, written)
        staged.replace_site()
    return Outcome(outcome.log, publication, site, sum(path.endswith(".html") for path in written))


def plugin_of(config: MkDocsConfig) -> SourcebookPlugin:
    plugin = config.plugins[PLUGIN_NAME]
    assert isinstance(plugin, SourcebookPlugin)
    return plugin


def run_mkdocs(config: MkDocsConfig, folder: Folder, site: Path, log: Log) -> None:
    from mkdocs.commands.build import build as mkdocs_build

    config.site_dir, config.strict = str(site), False
    config.validation.nav.not_found = logging.DEBUG  # `check_for_mkdocs` says it, with its line.
    with mkdocs_messages(Place(config_name(folder)), log):
        config.plugins.on_startup(command="build", dirty=False)
        try:
            mkdocs_build(config)
        finally:
            config.plugins.on_shutdown()


def _prepare(
    folder: Folder, config: MkDocsConfig | None, log: Log, progress: Progress, with_templates: bool
) -> Publication | None:
    """Read and link. A faulty mkdocs.yml does not hide the faults in the rest."""
    edition = Project(folder, layout_of(config) if config else Layout()).edition(progress)
    log.extend(edition.log)
    templates = Templates(folder, log)
    if config is None:
        return None
    publication = Publication(edition, templates, options_of(config))
    check_for_mkdocs(config, publication, log)
    if not log.fails():
        publication.rehearse(log, with_templates)
    return publication


def _finished(publication: Publication | None, log: Log) -> Outcome:
    ignored = publication.book.catalog.settings.ignore if publication else ()
    return Outcome(log.without(ignored), publication)
