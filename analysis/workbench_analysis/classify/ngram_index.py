"""Numbering the n-grams of a stream, of words or of characters, without building strings.

The n-grams form a trie held as one sorted array for each order. An n-gram's key is
(the place of its first n-1 symbols in the array below) * radix + (its last symbol), and its
column is its place in all the arrays laid end to end.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, repeat
from typing import Self

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import (
    Bools,
    Ints,
    batches,
    bounds_of,
    owners,
    places_in,
    places_of,
    run_lengths,
    run_starts,
)
from workbench_analysis.classify.cells import Cells
from workbench_analysis.matrices.counting import tally
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent

BATCH, _SYMBOLS_IN_A_BATCH = 2_000_000, 100_000
_FEW_KEYS = 1000
"""More are found sooner if they are sorted first."""


@dataclass(frozen=True)
class NgramIndex:
    symbols: Sequence[str]
    """In code-point order, so that key order is alphabetical order."""
    levels: Sequence[Ints]
    shortest: int
    """Shorter n-grams are only prefixes: they have columns but are never counted."""

    @classmethod
    def learn(
        cls, stream: TokenStream, shortest: int, longest: int, progress: Progress = silent
    ) -> tuple[Self, sparse.csr_array]:
        """Index every n-gram of the stream, and count them in each document."""
        symbols = sorted(stream.words[word] for word in np.flatnonzero(stream.counts()).tolist())
        if longest == 1:
            words = cls(symbols, [np.arange(len(symbols))], shortest)
            return words, _stack(list(words._count_symbols(stream, progress)))
        blank = cls(symbols, [np.zeros(0, np.int64)] * longest, shortest)
        parts = list(blank._count_batches(stream, progress))
        if len(parts) == 1:
            return parts[0]
        index = blank._merge([part for part, _ in parts])
        return index, _stack([index._adopt(*parts.pop(0)) for _ in range(len(parts))])

    @classmethod
    def united(cls, parts: Sequence[Self]) -> tuple[Self, list[Ints]]:
        """An index of all their n-grams, and for each part its columns there, which still rise."""
        symbols = sorted({symbol for part in parts for symbol in part.symbols})
        blank, respelt = replace(parts[0], symbols=symbols), []
        for part in parts:
            ids, split = (
                blank.symbol_ids(part.symbols),
                (divmod(k, part._radix) for k in part.levels),
            )
            levels = [places * blank._radix + ids[last] for places, last in split]
            respelt.append(replace(blank, levels=levels))
        index = blank._merge(respelt)
        return index, [index._locate(part.levels) for part in respelt]

    def symbol_ids(self, words: Sequence[str]) -> Ints:
        unknown = repeat(len(self.symbols))
        return np.fromiter(map(self._numbering.get, words, unknown), np.int32, len(words))

    def occurrences(self, ids: Ints, sentence_bounds: Ints) -> Iterator[tuple[int, Ints, Ints]]:
        """For each order: (n, where the indexed n-grams start among the ids, their columns)."""
        following = self._following(ids, sentence_bounds)
        positions, places = np.arange(len(ids)), self._first_places.take(ids)
        for depth, ours in enumerate(self.levels):
            if depth:
                keys: Ints = places * self._radix + following[depth:].take(positions)
                if len(keys) > _FEW_KEYS:
                    keys, order = sort_with_order(keys)
                    positions = positions.take(order)
                places = places_in(ours, keys)
            [found] = (places >= 0).nonzero()
            positions, places = positions.take(found), places.take(found)
            if depth + 1 >= self.shortest:
                yield depth + 1, positions, places + self._bounds[depth]

    def longer_keys(self, ids: Ints, sentence_bounds: Ints) -> Ints:
        """The key in a further level of each n-gram that adds a known symbol to a longest one."""
        longest = replace(self, shortest=len(self.levels))
        [(order, starts, columns)] = longest.occurrences(ids, sentence_bounds)
        last = self._following(ids, sentence_bounds)[order:].take(starts)
        keys: Ints = (columns - self._bounds[-2]) * self._radix + last
        return keys[last < len(self.symbols)]

    def _following(self, ids: Ints, sentence_bounds: Ints) -> Ints:
        """Each sentence begins with the unknown symbol, so that no n-gram runs on into it."""
        following = np.empty(len(ids) + 1, np.int32)
        following[:-1], following[sentence_bounds] = ids, len(self.symbols)
        return following

    def __len__(self) -> int:
        return int(self._bounds[-1])

    def spell(self, columns: Ints) -> Ints:
        """A row of symbol ids for each column, padded on the right with -1."""
        spelt = np.full((len(columns), len(self.levels)), -1, np.int32)
        depths = owners(self._bounds, columns)
        places = columns - self._bounds[depths]
        for depth in reversed(range(len(self.levels))):
            reached = depths >= depth
            keys = self.levels[depth][places[reached]]
            places[reached], spelt[reached, depth] = np.divmod(keys, self._radix)
        return spelt

    def names(self, columns: Ints, separator: str) -> list[str]:
        return [
            separator.join([self.symbols[symbol] for symbol in row if symbol >= 0])
            for row in self.spell(columns).tolist()
        ]

    def keep(self, wanted: Bools) -> tuple[Self, Bools]:
        """An index of the wanted columns and their prefixes, and which columns those are."""
        kept = wanted.copy()
        masks = [kept[start:stop] for start, stop in pairwise(self._bounds)]
        for depth in reversed(range(1, len(masks))):
            masks[depth - 1][self.levels[depth][masks[depth]] // self._radix] = True
        levels = [self.levels[0][masks[0]]]
        for keys, mask, below in zip(self.levels[1:], masks[1:], masks, strict=False):
            levels.append(self._renumber(keys[mask], np.cumsum(below) - 1))
        return replace(self, levels=levels), kept

    def without_unused_symbols(self) -> Self:
        """The same columns, over only the symbols that some n-gram holds."""
        split = [np.divmod(keys, self._radix) for keys in self.levels]
        used = np.unique(np.concatenate([symbols for _, symbols in split]))
        levels = [places * (len(used) + 1) + used.searchsorted(last) for places, last in split]
        return replace(self, symbols=[self.symbols[each] for each in used.tolist()], levels=levels)

    @property
    def _radix(self) -> int:
        return len(self.symbols) + 1  # The last symbol stands for every unknown one.

    @cached_property
    def _bounds(self) -> Ints:
        return bounds_of([len(keys) for keys in self.levels])

    @cached_property
    def _numbering(self) -> dict[str, int]:
        return places_of(self.symbols)

    @cached_property
    def _first_places(self) -> Ints:
        return places_in(self.levels[0], np.arange(self._radix))

    def _renumber(self, keys: Ints, new_places: Ints) -> Ints:
        prefixes, symbols = np.divmod(keys, self._radix)
        renumbered: Ints = new_places[prefixes] * self._radix + symbols
        return renumbered

    def _walk(self, ids: Ints, sentence_bounds: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For each order: its distinct keys, and each occurrence's position and key's place."""
        occurs = np.zeros(self._radix, bool)
        occurs[ids] = True
        prefixes = (np.cumsum(occurs) - 1)[ids]
        yield np.flatnonzero(occurs), np.arange(len(ids)), prefixes
        prefixes, fits = prefixes.copy(), np.ones(len(ids), bool)
        for depth in range(1, len(self.levels)):
            fits[np.maximum(sentence_bounds[1:] - depth, sentence_bounds[:-1])] = False
            positions: Ints = np.flatnonzero(fits)
            keys, order = sort_with_order(
                prefixes[positions] * self._radix + ids[depth:][positions]
            )
            positions, starts = positions[order], run_starts(keys)
            places = np.repeat(np.arange(len(starts)), run_lengths(starts, len(keys)))
            if depth + 1 < len(self.levels):
                prefixes[positions] = places
            yield keys[starts], positions, places

    def _count_symbols(self, stream: TokenStream, progress: Progress) -> Iterator[sparse.csr_array]:
        """Each batch's counts. A lone symbol is its own column, so there is nothing to merge."""
        table = self.symbol_ids(stream.words)
        for batch in batches(stream.document_bounds, _SYMBOLS_IN_A_BATCH) or [slice(0, 0)]:
            progress("Counting features", int(stream.document_bounds[batch.start]), len(stream))
            some = stream.some_documents(batch)
            rows = np.arange(some.document_count).repeat(np.diff(some.document_bounds))
            yield Cells.tally(rows, table.take(some.ids), (some.document_count, len(self))).matrix()

    def _count_batches(
        self, stream: TokenStream, progress: Progress
    ) -> Iterator[tuple[Self, sparse.csr_array]]:
        """An index of each batch of documents alone, with its counts."""
        table = self.symbol_ids(stream.words)
        for batch in batches(stream.document_bounds, BATCH) or [slice(0, 0)]:
            first, last = batch.start, batch.stop
            start, stop = stream.document_bounds[[first, last]]
            progress("Counting features", int(start), len(stream))
            low, high = np.searchsorted(stream.sentence_bounds, [start, stop])
            lengths = np.diff(stream.document_bounds[first : last + 1])
            row_at = np.repeat(np.arange(last - first, dtype=np.int32), lengths)
            walk = self._walk(
                table[stream.ids[start:stop]], stream.sentence_bounds[low : high + 1] - start
            )
            levels, blocks = [], []
            for order, (keys, positions, places) in enumerate(walk, 1):
                counted = slice(None if order >= self.shortest else 0)
                levels.append(keys)
                blocks.append(
                    tally(row_at[positions[counted]], places[counted], (last - first, len(keys)))
                )
            yield replace(self, levels=levels), sparse.hstack(blocks, format="csc").tocsr()

    def _merge(self, parts: Sequence[Self]) -> Self:
        levels: list[Ints] = []
        places: list[Ints] = [np.zeros(1, np.int64)] * len(parts)
        for depth in range(len(self.levels)):
            keys = [self._renumber(p.levels[depth], q) for p, q in zip(parts, places, strict=True)]
            ordered = np.sort(np.concatenate(keys))
            levels.append(ordered[run_starts(ordered)])
            places = [np.searchsorted(levels[-1], part) for part in keys]
        return replace(self, levels=levels)

    def _locate(self, levels: Sequence[Ints]) -> Ints:
        """Our column for each n-gram of another trie over the same symbols, or -1."""
        columns = []
        places: Ints = np.zeros(1, np.int64)
        for ours, theirs, offset in zip(self.levels, levels, self._bounds, strict=False):
            keys = self._renumber(theirs, places)  # Negative where the prefix is missing.
            places = places_in(ours, keys)
            columns.append(np.where(places >= 0, places + offset, -1))
        return np.concatenate(columns)

    def _adopt(self, other: Self, counts: sparse.csr_array) -> sparse.csr_array:
        return Cells.of(counts).moved(self._locate(other.levels), len(self)).matrix()


def _stack(blocks: list[sparse.csr_array]) -> sparse.csr_array:
    return blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, format="csr")
