"""The words whose use has changed since a classifier was trained, by how much that sways it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.special import xlogy

from workbench_analysis.arrays import Bools, Floats, Ints, owners
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.linear import LinearModel
from workbench_analysis.classify.vocabulary import each_alone, word_counts
from workbench_analysis.stream import TokenStream

LEAST_ODDS_RATIO = 2
LEAST_G2 = 15.13
"""p < 0.0001, since thousands of words are tested."""
LEAST_UNKNOWN_SHARE, LEAST_G2_IF_NEW = 0.005, 10.83
_LENGTH_RATIOS = np.geomspace(0.01, 100, 41)


class Drifted(NamedTuple):
    word: str
    change: Literal["commoner", "rarer", "unknown"]
    documents: int
    share: float
    trained_share: float | None
    """None where that cannot be known."""
    weight: float
    """How far the word moves the scores of a document of the usual length."""
    towards: int | None
    impact: float
    """Its weight times the change in its share, as a share of that for all the words listed."""


@dataclass(frozen=True)
class Usage:
    """How many of some documents hold each word."""

    documents: int
    holders: Mapping[str, int]
    is_whole: bool = True
    """Whether a word that is not listed was in none of them."""

    @classmethod
    def of(cls, blocks: Iterable[TokenStream]) -> "Usage":
        documents, holders = 0, Counter[str]()
        for words in blocks:
            own = np.bincount(word_counts(words).indices, minlength=len(words.words))
            documents += words.document_count
            holders.update({w: n for w, n in zip(words.words, own.tolist(), strict=True) if n})
        return cls(documents, holders)

    def shares(self, words: Sequence[str]) -> Floats:
        """NaN where it is not known."""
        unlisted = 0 if self.is_whole else np.nan
        return np.array([self.holders.get(word, unlisted) / self.documents for word in words])


def drifted(
    classifier: Classifier, trained: Usage, new: Usage, sample: TokenStream
) -> list[Drifted]:
    """The greatest impact first. `sample` is some new documents, after the classifier's steps."""
    every = sorted(new.holders.keys() | trained.holders.keys())
    before, now = trained.shares(every), new.shares(every)
    # A change must hold both as it stands and allowing for the documents' length.
    at_length = _at_length_of(now, before)
    expected = now.clip(np.minimum(before, at_length), np.maximum(before, at_length))
    low, high = np.minimum(now, expected), np.maximum(now, expected)
    g2 = _g2(now, new.documents, expected, trained.documents)
    has_moved = (g2 >= LEAST_G2) & (high * (1 - low) >= LEAST_ODDS_RATIO * low * (1 - high))
    is_new = ~(before > 0) & (now >= max(LEAST_UNKNOWN_SHARE, 1.5 / new.documents))
    is_new &= ~(g2 < LEAST_G2_IF_NEW)
    found = np.flatnonzero(has_moved | is_new)
    names = [every[place] for place in found.tolist()]
    is_known = knows(classifier, names)
    weights, towards = _sway(classifier, names, sample)
    # What an unknown word would weigh, had it been learnt, is taken to be what others do.
    usual = _usual_weight(classifier, sample)
    impacts = np.abs(now - np.nan_to_num(expected))[found] * np.where(is_known, weights, usual)
    has_risen = ~(now < expected)[found]
    changes = np.where(is_known, np.where(has_risen, "commoner", "rarer"), "unknown")
    # To lose a word that it lacks is nothing to a model, and a word that it knows is not new.
    is_listed = np.where(is_known, has_moved[found], has_risen)
    order = np.argsort(-impacts, kind="stable")
    impacts /= impacts[is_listed].sum() or 1

    def row(at: int) -> Drifted:
        place, word = found[at], names[at]
        was = None if np.isnan(before[place]) else float(before[place])
        side = int(towards[at]) if weights[at] and towards[at] >= 0 else None
        shares = new.holders.get(word, 0), float(now[place]), was
        return Drifted(
            word, changes[at].item(), *shares, float(weights[at]), side, float(impacts[at])
        )

    return list(map(row, order[is_listed[order]].tolist()))


def knows(classifier: Classifier, words: Sequence[str]) -> Bools:
    """Whether each is part of a feature or, with no word features, lies under one."""
    if classifier.encoder.dimensions:  # A network reads any word.
        return np.ones(len(words), bool)
    block, chosen = classifier.vocabularies[0], classifier.encoder.chosen[0]
    if block.unit != "words":
        return np.asarray(block.count(each_alone(words)) @ chosen > 0)
    is_used = np.zeros(len(block.index.symbols) + 2, bool)  # The last is for the padding.
    is_used[block.index.spell(np.flatnonzero(chosen))] = True
    return is_used[block.index.symbol_ids(words)]


def _at_length_of(now: Floats, before: Floats) -> Floats:
    """The shares that training documents would have, had they as many words as the new ones.

    A word in a share p of some documents is in 1 − (1 − p)^k of those that are k times as long.
    """
    is_known = ~np.isnan(before)
    absent, sizes = np.unique(1 - before[is_known], return_counts=True)
    lengths = [sizes @ (1 - absent**ratio) for ratio in _LENGTH_RATIOS]
    ratio = np.exp(np.interp(now[is_known].sum(), lengths, np.log(_LENGTH_RATIOS)))
    return np.asarray(1 - (1 - before) ** ratio)


def _g2(first: Floats, first_size: int, second: Floats, second_size: int) -> Floats:
    """The log-likelihood ratio for two shares being one."""

    def likelihood(share: Floats, size: int) -> Floats:
        return np.asarray(size * (xlogy(share, share) + xlogy(1 - share, 1 - share)))

    size = first_size + second_size
    pooled = ((first * first_size + second * second_size) / size).clip(0, 1)
    apart = likelihood(first, first_size) + likelihood(second, second_size)
    return 2 * (apart - likelihood(pooled, size))


def _usual_weight(classifier: Classifier, words: TokenStream) -> float:
    some = [words.words[word] for word in np.unique(words.ids).tolist()]
    weights = _sway(classifier, some, words)[0][knows(classifier, some)]
    return float(np.median(weights)) if weights.any() else 1.0


def _sway(classifier: Classifier, names: Sequence[str], words: TokenStream) -> tuple[Floats, Ints]:
    """How much each word adds to a class's lead, in a document like these, and to which class's.

    kNN has no weights, so there it is the length that the word adds to the vector, and -1.
    Only n-grams count, so to a network alone every word weighs alike.
    """
    encoder, model = classifier.encoder, classifier.model
    if not classifier.vocabularies:
        return np.ones(len(names)), np.full(len(names), -1)
    unscaled = replace(encoder, recipe=replace(encoder.recipe, unit_length=False))
    sample = classifier.count(words, np.zeros((0, 0)))
    raw, scaled = unscaled.weigh(sample), encoder.weigh(sample)
    blocks, count = owners(encoder.bounds, raw.indices), len(encoder.chosen)
    after, before = (np.bincount(blocks, each.data, count) for each in (scaled, raw))
    shrinking = after / before.clip(1e-9)  # Of each block's values, by scaling to unit length.
    # The last is a text with no word, from which the others' scores are measured.
    alone = each_alone(names)
    alone = replace(alone, document_bounds=np.append(alone.document_bounds, len(names)))
    vectors = unscaled.weigh(classifier.count(alone, np.zeros((0, 0))))
    vectors.data = vectors.data * shrinking[owners(encoder.bounds, vectors.indices)]
    if not isinstance(model, LinearModel):
        return np.sqrt(vectors.multiply(vectors).sum(axis=1))[:-1], np.full(len(names), -1)
    means = np.tile(encoder.means, (len(names) + 1, 1))
    scores = model.scores(encoder.finish(vectors, means))
    added = scores[:-1] - scores[-1]
    weights = np.abs(added).max(axis=1) if classifier.decision.several else np.ptp(added, axis=1)
    return weights, added.argmax(axis=1)
