"""Features that give the label away because it was made from them, or they from it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Floats, Ints, run_starts
from workbench_analysis.classify.encoding import presence, sum_by_class
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.targets import Targets
from workbench_analysis.classify.vocabulary import FeatureBlock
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


def holders_of(counts: Sparse, labels: Targets, class_count: int) -> Floats:
    """The documents that hold each feature, in each class and then in all."""
    totals = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.column_stack([sum_by_class(presence(counts), labels, class_count), totals])


def telling_features(holders: Floats, labels: Targets) -> Iterator[Telling]:
    """For each class, the commonest features that nearly settle the label by themselves.

    One must lie in 40% of the class, and leave at most 4% of the doubt that the prior leaves.
    """
    sizes, totals = class_sizes(labels, holders.shape[1] - 1).clip(1), holders[:, -1]
    columns = np.flatnonzero(totals >= _SUPPORT)
    holding = holders[columns, :-1]
    coverage, precision = holding / sizes, holding / totals[columns, None]
    tells = (coverage >= _COVERAGE) & (1 - precision <= _DOUBT * (1 - sizes / len(labels)))
    for label in np.flatnonzero(tells.any(axis=0) & (sizes < len(labels))).tolist():
        rows = np.flatnonzero(tells[:, label])
        for row in rows[np.argsort(-coverage[rows, label], kind="stable")[:_EXAMINED]]:
            figures = float(coverage[row, label]), float(precision[row, label])
            yield Telling(int(columns[row]), label, *figures)


def giveaways(
    vocabulary: FeatureBlock,
    tellings: Iterable[Telling],
    classes: Sequence[str],
    read: Callable[[], Iterable[TokenStream]],
) -> Iterator[tuple[str, Telling]]:
    """For each class, a telling feature that looks planted in the words that are `read`."""
    if not (tellings := list(tellings)):
        return
    names = vocabulary.names(np.array([telling.column for telling in tellings]))
    places, found = {name: _Places() for name in names}, set()
    for words in read():
        for name, own in places.items():
            is_words = vocabulary.kind == "words"
            hits = find_phrase(words, name.split(" ")) if is_words else find_characters(words, name)
            own.add(hits.starts, words)
    for name, telling in zip(names, tellings, strict=True):
        label = telling.label
        if label not in found and _looks_planted(
            name.strip(), classes[label], telling, places[name]
        ):
            found.add(label)
            yield name, telling


class _Places:
    """Where in their documents a feature's occurrences stand."""

    def __init__(self) -> None:
        self.holders = self.holders_of_one = 0
        self.at = Counter[int]()
        """By the distance from the start or, if it is negative, from the end."""

    def add(self, starts: Ints, words: TokenStream) -> None:
        documents, bounds = words.document_of(starts), words.document_bounds
        self.holders += len(run_starts(documents))
        self.holders_of_one += int(np.count_nonzero(np.bincount(documents) == 1))
        distances = np.append(starts - bounds[documents], starts - bounds[documents + 1])
        values, counts = np.unique(distances, return_counts=True)
        self.at.update(dict(zip(values.tolist(), counts.tolist(), strict=True)))


def _looks_planted(name: str, label: str, telling: Telling, places: _Places) -> bool:
    """An author's "upon", or the "thanks" of gratitude, falls anywhere and any number of times.

    A header or a tag keeps one place. Or it comes once, and is in nearly every document of its
    class, or spells the class, or is no word, as the emoticon is by which tweets were gathered.
    """
    if max(places.at.values()) >= _NEARLY_ALL * places.holders:
        return True
    is_single = places.holders_of_one >= _NEARLY_ALL * places.holders
    is_word = _WORDS.fullmatch(name) and name.casefold() != label.casefold()
    return is_single and (telling.coverage >= _NEARLY_ALL or not is_word)
