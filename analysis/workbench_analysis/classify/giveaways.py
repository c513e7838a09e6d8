"""Features that give the label away because it was made from them, or they from it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Ints, run_starts
from workbench_analysis.classify.encoding import presence, sum_by_class
from workbench_analysis.classify.experiment import Experiment
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.targets import Targets
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.query.phrases import find_characters, find_phrase
from workbench_analysis.stream import TokenStream

_COVERAGE, _SUPPORT, _DOUBT = 0.4, 20, 0.04
_NEARLY_ALL = 0.9
_EXAMINED = 5
"""For each class. A planted feature is among the commonest of those that tell."""
_WORDS = re.compile(r"[^\W\d_]+(?:['’ -][^\W\d_]+)*")


class Telling(NamedTuple):
    column: int
    label: int
    coverage: float
    """The share of the class's documents that hold it."""
    precision: float
    """The share of the documents holding it that are of the class."""


def telling_features(counts: Sparse, labels: Targets, class_count: int) -> Iterator[Telling]:
    """For each class, the commonest features that nearly settle the label by themselves.

    One must lie in 40% of the class, and leave at most 4% of the doubt that the prior leaves.
    """
    sizes = class_sizes(labels, class_count).clip(1)
    totals = np.bincount(counts.indices, minlength=counts.shape[1])
    columns = np.flatnonzero(totals >= _SUPPORT)
    holding = sum_by_class(presence(counts), labels, class_count)[columns]
    coverage, precision = holding / sizes, holding / totals[columns, None]
    tells = (coverage >= _COVERAGE) & (1 - precision <= _DOUBT * (1 - sizes / len(labels)))
    for label in np.flatnonzero(tells.any(axis=0) & (sizes < len(labels))).tolist():
        rows = np.flatnonzero(tells[:, label])
        for row in rows[np.argsort(-coverage[rows, label], kind="stable")[:_EXAMINED]]:
            figures = float(coverage[row, label]), float(precision[row, label])
            yield Telling(int(columns[row]), label, *figures)


def giveaways(
    experiment: Experiment, words: TokenStream, rows: Ints
) -> Iterator[tuple[str, Telling]]:
    """For each class of some rows, a telling feature that looks planted, if there is one."""
    if not experiment.vocabularies:
        return
    vocabulary, classes, found = experiment.vocabularies[0], experiment.classes, set()
    counts = experiment.counts.blocks[0][rows]
    for telling in telling_features(counts, experiment.labels[rows], len(classes)):
        if telling.label in found:
            continue
        [name] = vocabulary.names(np.array([telling.column]))
        is_words = vocabulary.kind == "words"
        hits = find_phrase(words, name.split(" ")) if is_words else find_characters(words, name)
        if _looks_planted(name.strip(), classes[telling.label], telling, hits.starts, words):
            found.add(telling.label)
            yield name, telling


def _looks_planted(
    name: str, label: str, telling: Telling, starts: Ints, words: TokenStream
) -> bool:
    """An author's "upon", or the "thanks" of gratitude, falls anywhere and any number of times.

    A header or a tag keeps one place. Or it comes once, and is in nearly every document of its
    class, or spells the class, or is no word, as the emoticon is by which tweets were gathered.
    """
    documents, bounds = words.document_of(starts), words.document_bounds
    holders = len(run_starts(documents))
    from_either_end = starts - bounds[documents], bounds[documents + 1] - starts
    if any(np.bincount(places).max() >= _NEARLY_ALL * holders for places in from_either_end):
        return True
    is_single = np.count_nonzero(np.bincount(documents) == 1) >= _NEARLY_ALL * holders
    is_word = _WORDS.fullmatch(name) and name.casefold() != label.casefold()
    return bool(is_single) and (telling.coverage >= _NEARLY_ALL or not is_word)
