"""Why a classifier says what it does of one text: exact contributions, traced onto its tokens."""

from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.calibration import Temperature
from workbench_analysis.classify.candidates import Candidates, Contest
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.label_sets import without
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.targets import Targets
from workbench_analysis.stream import TokenStream

_ABSENCE = -1
"""What one of several labels is weighed against."""


@dataclass(frozen=True)
class Explanation:
    """The lead of one class over another: bias + absent + Σ contributions.

    A feature's contribution is shared equally among its occurrences, and an occurrence's among
    its words or characters, so `word_contributions` sums to that of the n-grams. kNN has no
    weights, and all of these are zero for it. Calibration multiplies every term by `scale`, so
    that the lead is the log odds of the two classes' probabilities. Among several labels, it is
    the lead of one label over its own absence. For Delta it is how much nearer the text is to the
    one class than to the other, and calibration has no part in it.
    """

    probabilities: Floats
    said: Targets
    """The one class, or for each label whether it is said."""
    answer: str
    confidence: float
    towards: int
    against: int
    sides: tuple[str, str]
    """The names of `towards` and `against`."""
    bias: float
    absent: float
    """Bernoulli Naive Bayes and Delta: the evidence of the features that the text lacks."""
    features: Ints
    values: Floats
    weights: Floats
    word_contributions: Floats
    known: Bools
    """Whether each word is itself a feature or, with no word features, lies under one."""
    scale: float = 1.0
    contest: Contest | None = None
    """Delta's working, for all its words."""

    @property
    def probability(self) -> float:
        """Of the class or label that it is towards."""
        return float(self.probabilities[self.towards])

    @property
    def contributions(self) -> Floats:
        return self.values * self.weights

    @property
    def score(self) -> float:
        return self.bias + self.absent + float(self.contributions.sum())


class Explainer:
    """Explains one text after another, keeping the weights of the last pair of classes."""

    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self._last: tuple[tuple[int, int], LinearModel] | None = None

    def explain(self, words: TokenStream, extras: Floats, label: int | None = None) -> Explanation:
        """The predicted class against `label` if that is another, else against the runner-up.

        Among several labels, `label` or else the likeliest.
        """
        classifier, encoder = self.classifier, self.classifier.encoder
        counts = classifier.count(words, extras)
        scores = classifier.scores(counts)
        probabilities, calibration = classifier.probabilities_from(scores), classifier.calibration
        scale = np.mean(calibration.factors(scores)) if isinstance(calibration, Temperature) else 1
        [answer], [confidence] = classifier.answers(probabilities)
        said, probabilities = classifier.decision.said(probabilities)[0], probabilities[0]
        towards, against = self._pair(probabilities, said, label)
        name = classifier.classes[towards]
        sides = name, without(name) if against == _ABSENCE else classifier.classes[against]
        verdict = probabilities, said, answer, float(confidence), towards, against, sides

        vector = encoder.weigh(counts)
        if isinstance(classifier.model, Candidates):
            contest = classifier.model.contest(vector, len(words), towards, against)
            held, lacking = np.flatnonzero(contest.counts), contest.pulls[contest.counts == 0]
            times, pulls = contest.counts[held], contest.pulls[held]
            return Explanation(
                *verdict, 0.0, float(lacking.sum()), held, times, pulls / times,
                *self._trace(words, held, pulls), contest=contest,
            )  # fmt: skip
        model = self._contrast(towards, against)
        extra_features = np.arange(encoder.feature_count, len(model.weights))
        features = np.concatenate([vector.indices, extra_features])
        values = np.concatenate([vector.data, encoder.standardise(extras)[0]])
        weights = scale * model.weights[features, 0]
        absent = 0 if model.absent is None else model.absent.sum() - model.absent[features].sum()
        shares, known = self._trace(words, features, values * weights)
        bias, absent = float(scale * model.bias[0]), float(scale * absent)
        return Explanation(
            *verdict, bias, absent, features, values, weights, shares, known, float(scale)
        )

    def weights(self, why: Explanation) -> Floats:
        """Of every feature, for the same two sides, before calibration."""
        return self._contrast(why.towards, why.against).weights[:, 0]

    def _pair(self, probabilities: Floats, said: Targets, label: int | None) -> tuple[int, int]:
        ranked = np.argsort(-probabilities, kind="stable").tolist()
        wanted = ranked if label is None else [label, *ranked]
        if self.classifier.decision.several:
            return wanted[0], _ABSENCE
        return int(said), next(code for code in wanted if code != said)

    def _contrast(self, towards: int, against: int) -> LinearModel:
        last, classifier = self._last, self.classifier
        if last and last[0] == (towards, against):
            return last[1]
        if not isinstance(classifier.model, LinearModel):
            width = classifier.encoder.feature_count + len(classifier.recipe.extra)
            model = LinearModel(np.zeros((width, 1)), np.zeros(1))
        elif against == _ABSENCE:
            model = classifier.over_features(classifier.log_odds([towards]))
        else:
            model = classifier.over_features(classifier.model.contrast(towards, against))
        self._last = ((towards, against), model)
        return model

    def _trace(
        self, words: TokenStream, features: Ints, contributions: Floats
    ) -> tuple[Floats, Bools]:
        encoder, order = self.classifier.encoder, np.argsort(features)
        shares, known = np.zeros(len(words)), np.full(len(words), encoder.dimensions > 0)
        for block, vocabulary in enumerate(self.classifier.vocabularies):
            for trace in vocabulary.trace(words):
                places = encoder.places[block][trace.columns]
                positions, wanted = trace.positions[places >= 0], places[places >= 0]
                rows = order[np.searchsorted(features[order], wanted + encoder.bounds[block])]
                covered = np.bincount(rows)[rows]
                shares += np.bincount(positions, contributions[rows] / covered, len(words))
                known[positions] |= block == 0
        return shares, known


def weightiest_passages(contributions: Floats, width: int, count: int) -> list[int]:
    """Where the non-overlapping runs of `width` tokens with the largest net weight begin."""
    width = max(min(width, len(contributions)), 1)
    totals = np.concatenate([[0], np.cumsum(contributions)])
    weights = np.abs(totals[width:] - totals[:-width])
    starts: list[int] = []
    while len(starts) < count and weights.max(initial=0) > 0:
        starts.append(int(weights.argmax()))
        weights[max(starts[-1] - width + 1, 0) : starts[-1] + width] = 0
    return starts
