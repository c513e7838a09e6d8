"""Estimating a model from text: interpolated modified Kneser-Ney, add-k, or plain frequencies."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints
from workbench_analysis.lm.model import NgramModel, Order
from workbench_analysis.lm.trie import Counted, Level, count_levels
from workbench_analysis.lm.vocabulary import START, LmVocabulary, with_marks, without_marks
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

Smoothing = Literal["kneser-ney", "add-k", "none"]
HIGHEST_ORDER = 5
FIXED_DISCOUNTS = (0.5, 1.0, 1.5)
"""For text too small to estimate discounts from. KenLM's --discount_fallback has the same."""
_K_RANGE = (1e-12, 1e12)


@dataclass(frozen=True)
class Estimate:
    model: NgramModel
    fixed_discounts: list[int]
    """The orders that had to take FIXED_DISCOUNTS."""


def estimate(
    stream: TokenStream,
    order: int = 3,
    smoothing: Smoothing = "kneser-ney",
    k: float = 1.0,
    progress: Progress = silent,
) -> Estimate:
    check_settings(order, k)
    stream = without_marks(stream)
    if not len(stream):
        raise WorkbenchError("There is no text to learn from.", "Choose documents with words.")
    vocabulary = LmVocabulary.of(stream)
    text = with_marks(vocabulary.adopt(stream).ids, stream.sentence_bounds)
    levels = count_levels(text, len(vocabulary), order, progress)
    levels[0].counts[START] = 0
    outcomes = len(vocabulary) - 1  # Every word but <s>, which is never predicted.

    orders, fixed = [], []
    opens_sentence = np.zeros(1, bool)  # For each context of the level at hand.
    for n, counted in enumerate(levels, 1):
        progress("Smoothing", n - 1, order)
        level, is_top = counted.level, n == order
        contexts_open = opens_sentence
        if not is_top:
            opens_sentence = (
                level.words == START if n == 1 else np.repeat(contexts_open, np.diff(level.bounds))
            )
        if smoothing == "kneser-ney":
            counts = counted.counts if is_top else _continued(counted, levels[n], opens_sentence)
            discounts = estimate_discounts(counts)
            if discounts is None and len(level):
                fixed.append(n)
            orders.append(_discounted(level, counts, discounts or FIXED_DISCOUNTS))
        else:
            added = k * outcomes if smoothing == "add-k" else 0
            orders.append(_additive(level, counted.counts, added, contexts_open | is_top))
    floor = 0.0 if smoothing == "none" else 1 / outcomes
    return Estimate(NgramModel(vocabulary, orders, floor), fixed)


def check_settings(order: int, k: float) -> None:
    if not 1 <= order <= HIGHEST_ORDER:
        raise WorkbenchError(
            f"There is no model of order {order}.", f"Give --order from 1 to {HIGHEST_ORDER}."
        )
    if not _K_RANGE[0] <= k <= _K_RANGE[1]:
        raise WorkbenchError(
            f"Add-k smoothing cannot add {k:g}.",
            f"Give --k from {_K_RANGE[0]:g} to {_K_RANGE[1]:g}, or --smoothing none.",
        )


def estimate_discounts(counts: Ints) -> tuple[float, ...] | None:
    """Chen and Goodman's D(c) = c - (c + 1) · Y · n[c+1] / n[c] for c = 1, 2, 3.

    n[c] is the number of n-grams with count c, and Y = n[1] / (n[1] + 2 n[2]). None when a
    discount is undefined or not positive, which would leave nothing for unseen words.
    """
    n = [0, *(int(np.count_nonzero(counts == c)) for c in (1, 2, 3, 4))]
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


def _continued(counted: Counted, longer: Counted, opens_sentence: Bools) -> Ints:
    """How many different words come before each n-gram; its own count if it begins with <s>."""
    before = np.bincount(longer.suffixes, minlength=len(counted.level))
    return np.where(opens_sentence, counted.counts, before).astype(np.int32)


def _discounted(level: Level, counts: Ints, discounts: tuple[float, ...]) -> Order:
    """backoff(h) is the share of h's total that discounting freed."""
    table = np.array([0, *discounts])
    totals = _context_sums(level, counts)
    freed = _context_sums(level, table.take(counts, mode="clip"))
    return _order(level, counts, table, totals, freed, totals > 0)


def _additive(level: Level, counts: Ints, added: float, used: Bools) -> Order:
    """(count + k) / (total + kV) mixes the counts with the uniform floor, at one order only."""
    totals = _context_sums(level, counts)
    return _order(level, counts, np.zeros(4), totals + added, added, used & (totals > 0))


def _order(
    level: Level, counts: Ints, table: Floats, totals: Floats, freed: Floats | float, used: Bools
) -> Order:
    totals = np.where(used, totals, np.inf)
    backoffs = np.where(used, freed / totals, 1)
    return Order(level, counts, table, totals.astype(np.float32), backoffs.astype(np.float32))


def _context_sums(level: Level, values: Ints | Floats) -> Floats:
    sums = np.zeros(len(level.bounds) - 1)
    followed = np.flatnonzero(np.diff(level.bounds))
    sums[followed] = np.add.reduceat(values, level.bounds[followed], dtype=np.float64)
    return sums
