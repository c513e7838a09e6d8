"""The model that learns in a thread while its user labels."""

import time
from collections.abc import Callable
from functools import partial

from textual.widget import Widget

from workbench.features.labels.sitting import Outlook
from workbench.tui.threads import in_background
from workbench_data.progress import Progress

_SECONDS_TO_PAINT = 0.04

Lesson = Callable[[Progress], Outlook]


class _Dismissed(Exception):
    pass


class Learner:
    """One lesson at a time, and always the newest, so labelling quickly builds no queue."""

    def __init__(
        self,
        owner: Widget,
        next_lesson: Callable[[], Lesson | None],
        learnt: Callable[[Outlook], object],
    ) -> None:
        self._owner, self._next_lesson, self._learnt = owner, next_lesson, learnt
        self._is_working = self._is_dismissed = False
        self._rests_until = 0.0

    def make_way(self) -> None:
        """Python runs one thread at a time, so the model stands still while a key is answered."""
        self._rests_until = time.monotonic() + _SECONDS_TO_PAINT

    def dismiss(self) -> None:
        self._is_dismissed = True

    def catch_up(self) -> None:
        if not (self._is_working or self._is_dismissed) and (lesson := self._next_lesson()):
            self._is_working = True
            in_background(self._owner, partial(self._take, lesson), self._finished, self._failed)

    def _take(self, lesson: Lesson) -> Outlook | None:
        try:
            self._pause()
            return lesson(self._pause)
        except _Dismissed:
            return None

    def _pause(self, *_: object) -> None:
        while (left := self._rests_until - time.monotonic()) > 0:
            time.sleep(left)
        if self._is_dismissed:
            raise _Dismissed

    def _finished(self, outlook: Outlook | None) -> None:
        self._is_working = False
        if outlook:
            self._learnt(outlook)
            self.catch_up()

    def _failed(self) -> None:
        self._is_working = False
