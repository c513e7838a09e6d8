"""A trained classifier: everything between a document's words and its class."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints, owners
from workbench_analysis.classify.encoding import Counts, FeatureEncoder
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.vocabulary import FeatureBlock
from workbench_analysis.matrices.sparse import Matrix
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent

Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Classifier:
    classes: Sequence[str]
    vocabularies: Sequence[FeatureBlock]
    encoder: FeatureEncoder
    model: LinearModel | Voters

    @property
    def recipe(self) -> Recipe:
        return self.encoder.recipe

    def count(self, words: TokenStream, extras: Floats, progress: Progress = silent) -> Counts:
        return Counts([each.count(words, progress) for each in self.vocabularies], extras)

    def probabilities(self, counts: Counts, progress: Progress = silent) -> Floats:
        """Documents by classes."""
        matrix = self.encoder.encode(counts)
        if isinstance(self.model, Voters):
            return self.model.probabilities(matrix, progress)
        return self.model.probabilities(matrix)

    def over_features(self, model: LinearModel) -> LinearModel:
        """A model with its weights taken back through any projection, onto the n-grams."""
        projection = self.encoder.projection
        if projection is None:
            return model
        projected, extra = np.split(model.weights, [projection.shape[1]])
        return replace(model, weights=np.vstack([projection @ projected, extra]))

    def class_weights(self, label: int) -> Floats:
        """How strongly each feature speaks for a class: its log-odds, or its coefficient."""
        model = self._linear
        if self.recipe.learner.is_naive_bayes or len(self.classes) == 2:
            return self.over_features(model.contrast(label)).weights[:, 0]
        return self.over_features(LinearModel(model.weights[:, [label]], model.bias)).weights[:, 0]

    def log_probabilities(self, label: int) -> Floats:
        """Naive Bayes's log P(feature | class)."""
        return self._linear.weights[:, label]

    @property
    def theta(self) -> Floats:
        """Columns of `design_matrix` by classes."""
        return self._linear.theta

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
            own = [(f"sum({name})", "class frequency") for name in self.classes]
        else:
            own = [(f"svd({number + 1})", "dimension") for number in range(projection.shape[1])]
        every = [bias, *own, *((f"extra({name})", "extra") for name in self.recipe.extra)]
        return [every[column] for column in columns.tolist()]

    @property
    def _linear(self) -> LinearModel:
        assert isinstance(self.model, LinearModel), "kNN has no weights"
        return self.model

    def features_of_kind(self, kind: str | None) -> Ints:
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
                names, kind = [self.recipe.extra[place] for place in places], "extra"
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
        }
        if isinstance(model, LinearModel):
            arrays |= {"weights": model.weights, "bias": model.bias, "absent": model.absent}
        else:
            arrays |= {"labels": model.labels, **_pack_matrix(model.points)}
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
        if not recipe.learner.votes:
            linear = LinearModel(arrays["weights"], arrays["bias"], arrays.get("absent"))
            return cls(classes, vocabularies, encoder, linear)
        points = _unpack_matrix(arrays)
        voters = Voters(points, arrays["labels"], len(classes), recipe.k, recipe.metric)
        return cls(classes, vocabularies, encoder, voters)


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
