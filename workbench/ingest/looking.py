"""Progress through the rows that a load compares one by one."""

from collections.abc import Iterable, Iterator
from operator import length_hint
from typing import TypeVar

from workbench_data.progress import Progress

T = TypeVar("T")

LOOKING = "Looking for known rows"
_ROWS_BETWEEN_REPORTS = 2_000


def looked_through(rows: Iterable[T], progress: Progress) -> Iterator[T]:
    """The same rows, for a loop that takes some microseconds over each."""
    for done, row in enumerate(rows, 1):
        if done % _ROWS_BETWEEN_REPORTS == 0:
            progress(LOOKING, done, length_hint(rows) or None)
        yield row
