"""Tokenising a long run of batches on two cores."""

import os
from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from workbench_analysis.processes import shared_out
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.encoder import END
from workbench_analysis.text.language import Language
from workbench_analysis.text.tokenizers import get_tokenizer

_CHARACTERS_WORTH_A_PROCESS = 2_500_000


class Encoded(NamedTuple):
    encoder: int
    """Each numbers words in its own way, which lasts from one of its batches to the next."""
    stream: TokenStream
    word_counts: list[int]
    """The number of whitespace-separated pieces in each text."""


def encode_batches(
    tokenizer: str, language: Language, batches: Iterable[Sequence[str]]
) -> Generator[Encoded, None, None]:
    """Whichever encoder takes a batch, the words that are new to the run come in the same order."""
    words = defaultdict[int, list[str]](lambda: [END])
    for encoded in shared_out(partial(_Worker, tokenizer, language), batches, _is_long):
        words[encoded.encoder] += encoded.stream.words
        yield encoded._replace(stream=replace(encoded.stream, words=words[encoded.encoder]))


def _is_long(texts: Sequence[str]) -> bool:
    return sum(map(len, texts)) >= _CHARACTERS_WORTH_A_PROCESS


class _Worker:
    """Its streams list only the words that are new, since the others have been sent before."""

    def __init__(self, tokenizer: str, language: Language) -> None:
        self._encoder = get_tokenizer(tokenizer, language).encoder()
        self._words_sent = len([END])

    def __call__(self, texts: Sequence[str]) -> Encoded:
        stream, word_counts = self._encoder.encode_with_word_counts(texts)
        new_words, self._words_sent = stream.words[self._words_sent :], len(stream.words)
        return Encoded(os.getpid(), replace(stream, words=new_words), word_counts)
