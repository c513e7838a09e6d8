"""Cutting long work into pieces of bounded size."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import copy_context
from itertools import pairwise
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_data.progress import Progress

if TYPE_CHECKING:
    from multiprocessing.pool import AsyncResult

T = TypeVar("T")
_MOST_THREADS = 4
_SECONDS_BETWEEN_REPORTS = 0.2


def batches(bounds: Ints, size: int) -> list[slice]:
    """Runs of whole ranges that hold about `size` items each.

    Bounds [0, 2, 3, 7, 8] and size 3 give ranges 0:2, 2:3 and 3:4.
    """
    cuts = np.searchsorted(bounds, np.arange(0, bounds[-1], size)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(bounds) - 1}))]


def interruptibly(work: Callable[[], T], report: Callable[[], None]) -> T:
    """For one long call into a library: `report` is called meanwhile, and may raise to leave it.

    Work that is left runs to its end unheeded, and does not hold up the program's exit.
    """
    from multiprocessing.pool import ThreadPool  # Unlike an executor's, its threads are daemons.

    with ThreadPool(1) as pool:
        return _awaited(pool.apply_async(work), report)


def attended(work: Callable[[Progress], T], progress: Progress) -> T:
    """For work with long calls into libraries between its reports, which are repeated meanwhile.

    If `progress` raises, the work is left at once, and it stops at its own next report.
    """
    reports: SimpleQueue[tuple[str, float, float | None] | None] = SimpleQueue()
    outcome: Future[T] = Future()
    is_left = Event()

    def relay(stage: str, done: float, total: float | None) -> None:
        if is_left.is_set():
            raise CancelledError
        reports.put((stage, done, total))

    def run() -> None:
        try:
            outcome.set_result(work(relay))
        except BaseException as fault:  # noqa: BLE001 (the caller raises it)
            outcome.set_exception(fault)
        reports.put(None)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    try:
        latest = reports.get()
        while latest is not None:
            progress(*latest)
            with suppress(Empty):
                latest = reports.get(timeout=_SECONDS_BETWEEN_REPORTS)
        return outcome.result()
    finally:
        is_left.set()


def one_ahead(items: Iterator[T], report: Callable[[], None] = lambda: None) -> Iterator[T]:
    """The same items, each made in a thread while the caller is busy with the one before.

    `report` is called while one is waited for, and may raise to leave it, as in `interruptibly`.
    """
    from multiprocessing.pool import ThreadPool

    with ThreadPool(1) as pool:
        coming = pool.apply_async(next, (items, None))
        while (item := _awaited(coming, report)) is not None:
            coming = pool.apply_async(next, (items, None))
            yield item


def _awaited(outcome: "AsyncResult[T]", report: Callable[[], None]) -> T:
    while not outcome.ready():
        report()
        outcome.wait(_SECONDS_BETWEEN_REPORTS)
    return outcome.get()


def in_turn(work: Callable[[slice], T], pieces: Iterable[slice]) -> Iterator[T]:
    """Each short piece's result, in order. Threads keep only a few ahead of the caller."""
    with ThreadPoolExecutor(thread_count()) as pool:
        coming: deque[Future[T]] = deque()
        for piece in pieces:
            coming.append(pool.submit(work, piece))
            if len(coming) > 2 * thread_count():
                yield coming.popleft().result()
        yield from (future.result() for future in coming)


def thread_count() -> int:
    return min(_MOST_THREADS, os.cpu_count() or 1)


def in_stoppable_threads(
    work: Callable[[slice, Callable[[], None]], T],
    pieces: Sequence[slice],
    report: Callable[[int], None],
) -> list[T]:
    """For pieces too long to wait for. Each is given a check, which raises once they must stop.

    `report` is called meanwhile in this thread, with how many pieces are done, and may raise.
    """
    is_left = Event()

    def check() -> None:
        if is_left.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(thread_count())
    try:
        futures = [pool.submit(work, piece, check) for piece in pieces]
        results = []
        for done, future in enumerate(futures):
            report(done)
            while wait([future], _SECONDS_BETWEEN_REPORTS).not_done:
                report(done)
            results.append(future.result())
        return results
    finally:
        is_left.set()
        pool.shutdown(cancel_futures=True)


def in_threads(
    work: Callable[[slice], T], pieces: Sequence[slice], stage: str, progress: Progress
) -> list[T]:
    """Each piece's result, in order. For numpy work, which lets go of the interpreter's lock."""
    results = in_stoppable_threads(
        lambda piece, _: work(piece), pieces, lambda done: progress(stage, done, len(pieces))
    )
    progress(stage, len(pieces), len(pieces))
    return results
