"""Where a word stands in the training documents."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, NamedTuple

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
from workbench.models.run_training import Training
from workbench.models.run_words import blocks_of_run, tokens_of
from workbench.models.trial import FINAL
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.marks import Marked, Span
from workbench.results.result import Result
from workbench.results.rows import Row, Rows
from workbench.results.tables import quantity
from workbench_analysis.arrays import Bools, Ints, distinct
from workbench_analysis.classify.label_sets import class_sizes, have
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.phrases import find_characters, find_phrase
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
    classes, fit = opened.classes, opened.fit_for(document)
    phrase = None if characters else TypedPhrase(opened, word)
    sizes, cut_by = np.zeros(len(classes), np.int64), None
    found_as: defaultdict[tuple[str, ...], list[_Uses]] = defaultdict(list)
    for block in opened.training_blocks(fit):
        sizes, cut_by = sizes + class_sizes(block.labels, len(classes)), block.cut_by
        each = phrase.find(block.words) if phrase else {(): find_characters(block.words, word)}
        for reading, hits in each.items():
            found_as[reading].append(_Uses.of(block, hits, len(classes)))
    parts = found_as[phrase.meant() if phrase else ()]
    counts, holding = np.sum([(part.counts, part.holding) for part in parts], axis=0)
    documents, labels, spans = (np.concatenate([part[n] for part in parts]) for n in range(3))
    study.progress("Sorting", 0, None)
    firsts = labels.argmax(axis=1) if are_sets(labels) else labels
    order: Ints = np.argsort(firsts.astype(np.min_scalar_type(len(classes))), kind="stable")
    if label is not None:
        order = order[have(labels, opened.class_code(label))[order]]

    def row(placed: PlacedDocument, hit: int) -> Row:
        number, (first, last) = placed.document.id, spans[hit].tolist()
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
        ids = documents[some].tolist()
        placed = place_documents(opened.selection, ids, cut_by)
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
        headline=f"{quantity(len(labels), 'time')}, in {len(found):,} of {len(classes):,} classes",
        empty=f"{word!r} is in no {'tested' if whose(opened) else 'training'} document.",
        formats={"share": ".2%"},
        lead=[table],
    )


class _Uses(NamedTuple):
    """The document, label, and first and last token of each of some hits; then sums by class."""

    documents: Ints
    labels: Targets
    spans: Ints
    counts: Ints
    holding: Ints

    @classmethod
    def of(cls, block: Training, hits: Hits, class_count: int) -> "_Uses":
        holders = block.words.document_of(hits.starts)
        tokens = block.token_of[np.column_stack([hits.starts, hits.ends - 1])]
        spans = (tokens - block.tokens.document_bounds[holders, None]).astype(np.int32)
        labels, once = block.labels[holders], block.labels[distinct(holders)]
        sizes = (class_sizes(each, class_count) for each in (labels, once))
        return cls(block.documents[holders], labels, spans, *sizes)


class TypedPhrase:
    """A phrase among a run's words: as it stands if they have it so, or else through the steps.

    Which is meant is known only after the last block, so each reading is looked for in all.
    """

    def __init__(self, run: Run, phrase: str) -> None:
        def stepped(tokens: TokenStream) -> tuple[str, ...]:
            steps = steps_of(run.recipe, run.tokenisation.rules)
            return tuple(apply_steps(steps, tokens)[0].document(0))

        self._run, self._phrase = run, phrase
        # A corpus's own tokens, such as "And/or", need not be what its tokenizer would give.
        uncut = stepped(TokenStream.from_documents([[phrase.split()]]))
        self._readings = tuple(phrase.split()), uncut, stepped(tokens_of(run, phrase, None))
        self._unseen = {word for reading in self._readings[:-1] for word in reading}

    def find(self, words: TokenStream) -> dict[tuple[str, ...], Hits]:
        self._unseen = {word for word in self._unseen if word not in words.words}
        return {each: find_phrase(words, each) for each in set(self._readings) if each}

    def meant(self) -> tuple[str, ...]:
        known = (each for each in self._readings[:-1] if each and self._unseen.isdisjoint(each))
        if meant := next(known, self._readings[-1]):
            return meant
        raise WorkbenchError(
            f"The steps of the run {self._run.name!r} drop {self._phrase!r}.",
            "`pipeline` shows which one.",
        )


def holding_phrase(run: Run, rows: Ints, typed: str) -> Bools:
    """Which of the documents at some places in a run's corpus have a phrase."""
    phrase = TypedPhrase(run, typed)
    holding: defaultdict[tuple[str, ...], Bools] = defaultdict(lambda: np.zeros(len(rows), bool))
    for block, words in blocks_of_run(run, rows, "Searching"):
        for reading, hits in phrase.find(words).items():
            holding[reading][block.start + words.document_of(hits.starts)] = True
    return holding[phrase.meant()]


def whose(consulted: Run) -> list[str]:
    """A notice, if they are not the documents that the classifier learnt from."""
    if consulted.trained_on(FINAL).any():
        return []
    return ["Its training documents are not in this store, so these are those that tested it."]


def label_column(run: Run) -> str:
    return class_column("label", run.classes if run.study.interactive else ())
