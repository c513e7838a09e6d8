"""The document-term matrix."""

import numpy as np
from scipy import sparse

from workbench_analysis.arrays import Ints, bounds_of, run_starts
from workbench_analysis.stream import TokenStream
from workbench_analysis.vectors.matrices import Sparse
from workbench_data.progress import Progress, silent

BATCH_TOKENS = 1_000_000


def count_terms(
    stream: TokenStream, columns: Ints, width: int, progress: Progress = silent
) -> Sparse:
    """How often each document holds each term. `columns` maps word ids to columns, or to -1."""
    bounds = stream.document_bounds
    bits = width.bit_length()
    terms, counts = [np.zeros(0, np.int32)], [np.zeros(0, np.float32)]
    sizes = np.zeros(stream.document_count, np.int64)
    first = 0
    while first < stream.document_count:
        progress("Counting terms", first, stream.document_count)
        stop = max(int(np.searchsorted(bounds, bounds[first] + BATCH_TOKENS)) - 1, first + 1)
        found = columns[stream.ids[bounds[first] : bounds[stop]]]
        documents = np.repeat(np.arange(stop - first) << bits, np.diff(bounds[first : stop + 1]))
        keys = np.sort((documents | found)[found >= 0])
        starts = run_starts(keys)
        cells = keys[starts]
        terms.append((cells & ((1 << bits) - 1)).astype(np.int32))
        counts.append(np.diff(starts, append=len(keys)).astype(np.float32))
        sizes[first:stop] = np.bincount(cells >> bits, minlength=stop - first)
        first = stop
    parts = np.concatenate(counts), np.concatenate(terms), bounds_of(sizes).astype(np.int32)
    return sparse.csr_array(parts, (stream.document_count, width))
