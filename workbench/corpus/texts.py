"""A selection's text as it was written: whole documents, or the stretches that it keeps of them."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints
from workbench_analysis.text.offsets import token_offsets
from workbench_storage.blocks import read_document_tokens
from workbench_storage.documents import read_texts

_FEW_DOCUMENTS = 200
_TEXTS_AT_A_TIME = 2_000


class Excerpt(NamedTuple):
    """A document's text, and the spans of its characters that one row of a selection has."""

    text: str
    spans: list[tuple[int, int]]

    def __str__(self) -> str:
        """Each span is a paragraph, since no sentence runs from one into the next."""
        return "\n\n".join(self.text[start:stop] for start, stop in self.spans)


def texts_of(selection: Selection, rows: Ints | None = None) -> Iterator[str]:
    """The text that a selection has in some rising rows, or in all."""
    rows = np.arange(len(selection)) if rows is None else rows
    if selection.cuts_documents:
        yield from map(str, excerpts(selection, rows))
        return
    ids = selection.document_ids[rows]
    for start in range(0, len(ids), _TEXTS_AT_A_TIME):
        yield from read_texts(selection.store, ids[start : start + _TEXTS_AT_A_TIME])


def excerpts(selection: Selection, rows: Ints) -> Iterator[Excerpt]:
    """For rising rows, none of them empty."""
    whole, stretches, ids = selection.whole, selection.stretches, selection.document_ids[rows]
    written = written_tokens(whole, len(np.unique(ids)))
    bases = whole.document_bounds[np.searchsorted(whole.document_ids, ids)]

    @lru_cache(maxsize=1)
    def placed(document: int) -> tuple[str, Ints, Ints]:
        [text] = read_texts(selection.store, [document])
        return text, *token_offsets(text, written(document))

    for row, document, base in zip(rows.tolist(), ids.tolist(), bases.tolist(), strict=True):
        text, starts, ends = placed(document)
        own = stretches.of_rows(row, row + 1, -base)
        spans = zip(starts[own.starts].tolist(), ends[own.ends - 1].tolist(), strict=True)
        yield Excerpt(text, list(spans))


def written_tokens(whole: Selection, documents: int) -> Callable[[int], list[str]]:
    """The quickest way to the tokens of so many documents, asked for by rising id."""

    def from_its_block(document_id: int) -> list[str]:
        ids = read_document_tokens(whole.store, whole.corpus.id, document_id)
        return list(map(whole.vocabulary.words.__getitem__, ids.tolist()))

    if documents <= _FEW_DOCUMENTS:
        return from_its_block
    chunks, ids, bounds = whole.written_chunks(), whole.document_ids, whole.document_bounds
    read = lru_cache(maxsize=1)(chunks.read)

    def from_its_chunk(document_id: int) -> list[str]:
        start, stop = bounds[np.searchsorted(ids, document_id) :][:2]
        index = int(np.searchsorted(chunks.bounds[1:], stop))
        return read(index).tokens(start - chunks.bounds[index], stop - chunks.bounds[index])

    return from_its_chunk
