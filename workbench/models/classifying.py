"""Stored documents, of any corpus, through a run's classifier."""

from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.selection import Selection
from workbench.models.run_words import extras_of, preprocessed
from workbench_analysis.arrays import Floats, Ints, bounds_of
from workbench_analysis.batching import batches
from workbench_data.progress import silent

if TYPE_CHECKING:
    from workbench.models.run import Run

_TOKENS_IN_A_BATCH = 500_000


def probabilities_of(run: "Run", selection: Selection, rows: Ints) -> Floats:
    """The documents at some rising places in a selection, by the run's classes."""
    classifier, recipe = run.classifier(), run.recipe
    probabilities = np.zeros((len(rows), len(run.classes)))
    for batch in batches(bounds_of(np.diff(selection.document_bounds)[rows]), _TOKENS_IN_A_BATCH):
        run.study.progress("Predicting", batch.start, len(rows))
        words = preprocessed(selection, rows[batch], recipe, run.tokenisation, silent)[1]
        extras = extras_of(selection, rows[batch], recipe, words)
        probabilities[batch] = classifier.probabilities(classifier.count(words, extras))
    return probabilities
