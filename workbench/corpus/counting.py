"""Counting a selection's n-grams, and keeping a corpus's stored counts equal to its tokens."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.corpus import free_memory
from workbench.corpus.chunking import chunk_runs, read_stream, scratch_folder
from workbench.corpus.selection import Selection
from workbench.corpus.word_index import index_words
from workbench_analysis.arrays import Bools, Ints, bounds_of
from workbench_analysis.batching import one_ahead
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import (
    NgramCounts,
    count_in_parts,
    count_ngrams,
    merge_counts,
    working_bytes,
)
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress
from workbench_storage import corpora, counts
from workbench_storage.blocks import BlockRun
from workbench_storage.corpora import Corpus
from workbench_storage.store import Store
from workbench_storage.vocabulary import describe_ids, read_vocabulary

# Appended segments are merged, by counting afresh, once they hold this share of the tokens.
# A share keeps the cost of merging in step with the text added, whatever the corpus's size.
_MERGE_AT_SHARE = 0.125
_ROWS_BETWEEN_REPORTS = 200_000


def count_selection(
    selection: Selection,
    chunks: Chunks,
    n: int,
    allowed: Bools | None = None,
    *,
    min_count: int = 1,
    skip: int = 0,
    progress: Progress,
) -> NgramCounts:
    """The n-grams in some of a selection's chunks, unless they would not fit in memory."""
    # Distinct n-grams grow with the text, and about one in k squared of them occurs k times.
    kept = 0 if n == 1 else int(chunks.tokens * 1.5 * n**2 / min_count**2)
    selection.check_room(f"Counting {n}-grams", 0, besides=kept + working_bytes(chunks.tokens, n))
    scratch = scratch_folder(selection.store)
    return count_ngrams(
        chunks, n, allowed, min_count=min_count, skip=skip, scratch=scratch, progress=progress
    )


def bring_counts_up_to_date(store: Store, name: str, progress: Progress) -> None:
    """Count whatever is not counted yet; the caller holds `store.sole_writer()`."""
    index_words(store, name, progress)
    corpus = corpora.find_corpus(store, name)
    if corpus is None or is_counted(store, corpus):
        return
    segments = counts.complete_segments(store, corpus.id)
    afresh = not segments or segments[0].tokens <= corpus.tokens * (1 - _MERGE_AT_SHARE)
    if afresh:
        chunks, punctuation = _folded(store, corpus)
    else:
        chunks, punctuation = _folded_since(store, corpus, segments[-1].through_block)
    _check_room(corpus, chunks)
    scratch = scratch_folder(store)
    parts = {
        n: count_in_parts(chunks, n, scratch=scratch, progress=progress) for n in counts.ORDERS
    }

    segment_id = counts.start_segment(store, corpus.id, chunks.tokens, afresh=afresh)
    totals: dict[str, list[int]] = defaultdict(lambda: [0, 0])

    def counted() -> Iterator[NgramCounts]:
        for n in counts.ORDERS:
            for part in parts.pop(n):
                wordy = ~np.logical_or.reduce([punctuation.take(ids) for ids in part.grams.T])
                for key, some in ((f"{n}", part.counts), (f"{n} words", part.counts[wordy])):
                    totals[key][0] += len(some)
                    totals[key][1] += int(some.sum())
                yield part

    def reported() -> Iterator[tuple[Ints, Ints]]:
        done = 0
        for part in one_ahead(counted()):
            for start in range(0, len(part), _ROWS_BETWEEN_REPORTS):
                progress("Counting n-grams", done, len(counts.ORDERS) * chunks.tokens)
                rows = part.take(slice(start, start + _ROWS_BETWEEN_REPORTS))
                done += int(rows.counts.sum())
                yield rows.grams, rows.counts

    counts.write_counts(store, segment_id, reported())
    counts.finish_segment(store, segment_id, corpus.last_block, totals)


def _check_room(corpus: Corpus, chunks: Chunks) -> None:
    needed = working_bytes(chunks.tokens, max(counts.ORDERS))
    if needed > free_memory.SURELY_FREE and needed > (free := free_memory.free_bytes()):
        raise WorkbenchError(
            f"The documents are in {corpus.name!r}, but counting their n-grams needs about "
            f"{free_memory.amount(needed)} of memory; {free_memory.amount(free)} is free.",
            "Free some memory and run the command again.",
        )


def is_counted(store: Store, corpus: Corpus) -> bool:
    segments = counts.complete_segments(store, corpus.id)
    return (segments[-1].through_block if segments else 0) == corpus.last_block


def counts_are_right(store: Store, corpus: Corpus, progress: Progress) -> bool:
    """Whether the stored counts equal a recount of the blocks that they claim to cover."""
    segments = counts.complete_segments(store, corpus.id)
    if not segments:
        return True
    chunks, _ = _folded(store, replace(corpus, last_block=segments[-1].through_block))
    for n in counts.ORDERS:
        # The ranges of first words are joined end to end, so that no stored row escapes.
        first = 0
        for part in count_in_parts(chunks, n, scratch=scratch_folder(store), progress=progress):
            progress(f"Checking {n}-grams", first, len(chunks.words))
            last = int(part.grams[-1, 0]) + 1 if len(part) else first
            stored = _stored(store, segments, n, range(first, last))
            if not (
                np.array_equal(stored.grams, part.grams)
                and np.array_equal(stored.counts, part.counts)
            ):
                return False
            first = last
        if len(_stored(store, segments, n, range(first, 2**31))):
            return False
    return True


def _stored(store: Store, segments: list[counts.Segment], n: int, firsts: range) -> NgramCounts:
    return merge_counts(
        [NgramCounts(*counts.read_counts(store, segment.id, n, firsts)) for segment in segments]
    )


def _folded(store: Store, corpus: Corpus) -> tuple[Chunks, Bools]:
    vocabulary, runs = read_vocabulary(store, corpus.id), chunk_runs(store, corpus)
    return _chunks(store, corpus, runs, vocabulary.folded, vocabulary.words), vocabulary.punctuation


def _folded_since(store: Store, corpus: Corpus, block: int) -> tuple[Chunks, Bools]:
    """Only the types in these blocks are looked up, so a large corpus makes it no slower."""
    runs = chunk_runs(store, corpus, after_block=block)
    used: Ints = np.zeros(0, np.int32)
    for run in runs:
        used = np.union1d(used, read_stream(store, corpus, run, None).ids)
    folded, marks = describe_ids(store, corpus.id, used)
    table = np.zeros(used.max(initial=0) + 1, np.int32)
    punctuation = np.zeros(max(folded, default=0) + 1, bool)
    table[used], punctuation[folded] = folded, marks
    return _chunks(store, corpus, runs, table, [""] * len(punctuation)), punctuation


def _chunks(
    store: Store, corpus: Corpus, runs: list[BlockRun], table: Ints, words: Sequence[str]
) -> Chunks:
    @lru_cache(maxsize=1)
    def read(index: int) -> TokenStream:
        return read_stream(store, corpus, runs[index], table, words)

    return Chunks(words, bounds_of([run.tokens for run in runs]), read)
