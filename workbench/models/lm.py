"""A language model as the store holds it, and its view of a sentence."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from workbench.commands.signature import About
from workbench.corpus.stored_model import Model
from workbench.corpus.study import Study
from workbench.corpus.tokenisation import Tokenisation
from workbench.results.result import Marked
from workbench_analysis.arrays import Floats
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.vocabulary import MARKS, UNKNOWN

KIND = "lm"
ModelName = Annotated[str, About("The name of a language model.", names=KIND)]
FORMATS = {
    "perplexity": ",.2f",
    "perplexity_known": ",.2f",
    "unknown_rate": ".2%",
    "bits": ".2f",
    "probability": ".4g",
}
_, START_MARK, END_MARK = MARKS
_FULL_TINT = 20
"""Bits of surprisal: one chance in a million."""


@dataclass(frozen=True)
class LanguageModel:
    stored: Model

    @property
    def name(self) -> str:
        return self.stored.record.name

    @property
    def ngrams(self) -> NgramModel:
        return self.stored.cached(
            "ngrams", lambda: NgramModel.unpack(self.stored.details, self.stored)
        )

    @property
    def tokenisation(self) -> Tokenisation:
        return Tokenisation.of_model(self.stored)

    @property
    def smoothing(self) -> str:
        return str(self.stored.record.summary["smoothing"])

    def history(self, text: str) -> list[str]:
        """The words of a text's last sentence."""
        stream = self.tokenisation.typed(text)
        words = stream.sentence(stream.sentence_count - 1) if len(stream) else []
        return [word for word in words if word not in (START_MARK, END_MARK)]

    def tinted(self, words: Sequence[str], bits: Floats) -> Marked:
        """The words, each tinted by its surprisal, or marked as unknown."""
        unknown = self.ngrams.vocabulary.number(words) == UNKNOWN
        return Marked.joined(
            (word, "unknown" if is_unknown else -min(1.0, float(cost) / _FULL_TINT))
            for word, is_unknown, cost in zip(words, unknown, bits, strict=True)
        )


def open_model(study: Study, name: str) -> LanguageModel:
    return LanguageModel(study.model(KIND, name))


def finite(value: float) -> float | None:
    """JSON has no infinity, so an infinite surprisal or perplexity is reported as missing."""
    return float(value) if value < float("inf") else None
