"""N-grams in order of falling score, with ties in alphabetical order."""

from collections.abc import Callable, Sequence

import numpy as np

from workbench_analysis.arrays import Floats, Ints, ranks_of
from workbench_analysis.sorting import sort_with_order
from workbench_analysis.text.collation import dictionary_ranks
from workbench_analysis.text.language import ENGLISH, Language

_HEAD = 1_000
_GROWTH = 20
"""Reading on past the head sorts so many times as far."""
_SCORES_AT_A_TIME = 4_000_000


class Ranking:
    """Sorts only the head until more is asked for: most lists are never read further."""

    def __init__(
        self,
        scores: Floats | Ints,
        grams: Ints,
        words: Sequence[str],
        language: Language = ENGLISH,
        sorting: Callable[[int, Callable[[], Ints]], Ints] = lambda _, work: work(),
    ) -> None:
        """`sorting` is given the number of rows to sort, and the work of doing so."""
        self._sorting = sorting
        self._scores, self._words, self._language = scores, words, language
        self._grams = grams if grams.ndim == 2 else grams[:, None]
        self._order: Ints = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self._scores)

    def at(self, places: Sequence[int]) -> Ints:
        """The indices of the n-grams that stand at these places."""
        return self._through(max(places, default=0) + 1)[list(places)]

    def order(self) -> Ints:
        return self._through(len(self))

    def _through(self, needed: int) -> Ints:
        if len(self._order) < min(needed, len(self)):
            head = _HEAD if needed <= _HEAD else _GROWTH * needed
            if needed < len(self) and head < len(self):
                self._order = self._in_order(np.flatnonzero(self._scores >= self._least_of(head)))
            else:
                self._order = self._in_order(None)
        return self._order

    def _least_of(self, head: int) -> Floats | Ints:
        """The score at the end of the head, found without copying every score."""
        pieces = np.array_split(self._scores, len(self) // max(_SCORES_AT_A_TIME, 4 * head) + 1)
        best = np.concatenate([np.partition(each, -head)[-head:].copy() for each in pieces])
        return np.partition(best, -head)[-head:][:1]

    def _in_order(self, some: Ints | None) -> Ints:
        if some is None:
            return self._sorting(len(self), lambda: self._sorted(slice(None)))
        return self._sorting(len(some), lambda: some[self._sorted(some)])

    def _sorted(self, some: Ints | slice) -> Ints:
        grams = self._grams[some]
        is_used = np.zeros(len(self._words), bool)
        is_used[grams] = True
        ranks = np.zeros(len(self._words), np.int32)
        used, language = [self._words[w] for w in np.flatnonzero(is_used).tolist()], self._language
        # Code points are in the order of the English alphabet, and much quicker to sort by.
        ranks[is_used] = ranks_of(used) if language.is_english else dictionary_ranks(used, language)
        score_ranks = np.unique(-self._scores[some], return_inverse=True)[1]
        return order_by([score_ranks, *ranks[grams].T])


def order_by(keys: Sequence[Ints]) -> Ints:
    """The stable order by several non-negative keys, the first foremost; quicker than lexsort."""
    order = sort_with_order(keys[-1])[1]
    for key in reversed(keys[:-1]):
        order = order[sort_with_order(key[order])[1]]
    return order
