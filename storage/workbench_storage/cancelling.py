"""Waiting for SQLite in a way that can be cancelled."""

import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from sqlalchemy import Connection

from workbench_data.progress import Progress

T = TypeVar("T")

STEPS_BETWEEN_CHECKS = 10_000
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


def cancellably(connection: Connection, work: Callable[[], T], stage: str, progress: Progress) -> T:
    """For statements that may take long. If `progress` raises, the one that is running fails."""
    driver, is_left = connection.connection.dbapi_connection, Event()
    assert isinstance(driver, sqlite3.Connection)

    def stop() -> None:
        is_left.set()
        driver.interrupt()

    # An interruption is forgotten if it falls between two statements.
    driver.set_progress_handler(is_left.is_set, STEPS_BETWEEN_CHECKS)
    try:
        return run_reporting(work, lambda: progress(stage, 0, None), stop)
    finally:
        driver.set_progress_handler(None, 0)
