"""How surprised a model is by a text."""

from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.batching import batches, in_threads
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import MARKS, UNKNOWN, with_marks, without_marks
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

_BATCH = 1 << 19


@dataclass(frozen=True)
class Scores:
    """A text's surprisal, -log2 P, by sentence. A sentence's tokens include its </s>."""

    stream: TokenStream
    bits: Floats
    unknown: Ints
    known_bits: float
    zeros: int
    """How many tokens had probability zero."""
    first_zero: list[str]
    """The n-gram that ends in the first of them."""

    @property
    def lengths(self) -> Ints:
        return np.diff(self.stream.sentence_bounds) + 1

    @property
    def tokens(self) -> int:
        return len(self.stream) + self.stream.sentence_count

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


def score(model: NgramModel, stream: TokenStream, progress: Progress = silent) -> Scores:
    stream = without_marks(stream)
    if not len(stream):
        raise WorkbenchError("There is no text to score.", "Choose documents with words.")
    ids = model.vocabulary.adopt(stream).ids
    bits = np.zeros(stream.sentence_count)
    unknown = np.zeros(stream.sentence_count, np.int32)

    def score_batch(batch: slice) -> tuple[float, int]:
        bounds = stream.sentence_bounds[batch.start : batch.stop + 1]
        text = with_marks(ids, bounds)
        token_bits = surprisal(model.probabilities(text))
        starts = bounds[:-1] - bounds[0] + 2 * np.arange(len(bounds) - 1)
        bits[batch] = np.add.reduceat(token_bits, starts)
        unknown[batch] = np.add.reduceat(text == UNKNOWN, starts, dtype=np.int32)
        return float(token_bits.sum(where=text != UNKNOWN)), int(np.isinf(token_bits).sum())

    work = batches(stream.sentence_bounds, _BATCH)
    parts = in_threads(score_batch, work, "Scoring", progress)
    known_bits, zeros = sum(part[0] for part in parts), sum(part[1] for part in parts)
    first_zero = _first_zero(model, stream.sentence(int(np.isinf(bits).argmax()))) if zeros else []
    return Scores(stream, bits, unknown, known_bits, zeros, first_zero)


def _first_zero(model: NgramModel, sentence: list[str]) -> list[str]:
    _, start, end = MARKS
    words = [start, *sentence, end]
    stop = int(model.probabilities(model.vocabulary.number(words)).argmin()) + 1
    return words[max(0, stop - model.order) : stop]
