"""A token stream in chunks, so that work on it needs memory for one chunk and for its answer."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent


@dataclass(frozen=True)
class Chunks:
    """Runs of whole documents, each read only when it is reached. There is at least one."""

    words: Sequence[str]
    bounds: Ints
    """Chunk i has the whole stream's positions from bounds[i] up to bounds[i + 1]."""
    read: Callable[[int], TokenStream]

    @staticmethod
    def of(text: "TokenStream | Chunks") -> "Chunks":
        """A stream that is in memory already is one chunk."""
        if isinstance(text, Chunks):
            return text
        return Chunks(text.words, np.array([0, len(text)]), lambda _: text)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @property
    def tokens(self) -> int:
        return int(self.bounds[-1])

    def each(
        self, stage: str = "", progress: Progress = silent
    ) -> Iterator[tuple[int, TokenStream]]:
        """Each chunk, after the position at which it starts."""
        for index, start in enumerate(self.bounds[:-1].tolist()):
            progress(stage, start, self.tokens)
            yield start, self.read(index)

    def holding(self, positions: Ints) -> Iterator[tuple[int, TokenStream, slice]]:
        """Only the chunks that hold any of these rising positions, and which each holds."""
        cuts = np.searchsorted(positions, self.bounds).tolist()
        for index in np.flatnonzero(np.diff(cuts)).tolist():
            yield int(self.bounds[index]), self.read(index), slice(cuts[index], cuts[index + 1])

    def ids_at(self, positions: Ints) -> Ints:
        """The words at these rising positions."""
        ids = np.empty(len(positions), np.int32)
        for start, stream, some in self.holding(positions):
            ids[some] = stream.ids[positions[some] - start]
        return ids

    def counts(self, progress: Progress = silent) -> Ints:
        """How often each word occurs."""
        counts = np.zeros(len(self.words), np.int64)
        for _, stream in self.each("Counting words", progress):
            counts += stream.counts()
        return counts

    def mapped(self, table: Ints, words: Sequence[str]) -> Self:
        """With each id looked up in a table of ids for other words."""

        def read(index: int) -> TokenStream:
            stream = self.read(index)
            return replace(stream, ids=table[stream.ids], words=words)

        return replace(self, words=words, read=read)

    def until(self, end: int) -> Self:
        """Only the tokens before a position."""
        if end >= self.tokens:
            return self
        bounds = np.append(self.bounds[: max(np.searchsorted(self.bounds, end), 1)], end)
        return replace(
            self, bounds=bounds, read=lambda index: self.read(index).until(end - bounds[index])
        )
