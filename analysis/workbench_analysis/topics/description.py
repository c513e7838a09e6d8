"""What shows a reader a topic: its words, and its most typical passages."""

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import Sparse, dense, with_values

WORDS = 20
_ALONE = 0.01
"""The company of a word that keeps none, so that such words still have an order."""


def topic_words(
    counts: Sparse, topics: Ints, k: int, damping: Floats | float = 1
) -> tuple[Ints, Floats]:
    """For each topic its best terms, filled up with -1, and their scores, which add up to 1.

    The candidates have the highest p ln(p / q), where p is a term's share in the topic and q its
    share in all passages, counting it once in each. That is then multiplied by its company: its
    mean positive NPMI with the other candidates. So a word that is merely common there sinks.
    """
    holds = with_values(counts, np.ones(counts.nnz, np.float32))
    by_term, everywhere = holds.tocsc(), holds.sum(axis=0, dtype=np.float64) / holds.nnz
    terms, scores = np.full((k, WORDS), -1, np.int32), np.zeros((k, WORDS), np.float32)
    for topic in range(k):
        held = holds[np.flatnonzero(topics == topic)].sum(axis=0, dtype=np.float64)
        shares = held / max(held.sum(), 1)
        lead = damping * shares * np.log(np.maximum(shares / everywhere, 1))
        lead = lead if lead.any() else damping * shares  # A single topic differs from nothing.
        best = np.argsort(-lead, kind="stable")[: min(WORDS, np.count_nonzero(lead))]
        together = npmi(by_term[:, best]).clip(0)
        np.fill_diagonal(together, 0)
        score = lead[best] * (together @ lead[best] / lead[best].sum() + _ALONE)
        order = np.argsort(-score, kind="stable")
        terms[topic, : len(best)], scores[topic, : len(best)] = (
            best[order],
            score[order] / score.sum(),
        )
    return terms, scores


def npmi(holds: Sparse) -> Floats:
    """ln(P(a, b) / P(a)P(b)) / -ln P(a, b) for each two columns of ones; -1 if they never meet."""
    both = dense(holds.T @ holds).astype(np.float64) / holds.shape[0]
    each = np.diag(both)
    with np.errstate(divide="ignore", invalid="ignore"):
        scaled = np.log(both / np.outer(each, each)) / -np.log(both)
    return np.select([both == 0, both == 1], [-1, 1], scaled)


def typicality(distances: Floats, counts: Sparse) -> Floats:
    """From 0 to 1: nearness to the centroid, less for a passage with fewer terms than is usual.

    A passage that repeats an earlier one has 0, so that the head of a list shows different texts.
    """
    terms = np.diff(counts.indptr)
    fullness = np.minimum(terms / max(float(np.median(terms)), 1), 1)
    scores = (1 - distances / 2).clip(0) * np.sqrt(fullness)
    fingerprints = counts @ np.sqrt(np.arange(2, counts.shape[1] + 2))
    firsts = np.unique(fingerprints, return_index=True)[1]
    return np.asarray(scores * np.isin(np.arange(len(scores)), firsts), np.float32)
