"""A selection's passages: where each lies in its document, as characters and as tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.corpus.encodings import passages_of
from workbench.corpus.passages import place_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.subjects import BYTES_FOR_A_TOKEN, Stretches
from workbench.pretrained.identity import Pretrained
from workbench_analysis.arrays import Ints, bounds_of
from workbench_analysis.batching import batches
from workbench_analysis.stream import TokenStream
from workbench_analysis.topics.cutting import passage_bounds

_TOKENS_AT_A_TIME = 500_000
_OFFSET_BITS = 32


@dataclass(frozen=True)
class Places:
    """Passages in reading order. Each runs to the next, or to the end of its document."""

    documents: Ints
    """Ids."""
    starts: Ints
    """Among its document's characters."""
    first_tokens: Ints
    """Among its document's tokens."""

    def __len__(self) -> int:
        return len(self.documents)

    def span(self, passage: int) -> tuple[int, int | None]:
        is_last = passage + 1 == len(self) or self.documents[passage + 1] != self.documents[passage]
        return int(self.starts[passage]), None if is_last else int(self.starts[passage + 1])

    def at_characters(self, documents: Ints, offsets: Ints) -> Ints:
        """The passage that holds each of these places, or -1 in a document that has none."""
        return self._holding(self.starts, documents, offsets)

    def at_tokens(self, documents: Ints, offsets: Ints) -> Ints:
        return self._holding(self.first_tokens, documents, offsets)

    def _holding(self, starts: Ints, documents: Ints, offsets: Ints) -> Ints:
        own = (self.documents.astype(np.int64) << _OFFSET_BITS) + starts
        wanted = (documents.astype(np.int64) << _OFFSET_BITS) + offsets
        found = np.searchsorted(own, wanted, side="right") - 1
        return np.where(self.documents[found] == documents, found, -1)


def cut_into_passages(
    study: Study, selection: Selection, stream: TokenStream, encoder: Pretrained | None
) -> tuple[Stretches, Ints]:
    """The selection's stream, by any tokenisation, in passages; and how many each document has.

    With an encoder they are the windows that it reads.
    """
    selection.check_room("Finding topics", BYTES_FOR_A_TOKEN)
    if encoder is None:
        bounds, counts = passage_bounds(stream)
        return Stretches(stream, bounds), counts
    windows = passages_of(study, selection, encoder)
    starts, lengths = windows.starts, np.diff(stream.document_bounds)
    bounds = np.repeat(stream.document_bounds[:-1], windows.counts)
    for row, own, token_starts in _long_documents(study, selection, windows.counts):
        # The stream may be another tokenizer's, with somewhat more tokens or fewer.
        stored = np.searchsorted(token_starts, starts[own])
        bounds[own] += stored * lengths[row] // max(len(token_starts), 1)
    return Stretches(stream, np.append(bounds, len(stream)), windows.vectors), windows.counts


def places_of_passages(study: Study, selection: Selection, bounds: Ints, counts: Ints) -> Places:
    """For passages of the selection's own stream."""
    first_tokens = bounds[:-1] - np.repeat(selection.document_bounds[:-1], counts)
    starts = np.zeros(len(first_tokens), np.int64)
    for _, own, token_starts in _long_documents(study, selection, counts):
        if len(token_starts):
            starts[own][1:] = token_starts.take(first_tokens[own][1:], mode="clip")
    return Places(np.repeat(selection.document_ids, counts), starts, first_tokens)


def _long_documents(
    study: Study, selection: Selection, counts: Ints
) -> Iterator[tuple[int, slice, Ints]]:
    """For each that has several passages: its row, those, and where each of its tokens starts."""
    rows, firsts = np.flatnonzero(counts > 1), bounds_of(counts)
    sizes = bounds_of(np.diff(selection.document_bounds)[rows])
    for some in batches(sizes, _TOKENS_AT_A_TIME) if len(rows) else ():
        study.progress("Placing passages", some.start, len(rows))
        ids = selection.document_ids[rows[some]].tolist()
        placed = place_documents(selection, ids)
        for row, document in zip(rows[some].tolist(), ids, strict=True):
            yield row, slice(firsts[row], firsts[row + 1]), placed[document].starts
