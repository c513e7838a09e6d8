"""From probabilities to what a classifier says: the likeliest class, or by thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.classify.targets import Targets

_PULL_OF_ALL_LABELS = 3
"""In documents: a label with fewer than this takes its threshold mostly from the others."""
_LEAST_THRESHOLD = 0.05


@dataclass(frozen=True)
class Decision:
    learnt: Floats | None = None
    """For sets of labels, the threshold of each. None where a document has one class."""
    fixed: Mapping[int, float] = field(default_factory=dict)
    """The thresholds that a user chose. Such a class is said if it reaches its own, and only so."""

    @classmethod
    def at_even_odds(cls, label_count: int) -> Self:
        return cls(np.full(label_count, 0.5))

    @classmethod
    def for_sets(cls, probabilities: Floats, labels: Bools) -> Self:
        """Each threshold is half the best F1 that the label can reach on these documents.

        That is the best threshold for true probabilities (Lipton, Elkan and Naryanaswamy, 2014),
        and depends far less on the sample than the place of the best F1 does.
        """
        own = _best_f1(probabilities, labels)
        shared = _best_f1(probabilities.reshape(-1, 1), labels.reshape(-1, 1))
        sizes = labels.sum(axis=0)
        f1 = (sizes * own + _PULL_OF_ALL_LABELS * shared) / (sizes + _PULL_OF_ALL_LABELS)
        return cls((f1 / 2).clip(_LEAST_THRESHOLD))

    @property
    def several(self) -> bool:
        return self.learnt is not None

    @property
    def thresholds(self) -> Floats:
        """For sets of labels, those in force."""
        assert self.learnt is not None, "only sets of labels have a threshold for each"
        thresholds = self.learnt.copy()
        thresholds[list(self.fixed)] = list(self.fixed.values())
        return thresholds

    def said(self, probabilities: Floats) -> Targets:
        """A document in which no label reaches its threshold is still given the likeliest."""
        best = self._best(probabilities)
        if not self.several:
            return best
        said = probabilities >= self.thresholds
        bare = np.flatnonzero(~said.any(axis=1))
        said[bare, best[bare]] = True
        return said

    def confidence(self, probabilities: Floats, said: Targets) -> Floats:
        """The probability of the class that was said, or the mean over the labels that were."""
        if self.several:
            return np.asarray((probabilities * said).sum(axis=1) / said.sum(axis=1))
        return probabilities[np.arange(len(said)), said]

    def _best(self, probabilities: Floats) -> Targets:
        if self.fixed:
            columns, probabilities = list(self.fixed), probabilities.copy()
            reached = probabilities[:, columns] >= list(self.fixed.values())
            probabilities[:, columns] += np.where(reached, 2, -2)
        return np.asarray(probabilities.argmax(axis=1))


def _best_f1(probabilities: Floats, labels: Bools) -> Floats:
    """For each column, over all thresholds."""
    found = np.take_along_axis(labels, np.argsort(-probabilities, axis=0), axis=0).cumsum(axis=0)
    said = np.arange(1, len(labels) + 1)[:, None]
    return np.asarray((2 * found / (said + found[-1])).max(axis=0))
