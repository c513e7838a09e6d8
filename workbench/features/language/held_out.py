"""Sentences kept back from training. A model stores them, so they outlive changes to the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np

from workbench.signatures import About
from workbench_analysis.arrays import Ints
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError

TestEvery = Annotated[
    int, About("Hold out every Nth sentence to test on; 0 holds out none.", least=0, most=10**9)
]


@dataclass(frozen=True)
class HeldOut:
    stream: TokenStream
    documents: Ints
    """The id of each sentence's document."""

    def pack(self) -> dict[str, Any]:
        return {
            "test_words": list(self.stream.words),
            "test_ids": self.stream.ids,
            "test_bounds": self.stream.sentence_bounds,
            "test_documents": self.documents,
        }

    @classmethod
    def unpack(cls, arrays: Mapping[str, Any]) -> Self:
        ids, bounds = arrays["test_ids"], arrays["test_bounds"]
        stream = TokenStream(ids, arrays["test_words"], bounds, np.array([0, len(ids)]))
        return cls(stream, arrays["test_documents"])


def sentence_documents(stream: TokenStream, document_ids: Ints) -> Ints:
    return document_ids[stream.document_of(stream.sentence_bounds[:-1])]


def hold_out(
    stream: TokenStream, document_ids: Ints, every: int
) -> tuple[TokenStream, HeldOut | None]:
    """The text to learn from, and the sentences with index % every == every - 1."""
    if not every:
        return stream, None
    if every == 1:
        raise WorkbenchError(
            "--test-every 1 leaves nothing to learn from.", "Give 2 or more, or 0."
        )
    if stream.sentence_count < every:
        raise WorkbenchError(
            f"Too few sentences ({stream.sentence_count:,}) to hold out one in {every:,}.",
            "Give a smaller --test-every, or 0 to test on none.",
        )
    is_held = np.arange(stream.sentence_count) % every == every - 1
    held = stream.keep_sentences(is_held).map_words(str)
    return stream.keep_sentences(~is_held), HeldOut(held, sentence_documents(held, document_ids))


def no_held_out(kind: str, name: str, otherwise: str = "") -> WorkbenchError:
    return WorkbenchError(
        f"The {kind} {name!r} has no held-out sentences.",
        f"Train it with --test-every 10{otherwise}.",
    )
