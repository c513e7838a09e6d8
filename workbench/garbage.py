"""The one place where Python's garbage collector is tuned.

By default it searches again and again through objects that are meant to last: modules, the rows of
a load, a corpus's vocabulary. Few of them are ever in a cycle.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

_SELDOM = (100_000, 50, 100)
_LITTLE_AND_OFTEN = (2_000, 5, 5)

_wanted: list[tuple[int, ...]] = []
"""The thresholds that were found, then each that is asked for. Threads end theirs in any order."""
_lock = Lock()


def tune_for_a_program() -> None:
    """For a process that is the workbench's own. A Python caller's is left as it was found."""
    gc.set_threshold(*_SELDOM)


def keep_all() -> None:
    """Never search what exists now, as when the process is ending."""
    gc.freeze()


@contextmanager
def importing() -> Iterator[None]:
    """For modules, which last as long as the process."""
    with _thresholds((0,)):
        yield
        keep_all()


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a load, which keeps dozens of objects for each of its files."""
    with _thresholds(_SELDOM):
        yield


@contextmanager
def pausing_briefly() -> Iterator[None]:
    """For a page on which a long collection would stall a key."""
    keep_all()
    try:
        with _thresholds(_LITTLE_AND_OFTEN):
            yield
    finally:
        gc.unfreeze()


@contextmanager
def _thresholds(thresholds: tuple[int, ...]) -> Iterator[None]:
    with _lock:
        _wanted[:] = [*(_wanted or [gc.get_threshold()]), thresholds]
        gc.set_threshold(*thresholds)
    try:
        yield
    finally:
        with _lock:
            del _wanted[_wanted.index(thresholds, 1)]
            gc.set_threshold(*(_wanted.pop() if len(_wanted) == 1 else _wanted[-1]))
