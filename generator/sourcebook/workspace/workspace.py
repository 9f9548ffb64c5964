"""Turns a project's files into an edition. A later call redoes only what has changed.

The imports inside methods keep commands that need only the records, such as `eval`, quick to start.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from sourcebook.base.cache import Cache
from sourcebook.base.diagnostics import Diagnostic, Log
from sourcebook.base.files import Folder
from sourcebook.base.language import Language
from sourcebook.base.progress import Progress, no_progress
from sourcebook.base.settings import SETTINGS_FOLDER, load_settings
from sourcebook.base.translations import language_for
from sourcebook.base.words import current_language, use_language
from sourcebook.records.catalog import Catalog
from sourcebook.records.loading import RecordLoader

if TYPE_CHECKING:
    from sourcebook.evidence.typed_verdicts import TypedVerdict
    from sourcebook.evidence.verdicts import Verdict
    from sourcebook.workspace.edition import Edition
    from sourcebook.workspace.mkdocs_yml import SiteSettings
    from sourcebook.workspace.pipeline import Pipeline


class Workspace:
    """One project, read from disk, from a git revision, or with an editor's unsaved text."""

    def __init__(self, folder: Folder, site: SiteSettings | None = None) -> None:
        self.folder = folder
        # If None, the workspace reads `mkdocs.yml` itself. When MkDocs runs, it supplies these,
        # because its flags, hooks and plugins may have changed them.
        self.site = site
        self._loaders = Cache[RecordLoader]()
        self._chapters: set[Path] = set()  # Those of the last edition.
        self._languages = Cache[Language]()
        self._pipelines: Cache[Pipeline] = Cache()

    def set_unsaved(self, texts: Mapping[str, str]) -> None:
        """Read these texts as if they were saved: `{"content/a.md": "# A"}`.

        The files need not exist. Any text from an earlier call is forgotten.
        """
        self.folder.set_unsaved(texts)

    @contextmanager
    def at_commit(self, commit: str) -> Iterator[Workspace]:
        """The project as it was in a git commit, with today's `mkdocs.yml` but the old `docs_dir`.

        So a page is Sourcebook's in both editions or in neither, and they can be compared.
        """
        from sourcebook.workspace.mkdocs_yml import read_site_settings
        from sourcebook.workspace.revision import checked_out

        site = self._site_settings(Log())
        with checked_out(self.folder, commit) as folder:
            old = read_site_settings(folder, Log())
            if old and folder.is_folder(old.layout.folder):
                site = replace(site, layout=replace(site.layout, folder=old.layout.folder))
            yield Workspace(folder, site)

    def new_log(self) -> Log:
        """An empty log that hides the warnings under `ignore`. Every command reports from one."""
        return _IgnoringLog(self._loader(Log()).settings.ignore)

    def catalog(self, log: Log, progress: Progress = no_progress) -> Catalog:
        """The records alone, for commands that read no chapter."""
        return self._loader(log).load(log, progress)

    def verdicts(self, log: Log, progress: Progress = no_progress) -> list[Verdict]:
        """Look for every figure in its snapshot. Here, a missing one is an error."""
        from sourcebook.evidence.verdicts import report_missing
        from sourcebook.evidence.verifier import Verifier

        catalog = self.catalog(log, progress)
        verifier = Verifier(self.folder, catalog, log)
        for record in catalog:
            catalog.check_sources(record, log)
        verdicts = verifier.verdicts(list(catalog), progress)
        report_missing(verdicts, log, "error")
        return verdicts

    def verdicts_with_prose(
        self, log: Log, progress: Progress = no_progress
    ) -> tuple[list[Verdict], list[TypedVerdict]]:
        """The same, with the figures typed in chapters. A chapter's errors may hide a citation."""
        from sourcebook.evidence.typed_verdicts import report_missing_typed
        from sourcebook.evidence.verdicts import report_missing

        edition = self.edition(progress, with_prose=True)
        log.extend(one for one in edition.log if one.severity == "error")
        verdicts = [one for record in edition.catalog for one in edition.every_verdict(record)]
        report_missing(verdicts, log, "error")
        report_missing_typed(edition.typed.values(), log, "error")
        return verdicts, list(edition.typed.values())

    def edition(
        self,
        progress: Progress = no_progress,
        with_prose: bool = False,
        after_records: Callable[[Log], None] | None = None,
        edited: Sequence[Path] | None = None,
    ) -> Edition:
        """The project as it is now. From here on, `say` speaks its language.

        `with_prose` checks typed figures even if the setting `verify_prose` is off.
        `after_records` is given the log before any chapter is read.
        `edited` promises that no other file has changed since the last edition. If each is a
        chapter or a file of records, no other record or snapshot is then looked at.
        """
        from sourcebook.workspace.pipeline import Pipeline

        log = self.new_log()
        site = self._site_settings(log)
        loader = self._loader(log)
        is_quick = edited is not None and all(self._is_known(one, loader) for one in edited)
        catalog = loader.load(log, progress, [*map(str, edited or ())] if is_quick else None)
        chosen = catalog.settings.language, site.language, catalog.settings.languages
        use_language(self._languages.get(None, chosen, lambda _: language_for(*chosen), log))
        # What a pipeline caches has words in it, so another language needs a new one.
        pipeline = self._pipelines.get(
            None, current_language(), lambda _: Pipeline(self.folder), log
        )
        edition = pipeline.run(catalog, site, log, progress, with_prose, after_records, is_quick)
        content = self.folder.root / site.layout.folder
        self._chapters = {content / one.chapter.path for one in edition.chapters}
        return edition

    def _is_known(self, path: Path, loader: RecordLoader) -> bool:
        """Whether a file is still a chapter or a file of records, and is nothing else."""
        folder = self.folder
        if folder.links or path in folder.named or path.is_symlink():
            return False
        return (path in self._chapters or loader.has_file(str(path))) and folder.is_file(str(path))

    def _site_settings(self, log: Log) -> SiteSettings:
        from sourcebook.workspace.mkdocs_yml import SiteSettings, read_site_settings

        return self.site or read_site_settings(self.folder, log) or SiteSettings()

    def _loader(self, log: Log) -> RecordLoader:
        def make(own: Log) -> RecordLoader:
            return RecordLoader(self.folder, load_settings(self.folder, own))

        def stamps(loader: RecordLoader) -> object:
            brand_files = loader.settings.brand.named_files
            return self.folder.stamps(SETTINGS_FOLDER), [file.stamp() for file in brand_files]

        return self._loaders.get_checked(None, stamps, make, log)


class _IgnoringLog(Log):
    """A log that hides the warnings with certain codes, whenever they are added."""

    def __init__(self, ignored: Container[str]) -> None:
        super().__init__()
        self._ignored = ignored

    def __iter__(self) -> Iterator[Diagnostic]:
        return iter(Log(super().__iter__()).without(self._ignored))

    def fails(self, strict: bool = False) -> bool:
        return Log(self).fails(strict)
