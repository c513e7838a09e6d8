"""Text that is pasted into many documents: signatures, disclaimers, datelines and licences."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench_analysis.arrays import Bools, Ints, batches, distinct, places_in
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_turn
from workbench_data.progress import Progress, silent


class _Run(NamedTuple):
    """So many tokens in a row are no coincidence if they recur so often."""

    tokens: int
    least: int
    least_for_each_token: float


_RUNS = (_Run(8, 5, 1e-5), _Run(4, 20, 1e-3))
_TIMES_THE_RAREST = 3
_BATCH = 1 << 16
_SIEVE_BITS = 20
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def is_boilerplate(stream: TokenStream, is_content: Bools, progress: Progress = silent) -> Bools:
    """For each token, whether it lies in a run that recurs far more often than its document does.

    So a signature goes, but a message that many people sent keeps its words. `is_content` says of
    each token whether it would otherwise count.
    """
    repeats = np.ones(len(stream), np.int32)
    for done, run in enumerate(_RUNS):
        report = partial(progress, "Looking for boilerplate", done, len(_RUNS))
        for starts, counts in _recurring(stream, run, report):
            for offset in range(run.tokens):
                repeats[starts + offset] = np.maximum(repeats[starts + offset], counts)
    if repeats.max(initial=1) == 1:
        return np.zeros(len(stream), bool)
    bounds = np.unique(stream.document_bounds)
    rarest = np.minimum.reduceat(np.where(is_content, repeats, repeats.max()), bounds[:-1])
    return np.asarray(repeats // _TIMES_THE_RAREST >= np.repeat(rarest, np.diff(bounds)))


def _recurring(
    stream: TokenStream, run: _Run, report: Callable[[], None]
) -> Iterator[tuple[Ints, Ints]]:
    """Where the runs that recur often enough start, and how often each occurs, in batches."""
    pieces = batches(stream.document_bounds, _BATCH)
    hashes, filled = np.empty(len(stream), np.uint64), 0
    for _, some in in_turn(partial(_hashed, stream, run.tokens), pieces):
        report()
        hashes[filled : filled + len(some)] = some
        filled += len(some)
    hashes = hashes[:filled]
    hashes.sort()
    # A value that fills so many places in a row stands at one of every so many.
    least = math.ceil(max(run.least, run.least_for_each_token * len(stream)))
    common = distinct(hashes[::least])
    counts = hashes.searchsorted(common, "right") - hashes.searchsorted(common)
    common, counts = common[counts >= least], counts[counts >= least]
    del hashes
    may_be_common = np.zeros(1 << _SIEVE_BITS, bool)
    may_be_common[common >> (64 - _SIEVE_BITS)] = True
    for starts, some in in_turn(
        partial(_hashed, stream, run.tokens), pieces if len(common) else ()
    ):
        report()
        likely = np.flatnonzero(may_be_common[some >> (64 - _SIEVE_BITS)])
        places = places_in(common, some[likely])
        yield starts[likely[places >= 0]], counts[places[places >= 0]]


def _hashed(stream: TokenStream, tokens: int, documents: slice) -> tuple[Ints, Ints]:
    """Where each run that stays within one of these documents starts, and its hash."""
    bounds = stream.document_bounds[documents.start : documents.stop + 1]
    ids = stream.ids[bounds[0] : bounds[-1]].astype(np.uint64)
    size = max(len(ids) - tokens + 1, 0)
    hashes = np.zeros(size, np.uint64)
    for offset in range(tokens):
        hashes += ids[offset : offset + size]
        hashes *= _MIXER
        hashes ^= hashes >> np.uint64(32)
    is_whole = np.ones(size, bool)
    crossing = (bounds[:, None] - bounds[0] - np.arange(1, tokens)).ravel()
    is_whole[crossing[(crossing >= 0) & (crossing < size)]] = False
    return np.flatnonzero(is_whole) + bounds[0], hashes[is_whole]
