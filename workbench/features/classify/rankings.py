"""Held-out documents ranked by their probability of one class, which a threshold cuts in two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from workbench.features.classify.explanations import explaining
from workbench.features.classify.training import partition_like
from workbench.models.run import Run
from workbench.models.stored_model import GONE
from workbench.results.columns import DOCUMENT, ResultColumn
from workbench.results.rows import Row, Rows
from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.classify.label_sets import have
from workbench_analysis.classify.precision_recall import Curve, Tally
from workbench_analysis.classify.splits import DEV
from workbench_analysis.classify.targets import Targets
from workbench_data.errors import WorkbenchError

COLUMNS = (DOCUMENT, "label", ResultColumn("probability", float, ".3f"), "text")
ENOUGH = 20
"""The fewest documents on which a share can be relied at all."""


@dataclass(frozen=True)
class Ranking:
    """The likeliest first."""

    run: Run
    label: str
    source: str
    """Which documents these are, such as dev."""
    places: Ints
    """Among the run's documents."""
    probabilities: Floats

    @classmethod
    def of(cls, run: Run, label: str, source: str, places: Ints, probabilities: Floats) -> Self:
        """From the probabilities of every class. A document without any is left out."""
        own = probabilities[:, run.class_code(label)].astype(float)
        order = np.argsort(-own, kind="stable")[: np.count_nonzero(~np.isnan(own))]
        return cls(run, label, source, places[order], own[order])

    @cached_property
    def is_of_class(self) -> Bools:
        return _have(self.run, self.run.labels[self.places], self.label)

    @cached_property
    def curve(self) -> Curve:
        return Curve.of(self.probabilities, self.is_of_class)

    def tally(self, threshold: float) -> Tally:
        return Tally.of(self.is_of_class, self.probabilities >= threshold)

    def rows(self, ranks: Ints) -> Rows:
        run = self.run
        explained = run.for_label(self.label) if run.details.several else run

        def fetch(indices: Sequence[int]) -> list[Row]:
            some = ranks[list(indices)]
            documents, labels = run.documents[self.places[some]], run.labels[self.places[some]]
            cells = documents.tolist(), run.names(labels), self.probabilities[some].tolist()
            return [
                Row(
                    zip(COLUMNS, (document, *values, text), strict=True),
                    opens=None if text is GONE else explaining(explained, document),
                )
                for document, *values, text in zip(*cells, run.model.texts(documents), strict=True)
            ]

        return Rows(len(ranks), fetch)


def ranking_to_test(run: Run, label: str) -> Ranking:
    return Ranking.of(run, label, "test", np.flatnonzero(run.roles >= 0), run.probabilities())


def ranking_to_choose_on(run: Run, label: str) -> Ranking:
    """The dev documents or, where those are too few, others that are not kept for testing.

    After cross-validation there are no others. After `label` the others are its hardest.
    """
    if run.folds or run.details.is_drawn:
        ranking = ranking_to_test(run, label)
        return _checked(replace(ranking, source="out-of-fold" if run.folds else "randomly drawn"))
    places, probabilities = run.reserve
    is_dev = run.roles[places] == DEV
    dev = Ranking.of(run, label, "dev", places[is_dev], probabilities[is_dev])
    if not len(places):
        ranking = Ranking.of(
            run, label, "set-aside", *run.model.cached("aside", lambda: _aside(run))
        )
    elif is_dev.all() or dev.is_of_class.sum() >= ENOUGH:
        ranking = dev
    else:
        ranking = Ranking.of(run, label, "held-out", places, probabilities)
    return _checked(ranking)


def _checked(ranking: Ranking) -> Ranking:
    if not ranking.is_of_class.any():
        raise WorkbenchError(
            f"No {ranking.source} document is of class {ranking.label!r}, so there is nothing to "
            "choose a threshold on.",
            "Label more of that class, or train with --folds 5, which holds out every document.",
        )
    return ranking


def tally_as_it_stands(run: Run, label: str) -> Tally:
    """Of the run's stored predictions for its test documents."""
    outcomes = run.outcomes()
    return Tally.of(_have(run, outcomes.labels, label), _have(run, outcomes.predicted, label))


def _have(run: Run, targets: Targets, label: str) -> Bools:
    return have(targets, run.class_code(label))


def _aside(run: Run) -> tuple[Ints, Floats]:
    """The training documents that tuning sets aside, through a model that learnt from the rest."""
    partition = partition_like(run, run.study, run.recipe, only_fits=True)
    examples = partition.examples
    if run.model.record.stale or examples.classes != run.classes:
        raise WorkbenchError(
            f"The run {run.name!r} has no dev documents, and its corpus has changed.",
            "`refresh` it, and then some of its training documents can be set aside.",
        )
    split, experiment = partition.with_dev(partition.splits()[0][0]), examples.trainer
    probabilities = experiment.probabilities(experiment.fit(split.train).classifier, split.dev)
    return np.searchsorted(run.documents, examples.document_ids[split.dev]), probabilities
