"""The training documents that are nearest to a text."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.options import Positive
from workbench.corpus.encodings import loader_of, vectors_of
from workbench.corpus.study import Study
from workbench.features.classify.answers import opening_of, titles_of
from workbench.features.classify.explanations import (
    OptionalText,
    Subject,
    WholeFile,
    explaining,
    subject_of,
)
from workbench.features.classify.options import DocumentId, RunName
from workbench.features.classify.training_set import label_column, whose
from workbench.models.run import Run
from workbench.models.run_network import stored_outputs
from workbench.models.run_training import training_usage
from workbench.models.run_words import tokens_of
from workbench.models.stored_model import GONE
from workbench.pretrained.identity import Pretrained
from workbench.results.columns import DOCUMENT
from workbench.results.result import Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.classify.label_sets import class_sizes
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.classify.targets import Targets
from workbench_analysis.stream import TokenStream
from workbench_analysis.stylometry.delta import deltas

_USUAL_NEIGHBOURS = 10


def nearest(
    study: Study,
    run: RunName,
    text: OptionalText = None,
    *,
    document: DocumentId | None = None,
    file: WholeFile = None,
    k: Annotated[Positive | None, About(label="Neighbours", unset="the run's k, or 10")] = None,
) -> Result:
    """The training documents nearest to a text or a document, and how they would vote.

    A kNN run gives the very neighbours that voted. A run of --model encoder gives those nearest
    in meaning, and one of Delta those nearest by Delta. Any other gives those nearest by the cosine
    of TF-IDF vectors over the run's words.

    Args:
        k: How many: a kNN run's own k, or else 10.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench nearest nb "a warm and tender story"
    """
    opened = Run.open(study, run).consulted
    subject = subject_of(opened, text, document, file)
    is_knn = opened.recipe.learner.votes
    find, definition = _alike, "The cosine of TF-IDF vectors."
    if is_knn:
        find, definition = _voters, "The run's own neighbours."
    elif opened.is_delta:
        find, definition = _alike_in_style, "The run's Delta, to each text and not to each class."
    elif opened.recipe.shares_outputs and not whose(opened):
        find, definition = (
            _alike_in_meaning,
            "The cosine of the encoder's vectors, less their mean.",
        )
    documents, labels, scores = find(opened, subject, k)
    measure = "distance" if is_knn and opened.recipe.metric == "euclidean" else "similarity"
    measure = "delta" if opened.is_delta else measure
    texts, names = opened.model.texts(documents), opened.names(labels)
    titles = titles_of(opened.selection, documents) if opened.is_delta else {}

    def row(place: int) -> Row:
        number, label = int(documents[place]), names[place]
        return Row(
            {
                "document": number,
                "label": label,
                **({"title": titles.get(number)} if titles else {}),
                measure: float(scores[place]),
                "text": opening_of(texts[place]) if opened.is_delta else texts[place],
            },
            opens=None if texts[place] is GONE else explaining(opened, number),
            detail=lambda: [texts[place]],
        )

    tally = class_sizes(labels, len(opened.classes)).tolist()
    votes = {name: count for name, count in zip(opened.classes, tally, strict=True) if count}
    lead: Sequence[Block] = [subject.text[:300]] if subject.document else []
    return Result(
        {"votes": votes},
        [DOCUMENT, label_column(opened), *(["title"] if titles else []), measure, "text"],
        Rows.of(map(row, range(len(texts)))),
        definition=definition,
        notices=whose(opened) + opened.model.notices + opened.edit_notices(document),
        headline=("by words: " if opened.recipe.encoder and find is _alike else "")
        + "votes   "
        + "   ".join(f"{name} {count}" for name, count in Counter(votes).most_common()),
        empty="No training document shares a word with this text.",
        lead=lead,
    )


def _voters(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    reader, trained = run.whole.reader(subject.fit), run.trained_on(subject.fit)
    fields = subject.document.fields if subject.document else None
    found = reader.voters(tokens_of(run, subject.text, subject.document), fields, k)
    rows = found.indices[0]
    return (
        run.documents[trained][rows],
        run.labels[trained][rows],
        found.scores[0],
    )


def _alike_in_meaning(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    model, document, study = Pretrained.of(run.recipe), subject.document, run.study
    assert model is not None
    trained = np.flatnonzero(run.trained_on(subject.fit))
    present, rows = run.rows_of(run.documents[trained])
    if not len(rows):
        raise run.all_gone(len(trained), "learnt from")
    vectors, trained = vectors_of(study, run.selection, model, rows), trained[present]
    own = stored_outputs(run, subject.text, document) if document else None
    own = loader_of(study).network(model).output(subject.text) if own is None else own[0]
    mean = vectors.mean(axis=0)
    centred, own = vectors - mean, own - mean
    scores = centred @ own / (np.linalg.norm(centred, axis=1) * np.linalg.norm(own)).clip(1e-12)
    order = np.argsort(-scores, kind="stable")
    order = order[run.documents[trained[order]] != (document.id if document else 0)]
    nearest = order[: k or _USUAL_NEIGHBOURS]
    return run.documents[trained[nearest]], run.labels[trained[nearest]], scores[nearest]


def _alike_in_style(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    training, classifier = run.training(subject.fit), run.classifier(subject.fit)

    def z_scores(words: TokenStream) -> Floats:
        counts = classifier.count(words, np.zeros((words.document_count, 0)))
        return classifier.candidates.z_scores(classifier.encoder.encode(counts))

    key = "z-scores", run.model.record.id, subject.fit
    known = run.selection.cached(key, lambda: z_scores(training.words))
    steps = steps_of(run.recipe, run.tokenisation.rules)
    own = z_scores(apply_steps(steps, tokens_of(run, subject.text, subject.document))[0])
    distances = deltas(known, own, run.recipe.distance)[:, 0]
    order = np.argsort(distances, kind="stable")
    order = order[training.documents[order] != (subject.document.id if subject.document else 0)]
    order = order[: k or _USUAL_NEIGHBOURS]
    return training.documents[order], training.labels[order], distances[order]


def _alike(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Targets, Floats]:
    from workbench_analysis.classify.cosines import cosines, unit_vectors

    usage, wanted = training_usage(run, subject.fit), k or _USUAL_NEIGHBOURS
    steps = steps_of(run.recipe, run.tokenisation.rules)
    own = apply_steps(steps, tokens_of(run, subject.text, subject.document))[0]
    itself, leaders = subject.document.id if subject.document else 0, []
    for block in run.training_blocks(subject.fit):
        make = partial(unit_vectors, block.words, usage)
        key = "neighbours", run.model.record.id, subject.fit
        is_only_block = len(block.documents) == usage.documents
        vectors = run.selection.cached(key, make) if is_only_block else make()
        scores = cosines(vectors, block.words.words, own, usage)
        rows = np.flatnonzero((scores > 0) & (block.documents != itself))
        rows = rows[np.argsort(-scores[rows], kind="stable")[:wanted]]
        leaders.append((block.documents[rows], block.labels[rows], scores[rows]))
    documents, labels, scores = map(np.concatenate, zip(*leaders, strict=True))
    best = np.argsort(-scores, kind="stable")[:wanted]
    return documents[best], labels[best], scores[best]
