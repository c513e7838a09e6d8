"""A cache of recent work, bounded by the size of the arrays that it holds."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_MOST_BYTES = 1_500_000_000
_MOST_ENTRIES = 200


class Cache:
    def __init__(self) -> None:
        self._entries: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()
        self._lock = Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._entries:
                self._entries.move_to_end(key)
                found: T = self._entries[key][0]
                return found
        made = make()
        with self._lock:
            self._entries[key] = made, _size(made)
            while len(self._entries) > 1 and (
                len(self._entries) > _MOST_ENTRIES
                or sum(size for _, size in self._entries.values()) > _MOST_BYTES
            ):
                self._entries.popitem(last=False)
        return made


def _size(value: object, depth: int = 3) -> int:
    """A rough count of bytes: arrays and long lists are what matter."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, list | dict | str):
        return len(value) * (1 if isinstance(value, str) else 40)
    parts = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    return sum(_size(part, depth - 1) for part in parts) if depth else 0
