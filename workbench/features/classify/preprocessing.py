"""A corpus as a pipeline's steps leave it, before any model is trained."""

from collections.abc import Sequence

import numpy as np

from workbench.commands.options import CorpusName, Where
from workbench.corpus.fields import label_text
from workbench.corpus.study import Study
from workbench.features.classify.explanations import step_rows
from workbench.features.classify.options import RecipeOptions
from workbench.models.run_words import language_notices, tokenisation_for, words_of
from workbench.results.columns import DOCUMENT
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench_data.progress import silent


def preprocess(
    study: Study, corpus: CorpusName, *, recipe: RecipeOptions, where: Where = None
) -> Result:
    """Each document's words after a pipeline's steps. It takes the options of `train`.

    Example:
        workbench preprocess tweets --preset tweet-words
    """
    selection = study.select_documents(corpus, where)
    chosen = recipe.recipe(selection.language)
    tokenisation = tokenisation_for(selection, chosen)
    words = words_of(selection, np.arange(len(selection)), chosen, study.progress)
    lengths = np.diff(words.document_bounds)
    ids, labels = selection.document_ids, selection.field("label")
    kept = np.flatnonzero(lengths) if chosen.drop_empty else np.arange(len(lengths))

    def make(index: int) -> Row:
        row = int(kept[index])

        def detail() -> Sequence[Block]:
            tokens = tokenisation.written(selection, np.array([row]), silent)
            return [step_rows(chosen, tokenisation.rules, tokens.document(0))]

        values = {
            "document": int(ids[row]),
            "label": label_text(labels[row]),
            "count": int(lengths[row]),
            "words": " ".join(words.document(row)),
        }
        return Row(values, detail=detail)

    return Result(
        {
            "documents": len(kept),
            "empty": int(np.count_nonzero(lengths == 0)),
            "tokens": len(words),
            "types": len(words.words),
            "hashtags": sum(word[0] == "#" and len(word) > 1 for word in words.words),
        },
        [DOCUMENT, "label", "count", "words"],
        Rows.each(len(kept), make, document=ids[kept], count=lengths[kept]),
        definition=f"The steps of: {chosen.describe()}.",
        notices=language_notices(selection, chosen),
        empty="The steps leave no word.",
    )
