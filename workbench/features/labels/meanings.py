"""The encoder with which a field is labelled, and what it makes of the classes' names."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.corpus.encodings import are_encoded, encoder_named, loader_of, vectors_of
from workbench.corpus.schemes import Scheme
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.labels.backlog import MOST_CLASSES, Backlog
from workbench.pretrained.identity import Pretrained
from workbench_analysis.arrays import Floats
from workbench_analysis.classify.meaning_pool import Frame, MeaningPool
from workbench_data.labels import POLARITIES

_DIGITS_KEPT = 4


def with_encoder(study: Study, whole: Selection, scheme: Scheme, encoder: str) -> Scheme:
    """The names' vectors are kept with it, so that only a new name needs the model."""
    model = encoder_named(study, whole, encoder)
    known = scheme.name_vectors if model == model_of(scheme) else {}

    def vector(phrase: str) -> list[float]:
        output = loader_of(study).network(model).output(phrase, study.progress)
        return [round(number, _DIGITS_KEPT) for number in output.tolist()]

    phrases = _phrases(scheme.classes).values()
    vectors = {phrase: known.get(phrase) or vector(phrase) for phrase in phrases}
    return replace(scheme, encoder=model.name, revision=model.revision, name_vectors=vectors)


def model_of(scheme: Scheme, *, is_asked_for: bool = False) -> Pretrained:
    return Pretrained(scheme.encoder or "", scheme.revision, is_asked_for=is_asked_for)


def unread(study: Study, backlog: Backlog, scheme: Scheme) -> int:
    """How many of the texts that a model would choose among have no stored vector."""
    is_encoded = are_encoded(study, backlog.draw.whole, model_of(scheme))
    return int(np.count_nonzero(~is_encoded[backlog.pooled]))


def by_meaning(study: Study, backlog: Backlog, scheme: Scheme, *, is_asked_for: bool) -> Backlog:
    """Any texts that are `unread` are encoded."""
    whole, model = backlog.draw.whole, model_of(scheme, is_asked_for=is_asked_for)

    def place() -> tuple[Frame, Floats]:
        vectors = vectors_of(study, whole, model, backlog.pooled)
        whole.check_room("Labelling by meaning", 0, 3 * vectors.nbytes)
        return (frame := Frame.of(vectors)), frame.placed(vectors)

    frame, placed = whole.cached(("placed", model, backlog.pooled.tobytes()), place)
    names = {
        name: np.array(vector)
        for name, phrase in _phrases(scheme.classes).items()
        if len(vector := scheme.name_vectors.get(phrase, ())) == len(frame.centre)
    }
    words, directions = backlog.pool, frame.directions(names, placed)
    pool = MeaningPool(words.vocabularies, words.encoder, words.matrix, placed, directions)
    return replace(backlog, pool=pool)


def _phrases(classes: Sequence[str]) -> dict[str, str]:
    """Each name as words. A number or a lone letter means nothing, and so is left out."""
    phrases = {
        name: re.sub(r"[\s_]+", " ", name).strip()
        for name in classes[:MOST_CLASSES]
        if not re.fullmatch(r"[\W\d_]*[a-zA-Z]?[\W\d_]*", name)
    }
    if {"pos", "neg"} <= set(map(str.lower, phrases)):
        phrases = {name: POLARITIES.get(name.lower(), text) for name, text in phrases.items()}
    return phrases if len(phrases) > 1 else {}
