"""From PPMI to word vectors (Levy, Goldberg and Dagan, 2015)."""

from itertools import pairwise

import numpy as np

from workbench_analysis.arrays import Floats, bounds_of
from workbench_analysis.matrices.sparse import Matrix, Sparse, unit_rows
from workbench_analysis.matrices.svd import fit_svd
from workbench_analysis.vectors.space import TypicalContexts
from workbench_data.progress import Progress, silent

TYPICAL_CONTEXTS = 150


def reduce_rows(
    weights: Matrix,
    dims: int,
    power: float = 1.0,
    unit_length: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> tuple[Floats, Floats]:
    """The rows of U·S^power, and the singular values S."""
    svd = fit_svd(weights, dims, seed, progress)
    vectors = svd.project(weights)
    vectors *= svd.singular_values ** (power - 1)
    return unit_rows(vectors) if unit_length else vectors, svd.singular_values


def typical_contexts(counts: Sparse, ppmi: Sparse) -> TypicalContexts:
    """Each word's contexts of highest count·PPMI. PPMI alone would favour chance meetings."""
    chosen = []
    for start, stop in pairwise(counts.indptr.tolist()):
        evidence = counts.data[start:stop] * ppmi.data[start:stop]
        cells = np.flatnonzero(evidence)
        if len(cells) > TYPICAL_CONTEXTS:
            cells = cells[np.argpartition(evidence[cells], -TYPICAL_CONTEXTS)[-TYPICAL_CONTEXTS:]]
        chosen.append(cells + start)
    cells = np.concatenate(chosen)
    contexts = counts.indices[cells].astype(np.min_scalar_type(counts.shape[1]))
    return TypicalContexts(bounds_of([len(row) for row in chosen]), contexts, ppmi.data[cells])
