"""A model's passages among the documents in view, counted by topic and by group.

Every figure is a count of these passages, and `topic-passages` lists the same ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from workbench.commands.call import Call
from workbench.commands.parser import call_named
from workbench.corpus.region_values import dividing_regions
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.features.portrait.parts import Division, divide, dividing_fields
from workbench.features.portrait.timeline import Timeline, period_of_each, timeline
from workbench.models.topic_passages import Places
from workbench.models.topics import NO_TOPIC, TopicModel
from workbench_analysis.arrays import Bools, Ints, places_in
from workbench_data.errors import WorkbenchError
from workbench_data.origins import CONFIDENCE_SUFFIX, Origin, origin_field

_MOST_PERIODS = 30
_LEAST_IN_A_PERIOD = 10
_STRETCHES = 20
_FEW_TEXTS = 3


class Group(NamedTuple):
    name: str
    counts: Ints
    """Of its passages, by the number of their topic."""
    picking: dict[str, str | int | None]
    """The options with which `topic-passages` keeps to it."""

    @property
    def total(self) -> int:
        """Those that have a topic."""
        return int(self.counts.sum() - self.counts[NO_TOPIC])

    def share(self, topic: int) -> float:
        return int(self.counts[topic]) / max(self.total, 1)


@dataclass(frozen=True)
class Course:
    """Groups that follow one another, in time or through a text."""

    title: str
    groups: Sequence[Group]
    ends: tuple[str, str]


@dataclass(frozen=True)
class Tally:
    model: TopicModel
    where: str | None
    corpus: Selection | None
    """The documents in view; None if the corpus has been removed or emptied."""
    passages: Ints
    """Those of the model's that are in view, and whose documents are as it read them."""

    @classmethod
    def of(cls, model: TopicModel, where: str | None) -> Self:
        documents, whole = model.places.documents, model.model.selection
        if whole is None or not len(whole):
            if where:
                raise _removed(model)
            return cls(model, None, None, np.arange(len(documents)))
        selection = model.study.select(whole.corpus.name, where)
        is_there = _rows_in(selection, model.places) >= 0
        passages = np.flatnonzero(is_there & ~model.model.gone(documents))
        return cls(model, selection.where, selection, passages)

    @classmethod
    def open(cls, study: Study, model: str, where: str | None) -> Self:
        return cls.of(TopicModel.open(study, model), where)

    @property
    def selection(self) -> Selection:
        if self.corpus is None:
            raise _removed(self.model)
        return self.corpus

    @cached_property
    def topics(self) -> Ints:
        return np.asarray(self.model.passage_topics[self.passages])

    @cached_property
    def whole(self) -> Group:
        counts = np.bincount(self.topics, minlength=self.model.k + 1)
        return Group("all", counts, {"where": self.where})

    @property
    def by_size(self) -> list[int]:
        return sorted(self.model.topics, key=lambda topic: -self.whole.counts[topic])

    def listing(self, topic: int, group: Group) -> Call | None:
        """The call that lists what a group's count for a topic has counted."""
        if self.corpus is None or not group.counts[topic]:
            return None
        return call_named("topic-passages", model=self.model.name, topic=topic, **group.picking)

    @cached_property
    def _rows(self) -> Ints:
        return _rows_in(self.selection, self.model.places)[self.passages]

    def _counts(self, group_of_passage: Ints, groups: int) -> Ints:
        """Groups by topics. A passage in group -1 is not counted."""
        width, is_in = self.model.k + 1, group_of_passage >= 0
        cells = group_of_passage[is_in].astype(np.int64) * width + self.topics[is_in]
        return np.bincount(cells, minlength=groups * width).reshape(groups, width)

    # By a field.

    def by(self, field: str) -> tuple[Division, list[Group]]:
        """The field's values that any of the passages have."""
        division = divide(self.selection, field)
        parts = [*division.parts, *filter(None, [division.rest])]
        values = parts[0].groups
        rows = _rows_in(division.selection, self.model.places)[self.passages]
        counts = self._counts(np.where(rows < 0, -1, values.of_document[rows]), len(values.values))
        groups = (
            Group(part.name, counts[list(part.places)].sum(axis=0), {"where": part.condition})
            for part in parts
        )
        return division, [group for group in groups if group.total]

    @cached_property
    def fields(self) -> list[str]:
        """Those that are worth splitting by, the most telling first."""
        if self.corpus is None:
            return []
        names = dict.fromkeys(["label", *dividing_fields(self.corpus)])
        own = [name for name in names if not self._is_applied(name)]
        regions = [name for name, _ in dividing_regions(self.corpus)]
        return [name for name in (*own, *regions) if len(self.by(name)[1]) > 1]

    def _is_applied(self, field: str) -> bool:
        """Whether it holds only what `apply` wrote of these topics, or a model's confidence."""
        givers = self.selection.field(origin_field(field)).present
        return field.endswith(CONFIDENCE_SUFFIX) or givers == [
            str(Origin.of_topics(self.model.name))
        ]

    # In order.

    @cached_property
    def course(self) -> Course | None:
        """Over time or, for a few long texts without dates, from their start to their end."""
        if self.corpus is None or not len(self.passages):
            return None
        is_in: Bools = np.bincount(self._rows, minlength=len(self.corpus)) > 0
        most = min(max(len(self.passages) // _LEAST_IN_A_PERIOD, 4), _MOST_PERIODS)
        dates = timeline(self.corpus, most, is_in)
        if dates and len(dates.periods) > 1:
            return self._over_time(dates)
        is_long = is_in.sum() <= _FEW_TEXTS and len(self.passages) >= 2 * _STRETCHES
        return self._through_the_text() if is_long else None

    def _over_time(self, dates: Timeline) -> Course:
        periods = dates.periods
        counts = self._counts(period_of_each(self.selection, dates)[self._rows], len(periods))
        groups = [
            Group(period.name, own, {"where": period.condition})
            for period, own in zip(periods, counts, strict=True)
        ]
        return Course(f"by {dates.unit}", groups, (periods[0].first, periods[-1].last))

    def _through_the_text(self) -> Course:
        cuts = np.linspace(0, len(self.passages), _STRETCHES + 1).astype(int)
        counts = self._counts(np.repeat(np.arange(_STRETCHES), np.diff(cuts)), _STRETCHES)
        groups = []
        for own, (start, stop) in zip(counts, pairwise(cuts.tolist()), strict=True):
            first, last = (self.passages[[start, stop - 1]] + 1).tolist()
            picking = {"where": self.where, "first": first, "last": last}
            groups.append(Group(f"passages {first}-{last}", own, picking))
        return Course("through the text", groups, ("start", "end"))


def _rows_in(selection: Selection, places: Places) -> Ints:
    """The row in which each passage begins, or -1."""
    if not selection.cuts_documents:
        return places_in(selection.document_ids, places.documents)
    whole = selection.whole
    documents = places_in(whole.document_ids, places.documents)
    positions = whole.document_bounds[documents] + places.first_tokens
    is_there = (documents >= 0) & (positions < whole.document_bounds[documents + 1])
    return np.where(is_there, selection.stretches.rows_holding(positions), -1)


def _removed(model: TopicModel) -> WorkbenchError:
    return WorkbenchError(
        f"The documents of {model.name!r} have been removed.",
        "Only its words and shares are left, and `apply` still works.",
    )
