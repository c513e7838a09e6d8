"""Finding the sets of documents in which a classifier's mistakes concentrate."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of, ranks_of
from workbench_analysis.classify.cells import Cells
from workbench_analysis.classify.encoding import presence, sum_by_class
from workbench_analysis.classify.vocabulary import word_counts
from workbench_analysis.growing import Numbering
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.stream import TokenStream


class Slices(NamedTuple):
    """Slices with more than their share of the errors, the least likely by chance first."""

    columns: Ints
    support: Ints
    errors: Ints
    p: Floats
    q: Floats
    examined: int


def membership(slices: Sequence[Ints], document_count: int) -> Sparse:
    """Documents by slices, from the rows in each slice."""
    rows = np.concatenate([np.zeros(0, int), *slices])
    cells = (np.ones(len(rows), np.float32), rows, bounds_of(list(map(len, slices))))
    return sparse.csc_array(cells, shape=(document_count, len(slices))).tocsr()


def word_slices(blocks: Iterable[TokenStream]) -> tuple[list[str], Iterator[Sparse]]:
    """Every word in code-point order, and each block's documents by those."""
    numbering, counted = Numbering(), deque[tuple[Cells, Ints]]()
    for words in blocks:
        counted.append((word_counts(words), numbering.of(words.words)))
    ranks = ranks_of(list(numbering))

    def matrices() -> Iterator[Sparse]:
        while counted:
            counts, ids = counted.popleft()
            yield counts.moved(ranks[ids], len(ranks)).matrix()

    return sorted(numbering), matrices()


def weak_slices(members: Sparse, wrong: Bools, min_support: int) -> Slices:
    """Test every column of a documents-by-slices matrix for an excess of errors.

    p is Fisher's one-sided exact test against the other documents. Among thousands of slices
    some have a small p by luck, so q is Benjamini and Hochberg's false discovery rate.
    """
    from scipy.stats import hypergeom

    right, errors = sum_by_class(presence(members), wrong.astype(int), 2).astype(np.int64).T
    support, total = right + errors, len(wrong)
    examined = (support >= min_support) & (support < total)
    columns = np.flatnonzero(examined & (errors * total > support * wrong.sum()))
    cases, case_of = np.unique(
        support[columns] * (total + 1) + errors[columns], return_inverse=True
    )
    sizes, hits = np.divmod(cases, total + 1)
    p = hypergeom.sf(hits - 1, total, wrong.sum(), sizes)[case_of]
    order = np.argsort(p, kind="stable")
    columns, p = columns[order], p[order]
    q = np.minimum.accumulate((p * examined.sum() / np.arange(1, len(p) + 1))[::-1])[::-1]
    return Slices(columns, support[columns], errors[columns], p, q.clip(0, 1), int(examined.sum()))
