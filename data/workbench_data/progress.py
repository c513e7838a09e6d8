"""How slow work in any layer reports where it is."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

T = TypeVar("T")
_ITEMS_BETWEEN_REPORTS = 50_000

Progress = Callable[[str, float, float | None], None]
"""Called with (stage, done, total or None). It is also the cancel point: it may raise."""


def silent(stage: str, done: float, total: float | None) -> None:
    """The progress callback for callers that show none."""


def reported(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """The same items, for a loop that is quick for each. A short one reports nothing."""

    def some(start: int) -> Sequence[T]:
        if start:
            progress(stage, start, len(items))
        return items[start : start + _ITEMS_BETWEEN_REPORTS]

    return chain.from_iterable(map(some, range(0, len(items), _ITEMS_BETWEEN_REPORTS)))


class Stage:
    """A stage that knows how far it is. Calling it says so again, whatever it is called with.

    So it can be handed to a step whose own figures would mean nothing to the user.
    """

    def __init__(self, progress: Progress, name: str) -> None:
        self._progress, self._name = progress, name
        self._place: tuple[float, float | None] = 0, None

    def reach(self, done: float, total: float) -> None:
        self._place = done, total
        self()

    def __call__(self, *_: object) -> None:
        self._progress(self._name, *self._place)


def within(progress: Progress, stage: str, start: float, stop: float, total: float) -> Progress:
    """For a part of some work that runs from `start` to `stop`, and counts in units of its own."""

    def report(own: str, done: float, of: float | None) -> None:
        if of:
            progress(stage, start + (stop - start) * done / of, total)
        else:
            progress(own, done, None)

    return report
