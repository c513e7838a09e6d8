"""An experiment in which the encoder learns too, so that each fit has a network of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.blending import blended, learn_part
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.encoding import spread_of
from workbench_analysis.classify.experiment import Experiment, Fit
from workbench_analysis.classify.learning import Lesson
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.targets import are_sets, memberships
from workbench_analysis.neural.adapters import Tuned
from workbench_analysis.neural.fine_tuning import Head, Labelled, Schedule, fine_tune
from workbench_analysis.neural.network import Network

_FOR_THE_FIRST_HEAD = 800


@dataclass(frozen=True, kw_only=True)
class FineTuning(Experiment):
    network: Network
    texts: Sequence[str]
    dev: Ints | None = None
    """The rows that say when to stop, which no fit learns from."""
    _last: list[tuple[Tuned, Network, dict[int, Floats]]] = field(default_factory=list)
    """The newest fit's network, and its vector for each row that it has read."""

    def stopping_on(self, dev: Ints) -> Self:
        return replace(self, dev=dev)

    def fit(self, rows: Ints) -> Fit:
        recipe, several = self.recipe, are_sets(self.labels)
        assert self.dev is not None, "it has been told when to stop"
        rows, dev = np.setdiff1d(rows, self.dev), self.dev
        encoder, lesson = self._encode(rows)
        words = learn_part(recipe.of_its_words(len(rows), several=several), lesson, self.progress)
        tuned, head, checks = fine_tune(
            self.network,
            self._first_head(rows),
            self._labelled(rows),
            self._labelled(dev),
            Schedule(recipe.epochs, recipe.learning_rate, recipe.seed),
            self.progress,
            several=several,
        )
        meaning = LinearModel(head.weights, head.bias)
        opinions = (
            words.scores(encoder.encode(self.counts.take(dev))),
            meaning.scores((self._vectors(tuned, dev) - head.means) / head.scale),
        )
        model = blended(recipe, lesson, (words, meaning), np.stack(opinions, -1), self.labels[dev])
        means = np.append(encoder.means, head.means)
        scales = np.append(encoder.scales, np.full(len(head.means), head.scale))
        fit = self._fit(replace(encoder, means=means, scales=scales), model, lesson)
        shape = len(rows), len(model.weights)
        nonzero = fit.nonzero + len(rows) * len(head.means)
        return Fit(replace(fit.classifier, tuned=tuned), shape, nonzero, checks)

    def scores(self, classifier: Classifier, rows: Ints) -> Floats:
        counts = self.counts.take(rows).beside(self._vectors(classifier.tuned, rows))
        return classifier.scores(counts)

    @property
    def _strata(self) -> Ints:
        return self.labels.argmax(axis=1) if are_sets(self.labels) else self.labels

    def _labelled(self, rows: Ints) -> Labelled:
        members = memberships(self.labels[rows], len(self.classes))
        return Labelled([self.texts[row] for row in rows], members)

    def _first_head(self, rows: Ints) -> Head:
        """Fitted to the encoder as it is. A random one would spoil what the encoder knows."""
        rows = np.random.default_rng(self.recipe.seed).permutation(rows)
        one_of_each = rows[np.unique(self._strata[rows], return_index=True)[1]]
        rows = np.union1d(rows[:_FOR_THE_FIRST_HEAD], one_of_each)
        vectors = self._vectors({}, rows)
        means, scale = vectors.mean(axis=0), spread_of(vectors)
        lesson = Lesson((vectors - means) / scale, self.labels[rows], self.classes)
        model = learn_part(self.recipe.of_its_vector(), lesson, self.progress)
        return Head(means, scale, model.weights, model.bias)

    def _vectors(self, tuned: Tuned, rows: Ints) -> Floats:
        if not (self._last and self._last[0][0] is tuned):
            self._last[:] = [(tuned, self.network.with_weights(tuned), {})]
        [(_, network, known)] = self._last
        new = [row for row in rows.tolist() if row not in known]
        made = network.passages([self.texts[row] for row in new], self.progress).by_document()
        known |= dict(zip(new, made, strict=True))
        return np.array([known[row] for row in rows.tolist()]).reshape(-1, network.dimensions)
