"""Slow work off the UI thread: one job at a time, with progress, and a way to cancel it."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from rich.text import Text
from textual.app import App
from textual.timer import Timer

from workbench.tui.errands import Job, report_progress
from workbench.tui.threads import in_background
from workbench.tui.widgets.bars import progress_line
from workbench.tui.widgets.dialogs import Confirmation, Dialog, TextLine

T = TypeVar("T")

_SECONDS_BETWEEN_PROGRESS = 0.2
_SECONDS_KEYS_WAIT = 1


class Jobs:
    """The one job that is running, and the one that may be waiting for it."""

    def __init__(self, app: App[None], say: Callable[[Text | None], object]) -> None:
        """`say` shows a line of progress, or clears it."""
        self._app, self._say = app, say
        self.running: Job | None = None
        self._next: Job | None = None
        self._ticker: Timer | None = None
        self._held: list[Callable[[], object]] = []

    def start(
        self,
        title: str,
        work: Callable[[], T],
        then: Callable[[T], object],
        *,
        disposable: bool = False,
    ) -> None:
        """Do work in a thread, with progress at the foot and Escape to cancel."""
        self.take_up(Job(title, work, then, disposable))

    def take_up(self, job: Job) -> None:
        running = self.running
        if running is None:
            self._run(job)
        elif running.disposable or running.age < 1:
            # Only the newest waits, so typing faster than the answers come builds no queue.
            running.cancelled |= running.disposable
            self._next = job
        else:
            self._app.bell()
            self._app.notify("That was not run, as other work is going on. Escape cancels that.")

    def _run(self, job: Job) -> None:
        def finish() -> None:
            if self.running is job:
                self._stop_showing_progress()
                if following := self._next:
                    self._next = None
                    self._run(following)

        def done(answer: Any) -> None:
            finish()
            if job.cancelled:
                return
            if isinstance(self._app.screen, Dialog) and not job.disposable:
                # A page that opened now would take the keys being typed into the dialog.
                self._held.append(partial(job.then, answer))
            else:
                job.then(answer)

        self.running = job
        self._ticker = self._app.set_interval(_SECONDS_BETWEEN_PROGRESS, self._show_progress)
        in_background(self._app.screen_stack[0], job.run, done, finish)

    def show_held_answers(self) -> None:
        while self._held and not isinstance(self._app.screen, Dialog):
            self._held.pop(0)()

    def _show_progress(self) -> None:
        if job := self.running:
            stage, done, total = job.progress
            self._say(progress_line(stage or job.title, done, total, job.age))

    def _stop_showing_progress(self) -> None:
        self.running = None
        if self._ticker:
            self._ticker.stop()
        self._say(None)

    def cancel(self, *, quietly: bool = False) -> bool:
        """Whether there was a job to cancel."""
        job, self._next = self.running, None
        if job:
            job.cancelled = True
            self._stop_showing_progress()
            if not quietly:
                self._app.notify("Cancelled.")
        return job is not None

    def keeps_keys_waiting(self) -> bool:
        """Keys typed just after a command are meant for its result, so they wait a moment."""
        job, app = self.running, self._app
        if job is None or job.age >= _SECONDS_KEYS_WAIT or isinstance(app.screen, Dialog):
            return False
        return job.holds_keys and not (job.disposable and isinstance(app.focused, TextLine))

    def confirm(self, question: str) -> bool:
        """Called from a job's thread, which waits for the answer."""
        while isinstance(self._app.screen, Dialog):  # The keys being typed there are no answer.
            report_progress("Waiting to ask a question", 0, None)
            time.sleep(_SECONDS_BETWEEN_PROGRESS)
        answer: Future[bool | None] = Future()
        self._app.call_from_thread(self._app.push_screen, Confirmation(question), answer.set_result)
        while True:
            with suppress(TimeoutError):
                return bool(answer.result(timeout=0.2))
            report_progress("Waiting for an answer", 0, None)
