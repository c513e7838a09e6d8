"""A classifier's vocabulary: the word and character n-grams that its columns stand for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, ranges
from workbench_analysis.classify.ngram_index import NgramIndex
from workbench_analysis.classify.recipe import Orders, Recipe
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Unit = Literal["words", "within words", "across words"]

MOST_OCCURRENCES = 260_000_000
"""Past this many n-gram occurrences the matrix and its solver outgrow 8 GB."""


class Trace(NamedTuple):
    """A column and a word's position, for each symbol of each occurrence of an n-gram."""

    columns: Ints
    positions: Ints


@dataclass(frozen=True)
class FeatureBlock:
    """The n-grams of one unit. A classifier has one for words, one for characters, or both."""

    unit: Unit
    index: NgramIndex

    @classmethod
    def learn(
        cls, unit: Unit, orders: Orders, words: TokenStream, progress: Progress = silent
    ) -> tuple[Self, Sparse]:
        """Every n-gram of the stream, and their counts in each document."""
        index, counts = NgramIndex.learn(_symbols(unit, words), *orders, progress)
        return cls(unit, index), _by_document(unit, words, counts)

    @property
    def kind(self) -> str:
        return "words" if self.unit == "words" else "characters"

    def count(self, words: TokenStream, progress: Progress = silent) -> Sparse:
        counts = self.index.count(_symbols(self.unit, words), progress)
        return _by_document(self.unit, words, counts)

    def names(self, columns: Ints) -> list[str]:
        return self.index.names(columns, " " if self.unit == "words" else "")

    def keep(self, wanted: Bools) -> tuple[Self, Bools]:
        index, kept = self.index.keep(wanted)
        return replace(self, index=index), kept

    def trace(self, words: TokenStream) -> Iterator[Trace]:
        """Where the known n-grams of each order lie."""
        if self.unit == "words":
            symbols, word_at = words, np.arange(len(words))
        else:
            symbols, lengths = _spell(words, self.unit)
            word_at = np.repeat(np.arange(len(words)), lengths)
        for order, starts, columns in self.index.occurrences(symbols):
            positions = word_at[(starts[:, None] + np.arange(order)).ravel()]
            yield Trace(np.repeat(columns, order), positions)


def learn_vocabularies(
    recipe: Recipe, words: TokenStream, progress: Progress = silent
) -> tuple[list[FeatureBlock], list[Sparse]]:
    """The recipe's vocabularies, words first, with the counts over each."""
    characters: Unit = "across words" if recipe.across_words else "within words"
    wanted: list[tuple[Unit, Orders | None]] = [
        ("words", recipe.words),
        (characters, recipe.characters),
    ]
    occurrences = len(words) * _order_count(recipe.words)
    if recipe.characters:
        occurrences += int(words.counts() @ (_lengths(words) + 1)) * _order_count(recipe.characters)
    if occurrences > MOST_OCCURRENCES:
        raise WorkbenchError(
            f"Those features occur {occurrences:,} times, and the limit is {MOST_OCCURRENCES:,}.",
            "Use fewer orders (--ngrams 1, --char-ngrams none), or a sample (`copy --sample N`).",
        )
    learnt = [
        FeatureBlock.learn(unit, orders, words, progress) for unit, orders in wanted if orders
    ]
    return [vocabulary for vocabulary, _ in learnt], [counts for _, counts in learnt]


def _order_count(orders: Orders | None) -> int:
    return orders[1] - orders[0] + 1 if orders else 0


def _lengths(words: TokenStream) -> Ints:
    return np.fromiter(map(len, words.words), np.int64, len(words.words))


def _symbols(unit: Unit, words: TokenStream) -> TokenStream:
    if unit == "words":
        return words
    if unit == "within words":
        # A word's own n-grams do not depend on where it stands, so each type is spelt once.
        each = np.arange(len(words.words) + 1)
        words = TokenStream(each[:-1], words.words, each, each)
    return _spell(words, unit)[0]


def _by_document(unit: Unit, words: TokenStream, counts: Sparse) -> Sparse:
    if unit != "within words":
        return counts
    ones = np.ones(len(words), np.float32)
    cells = (ones, words.ids.astype(np.int32), words.document_bounds.astype(np.int32))
    types = type(counts)(cells, shape=(words.document_count, len(words.words)))
    types.sum_duplicates()
    # Made by column and then turned, the product has sorted rows at less than the cost of sorting.
    return (types.tocsc() @ counts.tocsc()).tocsr()


def _spell(words: TokenStream, unit: Unit) -> tuple[TokenStream, Ints]:
    """The words as characters, and how many each word became.

    Within words, each is a sentence of its own with a space on both sides. Across words, they are
    joined by spaces and a document is one sentence.
    """
    before = " " if unit == "within words" else ""
    text = "".join([f"{before}{word} " for word in words.words])
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    alphabet, letters = np.unique(codes, return_inverse=True)
    type_lengths = _lengths(words) + len(before) + 1
    lengths = type_lengths[words.ids]
    if unit == "across words":
        lengths[np.unique(words.document_bounds)[1:] - 1] -= 1
    ids = letters.astype(np.int32)[ranges(bounds_of(type_lengths)[words.ids], lengths)]
    word_bounds = bounds_of(lengths)
    documents = word_bounds[words.document_bounds]
    sentences = word_bounds if before else np.unique(documents)
    return TokenStream(ids, list(map(chr, alphabet.tolist())), sentences, documents), lengths
