"""Some documents of a selection, a bounded block at a time, and which of them are copies."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from workbench.corpus.selection import Selection
from workbench_analysis.arrays import Ints, owners
from workbench_analysis.chunks import Chunks
from workbench_analysis.classify.copies import fingerprints
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent


def blocks_among(selection: Selection, rows: Ints) -> list[slice]:
    """Some rising rows, cut where the selection's chunks are. There is at least one block."""
    ends = selection.chunks().bounds[1:-1]
    cuts = rows.searchsorted(selection.document_bounds.searchsorted(ends)).tolist()
    return [slice(*pair) for pair in pairwise(sorted({0, *cuts, len(rows)}))] or [slice(0, 0)]


def tokens_in(
    selection: Selection, rows: Ints, progress: Progress = silent, *, as_written: bool = False
) -> TokenStream:
    """The documents at some rising rows, folded unless `as_written`. No other chunk is read."""
    chunks, parts = selection.written_chunks() if as_written else selection.chunks(), []
    for block in blocks_among(selection, rows):
        progress("Reading", block.start, len(rows))
        parts.append(_of_one_chunk(chunks, selection.document_bounds, rows[block]))
    return parts[0] if len(parts) == 1 else TokenStream.joined(parts)


def _of_one_chunk(chunks: Chunks, bounds: Ints, rows: Ints) -> TokenStream:
    if not len(rows):
        return chunks.read(0).take_documents(rows)
    index = min(int(owners(chunks.bounds, bounds[rows[:1]])[0]), len(chunks) - 1)
    # An empty document at the edge of a chunk may be counted with either, so ours are the bounds.
    own = bounds[rows[0] : rows[-1] + 2] - chunks.bounds[index]
    span = replace(chunks.read(index), document_bounds=own).some_documents(slice(0, len(own) - 1))
    return span if len(rows) == span.document_count else span.take_documents(rows - rows[0])


def fingerprints_in(selection: Selection, progress: Progress) -> Ints:
    """A number for each of its documents, which only copies of a text share."""

    def read() -> Ints:
        each = selection.chunks().each("Looking for copies", progress)
        return np.concatenate([fingerprints(stream) for _, stream in each])

    return selection.cached("fingerprints", read)
