"""How surprised a model is by a text."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from workbench_analysis.arrays import Floats, Ints, batches
from workbench_analysis.chunks import Chunks
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import MARKS, UNKNOWN, chunks_without_marks, with_marks
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_turn
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

_BATCH = 1 << 19


@dataclass(frozen=True)
class Scores:
    """A text's surprisal, -log2 P, by sentence. A sentence's tokens include its </s>."""

    lengths: Ints
    bits: Floats
    unknown: Ints
    known_bits: float
    zeros: int
    """How many tokens had probability zero."""
    first_zero: list[str]
    """The n-gram that ends in the first of them."""

    @property
    def tokens(self) -> int:
        return int(self.lengths.sum())

    @property
    def perplexity(self) -> float:
        """2 ^ (mean surprisal)."""
        return float(2 ** (self.bits.sum() / self.tokens))

    @property
    def perplexity_known(self) -> float:
        """The same over the tokens that the model knows."""
        return float(2 ** (self.known_bits / (self.tokens - self.unknown.sum())))


def surprisal(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return 0 - np.log2(probabilities)


def score(model: NgramModel, text: TokenStream | Chunks, progress: Progress = silent) -> Scores:
    text = chunks_without_marks(Chunks.of(text))
    progress("Scoring", 0, text.tokens)
    numbers, parts = model.vocabulary.number(text.words), []
    for start, stream in text.each("Scoring", progress):
        pieces = batches(stream.sentence_bounds, _BATCH)
        scored = in_turn(partial(_score_sentences, model, numbers, stream), pieces)
        for piece, part in zip(pieces, scored, strict=True):
            progress("Scoring", start + int(stream.sentence_bounds[piece.stop]), text.tokens)
            parts.append(part)
    if not parts:
        raise WorkbenchError("There is no text to score.", "Choose documents with words.")
    return Scores(
        np.concatenate([part.lengths for part in parts]),
        np.concatenate([part.bits for part in parts]),
        np.concatenate([part.unknown for part in parts]),
        sum(part.known_bits for part in parts),
        sum(part.zeros for part in parts),
        next((part.first_zero for part in parts if part.zeros), []),
    )


def _score_sentences(model: NgramModel, numbers: Ints, stream: TokenStream, some: slice) -> Scores:
    bounds = stream.sentence_bounds[some.start : some.stop + 1]
    ids, bounds = numbers[stream.ids[bounds[0] : bounds[-1]]], bounds - bounds[0]
    text = with_marks(ids, bounds)
    token_bits = surprisal(model.probabilities(text))
    starts = bounds[:-1] + 2 * np.arange(len(bounds) - 1)
    bits, zeros = np.add.reduceat(token_bits, starts), int(np.isinf(token_bits).sum())
    return Scores(
        np.diff(bounds).astype(np.int32) + 1,
        bits,
        np.add.reduceat(text == UNKNOWN, starts, dtype=np.int32),
        float(token_bits.sum(where=text != UNKNOWN)),
        zeros,
        _first_zero(model, stream.sentence(some.start + int(bits.argmax()))) if zeros else [],
    )


def _first_zero(model: NgramModel, sentence: list[str]) -> list[str]:
    _, start, end = MARKS
    words = [start, *sentence, end]
    stop = int(model.probabilities(model.vocabulary.number(words)).argmin()) + 1
    return words[max(0, stop - model.order) : stop]
