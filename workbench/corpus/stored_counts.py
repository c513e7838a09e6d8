"""Keeping a corpus's stored counts equal to its tokens, and reading them back."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

import numpy as np

from workbench.corpus import free_memory
from workbench.corpus.chunking import chunk_runs, read_stream, scratch_folder
from workbench.corpus.word_index import index_words
from workbench_analysis.arrays import Bools, Ints, bounds_of, run_starts
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.leaders import Leaders
from workbench_analysis.counts.ngrams import (
    NgramCounts,
    count_in_parts,
    merge_counts,
    working_bytes,
)
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import made_ahead, one_ahead
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import corpora, counts, segments
from workbench_storage.blocks import BlockRun
from workbench_storage.corpora import Corpus
from workbench_storage.heads import Head, write_heads
from workbench_storage.segments import Segment
from workbench_storage.store import Store
from workbench_storage.vocabulary import (
    describe_ids,
    next_type_id,
    pack_vocabulary,
    read_vocabulary,
)

HEAD = 2_000
"""The most n-grams that the head of a list has."""
_MOST_TOKENS_RECOUNTED = 2_000_000
_GROWTH_BEFORE_MERGING = 3
_NGRAMS_IN_AN_INSERTION = 200_000
_TOKENS_READ_AT_A_TIME = 4_000_000


class Heads:
    """The heads of one order's lists, with punctuation and without."""

    def __init__(self, n: int, punctuation: Bools) -> None:
        self._punctuation = punctuation
        self._leaders = {kind: Leaders(n, HEAD) for kind in (True, False)}

    def take_in(self, part: NgramCounts) -> None:
        self._leaders[True].take_in(part)
        self._leaders[False].take_in(part, is_unmarked(part.grams, self._punctuation))

    def both(self) -> list[tuple[bool, Head]]:
        return [
            (kind, Head(each.types, each.occurrences, each.commonest.grams, each.commonest.counts))
            for kind, each in self._leaders.items()
        ]


def is_unmarked(grams: Ints, punctuation: Bools) -> Bools:
    return np.asarray(~np.logical_or.reduce([punctuation.take(ids) for ids in grams.T]))


def bring_counts_up_to_date(store: Store, name: str, progress: Progress) -> None:
    """Count whatever is not counted yet; the caller holds `store.sole_writer()`."""
    segments.sweep(store, progress)
    if (corpus := corpora.find_corpus(store, name)) is None:
        return
    pack_vocabulary(store, corpus.id, progress)
    index_words(store, corpus, progress)
    if is_counted(corpus, stored := segments.complete_segments(store, corpus.id)):
        return
    kept = _left_alone(stored, corpus.tokens)
    after_block = kept[-1].through_block if kept else 0
    chunks, punctuation = (
        _folded_since(store, corpus, after_block) if kept else _folded(store, corpus)
    )
    _check_room(corpus, chunks)
    if kept != stored:
        with store.writing() as connection:
            segments.discard(connection, corpus.id, after_block + 1)
        segments.sweep(store, progress)

    segment_id = segments.start_segment(store, corpus.id, chunks.tokens)
    # Only the first segment's counts are the corpus's. Later heads wait until they are wanted.
    heads = {} if kept else {n: Heads(n, punctuation) for n in counts.ORDERS}
    making = partial(_insertions, store, segment_id, chunks, heads)
    with closing(made_ahead(making, progress)) as insertions:
        counts.write_counts(store, insertions)
    if heads:
        write_heads(store, segment_id, [head for each in heads.values() for head in each.both()])
    segments.finish_segment(store, segment_id, corpus.last_block)


def is_counted(corpus: Corpus, stored: list[Segment]) -> bool:
    return (stored[-1].through_block if stored else 0) == corpus.last_block


def _left_alone(stored: list[Segment], tokens: int) -> list[Segment]:
    """The others are counted again with the new text, so that small segments do not pile up.

    That is from the first that is small beside all that follows it. It never takes long, or longer
    than the new text does.
    """
    counted = sum(segment.tokens for segment in stored)
    most, before = max(_MOST_TOKENS_RECOUNTED, tokens - counted), 0
    for place, segment in enumerate(stored):
        following = tokens - before - segment.tokens
        if counted - before <= most and segment.tokens * _GROWTH_BEFORE_MERGING <= following:
            return stored[:place]
        before += segment.tokens
    return stored


def _insertions(
    store: Store, segment_id: int, chunks: Chunks, heads: dict[int, Heads], progress: Progress
) -> Iterator[counts.Insertion]:
    """The next part is counted while this one is packed and stored."""
    for n, part in one_ahead(_parts(store, chunks, progress)):
        for start in range(0, len(part), _NGRAMS_IN_AN_INSERTION):
            some = part.take(slice(start, start + _NGRAMS_IN_AN_INSERTION))
            if heads:
                heads[n].take_in(some)
            yield counts.insertion(segment_id, some.grams, some.counts)


def _parts(store: Store, chunks: Chunks, progress: Progress) -> Iterator[tuple[int, NgramCounts]]:
    seen, scratch = chunks.counts(progress), scratch_folder(store)
    for n in counts.ORDERS:
        done = 0
        for part in count_in_parts(chunks, n, seen=seen, scratch=scratch, progress=progress):
            done += int(part.counts.sum())
            progress(f"Counting {n}-grams", done, chunks.tokens)
            yield n, part


def _check_room(corpus: Corpus, chunks: Chunks) -> None:
    if shortage := free_memory.shortage(working_bytes(chunks.tokens, max(counts.ORDERS))):
        raise WorkbenchError(
            f"The documents are in {corpus.name!r}, but counting their n-grams {shortage}.",
            "Free some memory and run the command again.",
        )


def summed_in_parts(
    store: Store, stored: list[Segment], n: int, progress: Progress
) -> Iterator[NgramCounts]:
    """The segments' counts together, for one range of first words after another."""
    progress("Adding up counts", 0, None)
    words = _summed(store, stored, 1, range(2**31))
    if n == 1:
        yield words
        return
    reached = np.cumsum(words.counts)
    firsts = run_starts(reached // _TOKENS_READ_AT_A_TIME)
    cuts = pairwise([*words.grams[firsts, 0].tolist(), 2**31])
    for first, (start, stop) in zip(firsts.tolist(), cuts, strict=True):
        progress("Adding up counts", int(reached[first] - words.counts[first]), int(reached[-1]))
        yield _summed(store, stored, n, range(start, stop))


def _summed(store: Store, stored: list[Segment], n: int, firsts: range) -> NgramCounts:
    each = (counts.read_counts(store, segment.id, n, firsts) for segment in stored)
    return merge_counts([NgramCounts(*some) for own in each for some in own])


def counts_are_right(store: Store, corpus: Corpus, progress: Progress) -> bool:
    """Whether the stored counts equal a recount of the blocks that they claim to cover."""
    stored = segments.complete_segments(store, corpus.id)
    if not stored:
        return True
    chunks, _ = _folded(store, replace(corpus, last_block=stored[-1].through_block))
    for n in counts.ORDERS:
        # The ranges of first words are joined end to end, so that no stored row escapes.
        first = 0
        for part in count_in_parts(chunks, n, scratch=scratch_folder(store), progress=progress):
            progress(f"Checking {n}-grams", first, len(chunks.words))
            last = int(part.grams[-1, 0]) + 1 if len(part) else first
            summed = _summed(store, stored, n, range(first, last))
            if not (
                np.array_equal(summed.grams, part.grams)
                and np.array_equal(summed.counts, part.counts)
            ):
                return False
            first = last
        if len(_summed(store, stored, n, range(first, 2**31))):
            return False
    return True


def _folded(store: Store, corpus: Corpus) -> tuple[Chunks, Bools]:
    vocabulary, runs = read_vocabulary(store, corpus.id), chunk_runs(store, corpus)
    return _chunks(store, corpus, runs, vocabulary.folded, vocabulary.words), vocabulary.punctuation


def _folded_since(store: Store, corpus: Corpus, block: int) -> tuple[Chunks, Bools]:
    """Only the types in these blocks are looked up, so a large corpus makes it no slower."""
    runs = chunk_runs(store, corpus, after_block=block)
    is_used = np.zeros(next_type_id(store, corpus.id), bool)
    for run in runs:
        is_used[read_stream(store, corpus, run, None).ids] = True
    used = np.flatnonzero(is_used)
    folded, marks = describe_ids(store, corpus.id, used)
    table, punctuation = np.zeros(len(is_used), np.int32), np.zeros(len(is_used), bool)
    table[used], punctuation[folded] = folded, marks
    return _chunks(store, corpus, runs, table, [""] * len(punctuation)), punctuation


def _chunks(
    store: Store, corpus: Corpus, runs: list[BlockRun], table: Ints, words: Sequence[str]
) -> Chunks:
    @lru_cache(maxsize=1)
    def read(index: int) -> TokenStream:
        return read_stream(store, corpus, runs[index], table, words)

    return Chunks(words, bounds_of([run.tokens for run in runs]), read)
