"""Keeping a user's names and merges when a topic model is made again under its name."""

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.kinds import TOPICS, readable_kind
from workbench.models.stored_model import Model
from workbench.models.topics import NO_TOPIC, Edits, FoundTopics, TopicModel
from workbench_analysis.arrays import Ints
from workbench_storage.models import all_models

_WORDS_RECALLED = 4


def carried_edits(
    study: Study, name: str, selection: Selection, found: FoundTopics
) -> tuple[Edits, list[str]]:
    """The edits of the model that has the name, for the new topics; and what to say of them.

    A new topic is the heir of the old one from which it has most of its passages. The heirs of a
    merged topic are merged, and a name passes to the largest.
    """
    record = next((r for r in all_models(study.store, TOPICS.family) if r.name == name), None)
    if record is None or not readable_kind(record):
        return Edits(), []
    old = TopicModel(study, Model.read(study, record))
    edited = [topic for topic in old.topics if old.name_of(topic) or len(old.parts(topic)) > 1]
    if not edited:
        return Edits(), []
    is_same = record.corpus_id == selection.corpus.id
    sources = _sources(old, found) if is_same else np.zeros(0, int)
    names, merged_into, kept, lost = dict[str, str](), dict[str, int](), [], []
    for topic in edited:
        own_name, heirs = old.name_of(topic), np.flatnonzero(sources == topic).tolist()
        called = repr(own_name) if own_name else f"the merged topic {topic}"
        if not heirs:
            lost.append(f"{called} ({' '.join(old.words(topic)[:_WORDS_RECALLED])})")
            continue
        heirs = heirs if len(old.parts(topic)) > 1 else heirs[:1]
        names |= {str(heirs[0]): own_name} if own_name else {}
        merged_into |= {str(heir): heirs[0] for heir in heirs[1:]}
        kept.append(f"{called} is now {' + '.join(map(str, heirs))}")
    notices = [f"Names and merges were carried over: {'; '.join(kept)}."] if kept else []
    if lost:
        notices.append(f"No new topic matches, so these were dropped: {'; '.join(lost)}.")
    return Edits(names, merged_into), notices


def _sources(old: TopicModel, found: FoundTopics) -> Ints:
    """By the number of a new topic, the old one that had over half of its passages, if any had."""
    places = found.places
    before = old.places.at_characters(places.documents, places.starts)
    is_known = (before >= 0) & (found.numbers != NO_TOPIC)
    shared = np.zeros((len(found.centroids) + 1, old.k + 1), np.int64)
    np.add.at(shared, (found.numbers[is_known], old.passage_topics[before[is_known]]), 1)
    # A topic that is nearly all new documents is a new subject, whatever its few old ones were.
    has_a_past = 10 * shared.sum(axis=1) >= np.bincount(found.numbers)
    is_heir = has_a_past & (2 * shared.max(axis=1) > shared.sum(axis=1))
    return np.where(is_heir, shared.argmax(axis=1), NO_TOPIC)
