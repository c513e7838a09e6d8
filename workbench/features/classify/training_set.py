"""What the training documents say: where a word stands in them, and which are nearest a text."""

from collections import Counter
from collections.abc import Sequence
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.options import Positive
from workbench.corpus.passages import PlacedDocument, place_documents
from workbench.corpus.study import Study
from workbench.features.classify.explanations import (
    ClassName,
    OptionalText,
    Subject,
    explaining,
    subject_of,
)
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.models.stored_model import GONE
from workbench.results.class_names import class_column
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, MATCH, RIGHT_CONTEXT
from workbench.results.result import Block, Marked, Result, Row, Rows, Span
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.label_sets import class_sizes, have
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.targets import Targets, are_sets
from workbench_analysis.query.hits import Hits
from workbench_analysis.query.phrases import find_characters, find_phrase, words_meant
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError

_CONTEXT = 15
_USUAL_NEIGHBOURS = 10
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
    opened = Run.open(study, run).trainer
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
        [DOCUMENT, _label_column(opened), LEFT_CONTEXT, MATCH, RIGHT_CONTEXT],
        Rows(len(order), fetch),
        definition="Every occurrence in the documents that the run learnt from.",
        notices=opened.model.notices,
        headline=f"{quantity(len(holders), 'time')}, in {len(found):,} of {len(classes):,} classes",
        empty=f"{word!r} is in no training document.",
        formats={"share": ".2%"},
        lead=[table],
    )


def nearest(
    study: Study,
    run: RunName,
    text: OptionalText = None,
    *,
    document: DocumentId | None = None,
    k: Annotated[Positive | None, About(label="Neighbours", unset="the run's k, or 10")] = None,
) -> Result:
    """The training documents nearest to a text or a document, and how they would vote.

    A kNN run gives the very neighbours that voted. Any other gives those nearest by the cosine
    of TF-IDF vectors over the run's words.

    Args:
        k: How many: a kNN run's own k, or else 10.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench nearest nb "a warm and tender story"
    """
    opened = Run.open(study, run).trainer
    subject = subject_of(opened, text, document)
    is_knn = opened.recipe.learner.votes
    documents, labels, scores = (_voters if is_knn else _alike)(opened, subject, k)
    measure = "distance" if is_knn and opened.recipe.metric == "euclidean" else "similarity"
    texts, names = opened.model.texts(documents), opened.names(labels)

    def row(place: int) -> Row:
        number, label = int(documents[place]), names[place]
        return Row(
            {
                "document": number,
                "label": label,
                measure: float(scores[place]),
                "text": texts[place],
            },
            opens=None if texts[place] is GONE else explaining(opened, number),
            detail=lambda: [texts[place]],
        )

    tally = class_sizes(labels, len(opened.classes)).tolist()
    votes = {name: count for name, count in zip(opened.classes, tally, strict=True) if count}
    lead: Sequence[Block] = [subject.text[:300]] if subject.document else []
    return Result(
        {"votes": votes},
        [DOCUMENT, _label_column(opened), measure, "text"],
        Rows.of(map(row, range(len(texts)))),
        definition="The run's own neighbours." if is_knn else "The cosine of TF-IDF vectors.",
        notices=opened.model.notices + opened.edit_notices(document),
        headline="votes   "
        + "   ".join(f"{name} {count}" for name, count in Counter(votes).most_common()),
        empty="No training document shares a word with this text.",
        lead=lead,
    )


def find_typed(run: Run, words: TokenStream, phrase: str) -> Hits:
    """A phrase's hits among a run's words: as it stands, or else through the run's steps."""

    def stepped(tokens: TokenStream) -> list[str]:
        return apply_steps(steps_of(run.recipe, run.tokenisation.rules), tokens)[0].document(0)

    def through_steps(text: str) -> list[str]:
        # A corpus's own tokens, such as "And/or", need not be what its tokenizer would give.
        uncut = stepped(TokenStream.from_documents([[text.split()]]))
        is_known = uncut and all(word in words.words for word in uncut)
        return uncut if is_known else stepped(run.tokens(text, None))

    if meant := words_meant(words, phrase, through_steps):
        return find_phrase(words, meant)
    raise WorkbenchError(
        f"The steps of the run {run.name!r} drop {phrase!r}.", "`pipeline` shows which one."
    )


def _label_column(run: Run) -> str:
    return class_column("label", run.classes if run.study.interactive else ())


def _voters(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    reader, trained = run.whole.reader(subject.fit), run.trained_on(subject.fit)
    fields = subject.document.fields if subject.document else None
    found = reader.voters(run.tokens(subject.text, subject.document), fields, k)
    rows = found.indices[0]
    return (
        run.documents[trained][rows],
        run.labels[trained][rows],
        found.scores[0],
    )


def _alike(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    from workbench_analysis.classify.attribution import Attributor
    from workbench_analysis.classify.experiment import Experiment

    training = run.training(subject.fit)

    def index() -> Attributor:
        rows, recipe = np.arange(len(training.labels)), run.recipe.as_word_neighbours()
        # Who is near does not depend on the labels, so all are given one class.
        extras, alike = np.zeros((len(rows), 0)), np.zeros_like(rows)
        experiment = Experiment.over(
            recipe, training.words, extras, alike, [""], run.study.progress
        )
        return Attributor(experiment.fit(rows).classifier, run.tokenisation.cutter)

    reader = run.selection.cached(("neighbours", run.model.record.id, subject.fit), index)
    wanted = k or _USUAL_NEIGHBOURS
    tokens = run.tokens(subject.text, subject.document)
    found = reader.voters(tokens, None, wanted + 1)  # One may be the document itself.
    rows, scores = found.indices[0], found.scores[0]
    itself = subject.document.id if subject.document else 0
    kept = np.flatnonzero((scores > 0) & (training.documents[rows] != itself))[:wanted]
    return training.documents[rows[kept]], training.labels[rows[kept]], scores[kept]
