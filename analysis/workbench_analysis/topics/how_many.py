"""A number of topics for a user who has not chosen one."""

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.matrices.sparse import Sparse, with_values
from workbench_analysis.matrices.svd import fit_svd
from workbench_analysis.matrices.tfidf import TfIdf, fit_idf

MOST_SUGGESTED = 20
_PASSAGES_LOOKED_AT = 1_000
_FEWEST_IN_A_GROUP = 3
_CLEAR_GAP = 0.2
_LEAST_TOTAL = 0.1
"""Of the mean. It is added to each term's, so that two passages with a rare word are no group."""


def suggested_k(counts: Sparse, seed: int) -> int:
    """As many as there are groups that share few words; but most texts have no such groups.

    Those get 0.7 ∛passages, which is about 7 for 1,000 and 15 for 10,000.
    """
    filled = np.flatnonzero(np.diff(counts.indptr))
    sample = np.random.default_rng(seed).permutation(filled)[:_PASSAGES_LOOKED_AT]
    most = min(MOST_SUGGESTED, len(sample) // _FEWEST_IN_A_GROUP)
    spectrum = _spectrum(counts[sample], MOST_SUGGESTED + 1, seed)
    gaps = -np.diff(np.append(spectrum, 0))[1:most]
    if len(gaps) and gaps.max() >= _CLEAR_GAP:
        return int(gaps.argmax()) + 2
    return min(max(round(0.7 * len(filled) ** (1 / 3)), 2), MOST_SUGGESTED, len(spectrum))


def _spectrum(counts: Sparse, size: int, seed: int) -> Floats:
    """Of the graph of passages and terms. Each group that stands apart has an eigenvalue near 1."""
    weights = TfIdf(fit_idf(counts), sublinear=True).apply(counts)
    of_terms, of_passages = weights.sum(axis=0), weights.sum(axis=1)
    of_terms += _LEAST_TOTAL * of_terms[of_terms > 0].mean()
    degrees = np.repeat(of_passages, np.diff(weights.indptr)) * of_terms[weights.indices]
    scaled = with_values(weights, weights.data / np.sqrt(degrees))
    return np.square(fit_svd(scaled, size, seed).singular_values)
