"""`topics`: finding them, and storing them as a model."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from workbench.commands.about import About
from workbench.commands.call import Call
from workbench.commands.effects import Makes, effects
from workbench.commands.options import (
    DEFAULT_SEED,
    WORDS,
    CorpusName,
    Replace,
    Seed,
    StopList,
    Where,
)
from workbench.corpus.encodings import encoder_named
from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import written_out
from workbench.corpus.study import Study
from workbench.features.encoder_option import EncoderName
from workbench.features.topics.carrying import carried_edits
from workbench.features.topics.listing import listed, topic_list
from workbench.models.kinds import TOPICS
from workbench.models.saving import claim_name
from workbench.models.subjects import Subjects, check_room_to_place, stop_list_notices
from workbench.models.topic_passages import cut_into_passages, places_of_passages
from workbench.models.topics import NO_TOPIC, FoundTopics, TopicDetails, TopicModel
from workbench.pretrained.identity import Pretrained
from workbench.results.result import Result
from workbench.results.tables import quantity
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.threads import attended
from workbench_analysis.topics.description import topic_words, typicality
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

_MOST_TOPICS = 200
_FEW_PASSAGES = 30


@dataclass(frozen=True)
class Finding:
    """How to find topics.

    Attributes:
        k: How many topics. Default: from 2 to 20, by the corpus's size and clear groups.
        without: Leave out these words too, such as 'emma elinor'.
    """

    k: Annotated[
        int | None, About(least=1, most=_MOST_TOPICS, label="Topics", unset="as many as suit")
    ] = None
    encoder: EncoderName = None
    where: Where = None
    without: Annotated[str | None, About(label="Leave out the words", unset="none")] = None
    stop_list: Annotated[StopList, About(fold=WORDS)] = None
    seed: Seed = DEFAULT_SEED


@effects(Makes(TOPICS.family))
def topics(
    study: Study, corpus: CorpusName, *, name: str, options: Finding, replace: Replace = False
) -> Result:
    """Find the topics of a corpus: what is in here?

    Each has its words and its share. Long documents are taken in passages.

    Args:
        name: What to call the model.

    Example:
        workbench topics tweets --name tweet-topics --k 6 --replace
    """
    claim = claim_name(study, TOPICS, name, replace=replace)
    selection = study.select(corpus, options.where).in_pieces
    stop_list = written_out(options.stop_list)
    encoder = encoder_named(study, selection, options.encoder) if options.encoder else None
    found = _find(study, selection, options, stop_list, encoder)
    edits, carrying = carried_edits(study, name, selection, found)
    details = TopicDetails(
        found.space.tokenisation,
        stop_list,
        encoder.name if encoder else None,
        encoder.revision if encoder else "",
        edits,
    )
    model = TopicModel.save(claim, selection, found, details)
    result = listed(model, None)
    result.notices = [
        *carrying,
        *_notices(model, options.k),
        *stop_list_notices(selection, stop_list),
        *result.notices,
    ]
    if study.interactive:
        result.call = Call(topic_list, model=name)
    return result


def _find(
    study: Study,
    selection: Selection,
    options: Finding,
    stop_list: str | None,
    encoder: Pretrained | None,
) -> FoundTopics:
    from workbench_analysis.topics.grouping import group

    check_room_to_place(selection, "Finding topics")
    texts, counts = cut_into_passages(study, selection, selection.stream(), encoder)
    subjects = Subjects.of(
        selection,
        texts,
        k=options.k,
        seed=options.seed,
        stop_list=stop_list,
        without=options.without or "",
        progress=study.progress,
    )
    placed = np.flatnonzero(subjects.points.any(axis=1))
    if subjects.k > len(placed):
        unit = "passage" if counts.max() > 1 or selection.cuts_documents else "document"
        raise WorkbenchError(
            f"Cannot find {subjects.k} topics in {quantity(len(placed), unit)} with words.",
            f"Give --k {len(placed)} or less, or leave it out.",
        )
    places = places_of_passages(study, selection, texts.bounds, counts)

    def describe(progress: Progress) -> FoundTopics:
        groups = group(subjects.points[placed], subjects.k, options.seed, progress=progress)
        progress("Choosing words", 0, None)
        ranks, centroids = _by_size(groups.assignments, groups.centroids)
        numbers, typical = np.full(len(subjects.points), NO_TOPIC), np.zeros(len(subjects.points))
        held = subjects.counts[placed]
        numbers[placed], typical[placed] = ranks + 1, typicality(groups.distances, held)
        words = topic_words(held, ranks, len(centroids), subjects.damping)
        return FoundTopics(
            subjects.space, centroids, places, numbers, typical.astype(np.float32), *words
        )

    return attended(describe, study.progress)


def _by_size(assignments: Ints, centroids: Floats) -> tuple[Ints, Floats]:
    """The groups numbered again from the largest, without any that are empty."""
    sizes = np.bincount(assignments, minlength=len(centroids))
    order = np.argsort(-sizes, kind="stable")
    return np.argsort(order)[assignments], centroids[order[: np.count_nonzero(sizes)]]


def _notices(model: TopicModel, k: int | None) -> Iterator[str]:
    passages, unit = len(model.places), model.unit
    if model.k < (k or min(passages, 2)):
        yield f"The {unit}s are so alike that they fall into only {quantity(model.k, 'topic')}."
    if passages < _FEW_PASSAGES:
        yield f"Topics from only {quantity(passages, unit)} are largely chance."
