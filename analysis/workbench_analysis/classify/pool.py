"""Documents that wait for labels. Their features are made once, and each new model reuses them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.classifier import FEWEST_TO_CALIBRATE, Classifier
from workbench_analysis.classify.decision import Decision
from workbench_analysis.classify.encoding import Counts, FeatureEncoder
from workbench_analysis.classify.learning import Lesson, learn
from workbench_analysis.classify.linear import LinearModel, by_class
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_analysis.classify.vocabulary import FeatureBlock, learn_vocabularies
from workbench_analysis.matrices.sparse import Matrix
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent

_FOLDS, _ENOUGH_TO_CALIBRATE = 4, 200


@dataclass(frozen=True)
class Pool:
    """Only `of_ngrams` knows what a feature is. No label goes into the features."""

    vocabularies: Sequence[FeatureBlock]
    encoder: FeatureEncoder
    matrix: Matrix

    @classmethod
    def of_ngrams(cls, recipe: Recipe, words: TokenStream, progress: Progress = silent) -> Self:
        # What only one document holds can teach nothing about another.
        words_recur = len(words) > 2 * np.count_nonzero(words.counts())
        recipe = replace(recipe, min_documents=2 if words_recur and words.document_count > 9 else 1)
        vocabularies, blocks = learn_vocabularies(recipe, words, progress)
        progress("Weighting features", 0, None)
        counts = Counts(blocks, np.zeros((words.document_count, 0)), np.diff(words.document_bounds))
        no_labels = np.zeros(0, np.int64)
        return cls(vocabularies, *FeatureEncoder.fit(recipe, vocabularies, counts, no_labels, 0))

    @property
    def named(self) -> Collection[str]:
        """The classes that it can suggest before any document has them."""
        return ()

    @property
    def points(self) -> Matrix:
        """Rows whose products say how alike two documents are."""
        return self.matrix

    def of_words(self, classifier: Classifier) -> Classifier:
        """The part of a classifier that can be traced to a text's words."""
        return classifier

    def fit(
        self, rows: Ints, labels: Targets, classes: Sequence[str], progress: Progress = silent
    ) -> Classifier:
        """A classifier that is not yet calibrated."""
        model = self._learn(rows, labels, classes, progress)
        decision = Decision.at_even_odds(len(classes)) if are_sets(labels) else Decision()
        return Classifier(classes, self.vocabularies, self.encoder, model, decision=decision)

    def _learn(
        self, rows: Ints, labels: Targets, classes: Sequence[str], progress: Progress
    ) -> LinearModel:
        matrix = self.matrix[rows]
        narrow = Lesson(matrix[:, (held := held_columns(matrix))], labels, classes)
        model = learn(self.encoder.recipe, narrow, progress)
        assert isinstance(model, LinearModel)
        weights = np.zeros((matrix.shape[1], model.weights.shape[1]), model.weights.dtype)
        weights[held] = model.weights
        return replace(model, weights=weights)

    def calibrated(
        self, classifier: Classifier, rows: Ints, labels: Targets, progress: Progress = silent
    ) -> Classifier:
        """On folds of the rows that it learnt from, each scored by a model of the others."""
        if len(rows) < FEWEST_TO_CALIBRATE:
            return classifier
        folds = np.arange(len(rows)) % _FOLDS
        if not are_sets(labels):  # One document of each class is never held out.
            folds[np.unique(labels, return_index=True)[1]] = -1
        scores, truths = [], []
        for fold in range(min(-(-_ENOUGH_TO_CALIBRATE * _FOLDS // len(rows)), _FOLDS)):
            if (is_held := folds == fold).any():
                other = self.fit(rows[~is_held], labels[~is_held], classifier.classes, progress)
                scores.append(self.scores(other, rows[is_held]))
                truths.append(labels[is_held])
        return (
            classifier.settled_on(np.vstack(scores), np.concatenate(truths))
            if scores
            else classifier
        )

    def scores(self, classifier: Classifier, rows: Ints | None = None) -> Floats:
        """In single precision: scipy would copy the pool to double, with every thread stopped."""
        matrix, model = self.matrix if rows is None else self.matrix[rows], classifier.model
        assert isinstance(model, LinearModel)
        return by_class(matrix @ model.weights + model.bias)


def held_columns(matrix: Matrix) -> Ints:
    """A few documents hold few of the features, so a solver is given only those, and never none."""
    is_held = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
    is_held[0] = True
    return np.flatnonzero(is_held)
