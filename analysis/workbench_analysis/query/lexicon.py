"""Looking for words among many, quickly whether a query asks once or a thousand times."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from functools import cached_property

import numpy as np

from workbench_analysis.arrays import Bools, Ints, bounds_of, distinct, owners, places_of
from workbench_analysis.stream import intern

_SCANS_FOR_AN_INDEX = 6
"""Making one takes about as long."""
_LOOKS_IN_A_SCAN = 4
"""Looking through the words for just one is so much quicker than hashing each."""


class Lexicon:
    """The same word may be in it many times, as it is once accents have been taken off."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words, self._looks = words, 0

    def among(self, wanted: Set[str]) -> Bools:
        if len(wanted) < _LOOKS_IN_A_SCAN and not self._is_worth_an_index(len(wanted)):
            is_wanted = np.zeros(len(self.words), bool)
            is_wanted[[place for word in wanted for place in self._places_of(word)]] = True
            return is_wanted
        if not self._is_worth_an_index():
            return np.fromiter(map(wanted.__contains__, self.words), bool, len(self.words))
        ids, places = self._index
        is_wanted = np.zeros(len(places), bool)
        is_wanted[[places[word] for word in wanted if word in places]] = True
        return is_wanted.take(ids)

    def has(self, word: str) -> bool:
        return word in (self._index[1] if self._is_worth_an_index(1) else self.words)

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

    def _places_of(self, word: str) -> Iterator[int]:
        place = -1
        with suppress(ValueError):
            while True:
                yield (place := self.words.index(word, place + 1))

    def _is_worth_an_index(self, looks: int = _LOOKS_IN_A_SCAN) -> bool:
        self._looks += looks
        return self._looks > _SCANS_FOR_AN_INDEX * _LOOKS_IN_A_SCAN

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
