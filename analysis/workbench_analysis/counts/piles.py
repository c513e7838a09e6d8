"""Rows of integers, dealt by their keys into piles that wait on disk until each is wanted."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from weakref import finalize

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_data.errors import WorkbenchError


class Piles:
    """The file has no name, so nothing is left behind however the work ends."""

    def __init__(self, least_keys: Ints, width: int, folder: Path | None) -> None:
        """There is a pile for each of the rising `least_keys`. Rows have `width` columns."""
        self._least_keys, self._width = least_keys, width
        self._folder = folder or tempfile.gettempdir()
        self._file = tempfile.TemporaryFile(dir=self._folder)  # noqa: SIM115
        finalize(self, self._file.close)
        self._pieces: dict[int, list[tuple[int, int]]] = defaultdict(list)
        """For each pile, where in the file each piece of it starts, and its rows."""

    def check_room(self, rows: int) -> None:
        needed, free = 8 * self._width * rows, shutil.disk_usage(self._folder).free
        if needed > free:
            raise self._no_room(f"{needed / 1e9:.1f} GB, where {free / 1e9:.1f} GB is free")

    def _no_room(self, why: str | None) -> WorkbenchError:
        return WorkbenchError(
            f"Counting needs room on the disk that holds {self._folder}: {why}.",
            "Free some space and run the command again.",
        )

    def deal(self, columns: list[Ints]) -> None:
        """Add rows, whose keys are the first column. That may be sorted in place."""
        if len(columns) == 1:
            columns[0].sort()  # Several times quicker than finding the order.
        else:
            order = np.argsort(columns[0])
            columns = [column[order].astype(np.int64, copy=False) for column in columns]
        starts = np.searchsorted(columns[0], self._least_keys).tolist()
        try:
            for pile, (start, stop) in enumerate(pairwise([*starts, len(columns[0])])):
                if start < stop:
                    self._pieces[pile].append((self._file.tell(), stop - start))
                    self._file.writelines(column[start:stop].data for column in columns)
            self._file.flush()
        except OSError as fault:
            raise self._no_room(fault.strerror) from None

    def __iter__(self) -> Iterator[list[Ints]]:
        """The columns of each pile that has rows, in the order of their keys."""
        for _, pieces in sorted(self._pieces.items()):
            yield self._read(pieces)

    def _read(self, pieces: list[tuple[int, int]]) -> list[Ints]:
        height, start = sum(rows for _, rows in pieces), 0
        columns: list[Ints] = [np.empty(height, np.int64) for _ in range(self._width)]
        for offset, rows in pieces:
            self._file.seek(offset)
            for column in columns:
                self._file.readinto(column[start : start + rows].data)
            start += rows
        return columns
