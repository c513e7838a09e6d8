"""Which documents would teach a classifier most, if they were labelled.

Those of which it is least sure are the candidates. By turns comes the most doubtful of them, and
the one that tells most about the others, given what is labelled already. Alone, the first rule
picks oddities and the second only long texts. `make bench ONLY=labelling` measures the order.
"""

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.linear import softmax
from workbench_analysis.matrices.sparse import Matrix, dense

_MOST_CANDIDATES, _FEWEST_CANDIDATES, _SHARE_OF_CANDIDATES = 300, 30, 0.1
_MOST_KNOWN = 400
_NOISE = 0.5
"""The variance of a label about its expected value, for rows of unit length."""
_POWERS, _DOUBT_OF_A_POWER = np.geomspace(1 / 16, 16, 41), 0.7


def honest_power(probabilities: Floats, is_right: Bools) -> float:
    """The power of the probabilities that best tells which answers on random documents are right.

    Its logarithm has a normal prior about 0, so a few documents move it only a little.
    """

    def likelihood(power: float) -> float:
        confidence = sharpened(probabilities, power).max(axis=1)
        fit = np.log(np.where(is_right, confidence, 1 - confidence).clip(1e-3)).sum()
        return float(fit - (np.log(power) / _DOUBT_OF_A_POWER) ** 2 / 2)

    return float(max(_POWERS, key=likelihood))


def sharpened(probabilities: Floats, power: float) -> Floats:
    """No power reorders the classes."""
    return softmax(power * np.log(probabilities.clip(1e-30)))


def sureness(classifier: Classifier, scores: Floats) -> Floats:
    """The lead of the best class or, for sets, how near a label comes to its threshold."""
    if classifier.decision.several:
        distances = classifier.probabilities_from(scores) - classifier.decision.thresholds
        return np.asarray(np.abs(distances).min(axis=1))
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T
    return np.asarray(best - second)


def most_useful(matrix: Matrix, waiting: Ints, known: Ints, sure: Floats | None) -> Ints:
    """The `waiting` rows, most useful first. Like the `known` ones, they come in random order.

    Without a model to be `sure` of them, random documents take turns with typical ones that
    differ from one another and from the known ones.
    """
    count = _MOST_CANDIDATES
    if sure is not None:
        waiting = waiting[np.argsort(sure, kind="stable")]
        count = int(np.clip(_SHARE_OF_CANDIDATES * len(waiting), _FEWEST_CANDIDATES, count))
    candidates = waiting[:count]
    covariance = _covariance(matrix[candidates], matrix[known[:_MOST_KNOWN]])
    telling = candidates[_by_variance_explained(covariance)]
    # Whose turn it is goes by the labels, since only the very first may be asked about.
    by_turns = np.column_stack((candidates, telling) if len(known) % 2 else (telling, candidates))
    first = np.array(list(dict.fromkeys(by_turns.ravel().tolist())), np.int64)
    return np.concatenate([first, waiting[count:]])


def _covariance(candidates: Matrix, known: Matrix) -> Floats:
    """Of the candidates' scores under a Gaussian process: CCᵀ − CKᵀ (KKᵀ + noise · I)⁻¹ KCᵀ."""
    across = dense(known @ candidates.T).astype(np.float64)
    among_known = dense(known @ known.T) + _NOISE * np.eye(known.shape[0])
    return dense(candidates @ candidates.T) - across.T @ np.linalg.solve(among_known, across)


def _by_variance_explained(covariance: Floats) -> Ints:
    """Greedily, the row whose label would take most from the variance of the rest."""
    order = np.zeros(len(covariance), np.int64)
    is_left = np.ones(len(covariance), bool)
    for rank in range(len(order)):
        variances = covariance.diagonal()
        squares = np.einsum("ij,ij->i", covariance, covariance)
        gains = (squares - variances**2) / (variances + _NOISE)
        order[rank] = best = np.where(is_left, gains, -np.inf).argmax()
        is_left[best] = False
        row = covariance[best]
        covariance = covariance - np.outer(row, row / (row[best] + _NOISE))
    return order
