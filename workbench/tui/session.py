"""Keeping the user's commands and place in the store, without ever making them wait."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf

from workbench.corpus.study import Study
from workbench.features.session import Place, last_place, record_command, save_place

_QUIET_SECONDS = 0.7
_SECONDS_TO_CLOSE = 0.5


class Session:
    """A write that fails, as on a read-only store, is dropped: browsing goes on without it."""

    def __init__(self, study: Study) -> None:
        self._study = study.reporting_waits_to(self._keep_waiting)
        self._deadline = inf
        self._writer = ThreadPoolExecutor(1)
        self._timer: asyncio.TimerHandle | None = None
        self._last_command = ""
        self.last_place = last_place(study)
        self._saved = self.last_place

    def record(self, command: str) -> None:
        if command != self._last_command:
            self._last_command = command
            self._writer.submit(record_command, self._study, command)

    def later(self, place: Callable[[], Place]) -> None:
        """Save the place once the keys have been quiet for a moment."""
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(
            _QUIET_SECONDS, lambda: self._save(place())
        )

    def _save(self, place: Place) -> None:
        if place and place != self._saved:
            self._saved = place
            self._writer.submit(save_place, self._study, place)

    def _keep_waiting(self, *_: object) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError

    def close(self) -> None:
        self._deadline = time.monotonic() + _SECONDS_TO_CLOSE
        if self._timer:
            self._timer.cancel()
        self._writer.shutdown()
