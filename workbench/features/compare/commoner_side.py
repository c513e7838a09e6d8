"""The n-grams that one side of a comparison has more of, and how they are spread in that side."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.corpus.parts import ENOUGH_FOR_KEYWORDS, partition
from workbench.corpus.selection import Selection
from workbench.corpus.terms import Terms
from workbench.features.compare.comparison import Sides
from workbench_analysis.arrays import Ints
from workbench_analysis.chunks import Chunks
from workbench_analysis.counts.dispersion import Dispersion, counts_by_part, disperse, disperse_some
from workbench_analysis.counts.keyness import Contrast, lined_up
from workbench_analysis.counts.ngrams import NgramCounts


class CommonerSide:
    """A word-count list has no `partition`, and nothing in it counts as bunched."""

    def __init__(
        self, sides: Sides, terms: Terms, both: Contrast, is_target: bool, by: str | None
    ) -> None:
        self._sides, self._targets_terms, self._is_target = sides, terms, is_target
        excess = both.excess()
        self.contrast = both.take(excess > 0 if is_target else excess < 0)
        self.ngrams = self._own(self.contrast)
        self._terms, self.partition = terms, None
        if isinstance(text := sides.target if is_target else sides.reference, Selection):
            self._terms = terms if is_target else replace(terms, selection=text)
            self.partition = partition(self._terms.coverage, by, enough=ENOUGH_FOR_KEYWORDS)

    @property
    def dispersion(self) -> Dispersion:
        if self.partition is None:
            return self.dispersion_of(self.contrast)
        parts, progress = self.partition.parts, self._terms.progress
        key = "dispersion", self.ngrams.grams.shape[1], self._is_target, self.partition.key
        return self._sides.cached(
            self._targets_terms, key, lambda: disperse(self._chunks, self.ngrams, parts, progress)
        )

    def dispersion_of(self, some: Contrast) -> Dispersion:
        """For a page of rows, which then does not wait for that of the whole list."""
        if self.partition is None:
            size = len(some.grams)
            return Dispersion(np.ones(size, np.int64), np.zeros(size), np.ones(size))
        return disperse_some(self._chunks, self._own(some), self.partition.parts)

    def _own(self, some: Contrast) -> NgramCounts:
        return NgramCounts(some.grams, some.target if self._is_target else some.reference)

    def counts_by_part(self, gram: Ints) -> Ints:
        assert self.partition is not None
        return counts_by_part(self._chunks, gram, self.partition.parts)

    @cached_property
    def _chunks(self) -> Chunks:
        """In the ids of both sides' words, of which the target's come first."""
        chunks, words = self._terms.kept, self.contrast.words
        if self._is_target or chunks.words is words:
            return chunks
        return chunks.mapped(lined_up(chunks.words, words)[0], words)
