"""Array work in threads, for which numpy lets go of the interpreter's lock.

Progress is always reported in the caller's thread, where it may raise to cancel the work.
"""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from threading import Event, Thread
from typing import TypeVar

from workbench_data.progress import Progress

T = TypeVar("T")
Item = TypeVar("Item")
_Report = tuple[str, float, float | None]

_MOST_THREADS = 4
_SECONDS_BETWEEN_REPORTS = 0.1
_SECONDS_TO_WIND_UP = 0.3
_ITEMS_WORTH_A_THREAD = 1_000_000


def interruptibly(work: Callable[[], T], report: Callable[[], None]) -> T:
    """For one long call into a library. If it is left, it runs to its end unheeded."""
    return _awaited(_started(work), report)


def patiently(work: Callable[[], T], items: int, stage: str, progress: Progress) -> T:
    """For array work on so many items, which is done `interruptibly` if they are many."""
    if items < _ITEMS_WORTH_A_THREAD:
        return work()
    return interruptibly(work, lambda: progress(stage, 0, None))


def attended(work: Callable[[Progress], T], progress: Progress) -> T:
    """For work with long calls between its reports. If it is left, it stops at its next one."""
    with _relay(progress) as (note, pass_on):
        return interruptibly(partial(work, note), pass_on)


def one_ahead(
    items: Iterator[T], report: Callable[[], None] = lambda: None
) -> Generator[T, None, None]:
    """The same items, each made in a thread while the caller is busy with the one before."""
    make = partial(next, items, None)
    coming = _started(make)
    try:
        while (item := _awaited(coming, report)) is not None:
            coming = _started(make)
            yield item
    finally:
        wait([coming], _SECONDS_TO_WIND_UP)


def made_ahead(
    make: Callable[[Progress], Iterator[T]], progress: Progress
) -> Generator[T, None, None]:
    """As `one_ahead`, for a maker that reports its own progress."""
    with _relay(progress) as (note, pass_on):
        yield from one_ahead(make(note), pass_on)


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
    """
    is_left, coming = Event(), deque[Future[T]]()

    def check() -> None:
        if is_left.is_set():
            raise CancelledError

    pool = ThreadPoolExecutor(thread_count())
    try:
        for item in items:
            coming.append(pool.submit(work, item, check))
            if len(coming) > thread_count() + ahead:
                yield _awaited(coming.popleft(), report)
        while coming:
            yield _awaited(coming.popleft(), report)
    finally:
        is_left.set()
        pool.shutdown(cancel_futures=True)


def in_turn(work: Callable[[slice], T], pieces: Iterable[slice]) -> Iterator[T]:
    """For short pieces, whose progress is the caller's to report as it takes them."""
    return each_in_threads(lambda piece, _: work(piece), pieces, lambda: None, thread_count())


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
    """Each piece's result, in order."""
    results = in_stoppable_threads(
        lambda piece, _: work(piece), pieces, lambda done: progress(stage, done, len(pieces))
    )
    progress(stage, len(pieces), len(pieces))
    return results


def _started(work: Callable[[], T]) -> Future[T]:
    """Unlike an executor's, its thread does not hold up the program's exit."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as fault:  # noqa: BLE001 (whoever waits raises it)
            outcome.set_exception(fault)

    Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return outcome


def _awaited(outcome: Future[T], report: Callable[[], None]) -> T:
    while wait([outcome], _SECONDS_BETWEEN_REPORTS).not_done:
        report()
    report()
    return outcome.result()


@contextmanager
def _relay(progress: Progress) -> Iterator[tuple[Progress, Callable[[], None]]]:
    """What a thread reports to, and what passes its reports on, or repeats the last of them."""
    reports, is_left = deque[_Report](), Event()
    latest: list[_Report] = []

    def note(stage: str, done: float, total: float | None) -> None:
        if is_left.is_set():
            raise CancelledError
        reports.append((stage, done, total))

    def pass_on() -> None:
        for report in [reports.popleft() for _ in range(len(reports))] or latest:
            latest[:] = [report]
            progress(*report)

    try:
        yield note, pass_on
    finally:
        is_left.set()
