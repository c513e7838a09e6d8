"""A document on its way into a store, from a bundled corpus or a user's file."""

from dataclasses import dataclass, field
from hashlib import blake2b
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
    """An id that the file gave it, such as a review's."""
    fields: dict[str, Any] = field(default_factory=dict)
    tagged: list[TaggedSentence] | None = None
    """Its own sentences of (token, tag), in which case it is not tokenised again."""
    position: int = 0
    """Its place among the rows of its source, counting those that were left out."""


def storable(text: str) -> str:
    """SQLite's text functions and clients stop at a NUL."""
    return text.replace("\0", "\N{SYMBOL FOR NULL}")


def text_digest(text: str) -> int:
    """The 64 bits by which a store finds a text again. White space at its ends does not count."""
    digest = blake2b(storable(text).strip().encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
