"""N-gram counts from token ids. No n-gram crosses the end of a sentence."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, run_starts
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent

SENTENCE_START, SENTENCE_END = "<s>", "</s>"
_TOKENS_AT_A_TIME = 8_000_000
_KEY_BITS = 63


@dataclass(frozen=True)
class NgramCounts:
    grams: Ints
    """One row of word ids for each distinct n-gram."""
    counts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, which: Ints | Bools | slice) -> Self:
        return replace(self, grams=self.grams[which], counts=self.counts[which])


def ngram_starts(stream: TokenStream, n: int, allowed: Bools | None = None) -> Bools:
    """Which positions begin an n-gram: one within a sentence, of allowed words alone."""
    begins = np.ones(len(stream), bool)
    for back in range(1, n):
        begins[np.maximum(stream.sentence_bounds[1:] - back, 0)] = False
    if allowed is not None:
        is_allowed = allowed[stream.ids]
        for offset in range(min(n, len(stream))):
            begins[: len(stream) - offset] &= is_allowed[offset:]
    return begins


def count_ngrams(
    stream: TokenStream,
    n: int,
    allowed: Bools | None = None,
    *,
    min_count: int = 1,
    progress: Progress = silent,
) -> NgramCounts:
    """Count the n-grams of allowed words, in the order of their ids."""
    parts = [
        part.take(part.counts >= min_count) if min_count > 1 else part
        for part in count_in_parts(stream, n, allowed, progress)
    ]
    if len(parts) == 1:
        return parts[0]
    return NgramCounts(
        np.concatenate([part.grams for part in parts]),
        np.concatenate([part.counts for part in parts]),
    )


def count_in_parts(
    stream: TokenStream, n: int, allowed: Bools | None = None, progress: Progress = silent
) -> Iterator[NgramCounts]:
    """Count one range of first words at a time, so that memory stays bounded."""
    begins = ngram_starts(stream, n, allowed)
    if len(stream) <= _TOKENS_AT_A_TIME:
        yield _count_at(stream, n, np.flatnonzero(begins))
        return
    part_of_word = (np.cumsum(stream.counts()) // _TOKENS_AT_A_TIME).astype(np.uint8)
    part_of_token = part_of_word[stream.ids]
    parts = np.unique(part_of_word)
    for done, part in enumerate(parts):
        progress(f"Counting {n}-grams", done, len(parts))
        yield _count_at(stream, n, np.flatnonzero(begins & (part_of_token == part)))


def _count_at(stream: TokenStream, n: int, starts: Ints) -> NgramCounts:
    """Pack each n-gram into one integer, sort those, and unpack the distinct ones."""
    bits = max(len(stream.words) - 1, 1).bit_length()
    keys = stream.ids[starts].astype(np.int64)
    used = bits
    # When a key is full, its rank among the distinct keys stands in for it.
    ranked: dict[int, Ints] = {}
    for offset in range(1, n):
        if used + bits > _KEY_BITS:
            ranked[offset], keys = np.unique(keys, return_inverse=True)
            used = len(ranked[offset]).bit_length()
        keys <<= bits
        keys |= stream.ids[offset:][starts]
        used += bits
    keys.sort()
    firsts = run_starts(keys)
    counts = np.diff(firsts, append=len(keys)).astype(np.int32)
    keys = keys[firsts]
    grams = np.empty((len(keys), n), np.int32, order="F")
    for offset in reversed(range(n)):
        grams[:, offset] = keys & ((1 << bits) - 1)
        keys >>= bits
        if offset in ranked:
            keys = ranked[offset][keys]
    return NgramCounts(grams, counts)


def with_sentence_marks(stream: TokenStream) -> TokenStream:
    """Put <s> and </s> around each sentence. They become the last two words."""
    start, end = len(stream.words), len(stream.words) + 1
    bounds = stream.sentence_bounds + 2 * np.arange(stream.sentence_count + 1)
    ids = np.full(bounds[-1], -1, np.int32)
    ids[bounds[:-1]], ids[bounds[1:] - 1] = start, end
    ids[ids < 0] = stream.ids
    documents = bounds[np.searchsorted(stream.sentence_bounds, stream.document_bounds)]
    return TokenStream(ids, [*stream.words, SENTENCE_START, SENTENCE_END], bounds, documents)
