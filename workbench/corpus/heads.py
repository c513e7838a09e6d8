"""The head of a whole corpus's list of n-grams, which is known without reading its tokens."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.corpus.keeping import keep_if_possible
from workbench.corpus.selection import Selection
from workbench.corpus.stored_counts import Heads, is_counted, summed_in_parts
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_analysis.counts.ranking import Ranking
from workbench_data.progress import Progress
from workbench_storage import counts
from workbench_storage.heads import Head, read_head, write_heads
from workbench_storage.layers import changed_meanwhile
from workbench_storage.segments import Segment, complete_segments
from workbench_storage.vocabulary import words_with_ids


@dataclass(frozen=True)
class RankedHead:
    types: int
    occurrences: int
    commonest: NgramCounts
    """In the order of the list."""
    words: dict[int, str]

    def row(self, place: int) -> tuple[list[str], int]:
        gram = self.commonest.grams[place].tolist()
        return [self.words[word] for word in gram], int(self.commonest.counts[place])


def ranked_head(
    whole: Selection, n: int, *, punctuation: bool, progress: Progress
) -> RankedHead | None:
    """None where such counts are not stored, or not yet."""
    store, corpus = whole.store, whole.corpus
    stored = complete_segments(store, corpus.id)
    if not (stored and n in counts.ORDERS and is_counted(corpus, stored)):
        return None

    def rank() -> RankedHead:
        head = read_head(store, stored[-1].id, n, punctuation=punctuation)
        head = head or _summed_up(whole, stored, n, progress)[punctuation]
        ids, places = np.unique(head.grams, return_inverse=True)
        words = words_with_ids(store, corpus.id, ids)
        order = Ranking(head.counts, places.reshape(-1, n), words, whole.language).order()
        commonest = NgramCounts(head.grams, head.counts).take(order)
        named = dict(zip(ids.tolist(), words, strict=True))
        return RankedHead(head.types, head.occurrences, commonest, named)

    return whole.cached(("head", n, punctuation), rank)


def _summed_up(
    whole: Selection, stored: list[Segment], n: int, progress: Progress
) -> dict[bool, Head]:
    heads = Heads(n, whole.vocabulary.punctuation)
    for part in summed_in_parts(whole.store, stored, n, progress):
        heads.take_in(part)
    # Had another program merged some segments meanwhile, their counts would be missing.
    if complete_segments(whole.store, whole.corpus.id)[: len(stored)] != stored:
        raise changed_meanwhile(whole.corpus.name)
    keep_if_possible(
        whole.store, partial(write_heads, segment_id=stored[-1].id, heads=heads.both())
    )
    return dict(heads.both())
