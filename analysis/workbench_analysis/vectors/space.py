"""A space of word vectors, and the questions it answers. Only numpy is needed to ask them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np

from workbench_analysis.arrays import Floats, Ints
from workbench_analysis.matrices.sparse import unit_rows
from workbench_data.progress import Progress, silent

AnalogyMethod = Literal["3cosadd", "3cosmul"]

BATCH_CELLS = 1_000_000
COSMUL_EPSILON = 0.001


@dataclass(frozen=True)
class Space:
    words: Sequence[str]
    vectors: Floats

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each word's row; the first, if imported vectors repeat a word."""
        return dict(zip(reversed(self.words), reversed(range(len(self.words))), strict=True))

    def near_spellings(self, typed: str) -> list[str]:
        """Words spelt much like this one, then the commonest that begin with it."""
        from difflib import get_close_matches

        letters = set(typed)
        alike = [
            word
            for word in self.words
            if -2 <= len(word) - len(typed) <= 2 and len(letters.difference(word)) <= 2
        ]
        longer = islice((word for word in self.words if word.startswith(typed)), 3)
        return list(dict.fromkeys([*get_close_matches(typed, alike, 3, 0.7), *longer]))

    @cached_property
    def directions(self) -> Floats:
        return np.asarray(unit_rows(self.vectors))

    def cosines(self, row: int) -> Floats:
        """Every word's cosine with this one."""
        return np.asarray(self.directions @ self.directions[row]).clip(-1, 1)

    def ranked(self, scores: Floats, without: Sequence[int]) -> Ints:
        """The other rows by falling score, ties alphabetical."""
        others = np.delete(np.arange(len(scores)), without)
        order = others[np.argsort(-scores[others])]
        is_level = np.diff(scores[order], prepend=np.inf, append=-np.inf) == 0
        tied = is_level[1:] | is_level[:-1]
        order[tied] = sorted(order[tied].tolist(), key=lambda row: (-scores[row], self.words[row]))
        return order

    def nearest(self, rows: Ints, count: int) -> Ints:
        """For each of these rows, so many others, the nearest first."""
        count = min(count, len(self.words) - 1)
        found = np.zeros((len(rows), count), np.int64)
        step = max(BATCH_CELLS // len(self.words), 16)
        for start in range(0, len(rows), step):
            batch = rows[start : start + step]
            distances = -self.directions[batch] @ self.directions.T
            distances[np.arange(len(batch)), batch] = np.inf
            best = np.argpartition(distances, count)[:, :count]
            order = np.take_along_axis(distances, best, axis=1).argsort(kind="stable")
            found[start : start + step] = np.take_along_axis(best, order, axis=1)
        return found

    def sum_scores(self, rows: Ints, signs: Ints, method: AnalogyMethod) -> Floats:
        """`analogy_scores` for one question of any length, whose words are added or taken away."""
        terms = self.directions[rows]
        if method == "3cosadd":
            total = signs.astype(terms.dtype)[np.newaxis] @ terms
            return np.asarray(self.directions @ unit_rows(total)[0])
        shifted = (terms @ self.directions.T + 1) / 2
        added, taken = shifted[signs > 0].prod(axis=0), shifted[signs < 0].prod(axis=0)
        return np.asarray(added / (taken + COSMUL_EPSILON))

    def analogy_scores(self, questions: Ints, method: AnalogyMethod) -> Floats:
        """For each question (a, b, c), every word d's claim to complete a : b :: c : d.

        3CosAdd is cos(d, b - a + c) over unit vectors. 3CosMul is
        s(d, b)·s(d, c) / (s(d, a) + 0.001) with s = (cos + 1) / 2 (Levy and Goldberg, 2014).
        """
        a, b, c = (self.directions[rows] for rows in questions.T)
        if method == "3cosadd":
            return np.asarray(unit_rows(b - a + c) @ self.directions.T)
        # Questions in a set reuse a few words, whose similarities are worked out once.
        words, places = np.unique(questions, return_inverse=True)
        shifted = (self.directions[words] @ self.directions.T + 1) / 2
        to_a, to_b, to_c = (shifted[rows] for rows in places.reshape(questions.shape).T)
        to_b *= to_c
        to_a += COSMUL_EPSILON
        to_b /= to_a
        return np.asarray(to_b)

    def answer(self, questions: Ints, method: AnalogyMethod, progress: Progress = silent) -> Ints:
        """Each question's best answer other than its own three words."""
        best = np.zeros(len(questions), np.int64)
        step = max(BATCH_CELLS // len(self.words), 16)
        for start in range(0, len(questions), step):
            progress("Answering analogies", start, len(questions))
            batch = slice(start, start + step)
            scores = self.analogy_scores(questions[batch], method)
            np.put_along_axis(scores, questions[batch], -np.inf, axis=1)
            best[batch] = scores.argmax(axis=1)
        return best


@dataclass(frozen=True)
class TypicalContexts:
    """The few contexts that say most about each word: a small extract of the PPMI matrix."""

    bounds: Ints
    contexts: Ints
    weights: Floats

    def of(self, row: int) -> tuple[Ints, Floats]:
        cells = slice(self.bounds[row], self.bounds[row + 1])
        return self.contexts[cells], self.weights[cells]

    def shared(self, first: int, second: int) -> tuple[Ints, Floats, Floats]:
        """The contexts typical of both words, and each word's PPMI with them, by their product."""
        (these, these_weights), (those, those_weights) = self.of(first), self.of(second)
        common, here, there = np.intersect1d(these, those, assume_unique=True, return_indices=True)
        order = np.argsort(-these_weights[here] * those_weights[there], kind="stable")
        return common[order], these_weights[here][order], those_weights[there][order]
