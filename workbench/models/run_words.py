"""Stored documents as the words that a recipe's steps leave."""

from dataclasses import replace

from workbench.corpus.selection import Selection
from workbench.corpus.tokenisation import Tokenisation
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress


def tokenisation_for(selection: Selection, recipe: Recipe) -> Tokenisation:
    """How a run that was trained now would cut its text."""
    return Tokenisation.of_corpus(selection).by(recipe.tokenizer)


def words_of(selection: Selection, rows: Ints, recipe: Recipe, progress: Progress) -> TokenStream:
    return preprocessed(selection, rows, recipe, tokenisation_for(selection, recipe), progress)[1]


def preprocessed(
    selection: Selection, rows: Ints, recipe: Recipe, tokenisation: Tokenisation, progress: Progress
) -> tuple[TokenStream, TokenStream, Ints]:
    """Some documents' tokens, the words that the steps make of them, and how many each made."""
    if (
        recipe.case == "fold"
        and recipe.hashtags != "split"
        and tokenisation.is_stored_in(selection)
    ):
        # The store has folded them already.
        tokens, recipe = taken(selection.stream(), rows), replace(recipe, case="keep")
    else:
        tokens = tokenisation.written(selection, rows, progress)
    return tokens, *apply_steps(steps_of(recipe), tokens, progress)


def taken(stream: TokenStream, rows: Ints) -> TokenStream:
    return stream if len(rows) == stream.document_count else stream.take_documents(rows)
