"""Stored documents, of any corpus, through a run's classifier."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import model_notices
from workbench.models.run_network import outputs_of
from workbench.models.run_words import extras_of, word_blocks
from workbench.models.trial import FINAL
from workbench_analysis.arrays import Floats, Ints, batches
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import each_in_threads
from workbench_data.progress import Stage, within

if TYPE_CHECKING:
    from workbench.models.run import Run

_WORDS_IN_A_BATCH = 2_000_000


def language_cautions(run: "Run", selection: Selection) -> list[str]:
    """The language of a pretrained classifier is not known."""
    if run.recipe.model == "pretrained":
        return []
    return model_notices(run.name, run.tokenisation.rules, selection.language)


def probabilities_of(run: "Run", selection: Selection, rows: Ints) -> Floats:
    """The documents at some rising places in a selection, by the run's classes."""
    classifier, recipe = run.classifier(), run.recipe
    probabilities = np.zeros((len(rows), len(run.classes)))
    stage = Stage(run.study.progress, "Predicting")

    def blocks() -> Iterator[tuple[slice, TokenStream, Floats]]:
        for block, words in word_blocks(selection, rows, recipe, run.tokenisation, stage):
            extras = extras_of(selection, rows[block], recipe, np.diff(words.document_bounds))
            for batch in batches(words.document_bounds, _WORDS_IN_A_BATCH):
                start, stop = block.start + batch.start, block.start + batch.stop
                stage.reach(start, len(rows))
                report = within(run.study.progress, "Predicting", start, stop, len(rows))
                study = replace(run.study, progress=report)
                outputs = outputs_of(run, FINAL, study, selection, rows[start:stop])
                numbers = np.hstack([extras[batch], outputs])
                yield slice(start, stop), words.some_documents(batch), numbers

    def classify(batch: tuple[slice, TokenStream, Floats], check: Callable[[], None]) -> None:
        some, words, numbers = batch
        counts = classifier.count(words, numbers, lambda *_: check())
        probabilities[some] = classifier.probabilities(counts, lambda *_: check())

    deque(each_in_threads(classify, blocks(), stage), maxlen=0)
    return probabilities
