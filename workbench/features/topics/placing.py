"""Giving any documents the topics of a stored model, for `apply`."""

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.subjects import check_room_to_place
from workbench.models.topic_passages import cut_into_passages
from workbench.models.topics import NO_TOPIC, TopicModel
from workbench_analysis.arrays import Floats, Ints, bounds_of, ranges

DEFINITION = (
    "A document's topic is the one that most of its passages have. The confidence is no "
    "probability. For one passage it is 1 - the distance to its topic's centre / the distance to "
    "the next topic's, so 0 lies on a border. For a document it is the mean over its passages, "
    "with 0 for those of other topics."
)


def document_topics(study: Study, model: TopicModel, selection: Selection) -> tuple[Ints, Floats]:
    """Each document's topic, and the confidence in it."""
    from scipy import sparse

    from workbench_analysis.vectors.kmeans import nearest_centroids

    space = model.space
    check_room_to_place(selection, "Placing passages")
    stream = space.tokenisation.corpus(selection, study.progress)
    texts, counts = cut_into_passages(study, selection, stream, model.encoder)
    points = space.points(texts, study.progress)
    nearest, margins = nearest_centroids(points, model.centroids, model.leaders[1:])
    nearest[~points.any(axis=1)] = NO_TOPIC
    topics = _as_listed(model, selection, counts, nearest)
    margins = margins * ((topics == nearest) & (topics != NO_TOPIC))
    cells = np.repeat(np.arange(len(counts)), counts), topics
    shape = len(counts), model.k + 1
    # A document's margins add up to less than one vote, so they only break ties.
    votes = (topics != NO_TOPIC) * (1 + margins / (1 + counts[cells[0]]))
    best = np.asarray(sparse.csr_array((votes, cells), shape).argmax(axis=1))
    return best, np.bincount(cells[0], margins * (topics == best[cells[0]])) / counts


def _as_listed(model: TopicModel, selection: Selection, counts: Ints, topics: Ints) -> Ints:
    """The model's own passages keep their topics, whatever is boilerplate among these documents."""
    if selection.corpus.id != model.model.record.corpus_id:
        return topics
    ids, documents = selection.document_ids, model.places.documents
    firsts = np.searchsorted(documents, ids)
    stored = np.searchsorted(documents, ids, side="right") - firsts
    is_own = (stored == counts) & ~model.model.gone(ids)
    listed = topics.copy()
    own = ranges(firsts[is_own], counts[is_own])
    listed[ranges(bounds_of(counts)[:-1][is_own], counts[is_own])] = model.passage_topics[own]
    return listed
