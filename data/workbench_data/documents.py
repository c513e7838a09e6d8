"""A document on its way into a store, from a bundled corpus or a user's file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any, NamedTuple

TaggedSentence = list[tuple[str, str]]
CARRIED = "\0carried"
"""The kind of a span that only goes with its words while a text is copied, as a code does."""


class Region(NamedTuple):
    """A span that a file marks, such as a chapter or a speech, by its characters in the text."""

    kind: str
    start: int
    stop: int
    fields: Mapping[str, Any] = {}
    aside: str | None = None
    """What stands at `start` but is no part of the text, such as a stage direction or a note."""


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
    layers: Mapping[str, Sequence[str]] | None = None
    """What else it says of each of its own tokens, such as the lemma. "" is no value."""
    regions: Sequence[Region] = ()


def storable(text: str) -> str:
    """SQLite's text functions and clients stop at a NUL."""
    return text.replace("\0", "\N{SYMBOL FOR NULL}")


def text_digest(text: str) -> int:
    """The 64 bits by which a store finds a text again. White space at its ends does not count."""
    digest = blake2b(storable(text).strip().encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)
