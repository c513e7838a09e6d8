"""A trained classifier: everything between a document's words and its class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints, owners
from workbench_analysis.classify.calibration import (
    Calibration,
    Sigmoids,
    Temperature,
    calibration_of,
)
from workbench_analysis.classify.candidates import Candidates
from workbench_analysis.classify.decision import Decision
from workbench_analysis.classify.encoding import Counts, FeatureEncoder
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.label_sets import without
from workbench_analysis.classify.linear import LinearModel, sigmoid, softmax
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets, names_of
from workbench_analysis.classify.vocabulary import FeatureBlock
from workbench_analysis.matrices.sparse import Matrix
from workbench_analysis.stream import TokenStream
from workbench_analysis.stylometry.delta import Norms
from workbench_data.progress import Progress, silent

Arrays = Mapping[str, NDArray[Any]]
Learnt = LinearModel | Voters | Candidates

FEWEST_TO_CALIBRATE = 30
NO_LABEL = "(none)"
TUNED = "tuned."
"""Before the name of each array that fine-tuning made."""


class Answers(NamedTuple):
    """What a classifier says of some documents."""

    labels: list[str]
    """Several labels of one document are a JSON list."""
    confidence: Floats


class Classified(NamedTuple):
    probabilities: Floats
    blind: int
    """How many of the texts hold no known feature."""
    scores: Floats
    """Before calibration."""
    lengths: Ints


@dataclass(frozen=True)
class Classifier:
    classes: Sequence[str]
    vocabularies: Sequence[FeatureBlock]
    encoder: FeatureEncoder
    model: Learnt
    calibration: Calibration | None = None
    """None leaves the model's own probabilities, as a textbook gives them."""
    decision: Decision = field(default_factory=Decision)
    all_labels: Sequence[str] = ()
    """If it is of one label, all those that it was learnt with."""
    tuned: Arrays = field(default_factory=dict)
    """What fine-tuning changed in its network."""

    @property
    def recipe(self) -> Recipe:
        return self.encoder.recipe

    def count(self, words: TokenStream, extras: Floats, progress: Progress = silent) -> Counts:
        blocks = [each.count(words, progress) for each in self.vocabularies]
        return Counts(blocks, extras, np.diff(words.document_bounds))

    def scores(self, counts: Counts, progress: Progress = silent) -> Floats:
        """Documents by classes, before calibration."""
        if isinstance(self.model, Voters):
            return self.model.scores(self.encoder.encode(counts), progress)
        if isinstance(self.model, Candidates):
            return self.model.scores(self.encoder.encode(counts))
        return self.model.scores(self.encoder.encode_to_multiply(counts))

    def classify(self, counts: Counts) -> Classified:
        scores, blind = self.scores(counts), self.encoder.featureless(counts)
        return Classified(self.probabilities_from(scores), blind, scores, counts.lengths)

    def probabilities(self, counts: Counts, progress: Progress = silent) -> Floats:
        """Documents by classes."""
        return self.probabilities_from(self.scores(counts, progress))

    def probabilities_from(self, scores: Floats) -> Floats:
        if self.calibration is not None:
            return self.calibration.probabilities(scores)
        if isinstance(self.model, Voters):
            return scores
        return sigmoid(scores) if self.decision.several else softmax(scores)

    def decided(self, probabilities: Floats) -> tuple[Targets, Floats]:
        """What it says of each document, and how sure it is."""
        said = self.decision.said(probabilities)
        return said, self.decision.confidence(probabilities, said)

    def answers(self, probabilities: Floats) -> Answers:
        said, confidence = self.decided(probabilities)
        return Answers(names_of(said, self.classes), confidence)

    def settled_on(self, scores: Floats, labels: Targets) -> Self:
        """Calibrated, and for sets of labels with thresholds, by some held-out documents."""
        if len(labels) < FEWEST_TO_CALIBRATE:
            return self
        settled = self
        if self.recipe.calibrated:
            kind = Sigmoids if self.decision.several else Temperature
            settled = replace(self, calibration=kind.fit(scores, labels))
        if not self.decision.several:
            return settled
        decision = Decision.for_sets(settled.probabilities_from(scores), labels)
        return replace(settled, decision=decision)

    def with_thresholds(self, thresholds: Mapping[str, float]) -> Self:
        """Those that a user chose, by class. Any of a class that it lacks is passed over."""
        known = enumerate(self.classes)
        fixed = {code: thresholds[name] for code, name in known if name in thresholds}
        return replace(self, decision=replace(self.decision, fixed=fixed))

    def over_features(self, model: LinearModel) -> LinearModel:
        """A model with its weights taken back through any projection, onto the n-grams."""
        projection = self.encoder.projection
        if projection is None:
            return model
        projected, extra = np.split(model.weights, [projection.shape[1]])
        return replace(model, weights=np.vstack([projection @ projected, extra]))

    def class_weights(self, label: int) -> Floats:
        """How strongly each feature speaks for a class: log-odds, coefficient or mean z-score."""
        if isinstance(self.model, Candidates):
            return np.asarray(self.model.profiles[label])
        if self.decision.several:
            return self.over_features(self.log_odds([label])).weights[:, 0]
        model = self._linear
        if self.recipe.learner.is_naive_bayes or len(self.classes) == 2:
            return self.over_features(model.contrast(label)).weights[:, 0]
        return self.over_features(LinearModel(model.weights[:, [label]], model.bias)).weights[:, 0]

    def log_odds(self, labels: list[int]) -> LinearModel:
        """For some of several labels, the model whose sigmoids are their probabilities."""
        model, curves = self._linear, self.calibration
        slopes, offsets = curves.numbers[:, labels] if isinstance(curves, Sigmoids) else (1.0, 0.0)
        return LinearModel(slopes * model.weights[:, labels], slopes * model.bias[labels] + offsets)

    def for_label(self, label: int) -> Self:
        """One of several labels against its absence."""
        name, threshold = self.classes[label], float(self.decision.thresholds[label])
        return replace(
            self,
            classes=[without(name), name],
            model=self.log_odds([label]),
            calibration=None,
            all_labels=self.classes,
            decision=Decision(fixed={1: threshold}),
        )

    def log_probabilities(self, label: int) -> Floats:
        """Naive Bayes's log P(feature | class)."""
        return self._linear.weights[:, label]

    @property
    def theta(self) -> Floats:
        """Columns of `design_matrix` by classes."""
        if not self.decision.several:
            return self._linear.theta
        model = self.log_odds(list(range(len(self.classes))))
        return np.vstack([model.bias, model.weights])

    def design_matrix(self, counts: Counts) -> Matrix:
        """X: what the model sees of each document, after a 1 for the bias."""
        matrix = self.encoder.encode(counts)
        ones = np.ones((matrix.shape[0], 1), matrix.dtype)
        if isinstance(matrix, np.ndarray):
            return np.hstack([ones, matrix])
        return sparse.hstack([sparse.csr_array(ones), matrix], format="csr").sorted_indices()

    def describe_columns(self, columns: Ints) -> list[tuple[str, str]]:
        """The name and kind of some columns of X."""
        bias, projection = ("bias", "bias"), self.encoder.projection
        if projection is None:
            features = np.unique(columns[columns > 0])
            named = dict(zip(features.tolist(), self.describe(features - 1), strict=True))
            return [named.get(column, bias) for column in columns.tolist()]
        if self.recipe.class_frequencies:
            own = [(f"sum({name})", "class frequency") for name in self.all_labels or self.classes]
        else:
            own = [(f"svd({number + 1})", "dimension") for number in range(projection.shape[1])]
        every = [bias, *own, *((f"extra({name})", "extra") for name in self.recipe.extra)]
        return [every[column] for column in columns.tolist()]

    @property
    def _linear(self) -> LinearModel:
        assert isinstance(self.model, LinearModel), "kNN and Delta have no weights"
        return self.model

    @property
    def candidates(self) -> Candidates:
        assert isinstance(self.model, Candidates), "only Delta has them"
        return self.model

    @property
    def columns(self) -> int:
        """How many numbers its model sees of a document."""
        encoder = self.encoder
        own = encoder.feature_count if encoder.projection is None else encoder.projection.shape[1]
        return int(own) + len(encoder.means)

    def features_of_kind(self, kind: str | None) -> Ints:
        """Those that have a name of their own, which a vector's dimensions have not."""
        sizes = [*np.diff(self.encoder.bounds), len(self.recipe.extra)]
        kinds = [*(vocabulary.kind for vocabulary in self.vocabularies), "extra"]
        return np.flatnonzero(np.repeat([kind in (None, each) for each in kinds], sizes))

    def describe(self, features: Ints) -> list[tuple[str, str]]:
        """The name and kind of each feature, counting n-grams first and then the extras."""
        described = [("", "")] * len(features)
        blocks = owners(self.encoder.bounds, features)
        for block in np.unique(blocks).tolist():
            rows = np.flatnonzero(blocks == block)
            places = features[rows] - self.encoder.bounds[block]
            if block == len(self.vocabularies):
                dimensions = (f"vector({n + 1})" for n in range(self.encoder.dimensions))
                extras = [*self.recipe.extra, *dimensions]
                names, kind = [extras[place] for place in places], "extra"
            else:
                vocabulary = self.vocabularies[block]
                names = vocabulary.names(np.flatnonzero(self.encoder.chosen[block])[places])
                kind = vocabulary.kind
            for row, name in zip(rows.tolist(), names, strict=True):
                described[row] = (name, kind)
        return described

    def narrowed(self, vocabularies: Sequence[FeatureBlock], kept: Sequence[Bools]) -> Self:
        """The same classifier over vocabularies that hold only the kept columns of its own."""
        chosen = [columns[mask] for columns, mask in zip(self.encoder.chosen, kept, strict=True)]
        encoder = replace(self.encoder, chosen=chosen)
        return replace(self, vocabularies=vocabularies, encoder=encoder)

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        """All but the vocabularies, which the classifiers of one run share."""
        encoder, model = self.encoder, self.model
        arrays = {
            **{f"chosen{i}": np.packbits(chosen) for i, chosen in enumerate(encoder.chosen)},
            **{f"idf{i}": idf for i, idf in enumerate(encoder.idf)},
            "projection": encoder.projection,
            "means": encoder.means,
            "scales": encoder.scales,
            "calibration": None if self.calibration is None else self.calibration.numbers,
            "thresholds": self.decision.learnt,
            **{TUNED + name: array for name, array in self.tuned.items()},
        }
        if isinstance(model, LinearModel):
            arrays |= {"weights": model.weights, "bias": model.bias, "absent": model.absent}
        elif isinstance(model, Candidates):
            means, spreads = model.norms
            arrays |= {"mean_rates": means, "spreads": spreads, "profiles": model.profiles}
        else:
            arrays |= {"labels": model.labels, "class_weights": model.class_weights}
            arrays |= _pack_matrix(model.points)
        return {name: array for name, array in arrays.items() if array is not None}

    @classmethod
    def from_arrays(
        cls,
        recipe: Recipe,
        classes: Sequence[str],
        vocabularies: Sequence[FeatureBlock],
        arrays: Arrays,
    ) -> Self:
        encoder = FeatureEncoder(
            recipe,
            [
                np.unpackbits(arrays[f"chosen{i}"], count=len(vocabulary.index)).view(bool)
                for i, vocabulary in enumerate(vocabularies)
            ],
            [arrays[f"idf{i}"] for i in range(len(vocabularies)) if "idf" in recipe.weights],
            arrays.get("projection"),
            arrays["means"],
            arrays["scales"],
        )
        model: Learnt
        if recipe.learner.votes:
            voting = len(classes), recipe.k, recipe.metric, arrays.get("class_weights")
            model = Voters(_unpack_matrix(arrays), arrays["labels"], *voting)
        elif recipe.learner.is_delta:
            norms = Norms(arrays["mean_rates"], arrays["spreads"])
            model = Candidates(norms, arrays["profiles"], recipe.distance)
        else:
            model = LinearModel(arrays["weights"], arrays["bias"], arrays.get("absent"))
        calibration = calibration_of(arrays["calibration"]) if "calibration" in arrays else None
        decision = Decision(arrays.get("thresholds"))
        tuned = {n.removeprefix(TUNED): a for n, a in arrays.items() if n.startswith(TUNED)}
        return cls(classes, vocabularies, encoder, model, calibration, decision, tuned=tuned)

    @classmethod
    def of_logits(cls, recipe: Recipe, classes: Sequence[str], *, several: bool) -> Self:
        """One that says just what a pretrained classifier does.

        A text here always gets some label. So several labels gain a last one that is never
        quite as likely as not, and is said only when no other is.
        """
        count, names = len(classes), [*classes, NO_LABEL] if several else classes
        encoder = FeatureEncoder(recipe, [], [], None, np.zeros(count), np.ones(count))
        bias = np.where(np.arange(len(names)) < count, 0, -1e-6)
        model = LinearModel(np.eye(count, len(names), dtype=np.float32), bias)
        decision = Decision.at_even_odds(len(names)) if several else Decision()
        return cls(names, [], encoder, model, decision=decision)


def _pack_matrix(matrix: Matrix) -> dict[str, NDArray[Any]]:
    if isinstance(matrix, np.ndarray):
        return {"points": matrix}
    shape = np.array(matrix.shape)
    return {"points": matrix.data, "columns": matrix.indices, "rows": matrix.indptr, "shape": shape}


def _unpack_matrix(arrays: Arrays) -> Matrix:
    if "shape" not in arrays:
        return arrays["points"]
    cells = (arrays["points"], arrays["columns"], arrays["rows"])
    return sparse.csr_array(cells, shape=tuple(arrays["shape"]), copy=True)
