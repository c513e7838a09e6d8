"""A feature-based tagger: one linear model, fitted by scikit-learn, that ranks a word's tags.

A tag's score is the sum of the weights of its features joined with that tag, of the tag pairs and
triples it is part of, and of ln P(tag | word) from the lexicon. Training asks the right tag to
beat each rival by a margin, so its cost depends on how ambiguous words are and not on the number
of tags. Viterbi then finds the best sequence.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from workbench_analysis.arrays import Floats, Ints, ranges
from workbench_analysis.sequence.lexicon import Lexicon
from workbench_analysis.sequence.tag_features import HASH_BITS, WordTraits
from workbench_analysis.sequence.tag_states import TagStates, shifted
from workbench_analysis.sequence.viterbi import Lattice, Transitions
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress

MOST_TOKENS = 5_000_000
_FOLDS = 5
_EPOCHS = 4
_RATE = 0.02
_LEAST_TRUST = 0.1


@dataclass(frozen=True)
class _Layout:
    """Where each weight is: hashed features, tag pairs, tag triples, and last the lexicon's."""

    states: TagStates

    @property
    def _tags(self) -> int:
        return self.states.edge + 1

    def pair(self, last: Ints, tag: Ints) -> Ints:
        return (1 << HASH_BITS) + (last + 1) * self._tags + tag

    def triple(self, state: Ints, tag: Ints) -> Ints:
        return self.pair(state + self._tags, tag)

    @property
    def size(self) -> int:
        return (1 << HASH_BITS) + (1 + self._tags + len(self.states.last_tags)) * self._tags + 1

    def around(self, window: Sequence[Ints]) -> list[Ints]:
        """The pairs and triples that hold the middle one of five tags."""
        pairs = [self.pair(*window[at : at + 2]) for at in (1, 2)]
        states = [self.states.table[window[at], window[at + 1]] for at in range(3)]
        triples = [self.triple(*move) for move in zip(states, window[2:], strict=True)]
        # Nothing follows a sentence's end, so there all rivals get one weight, which cancels.
        triples[2] = np.where(window[3] == self.states.edge, 0, triples[2])
        return pairs + triples


@dataclass(frozen=True)
class FeatureScorer:
    lexicon: Lexicon
    states: TagStates
    weights: Floats

    @classmethod
    def learn(
        cls,
        words: Sequence[str],
        ids: Ints,
        tags: Ints,
        bounds: Ints,
        size: int,
        progress: Progress,
    ) -> Self:
        if len(ids) > MOST_TOKENS:
            raise WorkbenchError(
                f"The feature-based tagger learns from at most {MOST_TOKENS:,} tokens, "
                f"and there are {len(ids):,}.",
                "Narrow them with --where, or use --model hmm.",
            )
        layout = _Layout(TagStates.learn(tags, bounds, size))
        contests = []
        for number, fold in enumerate(np.array_split(np.arange(len(bounds) - 1), _FOLDS)):
            progress("Making features", number, _FOLDS)
            if not 0 < len(fold) < len(bounds) - 1:
                continue
            # A lexicon that has not seen this fold is as unsure of it as it will be of new text.
            inside = bounds[fold[0] : fold[-1] + 2]
            span = slice(inside[0], inside[-1])
            lexicon = Lexicon.learn(words, np.delete(ids, span), np.delete(tags, span), size)
            used, fold_ids = np.unique(ids[span], return_inverse=True)
            traits = WordTraits.of([words[word] for word in used.tolist()], lexicon)
            contests.append(_contests(traits, fold_ids, tags[span], inside - inside[0], layout))
        weights = _fit(contests, layout.size, progress)
        return cls(Lexicon.learn(words, ids, tags, size), layout.states, weights)

    @cached_property
    def transitions(self) -> Transitions:
        layout, last = _Layout(self.states), self.states.last_tags[:, None]
        states, tags = np.arange(len(last))[:, None], np.arange(self.states.edge + 1)
        scores = self.weights[layout.pair(last, tags)] + self.weights[layout.triple(states, tags)]
        return self.states.transitions(scores)

    def reader(self, words: Sequence[str]) -> Callable[[Ints, Ints], Lattice]:
        traits = WordTraits.of(words, self.lexicon)

        def read(ids: Ints, bounds: Ints) -> Lattice:
            lattice = traits.candidates.take(ids)
            widths = np.diff(lattice.bounds)
            unsure = np.flatnonzero(widths > 1)
            choices = ranges(lattice.bounds[unsure], widths[unsure])
            features = np.repeat(traits.features(ids, bounds, unsure), widths[unsure], axis=1)
            scores = lattice.scores * self.weights[-1]
            scores[choices] += self.weights.take(features + lattice.labels[choices]).sum(axis=0)
            return replace(lattice, scores=scores)

        return read

    def arrays(self) -> dict[str, NDArray[Any]]:
        used = np.flatnonzero(self.weights).astype(np.int32)
        return {"used": used, "weights": self.weights[used]}

    @classmethod
    def unpack(cls, lexicon: Lexicon, states: TagStates, arrays: Mapping[str, Any]) -> Self:
        weights = np.zeros(_Layout(states).size, np.float32)
        weights[arrays["used"]] = arrays["weights"]
        return cls(lexicon, states, weights)


def _contests(
    traits: WordTraits, ids: Ints, tags: Ints, bounds: Ints, layout: _Layout
) -> tuple[Ints, Floats]:
    """A row for each rival of a right tag.

    It lists the right tag's weights, then the rival's; the lexicon's lead comes beside it.
    """
    lattice = traits.candidates.take(ids)
    owner = np.repeat(np.arange(len(ids)), np.diff(lattice.bounds))
    is_right = lattice.labels == tags[owner]
    right_scores = np.full(len(ids), np.nan)
    right_scores[owner[is_right]] = lattice.scores[is_right]
    rivals = np.flatnonzero(~is_right & ~np.isnan(right_scores[owner]))
    at = owner[rivals]
    features = traits.features(ids, bounds, at)
    window = [shifted(tags, bounds, by, layout.states.edge)[at] for by in range(-2, 3)]
    columns: list[Ints] = []
    for tag in tags[at], lattice.labels[rivals]:
        window[2] = tag.astype(np.int32)
        columns += [*(features + window[2]), *layout.around(window)]
    columns.append(np.full(len(at), layout.size - 1))
    return np.array(columns, np.int32).T, right_scores[at] - lattice.scores[rivals]


def _fit(contests: list[tuple[Ints, Floats]], size: int, progress: Progress) -> Floats:
    weights = np.zeros(size, np.float32)
    if sum(len(leads) for _, leads in contests):
        from scipy.sparse import csr_array
        from sklearn.linear_model import SGDClassifier

        columns = np.concatenate([columns for columns, _ in contests], dtype=np.int32)
        rows, width = columns.shape
        values = np.tile(
            np.repeat(np.array([1, -1, 0], np.float32), [width // 2, width // 2, 1]), (rows, 1)
        )
        values[:, -1] = np.concatenate([leads for _, leads in contests])
        # The classifier needs two classes, so every other row is stated the other way round.
        signs = np.resize(np.array([1, -1], np.float32), rows)
        values *= signs[:, None]
        starts = np.arange(rows + 1, dtype=np.int32) * width
        matrix = csr_array((values.ravel(), columns.ravel(), starts), (rows, size))
        machine = SGDClassifier(
            penalty=None, fit_intercept=False, learning_rate="constant", eta0=_RATE, average=True
        )
        for epoch in range(_EPOCHS):
            progress("Fitting weights", epoch, _EPOCHS)
            machine.set_params(random_state=epoch).partial_fit(matrix, signs, classes=[-1, 1])
        weights = machine.coef_[0].astype(np.float32)
    # A few sentences can teach that the lexicon is misleading, which it never is on the whole.
    weights[-1] = max(weights[-1], _LEAST_TRUST)
    return weights
