"""Stored documents as the words that a recipe's steps leave."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from workbench.corpus.document_blocks import blocks_among, tokens_in
from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation, english_notices
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.extras import LENGTH, extra_matrix
from workbench_analysis.classify.preprocessing import apply_steps, needs_capitals, steps_of
from workbench_analysis.classify.presets import PRESETS
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.stream import TokenStream
from workbench_data.errors import unknown
from workbench_data.progress import Progress, Stage, silent
from workbench_storage.documents import StoredDocument

if TYPE_CHECKING:
    from workbench.models.run import Run

_BYTES_FOR_A_WORD = 20


def tokenisation_for(selection: Selection, recipe: Recipe) -> Tokenisation:
    """How a run that was trained now would cut its text."""
    return Tokenisation.of_corpus(selection).by(recipe.tokenizer)


def language_notices(selection: Selection, recipe: Recipe) -> list[str]:
    """About any step that was made for English."""
    language = selection.language
    steps = {
        "The nltk tokenizer": recipe.tokenizer == "nltk",
        "The word list that splits hashtags": recipe.hashtags == "split",
        "The alphabet that --drop non-latin keeps": "non-latin" in recipe.drop,
        "The alphabet of the tfidf-svd preset": recipe.tokenizer
        == PRESETS["tfidf-svd"]["tokenizer"],
    }
    used = [step for step, is_used in steps.items() if is_used]
    return [notice for step in used for notice in english_notices(step, language)]


def words_of(selection: Selection, rows: Ints, recipe: Recipe, progress: Progress) -> TokenStream:
    return preprocessed(selection, rows, recipe, tokenisation_for(selection, recipe), progress)[1]


def word_blocks(
    selection: Selection, rows: Ints, recipe: Recipe, tokenisation: Tokenisation, stage: Stage
) -> Iterator[tuple[slice, TokenStream]]:
    """The words of some documents a block at a time, each after its place among the rows."""
    for block in blocks_among(selection, rows):
        stage.reach(block.start, len(rows))
        yield block, preprocessed(selection, rows[block], recipe, tokenisation, stage)[1]


def blocks_of_run(run: "Run", rows: Ints, name: str) -> Iterator[tuple[slice, TokenStream]]:
    """The same for rows of a run's own corpus, as a stage of that name."""
    stage = Stage(run.study.progress, name)
    return word_blocks(run.selection, rows, run.recipe, run.tokenisation, stage)


def tokens_among(selection: Selection, rows: Ints) -> int:
    bounds = selection.document_bounds
    return int((bounds[rows + 1] - bounds[rows]).sum())


def preprocessed(
    selection: Selection, rows: Ints, recipe: Recipe, tokenisation: Tokenisation, progress: Progress
) -> tuple[TokenStream, TokenStream, Ints]:
    """Some documents' tokens, the words that the steps make of them, and how many each made."""
    selection.check_room(
        "Reading their words", 0, _BYTES_FOR_A_WORD * tokens_among(selection, rows)
    )
    if (
        recipe.case == "fold"
        and not needs_capitals(recipe, tokenisation.rules)
        and tokenisation.rules == selection.language
        and tokenisation.is_stored_in(selection)
    ):
        # The store has folded them already.
        tokens, recipe = tokens_in(selection, rows, progress), replace(recipe, case="keep")
    else:
        tokens = tokenisation.written(selection, rows, progress)
    return tokens, *apply_steps(steps_of(recipe, tokenisation.rules), tokens, progress)


def tokens_of(run: "Run", text: str, document: StoredDocument | None) -> TokenStream:
    """A document's own text has the tokens that it was trained or tested by."""
    tokenisation, selection = run.tokenisation, run.model.selection
    if tokenisation.is_repeatable or document is None or selection is None:
        return tokenisation.cutter.encode([text])
    if (document.corpus_id, document.text) == (selection.corpus.id, text):
        row = np.searchsorted(selection.document_ids, [document.id])
        return tokenisation.written(selection, row, silent)
    return tokenisation.cutter.encode([text])


def extras_of(selection: Selection, rows: Ints, recipe: Recipe, lengths: Ints) -> Floats:
    """Some documents, of so many words, by the numbers that a recipe adds to those."""
    names = [name for name in recipe.extra if name != LENGTH]
    for name in names:
        if name not in selection.corpus.fields:
            raise unknown("numeric field", name, [LENGTH, *selection.corpus.fields])
    columns = {name: selection.field(name) for name in names}
    numbers = {name: each.numbers[each.codes[rows]] for name, each in columns.items()}
    return extra_matrix(recipe.extra, lengths, numbers)
