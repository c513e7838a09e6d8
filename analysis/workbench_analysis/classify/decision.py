"""From probabilities to what a classifier says: the likeliest class, or by thresholds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats
from workbench_analysis.classify.linear import sigmoid
from workbench_analysis.classify.targets import Targets

_PULL_OF_ALL_LABELS = 1
"""In documents: a label that has none held out takes its threshold from the others."""
_LOG_ODDS = np.linspace(-8, 8, 129)
_TRIED = _LOG_ODDS[np.abs(_LOG_ODDS) <= 4]
_BLUR = 0.15
"""In log odds. Counting documents near a threshold in part keeps a lucky few from setting it."""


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
        """Each label's threshold is where its F1 on these documents is best."""
        places = np.searchsorted(sigmoid((_LOG_ODDS[1:] + _LOG_ODDS[:-1]) / 2), probabilities)
        shape = labels.shape[1], len(_LOG_ODDS)
        cells = np.arange(shape[0]) * shape[1] + places
        passing = sigmoid((_LOG_ODDS[:, None] - _TRIED) / _BLUR)
        said, right = (
            np.bincount(some, minlength=shape[0] * shape[1]).reshape(shape) @ passing
            for some in (cells.ravel(), cells[labels])
        )
        both, pull = said + labels.sum(axis=0)[:, None], _PULL_OF_ALL_LABELS / max(labels.sum(), 1)
        f1 = 2 * (right + pull * right.sum(axis=0)) / (both + pull * both.sum(axis=0))
        return cls(sigmoid(_TRIED[f1.argmax(axis=1)]))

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
