"""Runs the jobs that write the site, on every core where that pays."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor

from sourcebook.base.diagnostics import Diagnostic, Log, Place
from sourcebook.records.loading import Progress
from sourcebook.site.publication import Job

_FEWEST_JOBS, _MOST_WORKERS = 8, 8
# Forked workers inherit the whole linked project through this, where pickling it would cost
# more than they save.
_work: tuple[Sequence[Job], str] = ((), "")


def write_all(jobs: Sequence[Job], folder: str, log: Log, progress: Progress) -> None:
    global _work
    _work = jobs, folder
    try:
        if (count := _worker_count()) > 1 and len(jobs) >= _FEWEST_JOBS:
            gc.freeze()
            context = multiprocessing.get_context("fork")
            pool = ProcessPoolExecutor(
                count, context, signal.signal, (signal.SIGINT, signal.SIG_IGN)
            )
            try:
                _collect(pool.map(_run, range(len(jobs))), log, progress)
            finally:
                pool.shutdown(cancel_futures=True)
                gc.unfreeze()
        else:
            _collect(map(_run, range(len(jobs))), log, progress)
    finally:
        _work = (), ""


def _worker_count() -> int:
    # Forking is safe only on Linux, and only before any thread has started.
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def _collect(outcomes: Iterable[list[Diagnostic]], log: Log, progress: Progress) -> None:
    for done, diagnostics in enumerate(outcomes):
        log.extend(diagnostics)
        progress("Writing", done, len(_work[0]))


def _run(number: int) -> list[Diagnostic]:
    (jobs, folder), log = _work, Log()
    with log.catching(Place("templates")):
        for path, pieces in jobs[number]():
            location = f"{folder}/{path}"
            os.makedirs(location.rpartition("/")[0], exist_ok=True)
            with open(location, "wb") as file:
                file.writelines(pieces)
    return list(log)
