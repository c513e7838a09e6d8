"""Keeping the user's commands and place in the store, without ever making them wait."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from math import inf

from workbench_storage import history
from workbench_storage.store import Store

Place = list[tuple[str, int]]
"""The command of each open page, with the position in it."""

_QUIET_SECONDS = 0.7
_SECONDS_TO_CLOSE = 0.5


class Session:
    """A write that fails, as on a read-only store, is dropped: browsing goes on without it."""

    def __init__(self, store: Store) -> None:
        self._store = store.reporting_to(self._keep_waiting)
        self._deadline = inf
        self._writer = ThreadPoolExecutor(1)
        self._timer: asyncio.TimerHandle | None = None
        self._last_command = ""
        self.last_place = _checked(history.read_setting(store, "place"))
        self._saved = self.last_place

    def record(self, command: str) -> None:
        if command != self._last_command:
            self._last_command = command
            self._writer.submit(history.record_command, self._store, command)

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
            self._writer.submit(history.write_setting, self._store, "place", place)

    def _keep_waiting(self, *_: object) -> None:
        if time.monotonic() > self._deadline:
            raise TimeoutError

    def close(self) -> None:
        self._deadline = time.monotonic() + _SECONDS_TO_CLOSE
        if self._timer:
            self._timer.cancel()
        self._writer.shutdown()


def _checked(stored: object) -> Place:
    place = []
    for page in stored if isinstance(stored, list) else ():
        match page:
            case [str(command), int(position)]:
                place.append((command, position))
    return place
