"""A selection's text as it was written: whole documents, or the stretches that it keeps of them."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints
from workbench_analysis.text.offsets import token_offsets
from workbench_storage.document_tokens import read_document_tokens
from workbench_storage.documents import read_texts

FEW_DOCUMENTS = 200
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
    """The same as `written_ids`, but as words, and for one document at a time by its number."""
    read, words, ids = written_ids(whole, documents), whole.vocabulary.words, whole.document_ids
    return lambda document: list(
        map(words.__getitem__, read(ids.searchsorted([document]))[0].tolist())
    )


def written_ids(whole: Selection, documents: int) -> Callable[[Ints], list[Ints]]:
    """The quickest way to the tokens of so many documents, asked for by rising row."""
    if documents <= FEW_DOCUMENTS:
        return partial(ids_from_blocks, whole)
    chunks, bounds = whole.written_chunks(), whole.document_bounds
    ids_of = lru_cache(maxsize=1)(lambda index: chunks.read(index).ids)

    def from_their_chunks(rows: Ints) -> list[Ints]:
        indices = chunks.bounds[1:].searchsorted(bounds[rows + 1])
        starts, stops = (bounds[each] - chunks.bounds[indices] for each in (rows, rows + 1))
        spans = zip(indices.tolist(), starts.tolist(), stops.tolist(), strict=True)
        return [ids_of(index)[start:stop] for index, start, stop in spans]

    return from_their_chunks


def ids_from_blocks(whole: Selection, rows: Ints) -> list[Ints]:
    """The tokens of the documents in some rising rows, for which no chunk is read."""
    tokens = read_document_tokens(whole.store, whole.corpus.id, whole.document_ids[rows])
    return [tokens.ids[start:stop] for start, stop in pairwise(tokens.document_bounds.tolist())]
