"""A language model as the store holds it, and its view of a sentence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

from workbench.commands.signature import About
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.held_out import HeldOut, no_held_out
from workbench.models.kinds import LM
from workbench.models.opened import OpenedModel
from workbench.models.saving import Claim
from workbench.results.marks import Marked
from workbench_analysis.arrays import Floats
from workbench_analysis.lm.model import NgramModel
from workbench_analysis.lm.pruning import described
from workbench_analysis.lm.smoothing import Estimate
from workbench_analysis.lm.vocabulary import MARKS, UNKNOWN

ModelName = Annotated[str, About("The name of a language model.", names=LM.family)]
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
class LmDetails:
    order: int
    floor: float
    tokenisation: Tokenisation
    levels: Sequence[Mapping[str, Any]]
    """A row to show for each order: its n-grams and discounts."""
    notices: Sequence[str] = ()
    pruning: Sequence[int] = ()
    """For each order, if any n-gram was left out: the most times that such a one was seen."""


class LanguageModel(OpenedModel[LmDetails]):
    kind = LM
    details_type = LmDetails

    @classmethod
    def save(
        cls,
        claim: Claim,
        source: Selection,
        made: Estimate,
        held: HeldOut | None,
        *,
        tokenisation: Tokenisation,
        summary: Mapping[str, Any],
        notices: Sequence[str],
    ) -> Self:
        ngrams = made.model
        levels = [
            {"order": n, "ngrams": len(order.level), "pruned": seen - len(order.level)}
            | dict(zip(("d1", "d2", "d3"), order.discounts[1:].tolist(), strict=True))
            for n, (order, seen) in enumerate(zip(ngrams.orders, made.seen, strict=True), 1)
        ]
        pruning = made.thresholds if any(made.thresholds) else ()
        details = LmDetails(ngrams.order, ngrams.floor, tokenisation, levels, notices, pruning)
        arrays = ngrams.pack() | (held.pack() if held else {})
        return cls(claim.study, claim.save(source, summary, details, arrays))

    @property
    def ngrams(self) -> NgramModel:
        order, floor = self.details.order, self.details.floor
        return self.model.cached(
            "ngrams", lambda: NgramModel.unpack(order, floor, self.model.arrays)
        )

    @property
    def held_out(self) -> HeldOut:
        if not self.is_tested:
            raise no_held_out("model", self.name, ", or name a corpus")
        return HeldOut.unpack(self.model.arrays)

    @property
    def is_tested(self) -> bool:
        return HeldOut.is_among(self.model.arrays)

    @property
    def tokenisation(self) -> Tokenisation:
        return self.details.tokenisation

    @property
    def smoothing(self) -> str:
        return str(self.summary["smoothing"])

    @property
    def pruning_definition(self) -> str:
        """What to add to a definition; nothing if the model was not pruned."""
        if not self.details.pruning:
            return ""
        effect = "those that are kept share their probability"
        if self.smoothing != "none":
            effect = "their counts stay in the totals, and go to the back-off"
        return (
            f" The {described(self.details.pruning)} were pruned: they show no count, and {effect}."
        )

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


def finite(value: float) -> float | None:
    """JSON has no infinity, so an infinite surprisal or perplexity is reported as missing."""
    return float(value) if value < float("inf") else None
