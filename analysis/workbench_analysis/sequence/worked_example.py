"""The arithmetic of a trellis, written out as a student would show it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

from workbench_analysis.sequence.hmm import Trellis

Algorithm = Literal["forward", "viterbi", "backward", "posterior"]
ALGORITHMS: tuple[Algorithm, ...] = get_args(Algorithm)


def number(log: float, digits: int = 8) -> str:
    """e ^ log in decimal, however small."""
    if not -math.inf < log < -700:
        return f"{math.exp(log):.{digits}g}"
    exponent, fraction = divmod(log / math.log(10), 1)
    return f"{10**fraction:.{digits}g}e{exponent:.0f}"


@dataclass(frozen=True)
class WorkedStep:
    name: str
    working: str
    value: str

    def __str__(self) -> str:
        return f"{self.name} = {self.working} = {self.value}"


@dataclass(frozen=True)
class Workings:
    """Each product reads: the cell it comes from × the transition × the emission."""

    trellis: Trellis

    @property
    def step_count(self) -> int:
        """For one algorithm: its cells, and its conclusion."""
        return self.trellis.forward.size + 1

    def step(self, algorithm: Algorithm, place: int) -> WorkedStep:
        if place == self.step_count - 1:
            return self.conclusion(algorithm)
        length, size = self.trellis.forward.shape
        time, state = divmod(place, size)
        return self.cell(algorithm, length - 1 - time if algorithm == "backward" else time, state)

    def log(self, algorithm: Algorithm, time: int, state: int) -> float:
        trellis = self.trellis
        if algorithm == "posterior":
            both = trellis.forward[time, state] + trellis.backward[time, state]
            return float(both - trellis.log_probability)
        return float(getattr(trellis, algorithm)[time, state])

    def cell(self, algorithm: Algorithm, time: int, state: int) -> WorkedStep:
        trellis, model = self.trellis, self.trellis.model
        states, value = range(len(model.states)), self._value(algorithm, time, state)
        emission = model.emissions[state, trellis.observations[time]]
        if algorithm == "posterior":
            forward, backward = (
                self._value("forward", time, state),
                self._value("backward", time, state),
            )
            working = f"{forward} × {backward} / {number(trellis.log_probability)}"
        elif algorithm == "backward" and time == len(trellis.path) - 1:
            working = "nothing follows" if model.end is None else "P(end)"
        elif algorithm == "backward":
            emissions = model.emissions[:, trellis.observations[time + 1]]
            working = " + ".join(
                f"{self._value(algorithm, time + 1, to)} × {model.transitions[state, to]:g} × "
                f"{emissions[to]:g}"
                for to in states
            )
        elif time == 0:
            working = f"{model.start[state]:g} × {emission:g}"
        else:
            terms = (
                f"{self._value(algorithm, time - 1, before)} × "
                f"{model.transitions[before, state]:g} × {emission:g}"
                for before in states
            )
            working = _combined(algorithm, terms)
            if algorithm == "viterbi" and trellis.viterbi[time, state] > -math.inf:
                value += f", from {model.states[trellis.came_from[time, state]]}"
        return WorkedStep(f"{algorithm}({time + 1}, {model.states[state]})", working, value)

    def conclusion(self, algorithm: Algorithm) -> WorkedStep:
        trellis, model = self.trellis, self.trellis.model
        states, last = range(len(model.states)), len(trellis.path) - 1
        total = number(trellis.log_probability)
        if algorithm == "posterior":
            likeliest = " ".join(model.states[state] for state in trellis.posteriors.argmax(axis=1))
            return WorkedStep("likeliest states", "the highest posterior at each step", likeliest)
        if algorithm == "backward":
            emissions = model.emissions[:, trellis.observations[0]]
            starts = (
                f"{self._value(algorithm, 0, first)} × {model.start[first]:g} × "
                f"{emissions[first]:g}"
                for first in states
            )
            return WorkedStep("P(observations)", " + ".join(starts), total)
        ends = (
            self._value(algorithm, last, state)
            + ("" if model.end is None else f" × {model.end[state]:g}")
            for state in states
        )
        if algorithm == "forward":
            return WorkedStep("P(observations)", " + ".join(ends), total)
        path = " ".join(model.states[state] for state in trellis.path)
        value = f"{number(trellis.path_log_probability)}, along {path}"
        return WorkedStep("P(best path)", _combined(algorithm, ends), value)

    def _value(self, algorithm: Algorithm, time: int, state: int) -> str:
        return number(self.log(algorithm, time, state))


def _combined(algorithm: Algorithm, terms: Iterable[str]) -> str:
    return f"max({', '.join(terms)})" if algorithm == "viterbi" else " + ".join(terms)
