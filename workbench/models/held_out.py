"""Sentences kept back from training. A model stores them, so they outlive changes to the corpus."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Annotated, Any, Self

import numpy as np

from workbench.commands.signature import About
from workbench.corpus.selection import Selection
from workbench.corpus.splits import lasting_parts
from workbench_analysis.arrays import Bools, Ints, bounds_of, ranges
from workbench_analysis.chunks import Chunks
from workbench_analysis.classify.splits import UNDEALT
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import interruptibly
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent
from workbench_storage.splits import StoredSplit

_STAGE = "Holding out sentences"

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

    @staticmethod
    def is_among(arrays: Mapping[str, Any]) -> bool:
        return "test_ids" in arrays

    @classmethod
    def unpack(cls, arrays: Mapping[str, Any]) -> Self:
        ids, bounds = arrays["test_ids"], arrays["test_bounds"]
        stream = TokenStream(ids, arrays["test_words"], bounds, np.array([0, len(ids)]))
        return cls(stream, arrays["test_documents"])


def sentence_documents(stream: TokenStream, document_ids: Ints) -> Ints:
    return document_ids[stream.document_of(stream.sentence_bounds[:-1])]


def hold_out(
    kind: str, selection: Selection, text: Chunks, every: int, progress: Progress = silent
) -> tuple[Chunks, HeldOut | None]:
    """The text to learn from, and every so many sentences, for a kind of model."""
    if not every:
        return text, None
    if every == 1:
        raise WorkbenchError(
            "--test-every 1 leaves nothing to learn from.", "Give 2 or more, or 0."
        )
    sizes = [
        np.diff(np.searchsorted(stream.sentence_bounds, stream.document_bounds))
        for _, stream in text.each("Counting sentences", progress)
    ]
    cuts = bounds_of(list(map(len, sizes)))[1:-1]
    firsts = np.split(_first_numbers(kind, selection, np.concatenate(sizes), every), cuts)

    def is_held(index: int) -> Bools:
        return np.asarray(ranges(firsts[index], sizes[index]) % every == every - 1)

    parts = [
        stream.keep_sentences(is_held(index))
        for index, (_, stream) in enumerate(text.each(_STAGE, progress))
    ]
    sentences = sum(int(some.sum()) for some in sizes)
    if sum(part.sentence_count for part in parts) in (0, sentences):
        raise WorkbenchError(
            f"Too few sentences ({sentences:,}) to hold out one in {every:,}.",
            "Give a smaller --test-every, or 0 to test on none.",
        )
    document_ids = selection.document_ids

    def gather() -> HeldOut:
        held = TokenStream.joined(parts).map_words(str)
        return HeldOut(held, sentence_documents(held, document_ids))

    @lru_cache(maxsize=1)
    def read(index: int) -> TokenStream:
        return text.read(index).keep_sentences(~is_held(index))

    return replace(text, read=read), interruptibly(gather, lambda: progress(_STAGE, 0, None))


def _first_numbers(kind: str, selection: Selection, all_sizes: Ints, every: int) -> Ints:
    """Sentences are numbered on from 0, and a document keeps the number that it began with."""
    documents, sizes = selection.document_ids[all_sizes > 0], all_sizes[all_sizes > 0]
    firsts = bounds_of(sizes)[:-1]

    def number_on(known: Ints) -> Ints:
        shifts = np.append(0, (known - firsts)[known != UNDEALT])
        return np.asarray((firsts + shifts[np.cumsum(known != UNDEALT)]) % every)

    method, scope = {"kind": kind, "every": every}, {"where": selection.where}
    split = StoredSplit(selection.store, selection.corpus, method, scope)
    numbers = np.zeros(len(all_sizes), np.int64)
    numbers[all_sizes > 0] = lasting_parts(split, documents, number_on)
    return numbers


def no_held_out(kind: str, name: str, otherwise: str = "") -> WorkbenchError:
    return WorkbenchError(
        f"The {kind} {name!r} has no held-out sentences.",
        f"Train it with --test-every 10{otherwise}.",
    )
