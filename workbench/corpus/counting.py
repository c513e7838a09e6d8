"""Keeping a corpus's stored n-gram counts equal to its tokens."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.batching import one_ahead
from workbench_analysis.counts.ngrams import NgramCounts, count_in_parts, merge_counts
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress
from workbench_storage import corpora, counts
from workbench_storage.blocks import read_tokens
from workbench_storage.corpora import Corpus
from workbench_storage.store import Store
from workbench_storage.vocabulary import describe_ids, read_vocabulary

# Appended segments are merged, by counting afresh, once they hold this share of the tokens.
# A share keeps the cost of merging in step with the text added, whatever the corpus's size.
_MERGE_AT_SHARE = 0.125
_ROWS_BETWEEN_REPORTS = 200_000


def bring_counts_up_to_date(store: Store, name: str, progress: Progress) -> None:
    """Count whatever is not counted yet; the caller holds `store.sole_writer()`."""
    corpus = corpora.find_corpus(store, name)
    if corpus is None or is_counted(store, corpus):
        return
    segments = counts.complete_segments(store, corpus.id)
    afresh = not segments or segments[0].tokens <= corpus.tokens * (1 - _MERGE_AT_SHARE)
    if afresh:
        stream, punctuation = _folded(store, corpus)
    else:
        stream, punctuation = _folded_since(store, corpus, segments[-1].through_block)

    segment_id = counts.start_segment(store, corpus.id, len(stream), afresh=afresh)
    totals: dict[str, list[int]] = defaultdict(lambda: [0, 0])

    def counted() -> Iterator[NgramCounts]:
        for n in counts.ORDERS:
            for part in count_in_parts(stream, n):
                wordy = ~np.logical_or.reduce([punctuation.take(ids) for ids in part.grams.T])
                for key, some in ((f"{n}", part.counts), (f"{n} words", part.counts[wordy])):
                    totals[key][0] += len(some)
                    totals[key][1] += int(some.sum())
                yield part

    def reported() -> Iterator[tuple[Ints, Ints]]:
        done = 0
        for part in one_ahead(counted()):
            for start in range(0, len(part), _ROWS_BETWEEN_REPORTS):
                progress("Counting n-grams", done, len(counts.ORDERS) * len(stream))
                rows = part.take(slice(start, start + _ROWS_BETWEEN_REPORTS))
                done += int(rows.counts.sum())
                yield rows.grams, rows.counts

    counts.write_counts(store, segment_id, reported())
    counts.finish_segment(store, segment_id, corpus.last_block, totals)


def is_counted(store: Store, corpus: Corpus) -> bool:
    segments = counts.complete_segments(store, corpus.id)
    return (segments[-1].through_block if segments else 0) == corpus.last_block


def counts_are_right(store: Store, corpus: Corpus, progress: Progress) -> bool:
    """Whether the stored counts equal a recount of the blocks that they claim to cover."""
    segments = counts.complete_segments(store, corpus.id)
    if not segments:
        return True
    stream, _ = _folded(store, replace(corpus, last_block=segments[-1].through_block))
    for n in counts.ORDERS:
        # The ranges of first words are joined end to end, so that no stored row escapes.
        first = 0
        for part in count_in_parts(stream, n, progress=progress):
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


def _folded(store: Store, corpus: Corpus) -> tuple[TokenStream, Bools]:
    vocabulary = read_vocabulary(store, corpus.id)
    tokens = read_tokens(store, corpus, vocabulary.folded)
    bounds = tokens.sentence_bounds, tokens.document_bounds
    return TokenStream(tokens.ids, vocabulary.words, *bounds), vocabulary.punctuation


def _folded_since(store: Store, corpus: Corpus, block: int) -> tuple[TokenStream, Bools]:
    """Only the types in these blocks are looked up, so a large corpus makes it no slower."""
    tokens = read_tokens(store, corpus, after_block=block)
    used, places = np.unique(tokens.ids, return_inverse=True)
    folded, marks = describe_ids(store, corpus.id, used)
    punctuation = np.zeros(max(folded, default=0) + 1, bool)
    punctuation[folded] = marks
    ids = np.array(folded, np.int32)[places]
    unnamed = [""] * len(punctuation)
    return TokenStream(ids, unnamed, tokens.sentence_bounds, tokens.document_bounds), punctuation
