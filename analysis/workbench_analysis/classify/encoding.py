"""From counts to the matrix that a model sees. All of it is fitted on training documents."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Bools, Floats, Ints, bounds_of
from workbench_analysis.classify.cells import Cells
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.classify.targets import Targets, memberships
from workbench_analysis.classify.vocabulary import FeatureBlock
from workbench_analysis.matrices.sparse import Matrix, Sparse, with_values
from workbench_analysis.matrices.svd import fit_svd
from workbench_analysis.matrices.tfidf import IdfFormula, idf_of
from workbench_analysis.stylometry.delta import survive_culling
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent


class Counts(NamedTuple):
    """Documents before weighting: a count matrix for each vocabulary, and the extra numbers."""

    blocks: Sequence[Sparse]
    """scipy's matrices, or bare `Cells` if they are only on their way to a model."""
    extras: Floats
    """The recipe's own, NaN where a document lacks the field; then any network's outputs."""
    lengths: Ints
    """How many words each has, whether or not they are features."""

    def beside(self, outputs: Floats) -> "Counts":
        return self._replace(extras=np.hstack([self.extras, outputs]))

    def take(self, rows: Ints) -> "Counts":
        return Counts([block[rows] for block in self.blocks], self.extras[rows], self.lengths[rows])


class Frequencies(NamedTuple):
    """Of each column of a vocabulary, in the documents that an encoder is fitted on."""

    holders: Floats | Ints
    occurrences: Floats
    documents: int

    @classmethod
    def of(cls, counts: Sparse) -> "Frequencies":
        holders = np.bincount(counts.indices, minlength=counts.shape[1])
        return cls(holders, counts.T @ np.ones(counts.shape[0], np.float32), counts.shape[0])


@dataclass(frozen=True)
class FeatureEncoder:
    """Selects columns, weights them, projects them, and appends the standardised extras."""

    recipe: Recipe
    chosen: Sequence[Bools]
    """For each vocabulary, the columns that are features."""
    idf: Sequence[Floats]
    projection: Floats | None
    """Features by dimensions: V of the SVD, or each feature's count in each class."""
    means: Floats
    scales: Floats

    @classmethod
    def of(
        cls,
        recipe: Recipe,
        vocabularies: Sequence[FeatureBlock],
        frequencies: Sequence[Frequencies],
        extras: Floats,
    ) -> Self:
        """All but a projection, for which frequencies are not enough."""
        chosen = _choose(recipe, vocabularies, frequencies)
        formula: IdfFormula = "log2" if recipe.weights == "tfidf-log2" else "smooth"
        idf = [
            idf_of(each.holders[own], each.documents, formula).astype(np.float32)
            for each, own in zip(frequencies, chosen, strict=True)
            if "idf" in recipe.weights
        ]
        return cls(recipe, chosen, idf, None, *_standardisation(extras, len(recipe.extra)))

    @classmethod
    def fit(
        cls,
        recipe: Recipe,
        vocabularies: Sequence[FeatureBlock],
        counts: Counts,
        labels: Targets,
        class_count: int,
        progress: Progress = silent,
    ) -> tuple[Self, Matrix]:
        """An encoder for these documents, and their matrix."""
        frequencies = list(map(Frequencies.of, counts.blocks))
        encoder = cls.of(recipe, vocabularies, frequencies, counts.extras)
        weighted = encoder.weigh(counts)
        if recipe.svd:
            components = fit_svd(weighted, recipe.svd, recipe.seed, progress).components
            encoder = replace(encoder, projection=np.ascontiguousarray(components.T, np.float32))
        elif recipe.class_frequencies:
            encoder = replace(encoder, projection=sum_by_class(weighted, labels, class_count))
        return encoder, encoder.finish(weighted, counts.extras)

    def encode(self, counts: Counts) -> Matrix:
        return self.finish(self.weigh(counts), counts.extras)

    def weigh(self, counts: Counts) -> Sparse:
        """Documents by features, before any projection."""
        return self._weigh(self._select(counts), counts.lengths).matrix()

    def encode_to_multiply(self, counts: Counts) -> Matrix | Cells:
        """The same as `encode`, but sooner, if all that is wanted is its product with weights."""
        if self.projection is None and not len(self.means):
            return self._weigh(self._select(counts), counts.lengths)
        return self.encode(counts)

    def featureless(self, counts: Counts) -> int:
        """How many documents hold no feature at all."""
        if self.dimensions:
            return 0
        held = sum(block.lengths for block in self._select(counts))
        return int(np.count_nonzero(held == 0))

    def finish(self, weighted: Sparse, extras: Floats) -> Matrix:
        if self.projection is not None:
            return np.hstack([weighted @ self.projection, self.standardise(extras)])
        if not extras.shape[1]:
            return weighted
        return sparse.hstack([weighted, sparse.csr_array(self.standardise(extras))], format="csr")

    def standardise(self, extras: Floats) -> Floats:
        """z-scores, with a missing value at the mean."""
        return np.nan_to_num((extras - self.means) / self.scales)

    @cached_property
    def bounds(self) -> Ints:
        """Where each vocabulary's features begin."""
        return bounds_of(self._widths)

    @cached_property
    def places(self) -> list[Ints]:
        """For each vocabulary, each column's place among its features, or -1."""
        return [np.where(c, np.cumsum(c, dtype=np.int32) - 1, -1) for c in self.chosen]

    @property
    def feature_count(self) -> int:
        return int(self.bounds[-1])

    @property
    def dimensions(self) -> int:
        """How many outputs its network has. They are the last columns."""
        return len(self.means) - len(self.recipe.extra)

    @cached_property
    def _widths(self) -> list[int]:
        return [int(np.count_nonzero(chosen)) for chosen in self.chosen]

    def _select(self, counts: Counts) -> list[Cells]:
        blocks = zip(map(Cells.of, counts.blocks), self.places, self._widths, strict=True)
        return [
            block if width == block.shape[1] else block.moved(places, width)
            for block, places, width in blocks
        ]

    def _weigh(self, blocks: list[Cells], lengths: Ints) -> Cells:
        if not blocks:
            return Cells.of(sparse.csr_array((len(lengths), 0), dtype=np.float32))
        if self.recipe.learner.is_delta:
            blocks = [b.holding(b.data.astype(np.float64) / lengths[b.rows]) for b in blocks]
        if self.recipe.weights.startswith("binary"):
            blocks = [block.holding(np.ones(len(block.data), np.float32)) for block in blocks]
        if self.idf:
            pairs = zip(self.idf, blocks, strict=True)
            blocks = [block.holding(block.data * idf[block.indices]) for idf, block in pairs]
        if self.recipe.unit_length:
            # Each vocabulary is scaled alone, or the many character n-grams would drown the words.
            blocks = [block.at_unit_length() for block in blocks]
        if len(blocks) == 1:
            return blocks[0]
        joined = Cells.side_by_side(blocks)
        return joined.at_unit_length() if self.recipe.unit_length else joined


def presence(counts: Sparse) -> Sparse:
    return with_values(counts, np.ones(counts.nnz, np.float32))


def sum_by_class(matrix: Sparse, labels: Targets, class_count: int) -> Floats:
    """Features by classes: each column's sum over the documents of each class."""
    return np.asarray(matrix.T @ memberships(labels, class_count).astype(np.float64))


def spread_of(vectors: Floats) -> float:
    """The root mean square of their distances from their mean."""
    return float(np.sqrt(vectors.var(axis=0).sum())) or 1.0


def _standardisation(extras: Floats, named: int) -> tuple[Floats, Floats]:
    """Each of the `named` numbers has its own scale. A vector's dimensions share one."""
    known, vectors = np.ma.masked_invalid(extras[:, :named]), extras[:, named:]
    scales = known.std(axis=0).filled(1) if named else np.ones(0)
    means = known.mean(axis=0).filled(0) if named else np.zeros(0)
    scales = np.append(np.where(scales > 0, scales, 1), [spread_of(vectors)] * vectors.shape[1])
    return np.append(means, vectors.mean(axis=0)), scales


def _choose(
    recipe: Recipe, vocabularies: Sequence[FeatureBlock], counted: Sequence[Frequencies]
) -> list[Bools]:
    chosen, frequencies = [], []
    for vocabulary, (documents, occurrences, size) in zip(vocabularies, counted, strict=True):
        chosen.append(
            (documents >= recipe.min_documents)
            & (documents <= recipe.max_share * size)
            & (occurrences >= recipe.min_count)
        )
        if recipe.learner.is_delta:
            chosen[-1] &= survive_culling(np.asarray(documents), size, recipe.culling)
            chosen[-1] &= ~vocabulary.holding(recipe.stop_words)
        frequencies.append(documents if recipe.weights.startswith("binary") else occurrences)
    total = sum(map(np.count_nonzero, chosen))
    if vocabularies and not total:
        raise WorkbenchError(
            "The vocabulary is empty: no feature of the training documents passed every step.",
            f"Lower {'--culling' if recipe.culling else '--min-count or --min-documents'}, "
            "or drop less (--drop, --stop-words).",
        )
    limit = recipe.mfw if recipe.learner.is_delta else recipe.max_features
    return _cap(limit, vocabularies, chosen, frequencies) if limit and total > limit else chosen


def _cap(
    limit: int,
    vocabularies: Sequence[FeatureBlock],
    chosen: list[Bools],
    frequencies: list[Floats | Ints],
) -> list[Bools]:
    """The most frequent features. Ties go to words before characters, then alphabetically."""
    frequencies = [np.where(c, f, 0) for c, f in zip(chosen, frequencies, strict=True)]
    least = np.partition(np.concatenate(frequencies), -limit)[-limit]
    capped = [frequency > least for frequency in frequencies]
    for vocabulary, frequency, kept in zip(vocabularies, frequencies, capped, strict=True):
        room = limit - sum(map(np.count_nonzero, capped))
        tied = np.flatnonzero(frequency == least)
        kept[tied[np.lexsort(vocabulary.index.spell(tied).T[::-1])[:room]]] = True
    return capped
