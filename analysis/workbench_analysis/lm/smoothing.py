"""Estimating a model from text: interpolated modified Kneser-Ney, add-k, or plain frequencies."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Floats, Ints, ranges
from workbench_analysis.chunks import Chunks
from workbench_analysis.lm.counting import Counted, Followers, count_orders
from workbench_analysis.lm.model import NgramModel, Order
from workbench_analysis.lm.pruning import MOST_NGRAMS, Thresholds
from workbench_analysis.lm.trie import Level, locate
from workbench_analysis.lm.vocabulary import END, START, LmVocabulary, chunks_without_marks
from workbench_analysis.stream import TokenStream
from workbench_analysis.threads import in_threads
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
    tokens: int
    thresholds: Thresholds
    seen: list[int]
    """How many n-grams each order had before pruning."""


def estimate(
    text: TokenStream | Chunks,
    order: int = 3,
    smoothing: Smoothing = "kneser-ney",
    k: float = 1.0,
    progress: Progress = silent,
    *,
    thresholds: Thresholds | None = None,
    most: int = MOST_NGRAMS,
    scratch: Path | None = None,
) -> Estimate:
    """Discounts, counts and totals are those of all the n-grams, however many are then pruned."""
    check_settings(order, k)
    vocabulary, numbered, unigrams = _numbered(chunks_without_marks(Chunks.of(text)), progress)
    is_kneser_ney = smoothing == "kneser-ney"
    levels, thresholds = count_orders(
        numbered,
        unigrams,
        order,
        thresholds,
        most,
        continued=is_kneser_ney,
        scratch=scratch,
        progress=progress,
    )
    outcomes = len(vocabulary) - 1  # Every word but <s>, which is never predicted.
    orders: list[Order] = []
    fixed = []
    for n, counted in enumerate(levels, 1):
        discounts = estimate_discounts(counted.tally) if is_kneser_ney else (0, 0, 0)
        if discounts is None and counted.tally.any():
            fixed.append(n)
        rule = _Rule(
            np.array([0, *(discounts or FIXED_DISCOUNTS)], np.float64),
            added=k * outcomes if smoothing == "add-k" else 0,
            backs_off=smoothing != "none",
            uses_all=is_kneser_ney or n == order,
        )
        orders.append(_order(counted, orders, rule, len(vocabulary), progress))
    model = NgramModel(vocabulary, orders, 0.0 if smoothing == "none" else 1 / outcomes)
    seen = [int(counted.tally.sum()) for counted in levels]
    return Estimate(model, fixed, int(unigrams.sum() - unigrams[END]), thresholds, seen)


def _numbered(text: Chunks, progress: Progress) -> tuple[LmVocabulary, Chunks, Ints]:
    """A text's vocabulary, the text in its numbers, and how often each is predicted."""
    counts, sentences = np.zeros(len(text.words), np.int64), 0
    for _, stream in text.each("Counting words", progress):
        counts += stream.counts()
        sentences += stream.sentence_count
    if not sentences:
        raise WorkbenchError("There is no text to learn from.", "Choose documents with words.")
    vocabulary, numbers = LmVocabulary.of(text.words, counts)
    unigrams = np.bincount(numbers, counts, len(vocabulary)).astype(np.int64)
    unigrams[END] = sentences
    return vocabulary, text.mapped(numbers, vocabulary.words), unigrams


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


def estimate_discounts(tally: Ints) -> tuple[float, ...] | None:
    """Chen and Goodman's D(c) = c - (c + 1) · Y · n[c+1] / n[c] for c = 1, 2, 3.

    n[c] is the number of n-grams with count c, and Y = n[1] / (n[1] + 2 n[2]). None when a
    discount is undefined or not positive, which would leave nothing for unseen words.
    """
    n = tally.tolist()
    if not all(n[1:4]):
        return None
    y = n[1] / (n[1] + 2 * n[2])
    discounts = tuple(c - (c + 1) * y * n[c + 1] / n[c] for c in (1, 2, 3))
    return discounts if min(discounts) > 0 else None


@dataclass(frozen=True)
class _Rule:
    """How one order shares out each context's total."""

    discounts: Floats
    added: float
    """(count + k) / (total + kV) mixes the counts with the uniform floor, at one order only."""
    backs_off: bool
    """If not, the n-grams that were kept share all the probability."""
    uses_all: bool
    """If not, it uses only the contexts that open a sentence, which no longer one stands for."""

    def totals_and_backoffs(self, part: Followers) -> tuple[Floats, Floats]:
        """backoff(h) is the share of h's total that discounting, adding and pruning freed."""
        starts = part.bounds[:-1]
        kept = np.add.reduceat(part.counts, starts, dtype=np.float64)
        totals: Floats = part.totals.astype(np.float64) if self.backs_off else kept
        freed = np.add.reduceat(self.discounts.take(part.counts, mode="clip"), starts)
        freed += totals - kept + self.added
        is_used = self.uses_all | (part.contexts[:, :1] == START).any(axis=1)
        totals = np.where(is_used, totals + self.added, np.inf)
        return totals, np.where(is_used, freed / totals, 1)


def _order(
    counted: Counted, below: list[Order], rule: _Rule, size: int, progress: Progress
) -> Order:
    """Lay the parts out as the next level of the trie. Each is let go once it is in its place."""
    levels, stage = [order.level for order in below], f"Smoothing {len(below) + 1}-grams"
    contexts = len(levels[-1]) if levels else 1
    bounds = np.zeros(contexts + 1, np.int32)
    totals, backoffs = np.full(contexts, np.inf, np.float32), np.ones(contexts, np.float32)
    highest = max((int(part.counts.max(initial=0)) for part in counted.parts), default=0)
    words = np.empty(len(counted), np.min_scalar_type(size - 1))
    counts = np.empty(len(counted), np.min_scalar_type(highest))
    parts = dict(enumerate(counted.parts))
    pieces = [slice(place, place + 1) for place in parts]
    counted.parts.clear()

    def weigh(piece: slice) -> Ints:
        part = parts[piece.start]
        own = locate(levels, part.contexts)
        bounds[own + 1] = np.diff(part.bounds)
        totals[own], backoffs[own] = rule.totals_and_backoffs(part)
        return own

    def lay(piece: slice) -> None:
        part = parts.pop(piece.start)
        places = ranges(bounds[owned[piece.start]], np.diff(part.bounds))
        words[places], counts[places] = part.words, part.counts

    owned = in_threads(weigh, pieces, stage, progress)
    np.cumsum(bounds, out=bounds)
    in_threads(lay, pieces, stage, progress)
    return Order(Level(bounds, words, size), counts, rule.discounts, totals, backoffs)
