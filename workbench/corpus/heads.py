"""The head of a whole corpus's list of n-grams, which is known without reading its tokens."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench.corpus.keeping import keep_if_possible
from workbench.corpus.selection import Selection
from workbench.corpus.stored_counts import HEAD, Heads, is_counted, is_unmarked, summed_in_parts
from workbench_analysis.arrays import Bools
from workbench_analysis.counts.leaders import Leaders
from workbench_analysis.counts.ngrams import NgramCounts, distinct_grams
from workbench_analysis.counts.ranking import Ranking
from workbench_data.progress import Progress
from workbench_storage import counts
from workbench_storage.heads import Head, read_head, write_heads
from workbench_storage.layers import changed_meanwhile
from workbench_storage.segments import Segment, complete_segments
from workbench_storage.vocabulary import describe_ids, words_with_ids

_SUMMED_FOR_EACH_SOUGHT = 150
"""Looking up one token's n-grams takes as long as adding up the counts of so many."""
_KINDS = (True, False)
"""With punctuation, and without."""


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
        head = head or _brought_up_to_date(whole, stored, n, progress)[punctuation]
        ids, places = np.unique(head.grams, return_inverse=True)
        words = words_with_ids(store, corpus.id, ids)
        order = Ranking(head.counts, places.reshape(-1, n), words, whole.language).order()
        commonest = NgramCounts(head.grams, head.counts).take(order)
        named = dict(zip(ids.tolist(), words, strict=True))
        return RankedHead(head.types, head.occurrences, commonest, named)

    return whole.cached(("head", n, punctuation), rank)


def _brought_up_to_date(
    whole: Selection, stored: list[Segment], n: int, progress: Progress
) -> dict[bool, Head]:
    store = whole.store
    heads = _carried_on(whole, stored, n, progress) or _summed_up(whole, stored, n, progress)
    # Had another program merged some segments meanwhile, their counts would be missing.
    if complete_segments(store, whole.corpus.id)[: len(stored)] != stored:
        raise changed_meanwhile(whole.corpus.name)
    keep_if_possible(store, partial(write_heads, segment_id=stored[-1].id, heads=[*heads.items()]))
    return heads


def _summed_up(
    whole: Selection, stored: list[Segment], n: int, progress: Progress
) -> dict[bool, Head]:
    heads = Heads(n, whole.vocabulary.punctuation)
    for part in summed_in_parts(whole.store, stored, n, progress):
        heads.take_in(part)
    return dict(heads.both())


def _carried_on(
    whole: Selection, stored: list[Segment], n: int, progress: Progress
) -> dict[bool, Head]:
    """From an earlier segment's heads, if little has been added since. Otherwise nothing."""
    store, (known, earlier) = whole.store, _recent_heads(whole, stored, n)
    if not earlier:
        return {}
    new = NgramCounts.joined(list(summed_in_parts(store, stored[known:], n, progress)))
    unseen = np.arange(len(new))
    for segment in stored[:known]:
        unseen = unseen[counts.look_up(store, segment.id, new.grams[unseen], progress) == 0]
    ids, places = np.unique(new.grams, return_inverse=True)
    is_mark = np.array(describe_ids(store, whole.corpus.id, ids)[1], bool)
    wanted = {True: np.ones(len(new), bool), False: is_unmarked(places.reshape(-1, n), is_mark)}

    def carried(head: Head, is_wanted: Bools) -> Head:
        risers, leaders = Leaders(n, 2 * HEAD), Leaders(n, HEAD)
        risers.take_in(new, is_wanted)
        grams, _ = distinct_grams(np.concatenate([head.grams, risers.commonest.grams]))
        totals = np.sum([counts.look_up(store, s.id, grams, progress) for s in stored], axis=0)
        # Any other n-gram was rarer than all the head, and has gained less than every riser.
        is_sure = totals >= head.counts.min() + risers.highest_left_out
        leaders.take_in(NgramCounts(grams, totals), is_sure)
        types = head.types + int(is_wanted[unseen].sum())
        commonest = leaders.commonest
        return Head(types, head.occurrences + risers.occurrences, commonest.grams, commonest.counts)

    heads = {kind: carried(head, wanted[kind]) for kind, head in earlier.items()}
    return heads if all(map(_is_long, heads.values())) else {}


def _recent_heads(whole: Selection, stored: list[Segment], n: int) -> tuple[int, dict[bool, Head]]:
    """The latest that are worth carrying on, after the number of segments that they cover."""
    added = 0
    for known in range(len(stored) - 1, 0, -1):
        if (added := added + stored[known].tokens) * _SUMMED_FOR_EACH_SOUGHT > whole.tokens:
            break
        each = ((k, read_head(whole.store, stored[known - 1].id, n, punctuation=k)) for k in _KINDS)
        heads = {kind: head for kind, head in each if head and _is_long(head)}
        if len(heads) == len(_KINDS):
            return known, heads
    return 0, {}


def _is_long(head: Head) -> bool:
    """Carrying a head on wears a little off its end."""
    return len(head.counts) >= HEAD / 2
