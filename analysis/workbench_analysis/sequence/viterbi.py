"""The Viterbi algorithm, on many sequences at once.

A state is whatever a path must remember in order to go on: the last label in a plain HMM, the
last two in a trigram tagger. Scores are logarithms, so they add and never underflow.
"""

from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Floats, Ints, bounds_of, ranges, run_starts
from workbench_analysis.sorting import sort_with_order


@dataclass(frozen=True)
class Transitions:
    """Giving label l in state s scores scores[s, l] and leads to state successors[s, l]."""

    scores: Floats
    successors: Ints
    start: int
    ends: Floats
    """The score for stopping in each state."""


@dataclass(frozen=True)
class Lattice:
    """Position i may take labels[bounds[i]:bounds[i + 1]], at least one, each for its score."""

    bounds: Ints
    labels: Ints
    scores: Floats

    def take(self, positions: Ints) -> "Lattice":
        widths = self.bounds[positions + 1] - self.bounds[positions]
        choices = ranges(self.bounds[positions], widths)
        return Lattice(bounds_of(widths), self.labels[choices], self.scores[choices])

    def within(self, margin: float) -> "Lattice":
        """Only the labels whose score is that close to the best at their position."""
        kept = np.flatnonzero(self.scores >= _run_maxima(self.bounds[:-1], self.scores) - margin)
        return Lattice(np.searchsorted(kept, self.bounds), self.labels[kept], self.scores[kept])


@dataclass(frozen=True)
class TrellisColumn:
    """The best path into each state after one more position, by sequence and then by state."""

    labels: Ints
    scores: Floats
    previous: Ints
    """Where in the column before each path came from."""


@dataclass(frozen=True)
class Decoding:
    labels: Ints
    """The best path's label for each position."""
    scores: Floats
    """Each sequence's best score."""
    columns: list[TrellisColumn]


def viterbi(
    transitions: Transitions, lattice: Lattice, sequence_bounds: Ints, beam: float | None = None
) -> Decoding:
    """v[t, s'] = max over (s, l) leading to s' of v[t-1, s] + transition(s, l) + lattice(t, l).

    No sequence may be empty. Ties go to the earlier state. With a `beam`, paths that fall that
    far behind their sequence's best are dropped, and the result is no longer sure to be the best.
    """
    firsts, lengths = sequence_bounds[:-1], np.diff(sequence_bounds)
    widths = np.diff(lattice.bounds)
    state_count, label_count = transitions.scores.shape
    columns: list[TrellisColumn] = []
    best_scores, last_cells = np.zeros(len(lengths)), np.zeros(len(lengths), np.int64)

    sequences = cells = np.arange(len(lengths))
    states, scores = np.full(len(lengths), transitions.start), np.zeros(len(lengths))
    for step in range(int(lengths.max(initial=0))):
        positions = firsts[sequences] + step
        paths = np.repeat(np.arange(len(positions)), widths[positions])
        choices = ranges(lattice.bounds[positions], widths[positions])
        moves = states[paths] * label_count + lattice.labels[choices]
        scores = scores[paths] + transitions.scores.take(moves) + lattice.scores[choices]
        sequences, states = sequences[paths], transitions.successors.take(moves).astype(np.int64)

        targets, order = sort_with_order(sequences * state_count + states)
        best = order[_best_of_runs(targets, scores[order])]
        sequences, states, scores = sequences[best], states[best], scores[best]
        columns.append(TrellisColumn(lattice.labels[choices[best]], scores, cells[paths[best]]))

        going_on = lengths[sequences] > step + 1
        if not going_on.all():
            ending = np.flatnonzero(~going_on)
            totals = scores[ending] + transitions.ends[states[ending]]
            best = _best_of_runs(sequences[ending], totals)
            ended = sequences[ending[best]]
            best_scores[ended], last_cells[ended] = totals[best], ending[best]
        if beam is not None:
            going_on &= scores >= _run_maxima(run_starts(sequences), scores) - beam
        cells = np.flatnonzero(going_on)
        sequences, states, scores = sequences[cells], states[cells], scores[cells]

    labels = np.zeros(sequence_bounds[-1], np.int32)
    for step, column in reversed(list(enumerate(columns))):
        live = np.flatnonzero(lengths > step)
        labels[firsts[live] + step] = column.labels[last_cells[live]]
        last_cells[live] = column.previous[last_cells[live]]
    return Decoding(labels, best_scores, columns)


def _run_maxima(starts: Ints, scores: Floats) -> Floats:
    """For each score, the highest in its run."""
    ends = np.concatenate((starts[1:], [len(scores)]))
    return np.repeat(np.maximum.reduceat(scores, starts), ends - starts)


def _best_of_runs(keys: Ints, scores: Floats) -> Ints:
    """Where the first highest score is in each run of equal keys."""
    highest = np.flatnonzero(scores == _run_maxima(run_starts(keys), scores))
    return highest[run_starts(keys[highest])]
