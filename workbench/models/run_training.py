"""The documents that a run learnt from, as words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from workbench.corpus.document_blocks import blocks_among
from workbench.models.run_words import preprocessed, tokens_among
from workbench.models.trial import FINAL
from workbench_analysis.arrays import Bools, Ints
from workbench_analysis.classify.targets import Targets
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.progress import Progress, Stage

if TYPE_CHECKING:
    from workbench.models.run import Run
    from workbench_analysis.classify.drift import Usage

MOST_TOKENS_KEPT = 20_000_000

_READING = "Reading the training documents"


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
        return cls._at(run, *_present(run, trained), run.study.progress)

    @classmethod
    def in_blocks(cls, run: "Run", trained: Bools, whole: Callable[[], Self]) -> Iterator[Self]:
        """If they are few enough to keep in memory, the only block is the `whole`."""
        examples, rows = _present(run, trained)
        if tokens_among(run.selection, rows) <= MOST_TOKENS_KEPT:
            yield whole()
            return
        stage = Stage(run.study.progress, _READING)
        for block in blocks_among(run.selection, rows):
            stage.reach(block.start, len(rows))
            yield cls._at(run, examples[block], rows[block], stage)

    @classmethod
    def _at(cls, run: "Run", examples: Ints, rows: Ints, progress: Progress) -> Self:
        """`examples` are places in the run, and `rows` theirs in its corpus."""
        tokenisation = run.tokenisation
        tokens, words, lengths = preprocessed(
            run.selection, rows, run.recipe, tokenisation, progress
        )
        token_of = np.repeat(np.arange(len(tokens), dtype=np.int32), lengths)
        cut_by = None if tokenisation.is_stored_in(run.selection) else tokenisation.cutter
        return cls(run.documents[examples], run.labels[examples], tokens, words, token_of, cut_by)


def training_usage(run: "Run", fit: str = FINAL) -> "Usage":
    """How many of its training documents hold each word."""
    from workbench_analysis.classify.drift import Usage

    def count() -> Usage:
        return Usage.of(block.words for block in run.training_blocks(fit))

    return run.selection.cached(("training usage", run.model.record.id, fit), count)


def _present(run: "Run", trained: Bools) -> tuple[Ints, Ints]:
    examples = np.flatnonzero(trained)
    run.study.progress(_READING, 0, None)
    present, rows = run.rows_of(run.documents[examples])
    if not len(rows):
        raise run.all_gone(len(examples), "learnt from")
    return examples[present], rows
