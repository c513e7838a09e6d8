"""A document on its way into a store, from a bundled corpus or a user's file."""

from dataclasses import dataclass, field
from typing import Any

TaggedSentence = list[tuple[str, str]]


@dataclass(slots=True)
class Document:
    text: str
    label: str | None = None
    date: str | None = None
    """ISO 8601, as precise as the file was: 2014, 2014-03-09 or 2014-03-09T17:30:00."""
    split: str | None = None
    key: str | None = None
    """An id that the file gave it, such as a review's. A key enters a corpus once."""
    fields: dict[str, Any] = field(default_factory=dict)
    tagged: list[TaggedSentence] | None = None
    """Its own sentences of (token, tag), in which case it is not tokenised again."""
    position: int = 0
    """Its place among the rows of its source, counting those that were left out."""
