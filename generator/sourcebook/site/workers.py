"""Runs the jobs that write the site, on every core where that pays."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor

from sourcebook.base.diagnostics import Diagnostic, Log, Place
from sourcebook.records.loading import Progress
from sourcebook.site.publication import Job

_FEWEST_JOBS, _MOST_WORKERS = 8, 8
# A worker ends up with its own copy of each object that it looks at, so none lives long.
_JOBS_IN_WAVE = 48
# Forked workers inherit the whole linked project through this, where pickling it would cost
# more than they save.
_work: tuple[Sequence[Job], str] = ((), "")


def write_all(
    wide: Sequence[Job], narrow: Sequence[Job], folder: str, log: Log, progress: Progress
) -> None:
    """`wide` jobs read every record, so they stay in this process; `narrow` ones read few."""
    global _work
    _work = [*wide, *narrow], folder
    try:
        # The first narrow job stays too, and fills the caches that the workers then share.
        for done, diagnostics in enumerate(_outcomes(len(wide) + 1, len(_work[0]))):
            log.extend(diagnostics)
            progress("Writing", done, len(_work[0]))
    finally:
        _work = (), ""


def _outcomes(local: int, total: int) -> Iterator[list[Diagnostic]]:
    workers = _worker_count()
    if workers == 1 or total - local < _FEWEST_JOBS:
        local = total
    yield from map(_run, range(local))
    context = multiprocessing.get_context("fork") if local < total else None
    for start in range(local, total, _JOBS_IN_WAVE):
        pool = ProcessPoolExecutor(workers, context, _start_worker)
        try:
            yield from pool.map(_run, range(start, min(start + _JOBS_IN_WAVE, total)))
        finally:
            pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends the work in good order.
    gc.disable()  # A collection would look at, and so copy, everything.


def _worker_count() -> int:
    # Forking is safe only on Linux, and only before any thread has started.
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)


def _run(number: int) -> list[Diagnostic]:
    (jobs, folder), log = _work, Log()
    with log.catching(Place("templates")):
        for path, pieces in jobs[number]():
            location = f"{folder}/{path}"
            os.makedirs(location.rpartition("/")[0], exist_ok=True)
            with open(location, "wb") as file:
                file.writelines(pieces)
    return list(log)
