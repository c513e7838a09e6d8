"""Documents as vectors: term counts, their TF-IDF weights, and perhaps an SVD of those."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Self

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Floats, Ints, batches, places_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.matrices.counting import tally
from workbench_analysis.matrices.sparse import Matrix, Sparse, dense, squared_lengths, unit_rows
from workbench_analysis.matrices.svd import Svd
from workbench_analysis.matrices.tfidf import TfIdf
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_turn
from workbench_analysis.vectors.vocabulary import TermIndex
from workbench_data.progress import Progress, silent

BATCH_TOKENS = 1_000_000
_STAGE = "Counting terms"


def count_terms(
    text: TokenStream | Chunks, vocabulary: TermIndex, progress: Progress = silent
) -> Sparse:
    """How often each document holds each word of the vocabulary."""

    def count(stream: TokenStream, documents: slice) -> Sparse:
        bounds = stream.document_bounds[documents.start : documents.stop + 1]
        height = len(bounds) - 1
        terms = vocabulary.rows[stream.ids[bounds[0] : bounds[-1]]]
        rows, known = np.repeat(np.arange(height, dtype=np.int32), np.diff(bounds)), terms >= 0
        return tally(rows[known], terms[known], (height, len(vocabulary.words))).tocsr()

    text, parts = Chunks.of(text), []
    for start, stream in text.each(_STAGE, progress):
        pieces = batches(stream.document_bounds, BATCH_TOKENS)
        for piece, part in zip(pieces, in_turn(partial(count, stream), pieces), strict=True):
            progress(_STAGE, start + int(stream.document_bounds[piece.stop]), text.tokens)
            parts.append(part)
    return sparse.vstack(parts, format="csr")


@dataclass(frozen=True)
class DocumentVectors:
    terms: Sequence[str]
    counts: Sparse
    tfidf: TfIdf
    svd: Svd | None = None

    @cached_property
    def weights(self) -> Sparse:
        return self.tfidf.apply(self.counts)

    @cached_property
    def vectors(self) -> Matrix:
        return self.reduced(self.weights)

    def prepared(self, progress: Progress) -> Self:
        """With all worked out that a search or a clustering would wait for."""
        for step in ("weights", "vectors", "_lengths"):
            progress("Weighting terms", 0, None)
            getattr(self, step)
        return self

    def reduced(self, weights: Sparse) -> Matrix:
        if self.svd is None:
            return weights
        projected = self.svd.project(weights)
        return unit_rows(projected) if self.tfidf.unit_length else projected

    def weigh(self, tokens: Sequence[str]) -> Sparse:
        """The weights of a new text, as one row. Unknown tokens count for nothing."""
        found = [self.columns[token] for token in tokens if token in self.columns]
        counts = np.bincount(np.array(found, np.int64), minlength=len(self.terms))
        return self.tfidf.apply(sparse.csr_array(counts[None, :]))

    def cosines(self, weights: Sparse) -> Floats:
        """Every document's cosine with one row of weights."""
        direction = dense(unit_rows(self.reduced(weights)))[0]
        return np.asarray(self.vectors @ direction / self._lengths).clip(-1, 1)

    def shared_terms(self, document: int, weights: Floats) -> Ints:
        """The terms that a document shares with a dense row, by their part in the dot product."""
        cells = slice(self.weights.indptr[document], self.weights.indptr[document + 1])
        terms = self.weights.indices[cells]
        products = self.weights.data[cells] * weights[terms]
        order = np.argsort(-products, kind="stable")[: np.count_nonzero(products)]
        return np.asarray(terms[order])

    @cached_property
    def columns(self) -> dict[str, int]:
        return places_of(self.terms)

    @cached_property
    def _lengths(self) -> Floats:
        lengths = np.sqrt(squared_lengths(self.vectors))
        return np.where(lengths > 0, lengths, 1)
