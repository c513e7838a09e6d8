"""Stored documents as the words that a recipe's steps leave."""

from dataclasses import replace

from workbench.corpus.retokenising import retokenised
from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.preprocessing import apply_steps, steps_of, tokenizer_named
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress


def words_of(selection: Selection, rows: Ints, recipe: Recipe, progress: Progress) -> TokenStream:
    return preprocessed(selection, rows, recipe, progress)[1]


def preprocessed(
    selection: Selection, rows: Ints, recipe: Recipe, progress: Progress
) -> tuple[TokenStream, TokenStream, Ints]:
    """Some documents' tokens, the words that the steps make of them, and how many each made."""
    if recipe.tokenizer and recipe.tokenizer != selection.corpus.tokenizer:
        tokenizer, ids = tokenizer_named(recipe.tokenizer), selection.document_ids[rows]
        tokens = retokenised(selection.store, ids, tokenizer, progress)
    elif recipe.case == "fold" and recipe.hashtags != "split":
        # The store has folded them already.
        tokens, recipe = taken(selection.stream(), rows), replace(recipe, case="keep")
    else:
        tokens = taken(selection.written(), rows)
    return tokens, *apply_steps(steps_of(recipe), tokens, progress)


def taken(stream: TokenStream, rows: Ints) -> TokenStream:
    return stream if len(rows) == stream.document_count else stream.take_documents(rows)
