"""Texts by their most frequent words: the table behind a tree or a map."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, ranks_of, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stylometry.delta import Norms, survive_culling
from workbench_analysis.threads import interruptibly
from workbench_analysis.vectors.maps import Map, flatten
from workbench_data.progress import Progress, silent

_CELLS_AT_A_TIME = 4_000_000


class WordCounts(NamedTuple):
    """An entry for each word that each text has."""

    texts: Ints
    words: Ints
    counts: Ints

    @classmethod
    def of(cls, chunks: Chunks, text_of_row: Ints, progress: Progress = silent) -> Self:
        """A row whose text is -1 is passed over."""
        size, done = len(chunks.words), 0
        parts: list[Ints] = []
        for _, stream in chunks.each("Counting words", progress):
            own = text_of_row[done : done + stream.document_count].astype(np.int64)
            done += stream.document_count
            keys = np.repeat(own * size, np.diff(stream.document_bounds)) + stream.ids
            parts.append(np.array(np.unique(keys[keys >= 0], return_counts=True)))
            # Adding up only as often as the cells double keeps the time in step with the text.
            if sum(part.shape[1] for part in parts[1:]) > max(_CELLS_AT_A_TIME, parts[0].shape[1]):
                parts = [_summed(parts, progress)]
        keys, counts = parts[0] if len(parts) == 1 else _summed(parts, progress)
        return cls(keys // size, keys % size, counts)

    def keeping(self, wanted: Bools) -> Self:
        return type(self)(*(each[wanted] for each in self))


def _summed(parts: Sequence[Ints], progress: Progress) -> Ints:
    def add() -> Ints:
        keys, counts = np.hstack([np.zeros((2, 0), np.int64), *parts])
        keys, order = sort_with_order(keys)
        firsts = run_starts(keys)
        return np.array([keys[firsts], np.add.reduceat(counts[order], firsts)])

    if sum(part.shape[1] for part in parts) <= _CELLS_AT_A_TIME:
        return add()
    return interruptibly(add, lambda: progress("Adding up", 0, None))


class Plane(NamedTuple):
    """The first two principal components of the z-scores."""

    map: Map
    shares: Floats
    """Of the variance, that along each axis."""
    loadings: Floats
    """Words by axes: how each word's rate correlates with the texts' places."""


@dataclass(frozen=True)
class WordTable:
    words: list[str]
    """The most frequent first. Ties go alphabetically."""
    counts: Ints
    """Texts by those words. Likewise `rates` and `z`."""
    rates: Floats
    z: Floats

    @classmethod
    def of(
        cls,
        counted: WordCounts,
        lengths: Ints,
        names: Sequence[str],
        allowed: Bools,
        mfw: int,
        culling: float,
    ) -> Self:
        """`allowed` says which of the words that have `names` may be among the `mfw`."""
        totals = np.bincount(counted.words, counted.counts, len(names))
        holders = np.bincount(counted.words, minlength=len(names))
        totals *= allowed & survive_culling(holders, len(lengths), culling)
        least = np.sort(totals)[-mfw:][0]
        leaders = np.flatnonzero(totals >= max(least, 1))
        alphabetical = ranks_of([names[word] for word in leaders.tolist()])
        chosen = leaders[np.lexsort((alphabetical, -totals[leaders]))[:mfw]]
        columns = np.full(len(names), -1)
        columns[chosen] = np.arange(len(chosen))
        texts, words, times = counted.keeping(columns[counted.words] >= 0)
        counts = np.zeros((len(lengths), len(chosen)), np.int64)
        counts[texts, columns[words]] = times
        rates = counts / lengths[:, None]
        return cls(
            [names[w] for w in chosen.tolist()], counts, rates, Norms.of(rates).z_scores(rates)
        )

    def plane(self) -> Plane:
        flat = flatten(self.z)
        along = np.square(flat.coordinates).sum(axis=0)
        sizes = np.outer(np.linalg.norm(self.z, axis=0), np.sqrt(along))
        loadings = self.z.T @ flat.coordinates / np.where(sizes > 1e-9, sizes, np.inf)
        return Plane(flat, along / (np.square(self.z).sum() or 1), loadings)
