"""A model's words, and text as the model sees it: numbered, and each sentence between marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from workbench_analysis.arrays import Ints, places_of
from workbench_analysis.chunks import Chunks
from workbench_analysis.stream import TokenStream, marked_sentences

MARKS = ("<unk>", "<s>", "</s>")
UNKNOWN, START, END = range(len(MARKS))


@dataclass(frozen=True)
class LmVocabulary:
    words: list[str]
    """The three marks, then the words of the training text."""

    @classmethod
    def of(cls, words: Sequence[str], counts: Ints) -> tuple[Self, Ints]:
        """That of the words which occur; and the number in it of each of those."""
        is_word = counts > 0
        numbers = np.zeros(len(words), np.int32)
        for number, mark in enumerate(MARKS):
            for place in _places_of(mark, words):
                is_word[place], numbers[place] = False, number
        used = np.flatnonzero(is_word)
        numbers[used] = np.arange(len(used)) + len(MARKS)
        return cls([*MARKS, *map(words.__getitem__, used.tolist())]), numbers

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return places_of(self.words)

    def number(self, words: Iterable[str]) -> Ints:
        return np.fromiter(map(self._numbers.get, words, repeat(UNKNOWN)), np.int32)


def _places_of(mark: str, words: Sequence[str]) -> list[int]:
    return [words.index(mark)] if mark in words else []


def without_marks(stream: TokenStream) -> TokenStream:
    return chunks_without_marks(Chunks.of(stream)).read(0)


def chunks_without_marks(text: Chunks) -> Chunks:
    """Text prepared for another toolkit spells out its sentence marks, which are not words."""
    spelt_out = [place for mark in MARKS[START:] for place in _places_of(mark, text.words)]

    def read(index: int) -> TokenStream:
        stream = text.read(index)
        return stream.keep(~np.isin(stream.ids, spelt_out))

    return replace(text, read=read) if spelt_out else text


def with_marks(ids: Ints, sentence_bounds: Ints) -> Ints:
    """The sentences within these bounds, each as <s> words </s>."""
    return marked_sentences(ids, sentence_bounds, START, END)[0]
