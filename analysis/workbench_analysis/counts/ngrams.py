"""N-gram counts from token ids. No n-gram crosses the end of a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Self

import numpy as np

from workbench_analysis.arrays import Bools, Ints, run_lengths, run_starts
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.stream import TokenStream, marked_sentences
from workbench_data.progress import Progress, silent

SENTENCE_START, SENTENCE_END = "<s>", "</s>"
_TOKENS_AT_A_TIME = 8_000_000
_KEY_BITS = 63


class SentenceMark(str):
    """The start or end of a sentence, as opposed to a token that is spelled the same."""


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
    skip: int = 0,
    progress: Progress = silent,
) -> NgramCounts:
    """Count the n-grams of allowed words, in the order of their ids.

    With `skip`, so many tokens lie between each word and the next.
    """
    parts = [
        part.take(part.counts >= min_count) if min_count > 1 else part
        for part in count_in_parts(stream, n, allowed, progress, skip)
    ]
    if len(parts) == 1:
        return parts[0]
    return NgramCounts(
        np.concatenate([part.grams for part in parts]),
        np.concatenate([part.counts for part in parts]),
    )


def count_in_parts(
    stream: TokenStream,
    n: int,
    allowed: Bools | None = None,
    progress: Progress = silent,
    skip: int = 0,
) -> Iterator[NgramCounts]:
    """Count one range of first words at a time, so that memory stays bounded."""
    if n == 1:
        counts = stream.counts()
        words = np.flatnonzero(counts if allowed is None else counts * allowed).astype(np.int32)
        yield NgramCounts(words[:, None], counts[words])
        return
    begins = ngram_starts(stream, n + skip * (n - 1), allowed)
    if len(stream) <= _TOKENS_AT_A_TIME:
        yield _count_at(stream, n, np.flatnonzero(begins), skip)
        return
    part_of_word = (np.cumsum(stream.counts()) // _TOKENS_AT_A_TIME).astype(np.uint8)
    part_of_token = part_of_word[stream.ids]
    parts = np.unique(part_of_word)
    for done, part in enumerate(parts):
        progress(f"Counting {n}-grams", done, len(parts))
        yield _count_at(stream, n, np.flatnonzero(begins & (part_of_token == part)), skip)


def _count_at(stream: TokenStream, n: int, starts: Ints, skip: int) -> NgramCounts:
    """Pack each n-gram into one integer, sort those, and unpack the distinct ones."""
    bits = max(len(stream.words) - 1, 1).bit_length()
    keys: Ints = stream.ids[starts].astype(np.int64)
    used = bits
    # When a key is full, its rank among the distinct keys stands in for it.
    ranked: dict[int, Ints] = {}
    for offset in range(1, n):
        if used + bits > _KEY_BITS:
            ranked[offset], keys = np.unique(keys, return_inverse=True)
            used = len(ranked[offset]).bit_length()
        keys <<= bits
        keys |= stream.ids[offset * (skip + 1) :][starts]
        used += bits
    keys.sort()
    firsts = run_starts(keys)
    counts = run_lengths(firsts, len(keys)).astype(np.int32)
    keys = keys[firsts]
    grams = np.empty((len(keys), n), np.int32, order="F")
    for offset in reversed(range(n)):
        grams[:, offset] = keys & ((1 << bits) - 1)
        keys >>= bits
        if offset in ranked:
            keys = ranked[offset][keys]
    return NgramCounts(grams, counts)


def spelled(grams: Ints, words: Sequence[str]) -> list[str]:
    """Each n-gram's words, joined by spaces."""
    columns = np.array(words, object)[grams.T]
    return list(map(" ".join, zip(*columns, strict=True)))


def merge_counts(parts: list[NgramCounts]) -> NgramCounts:
    """The sum of several counts, in the order of ids."""
    if len(parts) == 1:
        return parts[0]
    grams, places = distinct_grams(np.concatenate([part.grams for part in parts]))
    counts = np.zeros(len(grams), np.int64)
    np.add.at(counts, places, np.concatenate([part.counts for part in parts]))
    return NgramCounts(grams, counts)


def distinct_grams(grams: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in the order of ids, and where each given row stands among them."""
    bits = int(grams.max(initial=0)).bit_length()
    keys = np.zeros(len(grams), np.int64)
    for column in grams.T:
        if int(keys.max(initial=0)).bit_length() + bits > _KEY_BITS:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys << bits | column
    # The rows come as a few ordered runs, which a stable sort merely merges.
    order = np.argsort(keys, kind="stable")
    firsts = run_starts(keys[order])
    places = np.empty(len(grams), np.int64)
    places[order] = np.repeat(np.arange(len(firsts)), run_lengths(firsts, len(grams)))
    return grams[order[firsts]], places


def with_sentence_marks(stream: TokenStream) -> TokenStream:
    """Put <s> and </s> around each sentence. They become the last two words."""
    start, end = len(stream.words), len(stream.words) + 1
    ids, bounds = marked_sentences(stream.ids, stream.sentence_bounds, start, end)
    documents = bounds[np.searchsorted(stream.sentence_bounds, stream.document_bounds)]
    words = [*stream.words, SentenceMark(SENTENCE_START), SentenceMark(SENTENCE_END)]
    return TokenStream(ids, words, bounds, documents)


def document_ranges(stream: TokenStream, ngrams: NgramCounts, progress: Progress = silent) -> Ints:
    """In how many documents each of these n-grams, which are in the order of ids, occurs."""
    ranges = np.zeros(len(ngrams), np.int64)
    if not len(ngrams):
        return ranges
    # N-grams are found a word at a time: each level lists the distinct beginnings of one length.
    size = len(stream.words)
    levels, prefixes = [], np.zeros(len(ngrams), np.int64)
    for words in ngrams.grams.T:
        keys = prefixes * size + words
        levels.append(keys[run_starts(keys)])
        prefixes = np.searchsorted(levels[-1], keys)
    begins = ngram_starts(stream, len(levels))
    batch_starts = stream.document_of(np.arange(0, len(stream), _TOKENS_AT_A_TIME))
    for first, end in pairwise([*np.unique(stream.document_bounds[batch_starts]), len(stream)]):
        progress("Counting documents", first, len(stream))
        starts = first + np.flatnonzero(begins[first:end])
        documents, reached = stream.document_of(starts), np.zeros(len(starts), np.int64)
        for place, level in enumerate(levels):
            # Searching in order is several times quicker than at random.
            wanted, order = sort_with_order(reached * size + stream.ids[place:][starts])
            reached = np.searchsorted(level, wanted)
            found = level.take(reached, mode="clip") == wanted
            kept = order[found]
            starts, documents, reached = starts[kept], documents[kept], reached[found]
        pairs = np.sort(reached << 32 | documents)
        ranges += np.bincount(pairs[run_starts(pairs)] >> 32, minlength=len(ngrams))
    return ranges
