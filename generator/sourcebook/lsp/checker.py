"""Checks the project again after each edit, in a thread, so that completion need not wait."""

import asyncio
import gc
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from sourcebook.base.diagnostics import Diagnostic, Log
from sourcebook.base.files import Folder
from sourcebook.lsp.positions import Buffer
from sourcebook.site.checks import check_as_data
from sourcebook.site.site import Site
from sourcebook.workspace import Workspace

_RELOAD_SECONDS = 1.0  # A check that takes longer has made most of its objects anew.


class Checked(NamedTuple):
    """The outcome of one check."""

    site: Site
    diagnostics: list[Diagnostic]
    buffers: Mapping[str, Buffer]  # The open files as they were then, by real path.
    is_sound: bool  # It has no error, leaving aside those of PDFs.


class Checker:
    """Runs one check at a time. Edits that arrive meanwhile are checked together afterwards."""

    def __init__(
        self,
        folder: Folder,
        publish: Callable[[Checked], None],
        publish_early: Callable[[Checked], None],
        fail: Callable[[Exception], None],
    ) -> None:
        self.buffers: dict[str, Buffer] = {}  # The open files, by real path.
        self.latest: Checked | None = None
        self._workspace, self._publish, self._fail = Workspace(folder), publish, fail
        self._publish_early = publish_early
        self._of_records = Log()  # What the last check had found before it read the chapters.
        # What typesetting found, which holds until the next edit, and the open files that it saw.
        self._of_pdfs: tuple[Mapping[str, Buffer], list[Diagnostic]] = {}, []
        self._thread, self._pdf_thread = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._checking: asyncio.Task[None] | None = None
        self._typesetting: asyncio.Task[None] | None = None
        self._is_due = self._are_pdfs_due = False
        self._is_disk_due = True  # Whether a file on disk may have changed since the last check.

    def request(self, with_pdfs: bool = False, only_buffers: bool = False) -> None:
        """Typesetting takes seconds, so ask for it only when files are saved.

        `only_buffers` promises that the files on disk are as they were.
        """
        self._is_disk_due = self._is_disk_due or not only_buffers
        self._is_due, self._are_pdfs_due = True, self._are_pdfs_due or with_pdfs
        if not self._checking or self._checking.done():
            self._checking = asyncio.create_task(self._run())

    async def current(self) -> Checked | None:
        """Waits until all edits so far are checked. None if the check has failed."""
        while self._checking and not self._checking.done():
            await asyncio.shield(self._checking)  # The editor may cancel its request.
        return self.latest if self.latest and self.latest.buffers == self.buffers else None

    async def _run(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while self._is_due:
                edited = None if self._is_disk_due else self._edited()
                self._is_due = self._is_disk_due = False
                self.latest = await loop.run_in_executor(
                    self._thread, self._check, {**self.buffers}, edited, loop
                )
            assert self.latest
            self._publish(self.latest)
        except Exception as error:
            self._is_disk_due = True
            self._fail(error)
            return
        if self._are_pdfs_due and (not self._typesetting or self._typesetting.done()):
            self._typesetting = asyncio.create_task(self._typeset())

    def _edited(self) -> list[Path]:
        """The files that were opened or typed in since the last check."""
        before = self.latest.buffers if self.latest else {}
        return [Path(path) for path, one in self.buffers.items() if before.get(path) != one]

    def _check(
        self,
        buffers: Mapping[str, Buffer],
        edited: list[Path] | None,
        loop: asyncio.AbstractEventLoop,
    ) -> Checked:
        def after_records(log: Log) -> None:
            loop.call_soon_threadsafe(self._show_records, Log(log), buffers)

        self._workspace.set_unsaved({path: one.text for path, one in buffers.items()})
        started = time.thread_time()
        gc.disable()
        try:
            site, log = check_as_data(self._workspace, after_records, edited)
            if time.thread_time() - started > _RELOAD_SECONDS:
                # A collection that looks through all records would hold up answers for too long.
                gc.unfreeze()
                gc.collect()
                gc.freeze()
        finally:
            gc.enable()
        is_sound, (typeset, of_pdfs) = not log.fails(), self._of_pdfs
        log.extend(of_pdfs if typeset == buffers else ())
        return Checked(site, list(log), buffers, is_sound)

    def _show_records(self, found: Log, buffers: Mapping[str, Buffer]) -> None:
        """An edit to a record may build many tables again. Its own marks need not wait."""
        before, self._of_records = {*self._of_records}, found
        if self.latest and not self._is_due and {*found} != before:
            later = (one for one in self.latest.diagnostics if one not in before)
            self._publish_early(self.latest._replace(diagnostics=[*found, *later], buffers=buffers))

    async def _typeset(self) -> None:
        loop = asyncio.get_running_loop()
        while self._are_pdfs_due and (checked := await self.current()):
            self._are_pdfs_due, log = False, self._workspace.new_log()
            try:
                if checked.is_sound:  # As in `check`, a PDF needs a project without errors.
                    await loop.run_in_executor(self._pdf_thread, checked.site.rehearse, log, False)
            except Exception as error:
                self._fail(error)
            before, self._of_pdfs = self._of_pdfs, (checked.buffers, [*log])
            if before[1] or self._of_pdfs[1]:
                self.request()
