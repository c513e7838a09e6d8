"""The rows of a matrix too large for memory, taken in order and given back shuffled."""

import tempfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.classify.cells import Cells
from workbench_analysis.matrices.sparse import Sparse
from workbench_data.errors import WorkbenchError

MOST_BYTES_IN_MEMORY = 500_000_000


class ShuffledRows:
    """Each row is dealt to a random pile, and a pile is shuffled when it is read.

    The piles stay in memory while they are small. Then they move to a file that has no name, so
    that nothing is left behind however the work ends.
    """

    def __init__(self, piles: int, seed: int, folder: Path | None, *, is_binary: bool) -> None:
        """A binary matrix's values are not kept, and come back as 1."""
        self._random, self._is_binary = np.random.default_rng(seed), is_binary
        self._folder = str(folder or tempfile.gettempdir())
        self._file = tempfile.SpooledTemporaryFile(MOST_BYTES_IN_MEMORY, dir=self._folder)  # noqa: SIM115
        self._pieces: list[list[tuple[int, Ints, Ints]]] = [[] for _ in range(piles)]
        """For each pile: where in the file each piece of it starts, its rows and their lengths."""
        self._width = 0

    def close(self) -> None:
        self._file.close()

    def deal(self, rows: Ints, matrix: Sparse) -> None:
        """`rows` are the numbers by which the matrix's rows will be known."""
        piles = self._random.integers(len(self._pieces), size=len(rows))
        order = np.argsort(piles, kind="stable")
        rows, cells, self._width = rows[order], Cells.of(matrix[order]), matrix.shape[1]
        cuts, lengths = bounds_of(np.bincount(piles, minlength=len(self._pieces))), cells.lengths
        try:
            for pieces, (first, last) in zip(self._pieces, pairwise(cuts.tolist()), strict=True):
                pieces.append((self._file.tell(), rows[first:last], lengths[first:last]))
                for column in self._kept(cells):
                    self._file.write(column[cells.indptr[first] : cells.indptr[last]].data)
            self._file.flush()
        except OSError as fault:
            raise WorkbenchError(
                f"Training needs room on the disk that holds {self._folder}: {fault.strerror}.",
                "Free some space, or use Naive Bayes, which needs none.",
            ) from None

    def __iter__(self) -> Iterator[tuple[Ints, Sparse]]:
        """Each pile's rows, and their matrix."""
        for pieces in self._pieces:
            offsets, rows, lengths = zip(*pieces, strict=True)
            bounds = bounds_of(np.concatenate(lengths)).astype(np.int32)
            size, shape = int(bounds[-1]), (len(bounds) - 1, self._width)
            cells = Cells(np.ones(size, np.float32), np.empty(size, np.int32), bounds, shape)
            cuts = bounds[bounds_of(list(map(len, rows)))].tolist()
            for offset, (start, stop) in zip(offsets, pairwise(cuts), strict=True):
                self._file.seek(offset)
                for column in self._kept(cells):
                    self._file.readinto(column[start:stop].data)
            order = self._random.permutation(shape[0])
            yield np.concatenate(rows)[order], cells.matrix()[order]

    def _kept(self, cells: Cells) -> list[NDArray[Any]]:
        columns = cells.indices.astype(np.int32, copy=False)
        return [columns] if self._is_binary else [columns, cells.data]
