"""A stored topic model: each passage's topic, what places new ones, and the user's names."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from workbench.corpus.selection import Selection
from workbench.corpus.stop_lists import unless_a_file
from workbench.corpus.tokenisation import Tokenisation
from workbench.models.kinds import TOPICS
from workbench.models.opened import OpenedModel
from workbench.models.saving import Claim
from workbench.models.subjects import SubjectSpace
from workbench.models.topic_passages import Places
from workbench.pretrained.identity import Pretrained
from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.topics.projection import Projection, Reduction
from workbench_data.errors import WorkbenchError, unknown
from workbench_storage.models import amend_model

NO_TOPIC = 0
"""The number for passages that have nothing to go by. Topics run from 1, the largest first."""
_ERASED = "<removed-"


@dataclass(frozen=True)
class Edits:
    """What a user has made of the topics that were found. JSON's keys are their numbers as text."""

    names: Mapping[str, str] = field(default_factory=dict)
    """One that is merged into another keeps its name, for when they are split again."""
    merged_into: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class TopicDetails:
    tokenisation: Tokenisation
    stop_list: str | None = None
    encoder: str | None = None
    revision: str = ""
    edits: Edits = field(default_factory=Edits)


@dataclass(frozen=True)
class FoundTopics:
    space: SubjectSpace
    centroids: Floats
    places: Places
    numbers: Ints
    """Each passage's topic."""
    typicality: Floats
    words: Ints
    word_scores: Floats


class TopicModel(OpenedModel[TopicDetails]):
    kind = TOPICS
    details_type = TopicDetails

    @classmethod
    def save(
        cls, claim: Claim, source: Selection, found: FoundTopics, details: TopicDetails
    ) -> Self:
        projection, places = found.space.projection, found.places
        arrays: dict[str, Any] = {
            "documents": places.documents,
            "starts": places.starts,
            "first tokens": places.first_tokens,
            "topics": found.numbers.astype(np.int16),
            "typicality": found.typicality,
            "terms": found.space.terms,
            "topic words": found.words,
            "word scores": found.word_scores,
            "centroids": found.centroids,
            "term weights": projection.term_weights,
            "word axes": projection.words.axes,
            "word centre": projection.words.centre,
        }
        if places.ends is not None:
            arrays["ends"] = places.ends
        if projection.meaning:
            arrays |= {
                "mean meaning": projection.mean_meaning,
                "meaning axes": projection.meaning.axes,
                "meaning centre": projection.meaning.centre,
            }
        summary = {
            "topics": len(found.centroids) - len(details.edits.merged_into),
            "documents": len(np.unique(places.documents)),
            "passages": len(places),
        }
        return cls(claim.study, claim.save(source, summary, details, arrays))

    def edited(self, edits: Edits) -> Self:
        """Store other names and merges."""
        values = {
            "details": {**self.model.details, "edits": asdict(edits)},
            "summary": {**self.summary, "topics": self.k - len(edits.merged_into)},
        }
        amend_model(self.study.store, self.model.record, values, lambda *_: None)
        return self.open(self.study, self.name)

    @property
    def settled_options(self) -> Mapping[str, Any]:
        return {"stop_list": unless_a_file(self.details.stop_list), "encoder": self.details.encoder}

    # What was found.

    @property
    def encoder(self) -> Pretrained | None:
        details = self.details
        return Pretrained(details.encoder, details.revision) if details.encoder else None

    @property
    def space(self) -> SubjectSpace:
        arrays = self.model.arrays
        words = Reduction(arrays["word axes"], arrays["word centre"])
        projection = Projection(arrays["term weights"], words)
        if "meaning axes" in arrays:
            meaning = Reduction(arrays["meaning axes"], arrays["meaning centre"])
            projection = replace(projection, mean_meaning=arrays["mean meaning"], meaning=meaning)
        return SubjectSpace(arrays["terms"], projection, self.details.tokenisation)

    @property
    def centroids(self) -> Floats:
        return np.asarray(self.model.arrays["centroids"])

    @property
    def k(self) -> int:
        """How many were found, before any merging."""
        return len(self.centroids)

    @cached_property
    def places(self) -> Places:
        arrays = self.model.arrays
        return Places(
            arrays["documents"], arrays["starts"], arrays["first tokens"], arrays.get("ends")
        )

    @property
    def typicality(self) -> Floats:
        return np.asarray(self.model.arrays["typicality"])

    @property
    def unit(self) -> str:
        """What to call that which has a topic."""
        return "passage" if self.summary["passages"] > self.summary["documents"] else "document"

    # As the user has named and merged them.

    @cached_property
    def leaders(self) -> Ints:
        """For each number, the topic that it now counts for."""
        merged = self.details.edits.merged_into
        return np.array([merged.get(str(number), number) for number in range(self.k + 1)])

    @cached_property
    def topics(self) -> list[int]:
        return [number for number in range(1, self.k + 1) if self.leaders[number] == number]

    @cached_property
    def passage_topics(self) -> Ints:
        return np.asarray(self.leaders[self.model.arrays["topics"]])

    def parts(self, topic: int) -> list[int]:
        """Itself, and any that were merged into it."""
        return list(np.flatnonzero(self.leaders == topic).tolist())

    def name_of(self, topic: int) -> str | None:
        return self.details.edits.names.get(str(topic))

    def label(self, topic: int) -> str:
        """Its name, or else its number."""
        return self.name_of(topic) or str(topic)

    def words(self, topic: int) -> list[str]:
        """The best first. The parts of a merged topic have their say by their sizes."""
        arrays, scores = self.model.arrays, dict[str, float]()
        sizes = self.model.cached("sizes", lambda: np.bincount(arrays["topics"]))
        for part in filter(None, self.parts(topic)):
            each = zip(
                arrays["topic words"][part - 1], arrays["word scores"][part - 1], strict=True
            )
            for term, score in each:
                if term >= 0 and not (word := arrays["terms"][term]).startswith(_ERASED):
                    scores[word] = scores.get(word, 0) + float(score * sizes[part])
        ranked = sorted(scores, key=scores.__getitem__, reverse=True)
        return ranked[: arrays["topic words"].shape[1]]

    def find(self, given: str) -> int:
        """A topic by its number or its name."""
        given = given.strip()
        known = {self.label(topic): topic for topic in self.topics}
        known |= {str(number): int(self.leaders[number]) for number in range(1, self.k + 1)}
        if given in known:
            return known[given]
        if given.isdecimal():
            raise WorkbenchError(
                f"{self.name!r} has no topic {given}.", f"They run from 1 to {self.k}."
            )
        raise unknown("topic", given, list(map(self.label, self.topics)))

    def about(self, topic: int, words: int) -> str:
        """Its name, or else its first words."""
        return self.name_of(topic) or " ".join(self.words(topic)[:words])
