"""Runs jobs on several cores, in forked workers, if there are enough of them."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import TypeVar

from sourcebook.base.signals import uninterrupted

T = TypeVar("T")

_FEWEST_JOBS, _MOST_WORKERS = 8, 8


def results_of(jobs: Sequence[Callable[[], T]], is_small: bool) -> Generator[T, None, None]:
    """The jobs' results, in any order. Close the generator, so that no worker outlives an error."""
    count = _worker_count()
    if is_small or count == 1 or len(jobs) < _FEWEST_JOBS:
        return (job() for job in jobs)
    return _in_workers(jobs, count)


def _in_workers(jobs: Sequence[Callable[[], T]], count: int) -> Generator[T, None, None]:
    """Forked workers inherit the linked project, which would cost too much to pickle.

    The standard library's pools are not used: an interrupt while one starts can hang it, and its
    workers outlive a parent that is killed.
    """
    context = multiprocessing.get_context("fork")
    workers: dict[Connection, BaseProcess] = {}
    try:
        with uninterrupted():
            for at in range(count):
                receiver, sender = context.Pipe(duplex=False)
                arguments = jobs[at::count], sender, [*workers, receiver]
                worker = context.Process(target=_work, args=arguments)
                with sender:
                    worker.start()
                workers[receiver] = worker
        shares = {receiver: deque(jobs[at::count]) for at, receiver in enumerate(workers)}
        yield from _results(shares)
    finally:
        with uninterrupted():
            for receiver, process in workers.items():
                process.kill()
                process.join()
                receiver.close()


def _results(shares: dict[Connection, deque[Callable[[], T]]]) -> Iterator[T]:
    """`shares` has the jobs that each worker has yet to finish."""
    while busy := [receiver for receiver, share in shares.items() if share]:
        ready = wait(busy)
        for receiver in [one for one in busy if one in ready]:
            try:
                result = receiver.recv()
            except (EOFError, OSError):  # It was killed, perhaps for lack of memory.
                yield from (job() for job in shares.pop(receiver))
            else:
                shares[receiver].popleft()
                yield result


def _work(
    jobs: Sequence[Callable[[], object]], sender: Connection, receivers: list[Connection]
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent ends its workers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    gc.disable()  # Garbage collection would touch, and so copy, every object.
    # With the parent as the only reader, sending fails once it is gone, and the worker stops.
    for receiver in receivers:
        receiver.close()
    with suppress(BrokenPipeError):
        for job in jobs:
            sender.send(job())


def _worker_count() -> int:
    # Forking is safe only on Linux, and only before any thread has started.
    if sys.platform != "linux" or threading.active_count() > 1:
        return 1
    return min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
