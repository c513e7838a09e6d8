"""A selection's passages: where each lies in its document, as characters and as tokens."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from workbench.corpus.encodings import passages_of
from workbench.corpus.passages import place_documents
from workbench.corpus.selection import Selection
from workbench.corpus.study import Study
from workbench.models.subjects import Stretches
from workbench.pretrained.identity import Pretrained
from workbench_analysis.arrays import Ints, batches, bounds_of, run_starts
from workbench_analysis.stream import TokenStream
from workbench_analysis.topics.cutting import passage_bounds

_TOKENS_AT_A_TIME = 500_000
_OFFSET_BITS = 32


@dataclass(frozen=True)
class Places:
    """Passages in reading order. Each runs to the next, to its document's end or to its own."""

    documents: Ints
    """Ids."""
    starts: Ints
    """Among its document's characters."""
    first_tokens: Ints
    """Among its document's tokens."""
    ends: Ints | None = None
    """If they are only parts of their documents: a row of characters, and one of tokens."""

    def __len__(self) -> int:
        return len(self.documents)

    def span(self, passage: int) -> tuple[int, int | None]:
        if self.ends is not None:
            return int(self.starts[passage]), int(self.ends[0, passage])
        is_last = passage + 1 == len(self) or self.documents[passage + 1] != self.documents[passage]
        return int(self.starts[passage]), None if is_last else int(self.starts[passage + 1])

    def at_characters(self, documents: Ints, offsets: Ints) -> Ints:
        """The passage that holds each of these places, or -1 if none does."""
        return self._holding(0, documents, offsets)

    def at_tokens(self, documents: Ints, offsets: Ints) -> Ints:
        return self._holding(1, documents, offsets)

    def _holding(self, unit: int, documents: Ints, offsets: Ints) -> Ints:
        starts = (self.starts, self.first_tokens)[unit]
        own = (self.documents.astype(np.int64) << _OFFSET_BITS) + starts
        wanted = (documents.astype(np.int64) << _OFFSET_BITS) + offsets
        found = np.searchsorted(own, wanted, side="right") - 1
        is_held = (found >= 0) & (self.documents[found] == documents)
        if self.ends is not None:
            is_held &= offsets < self.ends[unit, found]
        return np.where(is_held, found, -1)


def cut_into_passages(
    study: Study, selection: Selection, stream: TokenStream, encoder: Pretrained | None
) -> tuple[Stretches, Ints]:
    """The selection's stream, by any tokenisation, in passages; and how many each document has.

    With an encoder they are the windows that it reads.
    """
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
    if selection.cuts_documents:
        return _places_in_regions(selection, bounds)
    first_tokens = bounds[:-1] - np.repeat(selection.document_bounds[:-1], counts)
    starts = np.zeros(len(first_tokens), np.int64)
    for _, own, token_starts in _long_documents(study, selection, counts):
        if len(token_starts):
            starts[own][1:] = token_starts.take(first_tokens[own][1:], mode="clip")
    return Places(np.repeat(selection.document_ids, counts), starts, first_tokens)


def _places_in_regions(selection: Selection, bounds: Ints) -> Places:
    """Each passage lies within one stretch, and none is empty."""
    documents, firsts = selection.in_documents(bounds[:-1])
    ends = firsts + np.diff(bounds)
    starts, stops = np.zeros((2, len(firsts)), np.int64)
    cuts = np.append(run_starts(documents), len(documents))
    for some in batches(bounds[cuts], _TOKENS_AT_A_TIME):
        placed = place_documents(selection, documents[cuts[some]].tolist())
        for own in map(slice, cuts[some], cuts[1:][some]):
            document = placed[int(documents[own.start])]
            starts[own], stops[own] = document.starts[firsts[own]], document.ends[ends[own] - 1]
    return Places(documents, starts, firsts, np.stack([stops, ends]))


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
