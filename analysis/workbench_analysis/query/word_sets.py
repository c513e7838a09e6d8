"""Which words of a vocabulary a step of a query takes."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
import regex

from workbench_analysis.arrays import Bools
from workbench_analysis.query.parser import Word
from workbench_analysis.text.forms import without_accents
from workbench_analysis.text.patterns import UserPattern


class WordSets:
    """Each answer is kept, since every chunk of a corpus asks the same."""

    def __init__(self, words: Sequence[str], *, case: bool) -> None:
        self._words, self._case = words, case
        self.of = cache(self._of)
        self._known = cache(lambda any_accents: frozenset(self._spelt(any_accents)))

    def has(self, text: str, *, any_accents: bool) -> bool:
        return text in self._known(any_accents)

    def _of(self, word: Word) -> Bools:
        words, text = self._spelt(word.any_accents), word.text
        if word.pattern is not None:
            return UserPattern(word.pattern, ignore_case=not self._case).matches_whole(words)
        if text is not None and word.part:
            fits = str.startswith if word.part == "start" else str.endswith
            return np.array([fits(each, text) for each in words], bool)
        if text is not None and word.ending:
            ending = regex.compile(f"(?:{word.ending})?", regex.IGNORECASE).fullmatch
            return np.array(
                [w.startswith(text) and bool(ending(w, len(text))) for w in words], bool
            )
        if text is not None and word.any_accents:
            return np.array([each == text for each in words], bool)
        chosen = np.full(len(words), text is None)
        if text is not None and text in words:
            chosen[words.index(text)] = True
        return chosen

    def _spelt(self, any_accents: bool) -> Sequence[str]:
        return self._unaccented if any_accents else self._words

    @cached_property
    def _unaccented(self) -> list[str]:
        return list(map(without_accents, self._words))
