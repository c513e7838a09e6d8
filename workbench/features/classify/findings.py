"""All that the screen shows of one text, worked out away from the UI thread."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from workbench.commands.call import Call
from workbench.features.classify.explanations import tinted
from workbench.features.classify.training_set import nearest
from workbench.models.run import Run
from workbench.results.result import Marked, Result
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench_analysis.classify.attribution import Attribution, Evidence


@dataclass(frozen=True)
class Finding:
    text: Marked
    reading: "Attribution | None" = None
    """None for an imported run, which has no model to ask."""
    evidence: Sequence["Evidence"] = ()
    voters: Result | None = None


def examine(
    run: Run,
    text: str,
    document: StoredDocument | None,
    *,
    by_feature: bool = False,
    dropped: Sequence["Evidence"] = (),
) -> Finding:
    if run.is_imported:
        return Finding(Marked(text))
    reading = run.read(text, document)
    if dropped:
        tokens = np.concatenate([reading.tokens_of(each) for each in dropped])
        reading = run.read(reading.without(tokens), document)
    if run.has_weights:
        evidence = reading.by_feature() if by_feature else reading.by_word()
        return Finding(tinted(reading), reading, [each for each in evidence if each.contribution])
    call = Call(nearest, run=run.name, text=reading.text, document=document and document.id)
    return Finding(tinted(reading), reading, voters=run.study.run(call))
