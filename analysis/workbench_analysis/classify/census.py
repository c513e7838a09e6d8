"""What a classifier's vocabulary holds, as far as the classifier itself can tell."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.classify.classifier import Classifier


class Holding(NamedTuple):
    features: int
    from_one_document: int | None
    """None where the classifier does not show it."""


def census_of(classifier: Classifier, trained: int) -> dict[str, Holding]:
    """Its words, phrases and character n-grams. It learnt from `trained` documents."""
    census = dict.fromkeys(("words", "phrases", "character_ngrams"), Holding(0, 0))
    for block, vocabulary in enumerate(classifier.vocabularies):
        is_single = _are_single(classifier, block)
        holders = documents_holding(classifier, block, trained)
        kinds = {"words": is_single, "phrases": ~is_single}
        if vocabulary.unit != "words":
            kinds = {"character_ngrams": np.ones(len(is_single), bool)}
        for kind, are_of_it in kinds.items():
            rare = None if holders is None else int(np.count_nonzero(holders[are_of_it] == 1))
            census[kind] = Holding(int(np.count_nonzero(are_of_it)), rare)
    return census


def documents_holding(classifier: Classifier, block: int, trained: int) -> Ints | None:
    """How many training documents had each feature of a block, if its IDF gives that away."""
    encoder, recipe = classifier.encoder, classifier.recipe
    if not encoder.idf or recipe.fit_on_all:
        return None
    idf = encoder.idf[block].astype(np.float64).clip(0, 64)
    is_log2 = recipe.weights == "tfidf-log2"
    holders = trained / np.exp2(idf) if is_log2 else (1 + trained) / np.exp(idf - 1) - 1
    return np.asarray(holders.round().clip(0, trained).astype(np.int64))


def word_holders(classifier: Classifier, trained: int) -> dict[str, int] | None:
    """The same for each single word that is a feature."""
    words, holders = classifier.recipe.words, documents_holding(classifier, 0, trained)
    if holders is None or not words or words[0] > 1:
        return None
    features = np.flatnonzero(_are_single(classifier, 0))
    names = (name for name, _ in classifier.describe(features))
    return dict(zip(names, holders[features].tolist(), strict=True))


def _are_single(classifier: Classifier, block: int) -> Bools:
    """Which features of a block are of one word or character."""
    columns = np.flatnonzero(classifier.encoder.chosen[block])
    return np.asarray(columns < len(classifier.vocabularies[block].index.levels[0]))
