"""A model's words, and text as the model sees it: numbered, and each sentence between marks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints, places_of
from workbench_analysis.stream import TokenStream, marked_sentences

MARKS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(len(MARKS))


@dataclass(frozen=True)
class LmVocabulary:
    words: list[str]
    """The three marks, then the words of the training text."""

    @classmethod
    def of(cls, stream: TokenStream) -> Self:
        used = map(stream.words.__getitem__, np.flatnonzero(stream.counts()).tolist())
        return cls([*MARKS, *(word for word in used if word not in MARKS)])

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return places_of(self.words)

    def number(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN)), np.int32)

    def adopt(self, stream: TokenStream) -> TokenStream:
        """The same text in this vocabulary's numbers."""
        return replace(stream, ids=self.number(stream.words)[stream.ids], words=self.words)


def without_marks(stream: TokenStream) -> TokenStream:
    """Text prepared for another toolkit spells out its sentence marks, which are not words."""
    spelt_out = [stream.words.index(mark) for mark in MARKS[START:] if mark in stream.words]
    return stream.keep(~np.isin(stream.ids, spelt_out)) if spelt_out else stream


def with_marks(ids: Ints, sentence_bounds: Ints) -> Ints:
    """The sentences within these bounds, each as <s> words </s>."""
    return marked_sentences(ids, sentence_bounds, START, END)[0]
