"""All that the error browser shows of one text: its tints, its evidence and its score."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench.commands.call import Call
from workbench.features.classify.explanations import terms_of, tinted
from workbench.features.classify.neighbours import nearest
from workbench.features.classify.verdicts import Verdict, read_by_label
from workbench.models.run import Run
from workbench.models.run_network import lack_of_network
from workbench.results.marks import Marked
from workbench.results.result import Result
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Evidence
    from workbench_analysis.classify.explanation import Explanation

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
    terms: str = ""
    """What adds up to the score."""
    voters: Result | None = None
    verdicts: Sequence[Verdict] = ()
    """On each of several labels."""
    intact: "Explanation | None" = None
    """Of the text as it was, if words have been dropped from it."""
    lack: str = ""
    """Why there is no reading, if the run's network cannot be had."""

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
    label: str | None = None,
) -> Finding:
    """`label` is the one of several that is to be explained."""
    if run.is_imported:
        return Finding(Marked(text), document)
    if lack := lack_of_network(run):
        return Finding(Marked(text), document, lack=lack)
    (reading, verdicts), intact = read_by_label(run, text, document, label), None
    if dropped:
        tokens, intact = np.concatenate(list(map(reading.tokens_of, dropped))), reading.why
        label = intact.sides[0] if verdicts else None
        reading, verdicts = read_by_label(run, reading.without(tokens), document, label)
    found = Finding(tinted(reading), document, reading, verdicts=verdicts, intact=intact)
    if not run.is_linear:
        return replace(found, voters=_voters(run, reading.text, document))
    evidence = reading.by_feature() if by_feature else reading.by_word()
    weighty = [each for each in evidence if each.contribution]
    return replace(found, evidence=weighty, terms=terms_of(run, reading))


def _voters(run: Run, text: str, document: StoredDocument | None) -> Result:
    """A model that came from elsewhere votes without the documents that could be shown."""
    try:
        call = Call(nearest, run=run.name, text=text, document=document and document.id)
        return run.study.run(call)
    except WorkbenchError as error:
        return Result({}, empty=error.message)
