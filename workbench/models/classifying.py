"""Stored documents, of any corpus, through a run's classifier."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import model_notices
from workbench.models.run_network import outputs_of
from workbench.models.run_words import extras_of, preprocessed
from workbench.models.trial import FINAL
from workbench_analysis.arrays import Floats, Ints, bounds_of
from workbench_analysis.batching import batches
from workbench_data.progress import silent, within

if TYPE_CHECKING:
    from workbench.models.run import Run

_TOKENS_IN_A_BATCH = 500_000


def language_cautions(run: "Run", selection: Selection) -> list[str]:
    """The language of a pretrained classifier is not known."""
    if run.recipe.model == "pretrained":
        return []
    return model_notices(run.name, run.tokenisation.rules, selection.language)


def probabilities_of(run: "Run", selection: Selection, rows: Ints) -> Floats:
    """The documents at some rising places in a selection, by the run's classes."""
    classifier, recipe = run.classifier(), run.recipe
    probabilities = np.zeros((len(rows), len(run.classes)))
    for batch in batches(bounds_of(np.diff(selection.document_bounds)[rows]), _TOKENS_IN_A_BATCH):
        run.study.progress("Predicting", batch.start, len(rows))
        words = preprocessed(selection, rows[batch], recipe, run.tokenisation, silent)[1]
        counts = classifier.count(words, extras_of(selection, rows[batch], recipe, words))
        report = within(run.study.progress, "Predicting", batch.start, batch.stop, len(rows))
        study = replace(run.study, progress=report)
        outputs = outputs_of(run, FINAL, study, selection, rows[batch])
        probabilities[batch] = classifier.probabilities(counts.beside(outputs))
    return probabilities
