"""Text that is pasted into many documents: signatures, disclaimers, datelines and licences."""

from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, run_lengths, run_starts
from workbench_analysis.stream import TokenStream
from workbench_data.progress import Progress, silent


class _Run(NamedTuple):
    """So many tokens in a row are no coincidence if they recur so often."""

    tokens: int
    least: int
    least_for_each_token: float


_RUNS = (_Run(8, 5, 1e-5), _Run(4, 20, 1e-3))
_TIMES_THE_RAREST = 3
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def is_boilerplate(stream: TokenStream, is_content: Bools, progress: Progress = silent) -> Bools:
    """For each token, whether it lies in a run that recurs far more often than its document does.

    So a signature goes, but a message that many people sent keeps its words. `is_content` says of
    each token whether it would otherwise count.
    """
    repeats = np.ones(len(stream), np.int32)
    for done, run in enumerate(_RUNS):
        progress("Looking for boilerplate", done, len(_RUNS))
        counts = _run_counts(stream, run.tokens)
        starts = np.flatnonzero(counts >= max(run.least, run.least_for_each_token * len(stream)))
        for offset in range(run.tokens):
            repeats[starts + offset] = np.maximum(repeats[starts + offset], counts[starts])
    if repeats.max(initial=1) == 1:
        return np.zeros(len(stream), bool)
    bounds = np.unique(stream.document_bounds)
    rarest = np.minimum.reduceat(np.where(is_content, repeats, repeats.max()), bounds[:-1])
    return np.asarray(repeats // _TIMES_THE_RAREST >= np.repeat(rarest, np.diff(bounds)))


def _run_counts(stream: TokenStream, tokens: int) -> Ints:
    """How often the run that starts at each position occurs; 0 if it leaves its document."""
    size = max(len(stream) - tokens + 1, 0)
    hashes = np.zeros(size, np.uint64)
    for offset in range(tokens):
        hashes += stream.ids[offset : offset + size].astype(np.uint64)
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
    is_whole = np.ones(size, bool)
    crossing = (stream.document_bounds[:, None] - np.arange(1, tokens)).ravel()
    is_whole[crossing[(crossing >= 0) & (crossing < size)]] = False
    order = np.flatnonzero(is_whole)
    order = order[np.argsort(hashes[order])]
    lengths = run_lengths(run_starts(hashes[order]), len(order))
    counts = np.zeros(size, np.int32)
    counts[order] = np.repeat(lengths, lengths)
    return counts
