"""N-gram counts from token ids. No n-gram crosses the end of a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Bools, Ints, looked_up, run_lengths, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.piles import Piles
from workbench_analysis.stream import TokenStream, marked_sentences
from workbench_data.progress import Progress, silent

SENTENCE_START, SENTENCE_END = "<s>", "</s>"
_TOKENS_AT_A_TIME = 8_000_000
_TOKENS_IN_A_PILE = 4_000_000
_KEY_BITS = 63


class SentenceMark(str):
    """The start or end of a sentence, as opposed to a token that is spelled the same."""


SENTENCE_MARKS = SentenceMark(SENTENCE_START), SentenceMark(SENTENCE_END)


@dataclass(frozen=True)
class NgramCounts:
    grams: Ints
    """One row of word ids for each distinct n-gram."""
    counts: Ints

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, which: Ints | Bools | slice) -> Self:
        return replace(self, grams=self.grams[which], counts=self.counts[which])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """One or more, end to end."""
        return cls(*map(np.concatenate, ([p.grams for p in parts], [p.counts for p in parts])))


def ngram_starts(stream: TokenStream, n: int, allowed: Bools | None = None) -> Bools:
    """Which positions begin an n-gram: one within a sentence, of allowed words alone."""
    begins = np.ones(len(stream), bool)
    for back in range(1, n):
        begins[np.maximum(stream.sentence_bounds[1:] - back, 0)] = False
    if allowed is not None:
        is_allowed = looked_up(allowed, stream.ids)
        for offset in range(min(n, len(stream))):
            begins[: len(stream) - offset] &= is_allowed[offset:]
    return begins


def count_places(chunks: Chunks, n: int, allowed: Bools | None = None) -> int:
    """How many n-grams of allowed words there are in all."""
    each = (ngram_starts(stream, n, allowed) for _, stream in chunks.each())
    return sum(int(np.count_nonzero(begins)) for begins in each)


def count_ngrams(
    text: TokenStream | Chunks,
    n: int,
    allowed: Bools | None = None,
    *,
    min_count: int = 1,
    skip: int = 0,
    scratch: Path | None = None,
    progress: Progress = silent,
) -> NgramCounts:
    """Count the n-grams of allowed words, in the order of their ids.

    With `skip`, so many tokens lie between each word and the next.
    """
    chunks, parts, done = Chunks.of(text), [], 0
    for part in count_in_parts(chunks, n, allowed, skip=skip, scratch=scratch, progress=progress):
        done += int(part.counts.sum())
        progress(f"Counting {n}-grams", min(done, chunks.tokens), chunks.tokens)
        parts.append(part.take(part.counts >= min_count) if min_count > 1 else part)
    if len(parts) == 1:
        return parts[0]
    return NgramCounts.joined(
        [NgramCounts(np.zeros((0, n), np.int32), np.zeros(0, np.int32)), *parts]
    )


def count_in_parts(
    chunks: Chunks,
    n: int,
    allowed: Bools | None = None,
    *,
    skip: int = 0,
    seen: Ints | None = None,
    places: Sequence[int] = (),
    scratch: Path | None = None,
    progress: Progress = silent,
) -> Iterator[NgramCounts]:
    """The counts of one range of first words after another, so that memory stays bounded.

    A long text's n-grams are first dealt by range into a file in the folder `scratch`. That is
    done before this returns, and `progress` is not called afterwards. `seen` is each word's count,
    if that is known. With `places`, each n-gram's words are taken in that order.
    """
    if n == 1:
        counts = chunks.counts(progress) if seen is None else seen
        words = np.flatnonzero(counts if allowed is None else counts * allowed).astype(np.int32)
        return iter([NgramCounts(words[:, None], counts[words])])

    bits = max(len(chunks.words) - 1, 1).bit_length()
    packed = min(n, _KEY_BITS // bits)

    def columns(stream: TokenStream) -> list[Ints]:
        """For each n-gram, a key that holds as many of its words as fit, and then the others."""
        span = n + skip * (n - 1)
        size = max(len(stream) - span + 1, 0)
        words = [stream.ids[offset:][:size] for offset in range(0, span, skip + 1)]
        words = [words[place] for place in places or range(n)]
        keys = words[0].astype(np.int64)
        for ids in words[1:packed]:
            keys <<= bits
            keys |= ids
        begins = ngram_starts(stream, span, allowed)[:size]
        return [column[begins] for column in (keys, *words[packed:])]

    if len(chunks) == 1 and chunks.tokens <= _TOKENS_AT_A_TIME:
        return (_count(columns(stream), n, bits) for _, stream in chunks.each())
    seen = chunks.counts(progress) if seen is None else seen
    reached = np.cumsum(seen if allowed is None else seen * allowed)
    first_words = run_starts(reached // _TOKENS_IN_A_PILE)
    piles = Piles(first_words << (bits * (packed - 1)), 1 + n - packed, scratch)
    piles.check_room(int(reached[-1]))
    for _, stream in chunks.each(f"Gathering {n}-grams", progress):
        piles.deal(columns(stream))
    return (_count(pile, n, bits) for pile in piles)


def working_bytes(tokens: int, n: int) -> int:
    """The most memory that counting takes at a time, besides that of the counts that are kept."""
    return 0 if n == 1 else min(tokens, _TOKENS_AT_A_TIME) * (16 + 6 * n)


def _count(columns: list[Ints], n: int, bits: int) -> NgramCounts:
    """Pack the rest of each n-gram into its key, sort the keys, and unpack the distinct ones.

    The columns are taken out of their list, so that each is freed once it is used.
    """
    keys = columns.pop(0)
    packed = n - len(columns)
    # A pile's keys lie close together, which leaves more room.
    least = int(keys.min()) if columns and len(keys) else 0
    if least:
        keys -= least
    used = int(keys.max(initial=0)).bit_length() if columns else packed * bits
    # When a key is full, its rank among the distinct keys stands in for it.
    ranked: dict[int, Ints] = {}
    for offset in range(packed, n):
        if used + bits > _KEY_BITS:
            ranked[offset], keys = np.unique(keys, return_inverse=True)
            used = len(ranked[offset]).bit_length()
        keys <<= bits
        keys |= columns.pop(0)
        used += bits
    keys.sort()
    firsts = run_starts(keys)
    counts = run_lengths(firsts, len(keys)).astype(np.int32)
    keys = keys[firsts]
    grams = np.empty((len(keys), n), np.int32, order="F")
    for offset in reversed(range(n)):
        if offset == packed - 1 and least:
            keys += least
        grams[:, offset] = keys & ((1 << bits) - 1)
        keys >>= bits
        if offset in ranked:
            keys = ranked[offset][keys]
    return NgramCounts(grams, counts)


def spelled(grams: Ints, words: Sequence[str] | NDArray[np.object_]) -> list[str]:
    """Each n-gram's words, joined by spaces. For many calls, give the words as an array."""
    columns = np.asarray(words, object)[grams.T].tolist()
    return list(map(" ".join, zip(*columns, strict=True)))


def merge_counts(parts: list[NgramCounts]) -> NgramCounts:
    """The sum of several counts, in the order of ids."""
    every = NgramCounts.joined(parts)
    order, firsts = _in_order(every.grams)
    counts = np.add.reduceat(every.counts[order], firsts, dtype=np.int64)
    return NgramCounts(every.grams[order[firsts]], counts)


def distinct_grams(grams: Ints) -> tuple[Ints, Ints]:
    """The distinct rows in the order of ids, and where each given row stands among them."""
    order, firsts = _in_order(grams)
    places = np.empty(len(grams), np.int64)
    places[order] = np.repeat(np.arange(len(firsts)), run_lengths(firsts, len(grams)))
    return grams[order[firsts]], places


def _in_order(grams: Ints) -> tuple[Ints, Ints]:
    """The order of the rows by their ids, and where in it each distinct one begins."""
    bits = int(grams.max(initial=0)).bit_length()
    keys = grams[:, 0].astype(np.int64) - grams[:, 0].min(initial=2**31 - 1)
    for column in grams.T[1:]:
        if int(keys.max(initial=0)).bit_length() + bits > _KEY_BITS:
            keys = np.unique(keys, return_inverse=True)[1]
        keys = keys << bits | column
    # The rows come as a few ordered runs, which a stable sort merely merges.
    order = np.argsort(keys, kind="stable")
    return order, run_starts(keys[order])


def with_sentence_marks(stream: TokenStream) -> TokenStream:
    """Put <s> and </s> around each sentence. They become the last two words."""
    start, end = len(stream.words), len(stream.words) + 1
    ids, bounds = marked_sentences(stream.ids, stream.sentence_bounds, start, end)
    documents = bounds[np.searchsorted(stream.sentence_bounds, stream.document_bounds)]
    return TokenStream(ids, [*stream.words, *SENTENCE_MARKS], bounds, documents)
