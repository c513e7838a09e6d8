"""Giving a text to the candidate author who is nearest to it by Delta."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import Matrix, dense
from workbench_analysis.stylometry.delta import Distance, Norms, deltas, terms
from workbench_data.errors import WorkbenchError

_MOST_RATES = 50_000_000
_ROWS_AT_A_TIME = 500


class Contest(NamedTuple):
    """One text between two candidates."""

    deltas: Floats
    """To every candidate."""
    counts: Floats
    rates: Floats
    """Three rows: the text's, the first candidate's and the second's. Likewise `z`."""
    z: Floats
    pulls: Floats
    """Each word's part of the second candidate's Delta, less its part of the first's."""


@dataclass(frozen=True)
class Candidates:
    norms: Norms
    profiles: Floats
    """Candidates by words: the mean z-scores of each one's training texts."""
    distance: Distance

    @classmethod
    def learn(cls, rates: Matrix, labels: Ints, count: int, distance: Distance) -> Self:
        texts, words = rates.shape
        if texts * words > _MOST_RATES:
            raise WorkbenchError(
                f"{texts:,} texts by {words:,} words pass Delta's limit of {_MOST_RATES:,} rates.",
                "Lower --mfw, or use a sample (`copy --sample N`).",
            )
        table = dense(rates)
        norms = Norms.of(table)
        means = np.array([table[labels == label].mean(axis=0) for label in range(count)])
        return cls(norms, norms.z_scores(means), distance)

    def scores(self, rates: Matrix) -> Floats:
        """Texts by candidates: minus the Delta, so that the nearest scores highest."""
        scores = np.empty((rates.shape[0], len(self.profiles)))
        for start in range(0, len(scores), _ROWS_AT_A_TIME):
            some = slice(start, start + _ROWS_AT_A_TIME)
            scores[some] = -deltas(self.z_scores(rates[some]), self.profiles, self.distance)
        return scores

    def z_scores(self, rates: Matrix) -> Floats:
        return self.norms.z_scores(dense(rates))

    def contest(self, rates: Matrix, length: int, first: int, second: int) -> Contest:
        """For one text, of so many words."""
        own, pair = dense(rates), self.profiles[[first, second]]
        z = self.z_scores(own)
        to_first, to_second = terms(z, pair, self.distance)
        return Contest(
            -self.scores(own)[0],
            (own[0] * length).round(),
            np.vstack([own, self.norms.rates(pair)]),
            np.vstack([z, pair]),
            to_second - to_first,
        )
