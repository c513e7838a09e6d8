"""Who gave a value: a person, a rule, a model, or the file that it was read from.

That is kept in a field beside the value's own, so it goes wherever fields go: into copies, exports
and conditions. Beside `topic` stands `topic_given_by`, as in "model: first". A file's has none.
"""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

_ORIGIN_SUFFIX = "_given_by"
CONFIDENCE_SUFFIX = "_confidence"
_CLUSTERS = "clusters of "
_TOPICS = "topics of "


class Giver(StrEnum):
    PERSON = "person"
    FILE = "file"
    RULE = "rule"
    MODEL = "model"

    def gives_way_to(self, other: "Giver") -> bool:
        """Whether the other may replace its values without being told to."""
        return _RANKS[self] <= _RANKS[other]


_RANKS = {Giver.MODEL: 0, Giver.RULE: 1, Giver.FILE: 1, Giver.PERSON: 2}


class Origin(NamedTuple):
    giver: Giver
    name: str = ""
    """Which rule or model."""

    @classmethod
    def of_clusters(cls, source: str) -> Self:
        return cls(Giver.MODEL, _CLUSTERS + source)

    @classmethod
    def of_topics(cls, model: str) -> Self:
        return cls(Giver.MODEL, _TOPICS + model)

    @property
    def guesses_labels(self) -> bool:
        """Whether it is a model that says what a document is, and not only what it is like."""
        return self.giver is Giver.MODEL and not self.name.startswith((_CLUSTERS, _TOPICS))

    def __str__(self) -> str:
        return f"{self.giver}: {self.name}" if self.name else str(self.giver)


@lru_cache(maxsize=1 << 10)
def origin_in(cell: object) -> Origin:
    """What a cell of a `_given_by` field says. Any other words are those of somebody's file."""
    giver, _, name = str(cell).partition(":")
    giver = giver.strip().lower()
    return Origin(Giver(giver), name.strip()) if giver in _RANKS else Origin(Giver.FILE)


def origin_field(field: str) -> str:
    return field + _ORIGIN_SUFFIX


def confidence_field(field: str) -> str:
    return field + CONFIDENCE_SUFFIX


def checked_field(field: str) -> str:
    """The field that holds the label which a person has looked at and let stand."""
    return f"{field}_checked"


def is_origin_field(name: str) -> bool:
    return name.endswith(_ORIGIN_SUFFIX)


def value_field(name: str) -> str:
    """`topic`, for both `topic_given_by` and `topic` itself."""
    return name.removesuffix(_ORIGIN_SUFFIX)
