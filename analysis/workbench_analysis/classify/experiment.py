"""Training, tuning and testing over one set of labelled documents.

N-grams are counted once for all the documents, which involves no choice. Every choice (the
vocabulary, IDF, SVD, class frequencies, weights) is then made from the training rows alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.encoding import Counts, FeatureEncoder
from workbench_analysis.classify.learning import learn, predictions_over
from workbench_analysis.classify.recipe import GRIDS, Recipe
from workbench_analysis.classify.vocabulary import FeatureBlock, learn_vocabularies
from workbench_analysis.matrices.sparse import Matrix
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

MOST_WEIGHTS = 100_000_000


class Fit(NamedTuple):
    classifier: Classifier
    shape: tuple[int, int]
    """Of the training matrix."""
    nonzero: int


@dataclass(frozen=True)
class Experiment:
    recipe: Recipe
    classes: Sequence[str]
    labels: Ints
    vocabularies: Sequence[FeatureBlock]
    counts: Counts
    progress: Progress = silent

    @classmethod
    def over(
        cls,
        recipe: Recipe,
        words: TokenStream,
        extras: Floats,
        labels: Ints,
        classes: Sequence[str],
        progress: Progress = silent,
    ) -> Self:
        vocabularies, blocks = learn_vocabularies(recipe, words, progress)
        ngrams = sum(block.shape[1] for block in blocks)
        if ngrams * len(classes) > MOST_WEIGHTS:
            raise WorkbenchError(
                f"{ngrams:,} n-grams for {len(classes):,} classes pass the limit of "
                f"{MOST_WEIGHTS:,} weights.",
                "Use fewer orders (--ngrams 1, --char-ngrams none), or merge classes with --map.",
            )
        return cls(recipe, classes, labels, vocabularies, Counts(blocks, extras), progress)

    def reporting_as(self, stage: str) -> Self:
        """This experiment with a heading on each stage that it reports."""
        report = self.progress
        return replace(self, progress=lambda step, *rest: report(f"{stage}: {step.lower()}", *rest))

    def fit(self, rows: Ints) -> Fit:
        encoder, matrix = self._encode(rows)
        model = learn(self.recipe, matrix, self.labels[rows], len(self.classes), self.progress)
        nonzero = np.count_nonzero(matrix if isinstance(matrix, np.ndarray) else matrix.data)
        classifier = Classifier(self.classes, self.vocabularies, encoder, model)
        return Fit(classifier, matrix.shape, int(nonzero))

    def probabilities(self, classifier: Classifier, rows: Ints) -> Floats:
        return classifier.probabilities(self.counts.take(rows), self.progress)

    def sweep(self, values: Sequence[float], train: Ints, held_out: Ints) -> Ints:
        """Values by held-out rows: the class predicted at each value of the model's parameter."""
        encoder, matrix = self._encode(train)
        queries = encoder.encode(self.counts.take(held_out))
        labels, class_count = self.labels[train], len(self.classes)
        predictions = predictions_over(
            values, self.recipe, matrix, labels, class_count, queries, self.progress
        )
        return np.array(list(predictions))

    def tuned(self, train: Ints, dev: Ints) -> Self:
        """This experiment with the first value of its parameter that does best on `dev`."""
        if self.recipe.parameter is None:
            return self
        values = GRIDS[self.recipe.parameter]
        best = (self.sweep(values, train, dev) == self.labels[dev]).sum(axis=1).argmax()
        return replace(self, recipe=self.recipe.with_parameter(values[best]))

    def _encode(self, rows: Ints) -> tuple[FeatureEncoder, Matrix]:
        self.progress("Weighting features", 0, None)
        seen = np.arange(len(self.labels)) if self.recipe.fit_on_all else rows
        # Even when the text of every document is seen, the labels of held-out ones are not.
        labels = np.where(np.isin(seen, rows), self.labels[seen], -1)
        counts, class_count = self.counts.take(seen), len(self.classes)
        encoder, matrix = FeatureEncoder.fit(
            self.recipe, self.vocabularies, counts, labels, class_count, self.progress
        )
        return encoder, matrix[rows] if self.recipe.fit_on_all else matrix


def without_unused(classifiers: Sequence[Classifier]) -> list[Classifier]:
    """Classifiers of one experiment, their shared vocabularies cut to what any of them uses."""
    narrowed = [
        vocabulary.keep(np.logical_or.reduce([c.encoder.chosen[block] for c in classifiers]))
        for block, vocabulary in enumerate(classifiers[0].vocabularies)
    ]
    vocabularies, kept = [each for each, _ in narrowed], [mask for _, mask in narrowed]
    return [classifier.narrowed(vocabularies, kept) for classifier in classifiers]
