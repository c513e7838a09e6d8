"""Looking for words among many, quickly whether a query asks once or a thousand times."""

from collections.abc import Sequence, Set
from functools import cached_property

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, distinct, owners, places_of
from workbench_analysis.stream import intern

_SCANS_FOR_AN_INDEX = 6
"""Making one takes about as long."""


class Lexicon:
    """The same word may be in it many times, as it is once accents have been taken off."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words, self._scans = words, 0

    def among(self, wanted: Set[str]) -> Bools:
        if not self._is_worth_an_index():
            return np.fromiter(map(wanted.__contains__, self.words), bool, len(self.words))
        ids, places = self._index
        is_wanted = np.zeros(len(places), bool)
        is_wanted[[places[word] for word in wanted if word in places]] = True
        return is_wanted.take(ids)

    def holding(self, letters: str) -> list[int]:
        """The places of the words that have a run of letters. The empty word is never one."""
        if not (letters and self._is_worth_an_index()):
            return [at for at, word in enumerate(self.words) if letters in word and word]
        between = np.fromiter(map(len, self._text.split(letters)[:-1]), np.int64)
        last_letters = np.cumsum(between + len(letters)) - 1
        places: list[int] = distinct(owners(self._bounds, last_letters)).tolist()
        return places

    def most_holding(self, letters: str) -> int:
        return min(self._text.count(letters), len(self.words)) if letters else len(self.words)

    def _is_worth_an_index(self) -> bool:
        self._scans += 1
        return self._scans > _SCANS_FOR_AN_INDEX

    @cached_property
    def _index(self) -> tuple[Ints, dict[str, int]]:
        ids, words = intern(self.words)
        return ids, places_of(words)

    @cached_property
    def _text(self) -> str:
        return "\n".join(self.words)

    @cached_property
    def _bounds(self) -> Ints:
        return bounds_of(np.fromiter(map(len, self.words), np.int64) + 1)
