"""A token stream in chunks, so that work on it needs memory for one chunk and for its answer."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints, looked_up
from workbench_analysis.stream import Layer, TokenStream
from workbench_data.progress import Progress, silent


@dataclass(frozen=True)
class Chunks:
    """Runs of whole documents, each read only when it is reached. There is at least one."""

    words: Sequence[str]
    bounds: Ints
    """Chunk i has the whole stream's positions from bounds[i] up to bounds[i + 1]."""
    read: Callable[[int], TokenStream]
    progress: Progress = silent
    """Told of a pass through several chunks, unless the pass has a callback of its own."""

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
        starts = self.bounds.tolist()
        for index, stream in self._passing(range(len(self)), stage, progress):
            yield starts[index], stream

    def holding(self, positions: Ints) -> Iterator[tuple[int, TokenStream, slice]]:
        """Only the chunks that hold any of these rising positions, and which each holds."""
        cuts = np.searchsorted(positions, self.bounds).tolist()
        for index, stream in self._passing(np.flatnonzero(np.diff(cuts)).tolist(), "", silent):
            yield int(self.bounds[index]), stream, slice(cuts[index], cuts[index + 1])

    def _passing(
        self, indices: Sequence[int], stage: str, progress: Progress
    ) -> Iterator[tuple[int, TokenStream]]:
        """Each after the first is read in a thread, while the caller is busy with the last."""
        if progress is silent and len(indices) > 1:
            progress = self.progress
        with ThreadPoolExecutor(1) as pool:
            coming: Future[TokenStream] | None = None
            for index, following in pairwise([*indices, None]):
                assert index is not None
                progress(stage or "Reading the text", int(self.bounds[index]), self.tokens)
                stream = coming.result() if coming else self.read(index)
                if following is not None:
                    # The context is how a wait for the store finds the job that may cancel it.
                    coming = pool.submit(copy_context().run, self.read, following)
                yield index, stream

    def joined(self) -> TokenStream:
        """All as one stream, which is the only copy of its tokens that is held."""
        ids, layers = np.empty(self.tokens, np.int32), dict[str, Layer]()
        sentences: list[Ints] = []
        documents: list[Ints] = []
        for start, stream in self.each():
            some = slice(start, start + len(stream))
            ids[some] = stream.ids
            for name, layer in stream.layers.items():
                if name not in layers:
                    layers[name] = replace(layer, ids=np.empty(self.tokens, layer.ids.dtype))
                layers[name].ids[some] = layer.ids
            sentences.append(start + stream.sentence_bounds[:-1])
            documents.append(start + stream.document_bounds[:-1])
        bounds = (np.concatenate([*each, self.bounds[-1:]]) for each in (sentences, documents))
        return TokenStream(ids, self.words, next(bounds), next(bounds), layers)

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
            return replace(stream, ids=looked_up(table, stream.ids), words=words)

        return replace(self, words=words, read=read)

    def until(self, end: int) -> Self:
        """Only the tokens before a position."""
        if end >= self.tokens:
            return self
        bounds = np.append(self.bounds[: max(np.searchsorted(self.bounds, end), 1)], end)
        return replace(
            self, bounds=bounds, read=lambda index: self.read(index).until(end - bounds[index])
        )
