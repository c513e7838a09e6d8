"""Where a word stands in the training documents."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.corpus.passages import PlacedDocument, place_documents
from workbench.corpus.study import Study
from workbench.features.classify.explanations import (
    ClassName,
    explaining,
)
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.models.run_words import tokens_of
from workbench.models.trial import FINAL
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.result import Marked, Result, Row, Rows, Span
from workbench.results.tables import quantity
from workbench_analysis.arrays import Ints
from workbench_analysis.classify.label_sets import class_sizes, have
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.targets import are_sets
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.phrases import find_characters, find_phrase, words_meant
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError

_CONTEXT = 15
_MOST_CLASSES_IN_A_TABLE = 5
_DOCUMENTS_ASSUMED = 10
"""Added to each class's size in ranking them, so that one of two documents does not come first."""


def usage(
    study: Study,
    run: RunName,
    word: str,
    *,
    label: ClassName = None,
    characters: Annotated[bool, About(label="As part of a word")] = False,
    document: DocumentId | None = None,
) -> Result:
    """A word's concordance in a run's training documents, by label.

    The word goes through the run's steps, so with stems `bored` finds `boring` too.

    Args:
        word: A word or phrase.
        label: Only documents of this class, or with this label.
        characters: Take WORD as a character n-gram, in which a space is the edge of a word.
        document: After cross-validation, leave out the fold that holds this document.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench usage nb bore
    """
    opened = Run.open(study, run).consulted
    training, classes = opened.training(opened.fit_for(document)), opened.classes
    words = training.words
    hits = find_characters(words, word) if characters else find_typed(opened, words, word)
    holders = words.document_of(hits.starts)
    labels = training.labels[holders]
    counts, holding, sizes = (
        class_sizes(each, len(classes))
        for each in (labels, training.labels[np.unique(holders)], training.labels)
    )
    order: Ints = np.argsort(labels.argmax(axis=1) if are_sets(labels) else labels, kind="stable")
    if label is not None:
        order = order[have(labels, opened.class_code(label))[order]]

    def row(placed: PlacedDocument, hit: int) -> Row:
        holder, number = holders[hit], placed.document.id
        tokens = training.token_of[[hits.starts[hit], hits.ends[hit] - 1]]
        first, last = (tokens - training.tokens.document_bounds[holder]).tolist()
        left, match, right = placed.line(first, last + 1, _CONTEXT)
        values = {
            "document": number,
            "label": opened.names(labels[[hit]])[0],
            "left": left,
            "match": Marked(match, [Span(0, len(match), "hit")]),
            "right": right,
        }
        return Row(values, opens=explaining(opened, number), word=match)

    def fetch(indices: Sequence[int]) -> list[Row]:
        some = order[list(indices)]
        ids = training.documents[holders[some]].tolist()
        placed = place_documents(opened.selection, ids, training.cut_by)
        return [row(placed[id_], hit) for id_, hit in zip(ids, some.tolist(), strict=True)]

    by_class = zip(classes, counts.tolist(), holding.tolist(), sizes.tolist(), strict=True)
    table = [
        {"label": name, "count": count, "documents": held, "of": size, "share": held / max(size, 1)}
        for name, count, held, size in by_class
    ]
    found = {name: count for name, count in zip(classes, counts.tolist(), strict=True) if count}
    if study.interactive and len(table) > _MOST_CLASSES_IN_A_TABLE:
        # The lines need the screen, so only the classes that use it most are tabled.
        shares = holding / (sizes + _DOCUMENTS_ASSUMED)
        most = np.argsort(-shares, kind="stable")[:_MOST_CLASSES_IN_A_TABLE]
        table = [table[code] for code in most if holding[code]]
    return Result(
        {"word": word, "labels": found},
        [DOCUMENT, label_column(opened), LEFT_CONTEXT, MATCH, RIGHT_CONTEXT],
        Rows(len(order), fetch),
        definition="Every occurrence in the documents that the run learnt from.",
        notices=whose(opened) + opened.model.notices,
        headline=f"{quantity(len(holders), 'time')}, in {len(found):,} of {len(classes):,} classes",
        empty=f"{word!r} is in no {'tested' if whose(opened) else 'training'} document.",
        formats={"share": ".2%"},
        lead=[table],
    )


def find_typed(run: Run, words: TokenStream, phrase: str) -> Hits:
    """A phrase's hits among a run's words: as it stands, or else through the run's steps."""

    def stepped(tokens: TokenStream) -> list[str]:
        return apply_steps(steps_of(run.recipe, run.tokenisation.rules), tokens)[0].document(0)

    def through_steps(text: str) -> list[str]:
        # A corpus's own tokens, such as "And/or", need not be what its tokenizer would give.
        uncut = stepped(TokenStream.from_documents([[text.split()]]))
        is_known = uncut and all(word in words.words for word in uncut)
        return uncut if is_known else stepped(tokens_of(run, text, None))

    if meant := words_meant(words, phrase, through_steps):
        return find_phrase(words, meant)
    raise WorkbenchError(
        f"The steps of the run {run.name!r} drop {phrase!r}.", "`pipeline` shows which one."
    )


def whose(consulted: Run) -> list[str]:
    """A notice, if they are not the documents that the classifier learnt from."""
    if consulted.trained_on(FINAL).any():
        return []
    return ["Its training documents are not in this store, so these are those that tested it."]


def label_column(run: Run) -> str:
    return class_column("label", run.classes if run.study.interactive else ())
