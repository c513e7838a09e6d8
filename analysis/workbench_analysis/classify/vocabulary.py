"""A classifier's vocabulary: the word and character n-grams that its columns stand for."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Bools, Ints, batches, bounds_of, ranges
from workbench_analysis.classify.cells import Cells
from workbench_analysis.classify.ngram_index import NgramIndex
from workbench_analysis.classify.recipe import Orders, Recipe
from workbench_analysis.growing import Expansions, Growing
from workbench_analysis.matrices.sparse import Sparse
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream, intern
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Unit = Literal["words", "within words", "across words"]
BlockShape = tuple[Unit, int, int]
"""The unit of a block of n-grams, and their least and greatest length."""

MOST_OCCURRENCES = 260_000_000
"""Past this many n-gram occurrences the matrix and its solver outgrow 8 GB."""
_WORDS_IN_A_BATCH = 300_000
_FEW_WORDS = 100_000
"""For more, scipy's product repays what it spends on every column whether used or not."""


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
        counter, parts = NgramCounter(self), []
        for batch in batches(words.document_bounds, _WORDS_IN_A_BATCH):
            progress("Counting features", int(words.document_bounds[batch.start]), len(words))
            parts.append(counter.count(words.some_documents(batch)).matrix())
        if len(parts) > 1:
            return sparse.vstack(parts, format="csr")
        return parts[0] if parts else counter.count(words).matrix()

    def names(self, columns: Ints) -> list[str]:
        return self.index.names(columns, " " if self.unit == "words" else "")

    def holding(self, words: Sequence[str]) -> Bools:
        """Which columns have any of these folded words in them."""
        if self.unit != "words" or not words:
            return np.zeros(len(self.index), bool)
        listed, symbols = frozenset(words), self.index.symbols
        is_listed = np.zeros(len(symbols) + 2, bool)  # The last is for the padding.
        is_listed[: len(symbols)] = [s in listed or s.casefold() in listed for s in symbols]
        return np.asarray(is_listed[self.index.spell(np.arange(len(self.index)))].any(axis=1))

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
        ids = self.index.symbol_ids(symbols.words)[symbols.ids]
        for order, starts, columns in self.index.occurrences(ids, symbols.sentence_bounds):
            positions = word_at[(starts[:, None] + np.arange(order)).ravel()]
            yield Trace(np.repeat(columns, order), positions)


class NgramCounter:
    """Counts a block's n-grams in one stream after another, whose list of words may only grow."""

    def __init__(self, block: FeatureBlock) -> None:
        self._unit, self._index = block.unit, block.index
        self._symbol_of_word = Growing(np.int32)
        self._ngrams_of_word = Expansions()

    def count(self, words: TokenStream) -> Cells:
        """Documents by the block's columns."""
        shape = words.document_count, len(self._index)
        if self._unit == "words":
            if new := words.words[len(self._symbol_of_word) :]:
                self._symbol_of_word.extend(self._index.symbol_ids(new))
            symbols = self._symbol_of_word.values.take(words.ids)
            return Cells.tally(*self._found(words, symbols), shape)
        if self._unit == "across words":
            used, ids = np.unique(words.ids, return_inverse=True)
            own = replace(words, ids=ids, words=[words.words[word] for word in used.tolist()])
            return Cells.tally(*self._found_in_spelling(own), shape)
        if new := words.words[len(self._ngrams_of_word) :]:
            owners, columns = self._found_in_spelling(each_alone(new))
            owners, order = sort_with_order(owners)
            bounds = owners.searchsorted(np.arange(len(new) + 1))
            self._ngrams_of_word.extend(columns.take(order), bounds)
        table = self._ngrams_of_word
        if len(words) > _FEW_WORDS:
            columns = table.items.values
            bounds = np.append(table.starts.values, len(columns)).astype(np.int32)
            held = Cells(np.ones(len(columns), np.float32), columns, bounds, (len(table), shape[1]))
            return Cells.of(_by_document(self._unit, words, held.matrix()))
        types = word_counts(words)
        columns, lengths, _ = table.of(types.indices)
        return Cells.tally(types.rows.repeat(lengths), columns, shape, types.data.repeat(lengths))

    def _found_in_spelling(self, words: TokenStream) -> tuple[Ints, Ints]:
        letters = _spell(words, self._unit)[0]
        return self._found(letters, self._index.symbol_ids(letters.words).take(letters.ids))

    def _found(self, stream: TokenStream, symbols: Ints) -> tuple[Ints, Ints]:
        """The document and column of each occurrence of an n-gram."""
        found = self._index.occurrences(symbols, stream.sentence_bounds)
        _, starts, columns = zip(*found, strict=True)
        return _document_at(stream).take(np.concatenate(starts)), np.concatenate(columns)


def learn_vocabularies(
    recipe: Recipe, words: TokenStream, progress: Progress = silent
) -> tuple[list[FeatureBlock], list[Sparse]]:
    """The recipe's vocabularies, words first, with the counts over each."""
    occurrences = len(words) * _order_count(recipe.words)
    if recipe.characters:
        occurrences += int(words.counts() @ (_lengths(words) + 1)) * _order_count(recipe.characters)
    if occurrences > MOST_OCCURRENCES:
        raise WorkbenchError(
            f"Those features occur {occurrences:,} times, and the limit is {MOST_OCCURRENCES:,}.",
            "Use fewer orders (--ngrams 1, --char-ngrams none), or a sample (`copy --sample N`).",
        )
    shapes = shapes_of(recipe)
    learnt = [FeatureBlock.learn(unit, (low, high), words, progress) for unit, low, high in shapes]
    return [vocabulary for vocabulary, _ in learnt], [counts for _, counts in learnt]


def shapes_of(recipe: Recipe) -> list[BlockShape]:
    characters: Unit = "across words" if recipe.across_words else "within words"
    wanted: dict[Unit, Orders | None] = {"words": recipe.words, characters: recipe.characters}
    return [(unit, orders[0], orders[1]) for unit, orders in wanted.items() if orders]


def pack_vocabularies(blocks: Sequence[FeatureBlock]) -> tuple[list[BlockShape], dict[str, Any]]:
    """Their shapes, and by name their arrays and lists of symbols."""
    shapes, arrays = [], dict[str, Any]()
    for number, block in enumerate(blocks):
        index = block.index
        shapes.append((block.unit, index.shortest, len(index.levels)))
        arrays[f"symbols{number}"] = list(index.symbols)
        arrays |= {f"ngrams{number}.{depth}": keys for depth, keys in enumerate(index.levels)}
    return shapes, arrays


def unpack_vocabularies(
    shapes: Sequence[BlockShape], arrays: Mapping[str, Any]
) -> list[FeatureBlock]:
    blocks = []
    for number, (unit, shortest, longest) in enumerate(shapes):
        levels = [arrays[f"ngrams{number}.{depth}"] for depth in range(longest)]
        blocks.append(FeatureBlock(unit, NgramIndex(arrays[f"symbols{number}"], levels, shortest)))
    return blocks


def word_counts(words: TokenStream) -> Cells:
    """Documents by the stream's words."""
    return Cells.tally(_document_at(words), words.ids, (words.document_count, len(words.words)))


def _order_count(orders: Orders | None) -> int:
    return orders[1] - orders[0] + 1 if orders else 0


def _lengths(words: TokenStream) -> Ints:
    return np.fromiter(map(len, words.words), np.int64, len(words.words))


def _symbols(unit: Unit, words: TokenStream) -> TokenStream:
    if unit == "words":
        return words
    # A word's own n-grams do not depend on where it stands, so each type is spelt once.
    return _spell(each_alone(words.words) if unit == "within words" else words, unit)[0]


def each_alone(words: Sequence[str]) -> TokenStream:
    """Each word as a document."""
    each = np.arange(len(words) + 1)
    return TokenStream(each[:-1], words, each, each)


def _document_at(stream: TokenStream) -> Ints:
    bounds = stream.document_bounds
    return np.arange(stream.document_count).repeat(bounds[1:] - bounds[:-1])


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
    letters, alphabet = intern("".join([f"{before}{word} " for word in words.words]))
    type_lengths = _lengths(words) + len(before) + 1
    lengths = type_lengths[words.ids]
    if unit == "across words":
        lengths[np.unique(words.document_bounds)[1:] - 1] -= 1
    ids = letters[ranges(bounds_of(type_lengths)[words.ids], lengths)]
    word_bounds = bounds_of(lengths)
    documents = word_bounds[words.document_bounds]
    sentences = word_bounds if before else np.unique(documents)
    return TokenStream(ids, alphabet, sentences, documents), lengths
