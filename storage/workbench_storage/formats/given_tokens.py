"""Gathering the tokens that a file gives, with their annotations, into a document."""

from collections.abc import Mapping, Sequence
from typing import Any

from workbench_data.documents import Document, Region, TaggedSentence
from workbench_storage.formats import limits

TAG = "tag"

Annotations = Mapping[str, Sequence[str]]
"""By layer, a value for each token of a sentence. "" is no value."""


def spells(words: Sequence[str], text: str) -> bool:
    """Whether the words can be laid along the text."""
    return "".join(text.split()) == "".join("".join(words).split())


class GivenTokens:
    """A document in the making, whose text has a sentence on each line."""

    def __init__(self, file_name: str = "A row") -> None:
        self._file_name = file_name
        self._lines: list[str] = []
        self._sentences: list[TaggedSentence] = []
        self._layers: dict[str, list[str]] = {}
        self._tokens = 0
        self.size = 0
        """Where the next sentence will start."""
        self.regions: list[Region] = []

    def __bool__(self) -> bool:
        return bool(self._sentences)

    def add(self, words: Sequence[str], annotations: Annotations, written: str = "") -> None:
        """Add a sentence. Unless it is `written` otherwise, spaces part its words."""
        if not words:
            return
        tags = annotations.get(TAG) or [""] * len(words)
        self._sentences.append(list(zip(words, tags, strict=True)))
        for name, values in annotations.items():
            if name != TAG and any(values):
                self._filled(name).extend(values)
        self._tokens += len(words)
        self._lines.append(written or " ".join(words))
        self.size += len(self._lines[-1]) + 1
        if self.size > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(self._file_name, "a document", "Add it with --unit line.")

    def mark(self, kind: str, start: int, fields: Mapping[str, Any]) -> None:
        """Make a region of the sentences that were added since `size` was `start`."""
        if self.size > start:
            self.regions.append(Region(kind, start, self.size - 1, fields))

    def document(self, fields: Mapping[str, Any] = {}) -> Document:
        return Document(
            "\n".join(self._lines),
            fields=dict(fields),
            tagged=self._sentences,
            layers={name: self._filled(name) for name in self._layers} or None,
            regions=sorted(self.regions, key=lambda region: (region.start, -region.stop)),
        )

    def _filled(self, name: str) -> list[str]:
        """A layer, without values for the sentences that lacked it."""
        layer = self._layers.setdefault(name, [])
        layer += [""] * (self._tokens - len(layer))
        return layer
