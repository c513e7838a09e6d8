"""A cache of recent work, bounded by the size of what it holds and by the memory that is free."""

import sys
from collections import OrderedDict
from collections.abc import Callable, Hashable
from itertools import islice
from threading import Event, Lock, get_ident
from typing import Any, TypeVar

from workbench.corpus import free_memory

T = TypeVar("T")

_MOST_BYTES = 1_500_000_000
_MOST_ENTRIES = 1_000
"""A corpus of a billion tokens has over a hundred chunks, each an entry."""
_SHARE_OF_MEMORY = 0.75
_SMALL_ENTRY = 1_000_000
_ITEMS_MEASURED = 100
_POINTER_BYTES = 8
_SECONDS_BETWEEN_REPORTS = 0.1


class Cache:
    """What was used longest ago goes first.

    The largest entry does not count towards `_MOST_BYTES`. If it did, a stream of about that size
    and the small things that are used with it would keep driving each other out.
    """

    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, Any] = OrderedDict()
        self._sizes: dict[Hashable, int] = {}
        self._makers: dict[Hashable, tuple[int, Event]] = {}
        self._lock = Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._entries

    def get(
        self, key: Hashable, make: Callable[[], T], waiting: Callable[[], None] | None = None
    ) -> T:
        """Given `waiting`, it calls that while another thread is making the same."""
        while waiting and (maker := self._makers.get(key)) and maker[0] != get_ident():
            waiting()
            maker[1].wait(_SECONDS_BETWEEN_REPORTS)
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                found: T = self._entries[key]
                return found
        if not waiting:
            return self._keep(key, make())
        self._makers[key] = _, is_over = get_ident(), Event()
        try:
            return self._keep(key, make())
        finally:
            self._makers.pop(key, None)
            is_over.set()

    def _keep(self, key: Hashable, made: T) -> T:
        size = size_of(made)
        with self._lock:
            self._entries[key], self._sizes[key] = made, size
            # Asking the system takes longer than making many a small entry.
            is_large = size > _SMALL_ENTRY and sum(self._sizes.values()) > free_memory.SURELY_FREE
            allowance = self._allowance() if is_large else sys.maxsize
            while len(self._entries) > 1 and self._is_over(allowance):
                del self._sizes[self._entries.popitem(last=False)[0]]
        return made

    def capacity(self) -> int:
        """The bytes that it can be relied on to hold just now."""
        with self._lock:
            return min(_MOST_BYTES, self._allowance())

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()
            self._sizes.clear()

    def _allowance(self) -> int:
        """Its share of the memory that would be free without it."""
        return int(_SHARE_OF_MEMORY * (sum(self._sizes.values()) + free_memory.free_bytes()))

    def _is_over(self, allowance: int) -> bool:
        held = sum(self._sizes.values())
        most = min(_MOST_BYTES + max(self._sizes.values()), allowance)
        return held > most or len(self._entries) > _MOST_ENTRIES


def size_of(value: object, depth: int = 5) -> int:
    """Roughly the bytes that a value holds. A long collection is judged by a sample."""
    if isinstance(stated := getattr(value, "nbytes", None), int):
        return stated
    if isinstance(value, str | bytes | int | float):
        return sys.getsizeof(value)
    if not depth or isinstance(value, Cache):
        return 0
    if isinstance(value, list | tuple):
        sample, items = list(value[:: len(value) // _ITEMS_MEASURED + 1]), len(value)
    elif isinstance(value, dict):
        sample = [*islice(value, _ITEMS_MEASURED), *islice(value.values(), _ITEMS_MEASURED)]
        items = 2 * len(value)
    else:
        sample = list(getattr(value, "__dict__", {}).values())
        items = len(sample)
    measured = sum(_POINTER_BYTES + size_of(item, depth - 1) for item in sample)
    return measured * items // max(len(sample), 1)
