"""The documents that a run learnt from, as words."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.models.run_words import preprocessed
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.classify.targets import Targets
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.tokenizers import Tokenizer

if TYPE_CHECKING:
    from workbench.models.run import Run


@dataclass(frozen=True)
class Training:
    """The training documents that have not gone, as the run's steps leave them."""

    documents: Ints
    labels: Targets
    tokens: TokenStream
    words: TokenStream
    token_of: Ints
    cut_by: Tokenizer | None
    """What made the tokens, if they are not the stored ones."""

    @classmethod
    def of(cls, run: "Run", trained: Bools) -> Self:
        documents, labels, tokenisation = (
            run.documents[trained],
            run.labels[trained],
            run.tokenisation,
        )
        present, rows = run.rows_of(documents)
        if not len(rows):
            raise run.all_gone(len(documents), "learnt from")
        tokens, words, lengths = preprocessed(
            run.selection, rows, run.recipe, tokenisation, run.study.progress
        )
        token_of = np.repeat(np.arange(len(tokens), dtype=np.int32), lengths)
        cut_by = None if tokenisation.is_stored_in(run.selection) else tokenisation.cutter
        return cls(documents[present], labels[present], tokens, words, token_of, cut_by)
