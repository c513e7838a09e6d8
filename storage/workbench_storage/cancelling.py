"""Waiting for SQLite in a way that can be cancelled."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_REPORTS = 0.05


def run_reporting(work: Callable[[], T], report: Callable[[], None], stop: Callable[[], None]) -> T:
    """What `work` gives. If `report` raises meanwhile, `stop` is what ends the work.

    sqlite3 swallows what its callbacks raise, so the work runs in a thread of its own, and this
    one stays free to be cancelled.
    """
    with ThreadPoolExecutor(1) as pool:
        try:
            answer = pool.submit(work)
            while not wait([answer], _SECONDS_BETWEEN_REPORTS).done:
                report()
        finally:
            stop()
    return answer.result()
