"""Burrows's Delta: how far apart two texts are in their rates of the most frequent words.

rate = a word's count / the text's words
z = (rate − mean) / standard deviation, both over some reference texts
Delta = the mean over the words of |z − z′|, and cosine Delta = 1 − cos(z, z′)
"""

from typing import Literal, NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints

Distance = Literal["burrows", "cosine"]

NAMES: dict[Distance, str] = {"burrows": "Burrows's Delta", "cosine": "cosine Delta"}
USUAL_WORDS, MOST_WORDS = 150, 5_000
RELIABLE_LENGTH = 2_000
"""In a text of fewer words, chance has too much say in their rates."""


class Norms(NamedTuple):
    """Each word's mean rate in the reference texts, and its sample standard deviation."""

    means: Floats
    spreads: Floats

    @classmethod
    def of(cls, rates: Floats) -> Self:
        varies = np.ptp(rates, axis=0) > 0  # Rounding would give equal rates a tiny spread.
        return cls(rates.mean(axis=0), rates.std(axis=0, ddof=min(len(rates) - 1, 1)) * varies)

    def z_scores(self, rates: Floats) -> Floats:
        """0 for a word whose rate is the same in all the reference texts."""
        return np.asarray((rates - self.means) / np.where(self.spreads > 0, self.spreads, np.inf))

    def rates(self, z: Floats) -> Floats:
        return np.asarray((self.means + z * self.spreads).round(15).clip(0))


def survive_culling(holders: Ints, texts: int, culling: float) -> Bools:
    """Which words are in at least `culling` per cent of the texts."""
    return np.asarray(100 * holders >= culling * texts)


def terms(z: Floats, other: Floats, distance: Distance) -> Floats:
    """What each word adds to the Delta between texts. The words are the last axis."""
    if distance == "cosine":
        # Half the squared distance of unit vectors is 1 − cos, and no word's part is negative.
        return np.asarray(np.square(_direction(z) - _direction(other)) / 2)
    return np.asarray(np.abs(z - other) / z.shape[-1])


def deltas(z: Floats, others: Floats, distance: Distance) -> Floats:
    """Texts by other texts."""
    return np.column_stack([terms(z, other, distance).sum(axis=1) for other in others])


def _direction(z: Floats) -> Floats:
    length = np.linalg.norm(z, axis=-1, keepdims=True)
    return np.asarray(z / np.where(length > 0, length, 1))
