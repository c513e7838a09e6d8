"""What the training documents say: where a word stands in them, and which are nearest a text."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from workbench.commands.options import Positive
from workbench.corpus.stored_model import GONE
from workbench.corpus.study import Study
from workbench.features.classify.explanations import (
    OptionalText,
    Subject,
    explaining,
    subject_of,
)
from workbench.features.classify.options import DocumentId, RunName
from workbench.models.run import Run
from workbench.results.result import Block, Marked, Result, Row, Rows, Span
from workbench_analysis.arrays import Floats, Ints, places_of
from workbench_analysis.classify.preprocessing import apply_steps, steps_of
from workbench_analysis.stream import TokenStream
from workbench_analysis.text.offsets import token_offsets
from workbench_data.errors import WorkbenchError
from workbench_storage.documents import read_texts

_CONTEXT = 70
_USUAL_NEIGHBOURS = 10


def usage(
    study: Study,
    run: RunName,
    word: str,
    *,
    label: str | None = None,
    characters: bool = False,
    document: DocumentId | None = None,
) -> Result:
    """A word's concordance in a run's training documents, by label.

    The word goes through the run's steps, so with stems `bored` finds `boring` too.

    Args:
        word: A word or phrase.
        label: Only documents of this class.
        characters: Take WORD as a character n-gram, in which a space is the edge of a word.
        document: After cross-validation, leave out the fold that holds this document.

    Example:
        workbench train tweets --name nb --model bernoulli-nb --replace
        workbench usage nb bore
    """
    opened = Run.open(study, run)
    training, classes = opened.training(opened.fit_for(document)), opened.classes
    words = training.words
    starts, length = (
        _find_characters(words, word) if characters else find_phrase(opened, words, word)
    )
    holders = words.document_of(starts)
    counts = np.bincount(training.labels[holders], minlength=len(classes))
    holding = np.bincount(training.labels[np.unique(holders)], minlength=len(classes))
    sizes = np.bincount(training.labels, minlength=len(classes))
    order: Ints = np.argsort(training.labels[holders], kind="stable")
    if label is not None:
        order = order[training.labels[holders[order]] == opened.class_code(label)]

    @lru_cache(maxsize=8)
    def placed(holder: int) -> tuple[str, Ints, Ints]:
        [text] = read_texts(study.store, [int(training.documents[holder])])
        return text, *token_offsets(text, opened.tokenizer.words(text))

    def make(index: int) -> Row:
        position, holder = starts[order[index]], int(holders[order[index]])
        text, token_starts, token_ends = placed(holder)
        tokens = training.token_of[[position, position + length - 1]]
        in_document = tokens - training.tokens.document_bounds[holder]
        first, last = in_document.clip(0, len(token_ends) - 1)
        start, end = int(token_starts[first]), int(token_ends[last])
        number = int(training.documents[holder])
        values = {
            "document": number,
            "label": classes[training.labels[holder]],
            "left": " ".join(text[max(start - _CONTEXT, 0) : start].split()),
            "match": Marked(text[start:end], [Span(0, end - start, "hit")]),
            "right": " ".join(text[end : end + _CONTEXT].split()),
        }
        return Row(values, opens=explaining(opened, number), word=text[start:end])

    by_class = zip(classes, counts.tolist(), holding.tolist(), sizes.tolist(), strict=True)
    table = [
        {"label": name, "count": count, "documents": held, "of": size, "share": held / max(size, 1)}
        for name, count, held, size in by_class
    ]
    found = {name: count for name, count in zip(classes, counts.tolist(), strict=True) if count}
    return Result(
        {"word": word, "labels": found},
        ["document", "label", "left", "match", "right"],
        Rows.each(len(order), make),
        definition="Every occurrence in the documents that the run learnt from.",
        notices=opened.model.notices,
        headline="   ".join(f"{name} {count:,}" for name, count in found.items()),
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
    k: Positive | None = None,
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
    opened = Run.open(study, run)
    subject = subject_of(opened, text, document)
    is_knn = opened.recipe.model == "knn"
    documents, labels, scores = (_voters if is_knn else _alike)(opened, subject, k)
    measure = "distance" if is_knn and opened.recipe.metric == "euclidean" else "similarity"
    texts = opened.model.texts(documents)

    def row(place: int) -> Row:
        number, label = int(documents[place]), opened.classes[labels[place]]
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

    tally = np.bincount(labels, minlength=len(opened.classes)).tolist()
    votes = {name: count for name, count in zip(opened.classes, tally, strict=True) if count}
    lead: Sequence[Block] = [subject.text[:300]] if subject.document else []
    return Result(
        {"votes": votes},
        ["document", "label", measure, "text"],
        Rows.of(map(row, range(len(texts)))),
        definition="The run's own neighbours." if is_knn else "The cosine of TF-IDF vectors.",
        notices=opened.model.notices + opened.edit_notices(document),
        headline="votes   " + "   ".join(f"{name} {count}" for name, count in votes.items()),
        empty="No training document shares a word with this text.",
        lead=lead,
    )


def find_phrase(run: Run, words: TokenStream, phrase: str) -> tuple[Ints, int]:
    """Where a phrase starts, and its length: as the run's own words, or else through its steps."""
    numbering = places_of(words.words)
    parts = phrase.split()
    if not all(part in numbering for part in parts):
        parts = apply_steps(steps_of(run.recipe), run.tokenizer.encode([phrase]))[0].document(0)
    if not parts:
        raise WorkbenchError(
            f"The steps of the run {run.name!r} drop {phrase!r}.", "`pipeline` shows which one."
        )
    starts: Ints = np.flatnonzero(
        words.ids[: len(words) - len(parts) + 1] == numbering.get(parts[0], -1)
    )
    for step, part in enumerate(parts[1:], 1):
        starts = starts[starts + step < len(words)]
        starts = starts[words.ids[starts + step] == numbering.get(part, -1)]
    within = words.sentence_of(starts) == words.sentence_of(starts + len(parts) - 1)
    return starts[within], len(parts)


def _find_characters(words: TokenStream, ngram: str) -> tuple[Ints, int]:
    """The runs of words that hold a character n-gram, which may reach across spaces."""
    pieces = [f" {piece} " for piece in ngram.strip(" ").split(" ")]
    pieces[0] = pieces[0] if ngram.startswith(" ") else pieces[0][1:]
    pieces[-1] = pieces[-1] if ngram.endswith(" ") else pieces[-1][:-1]
    starts: Ints = np.arange(max(len(words) - len(pieces) + 1, 0))
    for step, piece in enumerate(pieces):
        holds = np.array([piece in f" {word} " for word in words.words], bool)
        starts = starts[holds[words.ids[starts + step]]]
    within = words.document_of(starts) == words.document_of(starts + len(pieces) - 1)
    return starts[within], len(pieces)


def _voters(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Ints, Floats]:
    reader, trained = run.reader(subject.fit), run.trained_on(subject.fit)
    found = reader.voters(subject.text, subject.document.fields if subject.document else None, k)
    rows = found.indices[0]
    return (
        run.model["documents"][trained][rows],
        run.model["labels"][trained][rows],
        found.scores[0],
    )


def _alike(run: Run, subject: Subject, k: int | None) -> tuple[Ints, Ints, Floats]:
    from workbench_analysis.classify.attribution import Attributor
    from workbench_analysis.classify.experiment import Experiment

    training = run.training(subject.fit)

    def index() -> Attributor:
        rows, recipe = np.arange(len(training.labels)), run.recipe.as_word_neighbours()
        extras = np.zeros((len(rows), 0))
        experiment = Experiment.over(
            recipe, training.words, extras, training.labels, run.classes, run.study.progress
        )
        return Attributor(experiment.fit(rows).classifier, run.tokenizer)

    reader = run.selection.cached(("neighbours", run.model.record.id, subject.fit), index)
    wanted = k or _USUAL_NEIGHBOURS
    found = reader.voters(subject.text, None, wanted + 1)  # One may be the document itself.
    rows, scores = found.indices[0], found.scores[0]
    itself = subject.document.id if subject.document else 0
    kept = np.flatnonzero((scores > 0) & (training.documents[rows] != itself))[:wanted]
    return training.documents[rows[kept]], training.labels[rows[kept]], scores[kept]
