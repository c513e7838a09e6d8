"""A network reads the text itself, so what a recipe drops must be taken out of that too."""

from collections.abc import Sequence

import numpy as np

from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.text.offsets import token_offsets
from workbench_analysis.text.tokenizers import Tokenizer
from workbench_data.documents import storable


def redacted(texts: Sequence[str], recipe: Recipe, tokenizer: Tokenizer) -> Sequence[str]:
    """Dropped tokens become spaces, so that all the others keep their places."""
    if not (recipe.drops_tokens and len(texts)):
        return texts
    texts = list(map(storable, texts))
    tokens = tokenizer.encode(texts)
    is_dropped = apply_steps(steps_of(recipe, tokenizer.language), tokens)[1] == 0
    blanked = []
    for number, own in enumerate(np.split(is_dropped, tokens.document_bounds[1:-1])):
        characters = list(texts[number])
        starts, ends = token_offsets(texts[number], tokens.document(number))
        for start, end in zip(starts[own].tolist(), ends[own].tolist(), strict=True):
            characters[start:end] = " " * (end - start)
        blanked.append("".join(characters))
    return blanked
