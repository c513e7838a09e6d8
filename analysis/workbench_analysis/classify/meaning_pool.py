"""Documents that wait for labels, with an encoder's vector beside their n-grams.

A class's score is a ridge regression of membership on both, plus `trust` times the document's
likeness to the class's name. That trust is learnt too, so names that mislead soon cease to count.
The constants were chosen on the bundled `movie-sentences` and `tweets`.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.linear import LinearModel, by_class
from workbench_analysis.classify.pool import Pool, held_columns
from workbench_analysis.classify.targets import Targets, are_sets, memberships
from workbench_analysis.matrices.sparse import Matrix, unit_rows
from workbench_data.progress import Progress

_SAMPLE, _EMPHASIS = 5_000, 0.25
_NOISE, _BIAS_VARIANCE = 1.0, 0.3
_USUAL_TRUST, _TRUST_VARIANCE = 0.15, 0.01
_SLOPE = 5.0
"""From shares of membership to log odds, for each bit that it takes to tell the classes apart."""
_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Frame:
    """Centred coordinates that stretch the directions in which these documents differ most.

    What people label usually lies along those, and a few labels then find it sooner.
    """

    centre: Floats
    axes: Floats

    @classmethod
    def of(cls, vectors: Floats) -> Self:
        sample = unit_rows(vectors[:: len(vectors) // _SAMPLE + 1])
        centred = unit_rows(sample - (centre := sample.mean(axis=0)))
        variances, axes = np.linalg.eigh(centred.T @ centred)
        stretch = (variances.clip(0) + (variances.mean() or 1)) ** _EMPHASIS
        return cls(centre, (axes * stretch).astype(np.float32))

    def placed(self, vectors: Floats) -> Floats:
        return np.asarray(unit_rows((unit_rows(vectors) - self.centre) @ self.axes))

    def directions(self, names: Mapping[str, Floats], placed: Floats) -> dict[str, Floats]:
        """How each name differs from the others, scaled so that scores have a deviation of 1."""
        if len(names) < 2:
            return {}
        vectors = np.array(list(names.values()), np.float32)
        apart = (vectors - vectors.mean(axis=0)) @ self.axes
        spreads = (placed[:: len(placed) // _SAMPLE + 1] @ apart.T).std(axis=0)
        return dict(
            zip(names, apart / np.where(spreads > 0, spreads, np.inf)[:, None], strict=True)
        )


@dataclass(frozen=True)
class MeaningPool(Pool):
    """A model's weights are those of the n-grams, and then those of the vector."""

    vectors: Floats
    directions: Mapping[str, Floats]

    @property
    def named(self) -> Collection[str]:
        return self.directions

    @property
    def points(self) -> Matrix:
        return self.vectors

    def _learn(
        self, rows: Ints, labels: Targets, classes: Sequence[str], progress: Progress
    ) -> LinearModel:
        words, vectors, count = self.matrix[rows], self.vectors[rows], len(classes)
        words = words[:, (held := held_columns(words))]
        blank = np.zeros(vectors.shape[1], np.float32)
        names = np.column_stack([self.directions.get(name, blank) for name in classes])
        wanted, likeness = memberships(labels, count) - 1 / count, vectors @ names
        both = _solved(words, vectors, np.hstack([wanted, likeness]), progress)
        for_wanted, for_likeness = np.hsplit(both, 2)
        trust = (_USUAL_TRUST / _TRUST_VARIANCE + np.vdot(likeness, for_wanted)) / (
            1 / _TRUST_VARIANCE + np.vdot(likeness, for_likeness)
        )
        duals = for_wanted - trust * for_likeness
        slope = _SLOPE * (1 if are_sets(labels) else np.log2(count))
        offset = 1 / count - 1 / 2  # A label of a set has even odds at a half.
        if count == 2 and not are_sets(labels):  # They share a column: the second's lead.
            duals, names = np.diff(duals), np.diff(names)
        weights = np.zeros((self.matrix.shape[1] + len(names), duals.shape[1]), np.float32)
        weights[held] = slope * (words.T @ duals)
        weights[-len(names) :] = slope * (vectors.T @ duals + trust * names)
        return LinearModel(weights, slope * (_BIAS_VARIANCE * duals.sum(axis=0) + offset))

    def scores(self, classifier: Classifier, rows: Ints | None = None) -> Floats:
        model = classifier.model
        assert isinstance(model, LinearModel)
        vectors = self.vectors if rows is None else self.vectors[rows]
        by_meaning = vectors @ model.weights[self.matrix.shape[1] :] + model.bias
        return super().scores(self.of_words(classifier), rows) + by_class(by_meaning)

    def of_words(self, classifier: Classifier) -> Classifier:
        model = classifier.model
        assert isinstance(model, LinearModel)
        weights = model.weights[: self.matrix.shape[1]]
        return replace(classifier, model=LinearModel(weights, np.zeros_like(model.bias)))


def _solved(words: Matrix, vectors: Floats, wanted: Floats, progress: Progress) -> Floats:
    """(WWᵀ + VVᵀ + bias variance + noise · I)⁻¹ · wanted, in time linear in the labels."""

    def product(flat: Floats) -> Floats:
        progress("Training", 0, None)
        duals = flat.reshape(wanted.shape)
        total = words @ (words.T @ duals) + vectors @ (vectors.T @ duals) + _NOISE * duals
        return np.asarray(total + _BIAS_VARIANCE * duals.sum(axis=0)).ravel()

    kernel = LinearOperator((wanted.size, wanted.size), product, dtype=np.float32)
    solution, _ = cg(kernel, wanted.ravel().astype(np.float32), rtol=_TOLERANCE)
    return np.asarray(solution).reshape(wanted.shape)
