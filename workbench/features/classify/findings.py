"""All that the error browser shows of one text: its tints, its evidence and its score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.commands.call import Call
from workbench.features.classify.explanations import absent_term, tinted
from workbench.features.classify.training_set import nearest
from workbench.models.run import Run
from workbench.results.result import Marked, Result
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Evidence

_PASSAGE_TOKENS = 15
_PASSAGES = 8


class Passage(NamedTuple):
    first: int
    last: int
    """Both are tokens' positions."""
    weight: float


@dataclass(frozen=True)
class Finding:
    text: Marked
    document: StoredDocument | None = None
    """The document that the text is, or whose place it takes."""
    reading: "Attribution | None" = None
    """None for an imported run, which has no model to ask."""
    evidence: Sequence["Evidence"] = ()
    terms: Mapping[str, float] = field(default_factory=dict)
    """What adds up to the score."""
    voters: Result | None = None

    def passages(self) -> list[Passage]:
        """The stretches that weigh most, weightiest first."""
        from workbench_analysis.classify.explanation import weightiest_passages

        if self.reading is None:
            return []
        shares, width = self.reading.contributions, _PASSAGE_TOKENS
        return [
            Passage(start, start + width - 1, float(shares[start : start + width].sum()))
            for start in weightiest_passages(shares, width, _PASSAGES)
        ]


def examine(
    run: Run,
    text: str,
    document: StoredDocument | None,
    *,
    by_feature: bool = False,
    dropped: Sequence["Evidence"] = (),
) -> Finding:
    if run.is_imported:
        return Finding(Marked(text), document)
    reading = run.read(text, document)
    if dropped:
        tokens = np.concatenate([reading.tokens_of(each) for each in dropped])
        reading = run.read(reading.without(tokens), document)
    if not run.has_weights:
        call = Call(nearest, run=run.name, text=reading.text, document=document and document.id)
        return Finding(tinted(reading), document, reading, voters=run.study.run(call))
    evidence = reading.by_feature() if by_feature else reading.by_word()
    terms = {"text": float(reading.why.contributions.sum()), "bias": reading.why.bias}
    if (absent := absent_term(run, reading)) is not None:
        terms["absent words"] = absent
    weighty = [each for each in evidence if each.contribution]
    return Finding(tinted(reading), document, reading, weighty, terms)
