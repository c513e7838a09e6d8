"""How often each word has each other word near it, and the PPMI of those counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Floats, Ints, owners, run_lengths, run_starts
from workbench_analysis.matrices.sparse import Sparse, with_values
from workbench_analysis.stream import TokenStream
from workbench_analysis.vectors.vocabulary import TermIndex
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

BATCH_PAIRS = 4_000_000
BATCH_ROWS = 256
MOST_PAIRS = 80_000_000
BOUNDARY_CONTEXTS = ("<s>", "</s>")


@dataclass(frozen=True)
class Window:
    """`size` tokens on each side. Words outside the vocabulary keep their place in it."""

    size: int
    within: Literal["sentence", "document"] = "sentence"
    weighting: Literal["flat", "harmonic"] = "flat"
    boundaries: bool = False
    """Whether one <s> before each sentence or document, and one </s> after, are contexts."""

    def weights(self) -> Floats:
        """What a context counts for at distance 1, 2, ..."""
        distances = np.arange(1, self.size + 1, dtype=np.float64)
        return 1 / distances if self.weighting == "harmonic" else np.ones(self.size)


def count_contexts(
    stream: TokenStream, vocabulary: TermIndex, window: Window, progress: Progress = silent
) -> Sparse:
    """A row for each word of the vocabulary; a column for each, then for any boundary contexts."""
    bounds = stream.sentence_bounds if window.within == "sentence" else stream.document_bounds
    size = len(vocabulary.words)
    # Sums of about equal size are merged, so no count is added up more than log(batches) times.
    sums = [sparse.csr_array((size, size), dtype=np.float32)]
    for batch in _triangles(stream, vocabulary, window, bounds, progress):
        while sums and sums[-1].nnz <= 2 * batch.nnz:
            batch = batch + sums.pop()
        if batch.nnz > MOST_PAIRS:
            raise WorkbenchError(
                f"There are more than {MOST_PAIRS:,} different pairs of words to count.",
                "Give a higher --min-count or a smaller --window.",
            )
        sums.append(batch)
    counts = sums.pop()
    while sums:
        counts = counts + sums.pop()
    counts = counts + counts.T
    if not window.boundaries:
        return counts
    edges = sparse.csr_array(_boundary_counts(stream, vocabulary, window, bounds))
    return sparse.hstack([counts, edges], format="csr", dtype=np.float32)


def _triangles(
    stream: TokenStream, vocabulary: TermIndex, window: Window, bounds: Ints, progress: Progress
) -> Iterator[Sparse]:
    """For each batch of tokens, its pairs counted once, under (commoner word, rarer word)."""
    size = len(vocabulary.words)
    distance_bits = (window.size - 1).bit_length()
    word_bits = size.bit_length()
    key_type = np.uint32 if 2 * word_bits + distance_bits <= 32 else np.uint64
    rows = np.where(vocabulary.rows < 0, size, vocabulary.rows).astype(key_type)
    weights = window.weights().astype(np.float32)
    step = max(BATCH_PAIRS // window.size, 1)
    for start in range(0, len(stream), step):
        progress("Counting contexts", start, len(stream))
        words = rows[stream.ids[start : start + step + window.size]]
        first, last = owners(bounds, np.array([start, start + len(words) - 1]))
        lengths = np.diff(bounds[first : last + 2].clip(start, start + len(words)))
        spans = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        pieces = []
        for gap in range(window.size):
            right = words[gap + 1 :][:step]
            left = words[: len(right)]
            rarer = np.maximum(left, right)
            wanted = (rarer < size) & (spans[: len(right)] == spans[gap + 1 :][:step])
            pairs = np.minimum(left, right) << word_bits | rarer
            pieces.append((pairs << distance_bits | gap)[wanted])
        keys = np.concatenate(pieces)
        keys.sort()
        # Equal keys become one before they are weighted, which leaves far fewer to look up.
        starts = run_starts(keys)
        repeats = run_lengths(starts, len(keys)).astype(np.float32)
        keys = keys[starts]
        pairs = keys >> distance_bits
        row_starts = np.searchsorted(pairs, (np.arange(size + 1) << word_bits).astype(key_type))
        values = repeats * weights[keys & ((1 << distance_bits) - 1)]
        columns = (pairs & ((1 << word_bits) - 1)).astype(np.int32)
        triangle = sparse.csr_array((values, columns, row_starts.astype(np.int32)), (size, size))
        triangle.sum_duplicates()
        yield triangle


def _boundary_counts(
    stream: TokenStream, vocabulary: TermIndex, window: Window, bounds: Ints
) -> Floats:
    counts = np.zeros((len(vocabulary.words), 2))
    for gap, weight in enumerate(window.weights()):
        reaches = np.diff(bounds) > gap
        for side, positions in enumerate([bounds[:-1] + gap, bounds[1:] - 1 - gap]):
            rows = vocabulary.rows[stream.ids[positions[reaches]]]
            counts[:, side] += weight * np.bincount(rows[rows >= 0], minlength=len(counts))
    return counts


def ppmi(counts: Sparse, smoothing: float = 1.0) -> Sparse:
    """max(0, log2(P(c|w) / P(c))), where P(c) = #(c)^smoothing / Σ #(c')^smoothing.

    The result has the cells of `counts`, some of them now zero, and shares its indices.
    """
    bands = [slice(row, row + BATCH_ROWS) for row in range(0, counts.shape[0], BATCH_ROWS)]
    context_totals = sum(counts[band].astype(np.float64).sum(axis=0) for band in bands)
    shares = np.asarray(context_totals) ** smoothing
    shares /= shares.sum() or 1
    values = np.empty_like(counts.data)
    for band in bands:
        cells = counts[band].astype(np.float64)
        expected = np.repeat(cells.sum(axis=1), np.diff(cells.indptr)) * shares[cells.indices]
        start = counts.indptr[band.start]
        values[start : start + cells.nnz] = np.log2(np.maximum(cells.data / expected, 1))
    return with_values(counts, values)
