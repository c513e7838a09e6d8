"""Rows of word ids, dealt into piles that wait on disk until each is wanted."""

import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from weakref import finalize

import numpy as np

from workbench_analysis.arrays import Ints, bounds_of
from workbench_data.errors import WorkbenchError

_ID = np.dtype(np.int32)


class Piles:
    """The file has no name, so nothing is left behind however the work ends."""

    def __init__(self, width: int, folder: Path | None) -> None:
        self._width, self._folder = width, folder or tempfile.gettempdir()
        self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        finalize(self, self._file.close)
        self._pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each pile, where in the file each piece of it starts, and its rows."""

    def deal(self, columns: Sequence[Ints], piles: Ints) -> None:
        """Add each row to the pile of that number."""
        order, bounds = np.argsort(piles, kind="stable"), bounds_of(np.bincount(piles))
        try:
            for pile in np.flatnonzero(np.diff(bounds)).tolist():
                rows = order[bounds[pile] : bounds[pile + 1]]
                self._pieces[pile].append((self._file.tell(), len(rows)))
                for column in columns:
                    self._file.write(column.take(rows).astype(_ID, copy=False).data)
            self._file.flush()
        except OSError as fault:
            raise WorkbenchError(
                f"Counting needs room on the disk that holds {self._folder}: {fault.strerror}.",
                "Free some space and run the command again.",
            ) from None

    def __iter__(self) -> Iterator[Ints]:
        """The columns of each pile that has rows, in the order of their numbers."""
        for _, pieces in sorted(self._pieces.items()):
            yield np.hstack([self._read(*piece) for piece in pieces])

    def _read(self, offset: int, rows: int) -> Ints:
        self._file.seek(offset)
        data = self._file.read(self._width * rows * _ID.itemsize)
        return np.frombuffer(data, _ID).reshape(self._width, rows)
