"""Training, tuning and testing over one set of labelled documents.

N-grams are counted once for all the documents, which involves no choice. Every choice (the
vocabulary, IDF, SVD, class frequencies, weights) is then made from the training rows alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.blending import learn_blends
from workbench_analysis.classify.calibration import Sigmoids
from workbench_analysis.classify.classifier import Classifier, Learnt
from workbench_analysis.classify.decision import Decision
from workbench_analysis.classify.encoding import Counts, FeatureEncoder
from workbench_analysis.classify.learners import GRIDS
from workbench_analysis.classify.learning import Lesson, learn, scores_over
from workbench_analysis.classify.ngram_index import NgramIndex
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Aim, Targets, achieved, are_sets, memberships
from workbench_analysis.classify.vocabulary import FeatureBlock, learn_vocabularies
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

if TYPE_CHECKING:
    from workbench_analysis.neural.fine_tuning import Check

MOST_WEIGHTS = 100_000_000


class Fit(NamedTuple):
    classifier: Classifier
    shape: tuple[int, int]
    """Of the training matrix."""
    nonzero: int
    checks: Sequence["Check"] = ()
    """How fine-tuning went."""
    holders: Floats | None = None
    """If they were counted: the documents that hold each n-gram, in each class and then in all."""


@dataclass(frozen=True, kw_only=True)
class Trainer(ABC):
    """Fits a recipe to some rows of the labelled documents, and scores others."""

    recipe: Recipe
    classes: Sequence[str]
    labels: Targets
    progress: Progress = silent

    @abstractmethod
    def fit(self, rows: Ints) -> Fit:
        """A classifier that is not yet calibrated."""

    @abstractmethod
    def scores(self, classifier: Classifier, rows: Ints) -> Floats: ...

    def probabilities(self, classifier: Classifier, rows: Ints) -> Floats:
        return classifier.probabilities_from(self.scores(classifier, rows))

    def reporting_as(self, stage: str) -> Self:
        """With a heading on each stage that it reports."""
        report = self.progress
        return replace(self, progress=lambda step, *rest: report(f"{stage}: {step.lower()}", *rest))

    def _classifier(
        self, vocabularies: Sequence[FeatureBlock], encoder: FeatureEncoder, model: Learnt
    ) -> Classifier:
        classifier = Classifier(self.classes, vocabularies, encoder, model)
        if are_sets(self.labels):
            return replace(classifier, decision=Decision.at_even_odds(len(self.classes)))
        return classifier


@dataclass(frozen=True, kw_only=True)
class Experiment(Trainer):
    """With the counts of all the documents in memory, which suits every kind of model."""

    vocabularies: Sequence[FeatureBlock]
    counts: Counts

    @classmethod
    def over(
        cls,
        recipe: Recipe,
        words: TokenStream,
        extras: Floats,
        labels: Targets,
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
        counts = Counts(blocks, extras, np.diff(words.document_bounds))
        return cls(
            recipe=recipe,
            classes=classes,
            labels=labels,
            vocabularies=vocabularies,
            counts=counts,
            progress=progress,
        )

    def fit(self, rows: Ints) -> Fit:
        encoder, lesson = self._encode(rows)
        if lesson.dimensions:
            return self._fit(encoder, learn_blends([self.recipe], lesson, self.progress)[0], lesson)
        return self._fit(encoder, learn(self.recipe, lesson, self.progress), lesson)

    def _fit(self, encoder: FeatureEncoder, model: Learnt, lesson: Lesson) -> Fit:
        matrix = lesson.matrix
        nonzero = np.count_nonzero(matrix if isinstance(matrix, np.ndarray) else matrix.data)
        return Fit(self._classifier(self.vocabularies, encoder, model), matrix.shape, int(nonzero))

    def scores(self, classifier: Classifier, rows: Ints) -> Floats:
        return classifier.scores(self.counts.take(rows), self.progress)

    def sweep(self, values: Sequence[float], train: Ints, held_out: Ints) -> list[Targets]:
        """What is said of the held-out rows at each value of the model's parameter.

        Sets of labels have their thresholds chosen on those same rows.
        """
        if self.recipe.learner.is_delta:  # Its parameter chooses the features themselves.
            each = (replace(self, recipe=self.recipe.with_parameter(value)) for value in values)
            return [self.scores(e.fit(train).classifier, held_out).argmax(axis=1) for e in each]
        encoder, lesson = self._encode(train)
        queries, labels = encoder.encode(self.counts.take(held_out)), self.labels[held_out]

        def said(scores: Floats) -> Targets:
            if not are_sets(labels):
                return np.asarray(scores.argmax(axis=1))
            probabilities = Sigmoids.fit(scores, labels).probabilities(scores)
            return Decision.for_sets(probabilities, labels).said(probabilities)

        if lesson.dimensions:
            blends = learn_blends(
                list(map(self.recipe.with_parameter, values)), lesson, self.progress
            )
            return [said(model.scores(queries)) for model in blends]
        return list(map(said, scores_over(values, self.recipe, lesson, queries, self.progress)))

    def stopping_on(self, dev: Ints) -> Self:
        """For an experiment that learns until it does no better on these rows."""
        return self

    def tuned(self, train: Ints, dev: Ints, aim: Aim) -> Self:
        """This experiment with the first value of its parameter that does best on `dev`."""
        if self.recipe.parameter is None:
            return self
        values, labels = GRIDS[self.recipe.parameter], self.labels[dev]
        figures = [
            achieved(aim, labels, said, len(self.classes))
            for said in self.sweep(values, train, dev)
        ]
        return replace(self, recipe=self.recipe.with_parameter(values[np.argmax(figures)]))

    def _encode(self, rows: Ints) -> tuple[FeatureEncoder, Lesson]:
        self.progress("Weighting features", 0, None)
        seen = np.arange(len(self.labels)) if self.recipe.fit_on_all else rows
        counts, class_count = self.counts.take(seen), len(self.classes)
        # Even when the text of every document is seen, the labels of held-out ones are not.
        known = memberships(self.labels[seen], class_count) & np.isin(seen, rows)[:, None]
        encoder, matrix = FeatureEncoder.fit(
            self.recipe, self.vocabularies, counts, known, class_count, self.progress
        )
        matrix = matrix[rows] if self.recipe.fit_on_all else matrix
        return encoder, Lesson(matrix, self.labels[rows], self.classes, encoder.dimensions)


def _over_one_vocabulary(classifiers: Sequence[Classifier]) -> Sequence[Classifier]:
    """A fit in blocks has one of its own."""
    first = classifiers[0].vocabularies
    if all(each.vocabularies is first for each in classifiers):
        return classifiers
    index, places = NgramIndex.united([each.vocabularies[0].index for each in classifiers])
    shared, widened = [replace(first[0], index=index)], []
    for classifier, columns in zip(classifiers, places, strict=True):
        chosen = np.zeros(len(index), bool)
        chosen[columns] = classifier.encoder.chosen[0]
        encoder = replace(classifier.encoder, chosen=[chosen])
        widened.append(replace(classifier, vocabularies=shared, encoder=encoder))
    return widened


def without_unused(classifiers: Sequence[Classifier]) -> list[Classifier]:
    """Classifiers of one experiment, their shared vocabularies cut to what any of them uses."""
    classifiers = _over_one_vocabulary(classifiers)
    narrowed = [
        vocabulary.keep(np.logical_or.reduce([c.encoder.chosen[block] for c in classifiers]))
        for block, vocabulary in enumerate(classifiers[0].vocabularies)
    ]
    vocabularies, kept = [each for each, _ in narrowed], [mask for _, mask in narrowed]
    return [classifier.narrowed(vocabularies, kept) for classifier in classifiers]
