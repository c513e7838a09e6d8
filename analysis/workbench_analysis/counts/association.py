"""How strongly words go together, measured from their contingency tables."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from math import prod
from typing import Literal, Self, get_args

import numpy as np

from workbench_analysis.arrays import Bools, Floats, Ints, looked_up
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.ngrams import NgramCounts
from workbench_data.progress import Progress, silent

Measure = Literal["pmi", "chi-square", "log-likelihood", "t-score", "log-dice"]
MEASURES: tuple[Measure, ...] = get_args(Measure)

Places = tuple[int, ...]
_TABLES_AT_A_TIME = 50_000


@dataclass(frozen=True)
class Tables:
    """One contingency table for each n-gram."""

    counts: dict[Places, Ints]
    """How often the words at these places occur so: (0,) is the first word, (0, 1) the pair."""
    n: int
    tokens: int
    slots: int
    """How many n-grams there are in all, over which PMI takes an n-gram's probability."""
    first_occurs: int | None = None
    """How often the first word occurs, where the table counts the tokens in its windows."""

    @property
    def all_places(self) -> Places:
        return tuple(range(self.n))

    @property
    def together(self) -> Floats:
        return np.asarray(self.counts[self.all_places], float)

    @property
    def frequencies(self) -> list[Floats]:
        first, *rest = self.singles
        return [
            first if self.first_occurs is None else np.full_like(first, self.first_occurs),
            *rest,
        ]

    @property
    def singles(self) -> list[Floats]:
        return [self.counts[place,].astype(float) for place in range(self.n)]

    def take(self, which: Ints | Bools | slice) -> Self:
        return replace(self, counts={key: counts[which] for key, counts in self.counts.items()})

    def score(self, measure: Measure, progress: Progress = silent) -> Floats:
        """In pieces, since a formula may take hundreds of bytes for each table."""
        scores = np.empty(len(self.counts[0,]))
        for start in range(0, len(scores), _TABLES_AT_A_TIME):
            if start:
                progress("Scoring", start, len(scores))
            some = slice(start, start + _TABLES_AT_A_TIME)
            scores[some] = _FORMULAS[measure](self.take(some))
        return scores

    def cells(self) -> list[tuple[Floats, Floats]]:
        """(observed, expected) for each way that the words can be there or not; all there first."""
        shares = [single / self.tokens for single in self.singles]
        cells: list[tuple[Floats, Floats]] = []
        for present in product((True, False), repeat=self.n):
            factors = (
                share if there else 1 - share for share, there in zip(shares, present, strict=True)
            )
            cells.append((self._observed(present), self.tokens * prod(factors, start=np.ones(1))))
        return cells

    def _observed(self, present: tuple[bool, ...]) -> Floats:
        """By inclusion and exclusion. A word beside itself can push a cell below 0: it stays 0."""
        there = [place for place in range(self.n) if present[place]]
        absent = [place for place in range(self.n) if not present[place]]
        total = np.zeros(len(self.counts[0,]))
        for size in range(len(absent) + 1):
            for extra in combinations(absent, size):
                places = tuple(sorted((*there, *extra)))
                total += (-1) ** size * (self.counts[places] if places else self.tokens)
        return np.maximum(total, 0)


def pmi(tables: Tables) -> Floats:
    """log2(P(w1 w2) / (P(w1) P(w2)))"""
    scale = float(tables.tokens) ** tables.n / max(tables.slots, 1)
    return np.asarray(np.log2(tables.together / np.prod(tables.singles, axis=0) * scale))


def chi_square(tables: Tables) -> Floats:
    """Σ (O - E)² / E, without Yates's correction"""
    terms = (_ratio((seen - expected) ** 2, expected, 0) for seen, expected in tables.cells())
    return sum(terms, start=np.zeros_like(tables.together))


def log_likelihood(tables: Tables) -> Floats:
    """G² = 2 Σ O ln(O / E)"""
    terms = (seen * np.log(_ratio(seen, expected, 1)) for seen, expected in tables.cells())
    return 2 * sum(terms, start=np.zeros_like(tables.together))


def t_score(tables: Tables) -> Floats:
    """(O - E) / √O"""
    expected = np.prod(tables.singles, axis=0) / float(tables.tokens) ** (tables.n - 1)
    return np.asarray((tables.together - expected) / np.sqrt(tables.together))


def log_dice(tables: Tables) -> Floats:
    """14 + log2(2 f(w1 w2) / (f(w1) + f(w2)))"""
    return np.asarray(14 + np.log2(tables.n * tables.together / np.sum(tables.frequencies, axis=0)))


_FORMULAS = dict(zip(MEASURES, (pmi, chi_square, log_likelihood, t_score, log_dice), strict=True))


def _ratio(top: Floats, bottom: Floats, empty: float) -> Floats:
    """An empty cell adds nothing to a sum."""
    ratios = np.full(len(top), float(empty))
    np.divide(top, bottom, out=ratios, where=(top > 0) & (bottom > 0))
    return ratios


def ngram_tables(chunks: Chunks, ngrams: NgramCounts, pairs: Sequence[NgramCounts] = ()) -> Tables:
    """The tables of some bigrams or trigrams of a text.

    Trigrams need the counts of their `pairs`: of neighbours, and of words with one between.
    """
    n, slots = ngrams.grams.shape[1], 0
    word_counts = np.zeros(len(chunks.words), np.int64)
    for _, stream in chunks.each("Counting words"):
        word_counts += stream.counts()
        slots += int(np.maximum(np.diff(stream.sentence_bounds) - (n - 1), 0).sum())
    word_counts = word_counts.astype(np.int32 if chunks.tokens < 2**31 else np.int64)
    counts: dict[Places, Ints] = {
        (place,): looked_up(word_counts, ngrams.grams[:, place]) for place in range(n)
    }
    counts[tuple(range(n))] = ngrams.counts
    if n == 3:
        bigrams, skipping = pairs
        for places, counted in (((0, 1), bigrams), ((1, 2), bigrams), ((0, 2), skipping)):
            counts[places] = _counts_of(ngrams.grams, places, counted, chunks.progress)
    return Tables(counts, n, chunks.tokens, slots)


def _counts_of(grams: Ints, places: Places, pairs: NgramCounts, progress: Progress) -> Ints:
    """Of the pair of words at two places in each n-gram."""
    known, counts = _keys(pairs.grams), np.empty(len(grams), pairs.counts.dtype)
    for start in range(0, len(grams), _TABLES_AT_A_TIME):
        if start:
            progress("Finding pairs", start, len(grams))
        some = slice(start, start + _TABLES_AT_A_TIME)
        counts[some] = pairs.counts[known.searchsorted(_keys(grams[some, places]))]
    return counts


def _keys(pairs: Ints) -> Ints:
    return pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]
