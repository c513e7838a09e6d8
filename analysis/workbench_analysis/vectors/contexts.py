"""How often each word has each other word near it, and the PPMI of those counts."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Floats, Ints, owners, run_lengths, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.matrices.sparse import Sparse, with_values
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_turn
from workbench_analysis.vectors.vocabulary import TermIndex
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

BATCH_PAIRS = 4_000_000
BATCH_ROWS = 256
MOST_PAIRS = 140_000_000
BOUNDARY_CONTEXTS = ("<s>", "</s>")
_SIZES_OF_COUNT = 200
_STAGE = "Counting contexts"


@dataclass(frozen=True)
class Window:
    """`size` tokens on each side. Words outside the vocabulary keep their place in it."""

    size: int
    within: Literal["sentence", "document"] = "sentence"
    weighting: Literal["flat", "harmonic"] = "flat"
    boundaries: bool = False
    """Whether one <s> before each sentence or document, and one </s> after, are contexts."""

    @property
    def distance_bits(self) -> int:
        return (self.size - 1).bit_length()

    def weights(self) -> Floats:
        """What a context counts for at distance 1, 2, ..."""
        distances = np.arange(1, self.size + 1, dtype=np.float64)
        return 1 / distances if self.weighting == "harmonic" else np.ones(self.size)


def expected_pairs(counts: Ints, tokens: int, window: int) -> int:
    """How many different pairs words of these counts would make if their order were random.

    Real text repeats its pairs more, so it has somewhat fewer.
    """
    words, edges = np.histogram(np.log(counts), _SIZES_OF_COUNT)
    usual = np.exp((edges[:-1] + edges[1:]) / 2)
    chances = -np.expm1(-2 * window * np.outer(usual, usual) / tokens)
    return int(words @ chances @ words / 2)


def count_contexts(
    text: TokenStream | Chunks, vocabulary: TermIndex, window: Window, progress: Progress = silent
) -> Sparse:
    """A row for each word of the vocabulary; a column for each, then for any boundary contexts."""
    text, size = Chunks.of(text), len(vocabulary.words)
    key_type = np.uint32 if 2 * size.bit_length() + window.distance_bits <= 32 else np.uint64
    rows: Ints = np.where(vocabulary.rows < 0, size, vocabulary.rows).astype(key_type)
    step = max(BATCH_PAIRS // window.size, 1)
    # Sums of about equal size are merged, so no count is added up more than log(batches) times.
    sums, edges = [sparse.csr_array((size, size), dtype=np.float32)], np.zeros((size, 2))
    for first, stream in text.each(_STAGE, progress):
        bounds = stream.sentence_bounds if window.within == "sentence" else stream.document_bounds
        pieces = [slice(start, start + step) for start in range(0, len(stream), step)]
        triangles = in_turn(partial(_triangle, stream.ids, bounds, rows, size, window), pieces)
        for piece, batch in zip(pieces, triangles, strict=True):
            progress(_STAGE, first + piece.start, text.tokens)
            while sums and sums[-1].nnz <= 2 * batch.nnz:
                batch = batch + sums.pop()
            if batch.nnz > MOST_PAIRS:
                raise WorkbenchError(
                    f"There are more than {MOST_PAIRS:,} different pairs of words to count.",
                    "Give a higher --min-count or a smaller --window.",
                )
            sums.append(batch)
            del batch  # Or it would outlive its place among the sums.
        if window.boundaries:
            edges += _boundary_counts(stream, vocabulary, window, bounds)
    counts = sums.pop()
    while sums:
        counts = counts + sums.pop()
    progress(_STAGE, text.tokens, text.tokens)
    counts = counts + counts.T
    if not window.boundaries:
        return counts
    return sparse.hstack([counts, sparse.csr_array(edges)], format="csr", dtype=np.float32)


def _triangle(
    ids: Ints, bounds: Ints, rows: Ints, size: int, window: Window, some: slice
) -> Sparse:
    """The pairs that begin at some tokens, counted once, under (commoner word, rarer word).

    `rows` has `size` for a word that is left out, and is of the type that the keys need.
    """
    distance_bits, word_bits = window.distance_bits, size.bit_length()
    start, step = some.start, some.stop - some.start
    words = rows[ids[start : some.stop + window.size]]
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
    row_starts = np.searchsorted(pairs, (np.arange(size + 1) << word_bits).astype(rows.dtype))
    values = repeats * window.weights().astype(np.float32)[keys & ((1 << distance_bits) - 1)]
    columns = (pairs & ((1 << word_bits) - 1)).astype(np.int32)
    triangle = sparse.csr_array((values, columns, row_starts.astype(np.int32)), (size, size))
    triangle.sum_duplicates()
    return triangle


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
