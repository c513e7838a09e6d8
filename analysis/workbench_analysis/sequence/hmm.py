"""A hidden Markov model and its trellis: forward, backward, posteriors and the best path."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from workbench_analysis.arrays import Floats, Ints, places_of
from workbench_analysis.sequence.viterbi import Lattice, Transitions, viterbi
from workbench_data.errors import WorkbenchError
from workbench_data.progress import Progress, silent

MOST_CELLS = 500_000
MOST_OBSERVATIONS = 100_000


@dataclass(frozen=True)
class Hmm:
    states: list[str]
    symbols: list[str]
    start: Floats
    transitions: Floats
    """[from, to]"""
    emissions: Floats
    """[state, symbol]"""
    end: Floats | None = None
    """P(stop | state), which shares each state's probability with its transitions."""

    def number(self, observations: Sequence[str]) -> Ints:
        numbers = places_of(self.symbols)
        for place, symbol in enumerate(observations, 1):
            if symbol not in numbers:
                raise WorkbenchError(
                    f"Observation {place} is {symbol!r}, which no state of this model emits.",
                    f"Its symbols are: {' '.join(self.symbols[:30])}",
                )
        return np.array([numbers[symbol] for symbol in observations], np.int64)


@dataclass(frozen=True)
class Trellis:
    """Tables of natural logarithms, [time, state]."""

    model: Hmm
    observations: Ints
    forward: Floats
    backward: Floats
    viterbi: Floats
    came_from: Ints
    """The state before this one on its best path. Meaningless at time 0."""
    path: Ints
    log_probability: float
    path_log_probability: float

    @property
    def posteriors(self) -> Floats:
        """P(state at t | all observations) = forward · backward / P(observations), not logged."""
        return np.exp(self.forward + self.backward - self.log_probability)


def log(probabilities: Floats) -> Floats:
    with np.errstate(divide="ignore"):
        return np.log(probabilities)


def solve(model: Hmm, observations: Sequence[str], progress: Progress = silent) -> Trellis:
    """With transitions a and emissions b:

    forward[t, j]  = Σ_i forward[t-1, i] · a[i, j] · b[j, o_t]
    backward[t, i] = Σ_j a[i, j] · b[j, o_t+1] · backward[t+1, j]
    """
    length, size = len(observations), len(model.states)
    _check_length(length, size)
    symbols = model.number(observations)
    start, moves, emitted = (
        log(model.start),
        log(model.transitions),
        log(model.emissions.T[symbols]),
    )
    end = np.zeros(size) if model.end is None else log(model.end)

    forward, backward = np.empty((length, size)), np.empty((length, size))
    forward[0], backward[-1] = start + emitted[0], end
    for t in range(1, length):
        if t % 1000 == 0:
            progress("Filling the trellis", t, length)
        forward[t] = np.logaddexp.reduce(forward[t - 1, :, None] + moves, axis=0) + emitted[t]
        backward[-t - 1] = np.logaddexp.reduce(moves + emitted[-t] + backward[-t], axis=1)
    log_probability = float(np.logaddexp.reduce(forward[-1] + end))
    if log_probability == -np.inf:
        raise _impossible(forward, observations)

    states = np.arange(size)
    decoding = viterbi(
        Transitions(
            np.vstack([moves, start]), np.tile(states, (size + 1, 1)), size, np.append(end, 0)
        ),
        Lattice(np.arange(length + 1) * size, np.tile(states, length), emitted.ravel()),
        np.array([0, length]),
    )
    return Trellis(
        model,
        symbols,
        forward,
        backward,
        np.array([column.scores for column in decoding.columns]),
        np.array([column.previous for column in decoding.columns]),
        decoding.labels,
        log_probability,
        float(decoding.scores[0]),
    )


def _check_length(length: int, size: int) -> None:
    if not length:
        raise WorkbenchError("There are no observations.", "List them, as in: ice-cream 3 1 3")
    if length > (most := min(MOST_OBSERVATIONS, MOST_CELLS // size)):
        raise WorkbenchError(
            f"{length:,} observations are too many for a trellis of {size} states.",
            f"Give at most {most:,}.",
        )


def _impossible(forward: Floats, observations: Sequence[str]) -> WorkbenchError:
    dead = np.flatnonzero(np.isinf(forward).all(axis=1))
    cause = (
        f"no path reaches observation {dead[0] + 1}, {observations[dead[0]]!r}"
        if len(dead)
        else "no path can stop after the last one"
    )
    return WorkbenchError(
        f"These observations have probability 0: {cause}.", "Look for zeros in the model's rows."
    )
