"""Lists a project's inputs, so that no output overwrites one and the preview can watch them."""

import os
from functools import cached_property
from pathlib import Path

from sourcebook.base.diagnostics import Log, Problem
from sourcebook.base.files import Folder
from sourcebook.base.settings import SETTINGS_FOLDER
from sourcebook.base.spans import Span
from sourcebook.evidence.snapshots import SNAPSHOT_FOLDER
from sourcebook.records.discovery import RECORDS_FOLDER, find_collections, fixed_part
from sourcebook.render.html.templating import TEMPLATES_FOLDER
from sourcebook.workspace import Edition
from sourcebook.workspace.mkdocs_yml import CONFIG_NAMES, SiteSettings


class Inputs:
    """The files and folders that an edition was made from."""

    def __init__(self, edition: Edition) -> None:
        self._folder, self._site = edition.folder, edition.site
        self._settings = settings = edition.catalog.settings
        root = edition.folder.root
        names = [RECORDS_FOLDER, SETTINGS_FOLDER, TEMPLATES_FOLDER, SNAPSHOT_FOLDER]
        names += filter(None, [self._site.layout.folder, self._site.custom_dir])
        # Every file in these is an input. In a collection's `path`, only those that it selects.
        self._whole = [root / name for name in names]
        paths = (one.path for one in settings.collections.values())
        self._searched = [root / fixed_part(path) for path in paths if path and "\0" not in path]

    def check_site_folder(self, site: Path, span: Span, hint: str) -> None:
        """Refuses a folder for the site that holds an input, or lies in a folder of inputs."""
        if _real(site).is_symlink():
            message = f"{self._shown(site)} is a symlink that leads back to itself"
            raise Problem("unwritable", message, "remove the link", span)
        around_site = _with_parents(site)
        around_project = _with_parents(self._folder.root)
        folders = [*self._whole, *self._searched]
        for folder in folders:
            if _identity(folder) in around_site - around_project:
                message = f"the site would be written into {self._shown(folder)}, which is an input"
                raise Problem("foreign-folder", message, hint, span)
        identity = _identity(site)
        for path in (*folders, *self._named, *self._links, *self._parents):
            if identity in _with_parents(path):
                message = f"the site would replace {self._shown(path)}, which is an input"
                raise Problem("foreign-folder", message, hint, span)

    def includes(self, file: Path) -> bool:
        return _identity(file) in map(_identity, (*self._named, *map(Path, self._found)))

    @cached_property
    def watched(self) -> list[Path]:
        """Folders, and the files that can change without a change in one of those."""
        folders = [*self._whole, *self._searched]
        real = [_real(one) for one in folders]

        def is_covered(path: Path) -> bool:
            return any(map(_real(path).is_relative_to, real))

        if theme := self._site.custom_dir:  # Only MkDocs reads it, so its links are not known yet.
            self._folder.walk(theme, Log(), also_inside=theme)
        others = (one for one in self._named if not is_covered(one))
        return list(dict.fromkeys([*folders, *sorted(self._folder.links), *others]))

    @cached_property
    def _named(self) -> list[Path]:
        return [*theme_paths(self._folder, self._site), *sorted(self._folder.named)]

    @cached_property
    def _found(self) -> list[str]:
        folder, log = self._folder, Log()  # Reading the project has reported any mistake.
        files = [
            entry.file
            for entries in find_collections(folder, self._settings, log).values()
            for entry in entries
        ]
        for path in self._whole:
            files += folder.walk(str(path), log, also_inside=str(path))
        return list(dict.fromkeys(file.location for file in files))

    @cached_property
    def _links(self) -> list[Path]:
        return list(map(Path, filter(os.path.islink, self._found)))

    @cached_property
    def _parents(self) -> list[Path]:
        return list(map(Path, dict.fromkeys(map(os.path.dirname, self._found))))

    def _shown(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._folder.root)).as_posix()


def theme_paths(folder: Folder, site: SiteSettings) -> list[Path]:
    """The files and folders that decide how MkDocs runs."""
    paths = filter(None, [*CONFIG_NAMES, *site.mkdocs_inputs, site.custom_dir])
    return [Path(os.path.normpath(folder.root / path)) for path in paths]


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` raises on a loop of links.


def _identity(path: Path) -> object:
    """A value that is equal for all paths to one file, whatever their symlinks or letter case."""
    real = _real(path)  # This also settles `new/../name`, where `new` does not exist yet.
    try:
        status = real.stat()
    except OSError:
        return real
    return status.st_dev, status.st_ino


def _with_parents(path: Path) -> set[object]:
    """The identities of a path and of the folders above it, before and after resolving links."""
    forms = {Path(os.path.abspath(path)), _real(path)}
    return {_identity(one) for form in forms for one in (form, *form.parents)}
