"""Slow work off the UI thread: one job at a time, with progress, and a way to cancel it."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any


class Cancelled(BaseException):
    """Raised in a job's thread when it next reports progress. Like ctrl+c, nothing catches it."""


@dataclass
class Job:
    title: str
    work: Callable[[], Any]
    then: Callable[[Any], object]
    disposable: bool = False
    """Whether a newer job makes this one pointless, as when typing."""
    cancelled: bool = False
    progress: tuple[str, float, float | None] = ("", 0, None)
    started: float = field(default_factory=time.monotonic)

    @property
    def age(self) -> float:
        return time.monotonic() - self.started

    def run(self) -> Any:
        token = _running.set(self)
        try:
            return self.work()
        except Cancelled:
            return None
        finally:
            _running.reset(token)


_running: ContextVar[Job | None] = ContextVar("job", default=None)


def report_progress(stage: str, done: float, total: float | None) -> None:
    """The progress callback for all work in the app; it reaches the job of the calling thread."""
    if job := _running.get():
        if job.cancelled:
            raise Cancelled
        job.progress = stage, done, total
