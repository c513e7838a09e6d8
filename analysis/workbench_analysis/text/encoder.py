"""Text to token ids at speed: each distinct chunk of text is tokenised once.

A tokenizer cuts text into chunks, at places where its rules cannot reach across (mostly spaces).
Real text repeats its chunks about twenty times over, so the costly rules see little of it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, run_starts
from workbench_analysis.growing import Expansions, Growing, Numbering
from workbench_analysis.stream import TokenStream
from workbench_analysis.text import sentences
from workbench_analysis.text.language import Language
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.pieces import PieceTable

BREAK = "\0"
"""The chunk that ends a sentence whatever stands around it."""
END = " "
"""The token that follows each chunk's tokens."""

_MOST_CHUNKS_REMEMBERED = 1_000_000
_LEAST_CHARACTERS_FOR_ARRAYS = 100_000
"""Less text than this is split sooner than arrays are set up."""


@dataclass(frozen=True)
class AtSpaces:
    """A way of cutting that a long text can take in arrays."""

    prepare: Callable[[str], str]
    """Puts in each BREAK, and any further spaces."""

    def __call__(self, text: str) -> list[str]:
        return self.prepare(text).split()


@dataclass(frozen=True)
class Rules:
    cut: Callable[[str], list[str]]
    """A text's chunks."""
    split: Callable[[list[str]], Iterable[str]]
    """The tokens of each chunk in turn, with END after each chunk."""
    finds_sentences: bool = True
    """Whether sentences end at punctuation, as well as at each BREAK."""
    cuts_at_spaces: bool = False
    """Whether its chunks, BREAK aside, are just the whitespace-separated pieces."""
    guide: "Guide | None" = None


class Guide(NamedTuple):
    """For rules that may pass over punctuation: others, which see it and so find the sentences."""

    rules: Rules
    cut: Callable[[str, Ints], list[str]]
    """A text's chunks, given the characters at which its sentences start."""


def _sentence_offsets(texts: Sequence[str], stream: TokenStream) -> Iterator[Ints]:
    """For each text, where its sentences after the first begin."""
    firsts = np.searchsorted(stream.sentence_bounds, stream.document_bounds).tolist()
    for place, text in enumerate(texts):
        starts = stream.sentence_bounds[firsts[place] + 1 : firsts[place + 1]]
        if len(starts):
            offsets = token_offsets(text, stream.document(place))[0]
            starts = offsets[starts - stream.document_bounds[place]]
        yield starts


class Encoder:
    """Encodes batches of texts. A word keeps its id from one batch to the next."""

    def __init__(self, rules: Rules, language: Language) -> None:
        self._rules, self._language = rules, language
        self._guide = rules.guide and Encoder(rules.guide.rules, language)
        self._word_ids = Numbering(END)
        self._words = [END]
        self._kinds = Growing(np.uint8, [0])
        self._kinds_of_stop_after = Growing(np.uint8, [0])
        self._characters_learnt = 0
        self._forget_chunks()

    def _forget_chunks(self) -> None:
        self._chunk_ids = Numbering(BREAK)
        self._pieces: PieceTable | None = None
        self._chunk_tokens = Expansions()
        self._chunk_tokens.extend(np.zeros(0, np.int32), np.zeros(2, np.int64))

    @property
    def characters_learnt(self) -> int:
        """The size of all the distinct chunks that it has met, and so a measure of its memory."""
        return self._characters_learnt + (self._guide.characters_learnt if self._guide else 0)

    def encode(self, texts: Sequence[str]) -> TokenStream:
        return self._stream(*self._cut(texts))

    def encode_with_word_counts(self, texts: Sequence[str]) -> tuple[TokenStream, list[int]]:
        """Also the number of whitespace-separated pieces in each text."""
        chunks, text_bounds = self._cut(texts)
        if self._rules.cuts_at_spaces:
            breaks_before = np.searchsorted(np.flatnonzero(chunks == 0), text_bounds)
            word_counts = np.diff(text_bounds - breaks_before).tolist()
        else:
            word_counts = [len(text.split()) for text in texts]
        return self._stream(chunks, text_bounds), word_counts

    def _stream(self, chunks: Ints, text_bounds: Ints) -> TokenStream:
        self._learn(self._chunk_ids.since(len(self._chunk_tokens)))

        ids, _, chunk_starts = self._chunk_tokens.of(chunks)
        document_bounds = chunk_starts.take(text_bounds)
        breaks = np.concatenate([document_bounds, chunk_starts[:-1][chunks == 0]])
        if self._rules.finds_sentences:
            spaced = np.zeros(len(ids) + 1, bool)
            spaced[chunk_starts] = True
            kinds = self._kinds_in(ids, spaced[:-1])
            breaks = np.concatenate([breaks, sentences.sentence_starts(kinds, spaced[:-1], breaks)])
        breaks.sort()
        return TokenStream(ids, self._words, breaks.take(run_starts(breaks)), document_bounds)

    def _kinds_in(self, ids: Ints, spaced: Bools) -> Ints:
        kinds = self._kinds.values.take(ids)
        if not self._language.is_english:
            [stops] = ((ids == self._word_ids.get(".", -1)) & ~spaced).nonzero()
            kinds[stops] = self._kinds_of_stop_after.values[ids[stops - 1]]
        return kinds

    def _cut(self, texts: Sequence[str]) -> tuple[Ints, Ints]:
        if len(self._chunk_ids) > _MOST_CHUNKS_REMEMBERED:
            self._forget_chunks()
        cutter = self._rules.cut
        if isinstance(cutter, AtSpaces) and sum(map(len, texts)) >= _LEAST_CHARACTERS_FOR_ARRAYS:
            self._pieces = self._pieces or PieceTable(self._chunk_ids)
            return self._pieces.numbers(list(map(cutter.prepare, texts)))
        # Numbering each text's chunks at once lets them be freed while still in the CPU's cache.
        number = self._chunk_ids.__getitem__
        chunks: list[int] = []
        ends = [0]
        for cut in self._chunks_of(texts):
            chunks += map(number, cut)
            ends.append(len(chunks))
        return np.fromiter(chunks, np.intp, len(chunks)), np.array(ends)

    def _chunks_of(self, texts: Sequence[str]) -> Iterable[list[str]]:
        if self._guide is None or self._rules.guide is None:
            return map(self._rules.cut, texts)
        return map(
            self._rules.guide.cut, texts, _sentence_offsets(texts, self._guide.encode(texts))
        )

    def _learn(self, chunks: list[str]) -> None:
        if not chunks:
            return
        ids = self._word_ids.of(self._rules.split(chunks))
        bounds = np.zeros(len(chunks) + 1, np.int64)
        bounds[1:] = (ids == 0).nonzero()[0] - np.arange(len(chunks))
        self._chunk_tokens.extend(ids[ids != 0], bounds)
        self._characters_learnt += sum(map(len, chunks))
        words = self._word_ids.since(len(self._words))
        self._words += words
        if self._rules.finds_sentences:
            self._learn_kinds(words)

    def _learn_kinds(self, words: list[str]) -> None:
        self._kinds.extend(sentences.kinds_of(words, self._language))
        if not self._language.is_english:
            self._kinds_of_stop_after.extend(sentences.kinds_of_stop_after(words, self._language))
