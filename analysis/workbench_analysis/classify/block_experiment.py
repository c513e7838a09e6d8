"""Training and testing on more documents than one matrix can hold, a block of them at a time.

Every training document counts, and memory follows the number of features and of documents, and
not that of words. Naive Bayes comes out as it would from one matrix of the same features.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify import learning
from workbench_analysis.classify.balancing import best_offsets
from workbench_analysis.classify.bayes import ClassCounts
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.encoding import (
    Counts,
    FeatureEncoder,
    Frequencies,
    presence,
    sum_by_class,
)
from workbench_analysis.classify.experiment import Fit, Trainer
from workbench_analysis.classify.frequent_ngrams import frequent_ngrams
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.learning import Syllabus
from workbench_analysis.classify.linear import LinearModel, by_class
from workbench_analysis.classify.online import OnlineLogistic
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.shuffled_rows import ShuffledRows
from workbench_analysis.classify.targets import memberships
from workbench_analysis.classify.vocabulary import FeatureBlock
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import each_in_threads, one_ahead
from workbench_data.progress import Stage

T = TypeVar("T")

MOST_FEATURES = 1_000_000
MOST_WEIGHTS = 20_000_000
WORDS_IN_A_PILE = 4_000_000
_SHARE_TO_BALANCE_ON, _MOST_TO_BALANCE_ON = 0.2, 100_000


def most_features(recipe: Recipe, class_count: int) -> int:
    return min(recipe.max_features or MOST_FEATURES, MOST_WEIGHTS // class_count)


@dataclass
class _Totals:
    """Features by classes, with a last column for all the documents."""

    holders: Floats
    occurrences: Floats


@dataclass(frozen=True, kw_only=True)
class BlockExperiment(Trainer):
    read: Callable[[Ints, Stage], Iterator[tuple[slice, TokenStream]]]
    """The words of some rising rows in blocks, each after its place among those rows."""
    lengths: Ints
    """Roughly how many words each row has."""
    extras: Floats
    folder: Path | None = None
    """Where the matrix may wait."""

    def fit(self, rows: Ints) -> Fit:
        recipe, most = self.recipe, most_features(self.recipe, len(self.classes))
        assert recipe.words is not None, "its features are words"

        def read(stage: Stage) -> Iterator[TokenStream]:
            return (words for _, words in self.read(rows, stage))

        index = frequent_ngrams(read, recipe.words, most, self.progress)
        vocabulary, syllabus = (
            FeatureBlock("words", index),
            Syllabus(self.labels[rows], self.classes),
        )
        count = int(self.lengths[rows].sum()) * len(index.levels) // WORDS_IN_A_PILE + 1
        is_binary = recipe.weights.startswith("binary")
        with closing(ShuffledRows(count, recipe.seed, self.folder, is_binary=is_binary)) as piles:
            is_online = recipe.model == "nb-logistic"
            totals = self._totals(vocabulary, rows, piles if is_online else None)
            frequencies = Frequencies(totals.holders[:, -1], totals.occurrences[:, -1], len(rows))
            self.progress("Choosing features", 0, None)
            encoder = FeatureEncoder.of(recipe, [vocabulary], [frequencies], self.extras[rows])
            [chosen] = encoder.chosen
            if is_online:
                model = self._online(encoder, piles, totals.holders[chosen], syllabus)
            else:
                sums = self._sums(vocabulary, encoder, rows, totals)
                model = learning.from_sums(recipe, syllabus, sums[:, :-1], sums[:, -1])
        classifier = self._classifier([vocabulary], encoder, model)
        extras = np.count_nonzero(encoder.standardise(self.extras[rows]))
        nonzero = int(totals.holders[chosen, -1].sum() + extras)
        return Fit(classifier, (len(rows), classifier.columns), nonzero, holders=totals.holders)

    def scores(self, classifier: Classifier, rows: Ints) -> Floats:
        def scored(_: Ints, counts: Counts) -> Floats:
            return classifier.scores(counts)

        parts = self._each(classifier.vocabularies, rows, "Predicting", scored)
        return np.concatenate([np.zeros((0, len(self.classes))), *parts])

    def _each(
        self,
        vocabularies: Sequence[FeatureBlock],
        rows: Ints,
        name: str,
        work: Callable[[Ints, Counts], T],
    ) -> Iterator[T]:
        """What comes of each block's rows and their counts."""

        def counted(block: tuple[slice, TokenStream], check: Callable[[], None]) -> T:
            own, words = rows[block[0]], block[1]
            counts = [each.count(words, lambda *_: check()) for each in vocabularies]
            return work(own, Counts(counts, self.extras[own], np.diff(words.document_bounds)))

        stage = Stage(self.progress, name)
        return each_in_threads(counted, self.read(rows, stage), stage)

    def _by_class(self, matrix: Sparse, rows: Ints) -> Floats:
        members = memberships(self.labels[rows], len(self.classes))
        everyone = np.ones((len(rows), 1), bool)
        return sum_by_class(matrix, np.hstack([members, everyone]), len(self.classes) + 1)

    def _totals(self, vocabulary: FeatureBlock, rows: Ints, piles: ShuffledRows | None) -> _Totals:
        """Meanwhile the counts are dealt into any `piles`."""

        def summed(own: Ints, counts: Counts) -> tuple[Ints, Sparse, Floats, Floats]:
            [matrix] = counts.blocks
            return own, matrix, self._by_class(presence(matrix), own), self._by_class(matrix, own)

        totals = _Totals(*np.zeros((2, len(vocabulary.index), len(self.classes) + 1)))
        for own, matrix, holders, occurrences in self._each(
            [vocabulary], rows, "Counting features", summed
        ):
            totals.holders += holders
            totals.occurrences += occurrences
            if piles:
                piles.deal(own, matrix)
        return totals

    def _sums(
        self, vocabulary: FeatureBlock, encoder: FeatureEncoder, rows: Ints, totals: _Totals
    ) -> Floats:
        """Of the weighted features by class. Unless they are mere counts, it takes another pass."""
        if not (encoder.idf or self.recipe.unit_length or self.recipe.extra):
            counts = totals.holders if self.recipe.weights == "binary" else totals.occurrences
            return np.asarray(counts[encoder.chosen[0]])

        def summed(own: Ints, counts: Counts) -> Floats:
            return self._by_class(encoder.encode(counts), own)

        return np.asarray(sum(self._each([vocabulary], rows, "Weighting features", summed)))

    def _online(
        self, encoder: FeatureEncoder, piles: ShuffledRows, holders: Floats, syllabus: Syllabus
    ) -> LinearModel:
        """The last documents, as they scored before they were learnt, balance the classes."""
        recipe, total, classes = self.recipe, len(syllabus.labels), syllabus.solved_for
        counts = ClassCounts(holders[:, :-1], class_sizes(syllabus.labels, len(self.classes)))
        ratios = learning.ratios_of(recipe, syllabus, counts, holders[:, -1])[:, classes]
        scales = np.vstack([np.sqrt(np.abs(ratios)), np.ones((len(recipe.extra), len(classes)))])
        start, columns = learning.unfitted(syllabus, len(scales))
        scales[:, np.setdiff1d(np.arange(len(classes)), columns)] = 0
        solver, done = OnlineLogistic(start, scales, recipe.c, total), 0
        last = total - min(int(_SHARE_TO_BALANCE_ON * total) + 1, _MOST_TO_BALANCE_ON)
        unseen: list[tuple[Ints, Floats]] = []
        encoded = (
            (own, encoder.encode(Counts([counts], self.extras[own], self.lengths[own])))
            for own, counts in piles
        )
        for own, matrix in one_ahead(encoded):
            matrix = matrix.astype(np.float32, copy=False)
            steps = len(own) // solver.documents_in_a_step + 1
            for some in np.array_split(np.arange(len(own)), steps) if len(own) else ():
                self.progress("Training", done, total)
                members = memberships(self.labels[own[some]], len(self.classes))[:, classes]
                scores = solver.step(matrix[some[0] : some[-1] + 1], members)
                if (done := done + len(some)) > last:
                    unseen.append((own[some], scores))
        if not learning.moves_biases(recipe, syllabus):
            return solver.model
        rows, scores = map(np.concatenate, zip(*unseen, strict=True))
        weights = syllabus.class_weights(recipe) if recipe.class_weights else None
        return solver.model.shifted(best_offsets(by_class(scores), self.labels[rows], weights))
