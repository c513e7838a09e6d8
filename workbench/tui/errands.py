"""Work in a thread that reports its progress, and can be cancelled when it does."""

import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from textual.widget import Widget

from workbench.tui.threads import in_background

T = TypeVar("T")


class Cancelled(BaseException):
    """Raised in a job's thread when it next reports progress. Like ctrl+c, nothing catches it."""


@dataclass
class Job:
    title: str
    work: Callable[[], Any]
    then: Callable[[Any], object]
    disposable: bool = False
    """Whether a newer job makes this one pointless, as when typing."""
    holds_keys: bool = True
    """Whether keys that are typed as it begins are meant for its answer."""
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


class Errand:
    """One widget's work in the background. Newer work, or `cancel`, stops it at its next report."""

    def __init__(self, owner: Widget) -> None:
        self._owner = owner
        self.job: Job | None = None

    def start(
        self,
        work: Callable[[], T],
        then: Callable[[T], object],
        failed: Callable[[], object] = lambda: None,
    ) -> None:
        self.cancel()
        self.job = job = Job("", work, then)

        def end(outcome: Callable[[], object]) -> None:
            if not job.cancelled:
                self.job = None
                outcome()

        in_background(
            self._owner, job.run, lambda answer: end(partial(then, answer)), partial(end, failed)
        )

    def cancel(self) -> None:
        if self.job:
            self.job.cancelled, self.job = True, None
