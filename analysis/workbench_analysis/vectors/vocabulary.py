"""The words that are frequent enough to get a vector or a column."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Ints
from workbench_data.errors import WorkbenchError

MOST_SUGGESTED_WORDS = 50_000


@dataclass(frozen=True)
class TermIndex:
    words: list[str]
    """By falling count, ties alphabetical."""
    counts: Ints
    rows: Ints
    """For each of the stream's word ids, its place in `words`, or -1."""


def choose_vocabulary(words: Sequence[str], counts: Ints, min_count: int) -> TermIndex:
    frequent = np.flatnonzero(counts >= max(min_count, 1)).tolist()
    if not counts.any():
        raise WorkbenchError("There are no words to make vectors from.", "Choose more text.")
    if not frequent:
        raise WorkbenchError(
            f"No word occurs {min_count:,} times or more.",
            f"The commonest occurs {counts.max():,} times: give a lower --min-count.",
        )
    alphabetical = np.array(sorted(frequent, key=words.__getitem__))
    chosen = alphabetical[np.argsort(-counts[alphabetical], kind="stable")]
    rows = np.full(len(words), -1, np.int32)
    rows[chosen] = np.arange(len(chosen))
    return TermIndex([words[word] for word in chosen.tolist()], counts[chosen], rows)


def suggested_min_count(counts: Ints) -> int:
    """√tokens / 100, but at least 1, 2 from 1,000 tokens and 5 from 50,000.

    It rises further if more than 50,000 words would be left.
    """
    tokens = int(counts.sum())
    floor = 5 if tokens >= 50_000 else 2 if tokens >= 1000 else 1
    if len(counts) > MOST_SUGGESTED_WORDS:
        floor = max(floor, int(np.sort(counts)[-MOST_SUGGESTED_WORDS - 1]) + 1)
    return max(floor, round(tokens**0.5 / 100))
