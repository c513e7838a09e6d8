"""Cutting long work into pieces of bounded size."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from itertools import pairwise
from threading import Event
from typing import TypeVar

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_data.progress import Progress

T = TypeVar("T")
Item = TypeVar("Item")
_MOST_THREADS = 4
_SECONDS_BETWEEN_REPORTS = 0.2
_ITEMS_WORTH_A_THREAD = 1_000_000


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
        outcome = pool.apply_async(work)
        while not outcome.ready():
            report()
            outcome.wait(_SECONDS_BETWEEN_REPORTS)
        return outcome.get()


def patiently(work: Callable[[], T], items: int, stage: str, progress: Progress) -> T:
    """For array work on so many items, which is done `interruptibly` if they are many."""
    if items < _ITEMS_WORTH_A_THREAD:
        return work()
    return interruptibly(work, lambda: progress(stage, 0, None))


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made in a thread while the caller is busy with the one before."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item


def made_ahead(
    make: Callable[[Progress], Iterator[T]], progress: Progress
) -> Generator[T, None, None]:
    """As `one_ahead`, for items that are slow to come. Their maker's reports are passed on here."""
    latest: list[tuple[str, float, float | None]] = []
    is_left = Event()

    def note(stage: str, done: float, total: float | None) -> None:
        if is_left.is_set():
            raise CancelledError
        latest[:] = [(stage, done, total)]

    items = make(note)
    with ThreadPoolExecutor(1) as pool:
        try:
            coming = pool.submit(next, items, None)
            while True:
                is_ready = wait([coming], _SECONDS_BETWEEN_REPORTS).done
                for report in latest:
                    progress(*report)
                if is_ready:
                    if (item := coming.result()) is None:
                        return
                    coming = pool.submit(next, items, None)
                    yield item
        finally:
            is_left.set()


def thread_count() -> int:
    return min(_MOST_THREADS, os.cpu_count() or 1)


def each_in_threads(
    work: Callable[[Item, Callable[[], None]], T],
    items: Iterable[Item],
    report: Callable[[], None],
    ahead: int = 0,
) -> Iterator[T]:
    """What comes of each item, in order. The work is given a check, which raises once it must stop.

    Only one item for each thread, and any more that may be `ahead`, is taken before its turn.
    `report` is called meanwhile in this thread, and may raise.
    """
    is_left, coming = Event(), deque[Future[T]]()

    def check() -> None:
        if is_left.is_set():
            raise CancelledError

    def first() -> T:
        report()
        while wait([coming[0]], _SECONDS_BETWEEN_REPORTS).not_done:
            report()
        return coming.popleft().result()

    pool = ThreadPoolExecutor(thread_count())
    try:
        for item in items:
            coming.append(pool.submit(work, item, check))
            if len(coming) > thread_count() + ahead:
                yield first()
        while coming:
            yield first()
    finally:
        is_left.set()
        pool.shutdown(cancel_futures=True)


def in_stoppable_threads(
    work: Callable[[slice, Callable[[], None]], T],
    pieces: Sequence[slice],
    report: Callable[[int], None],
) -> list[T]:
    """For pieces too long to wait for. `report` is told how many are done."""
    results: list[T] = []
    for result in each_in_threads(work, pieces, lambda: report(len(results)), len(pieces)):
        results.append(result)
    return results


def in_threads(
    work: Callable[[slice], T], pieces: Sequence[slice], stage: str, progress: Progress
) -> list[T]:
    """Each piece's result, in order. For numpy work, which lets go of the interpreter's lock."""
    results = in_stoppable_threads(
        lambda piece, _: work(piece), pieces, lambda done: progress(stage, done, len(pieces))
    )
    progress(stage, len(pieces), len(pieces))
    return results
