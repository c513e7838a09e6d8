"""Hidden Markov models, worked through on a sequence of observations."""

import json
import math
import re
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from workbench.commands.about import About, Choice
from workbench.commands.call import Call
from workbench.commands.python_forms import PythonForm, words
from workbench.corpus.study import Study
from workbench.files.reading import read_text
from workbench.results.keys import Key
from workbench.results.result import Action, Result
from workbench.results.rows import Block, Row, Rows
from workbench_analysis.sequence.hmm import Hmm, Trellis, solve
from workbench_analysis.sequence.hmm_tables import PRESETS, hmm_from_tables
from workbench_analysis.sequence.worked_example import ALGORITHMS, Algorithm, Workings, number
from workbench_data.errors import WorkbenchError, unknown
from workbench_data.paths import expanded_path

_EDITIONS = {
    "ice-cream": "weather and ice creams, from Jurafsky and Martin's 2nd edition",
    "ice-cream-end": "the same with an end state, from their 2016 draft",
    "ice-cream-3e": "the same, from their 3rd edition",
}
ModelSource = Annotated[
    str,
    About(
        f"{', '.join(PRESETS)}, or a TOML or JSON file.",
        offers=[Choice(name, meaning=_EDITIONS[name]) for name in PRESETS],
    ),
]
_NUMBERED = PythonForm("Iterable[int]", "a list of numbers", words)
Observations = Annotated[
    Sequence[str], About("The symbols seen, between spaces or commas.", python=_NUMBERED)
]
ObservationFile = Annotated[
    Path | None, About("Take more observations from this file.", label="Or a file")
]
_LEAST_LOG = math.log(sys.float_info.min)
_LARGEST_FILE = 1_000_000
_DEFINITION = (
    "forward(t, j) = Σ forward(t-1, i) × P(j | i) × P(o_t | j); viterbi takes the maximum in place "
    "of the sum. backward(t, i) = Σ P(j | i) × P(o_t+1 | j) × backward(t+1, j). posterior = "
    "forward × backward / P(observations). All of it is computed in natural logarithms."
)
_FORMATS = {
    **dict.fromkeys(("probability", "path_probability"), ".10g"),
    **dict.fromkeys(("forward", "backward", "viterbi"), ".5g"),
}


def hmm(
    study: Study,
    model: ModelSource,
    observations: Observations = (),
    *,
    file: ObservationFile = None,
) -> Result:
    """Run the forward, backward and Viterbi algorithms, and show the trellis.

    Example:
        workbench hmm ice-cream 3 2 1 1 3
    """
    trellis = _solve(study, model, observations, file)
    states, symbols, workings = trellis.model.states, trellis.model.symbols, Workings(trellis)
    tables = {"forward": trellis.forward, "backward": trellis.backward, "viterbi": trellis.viterbi}
    posteriors = trellis.posteriors
    # Below the range of a float, the logarithms are shown in place of the probabilities.
    underflows = any(((t < _LEAST_LOG) & (t > -math.inf)).any() for t in tables.values())
    prefix = "log_" if underflows else ""

    def row(index: int) -> Row:
        time, state = divmod(index, len(states))
        logs = {name: float(table[time, state]) for name, table in tables.items()}
        has_past = time and logs["viterbi"] > -math.inf
        values = {
            "step": time + 1,
            "observation": symbols[trellis.observations[time]],
            "state": states[state],
            **{name: _probability(log) for name, log in logs.items()},
            "posterior": float(posteriors[time, state]),
            "from": states[trellis.came_from[time, state]] if has_past else None,
            "best": bool(trellis.path[time] == state),
            **{f"log_{name}": log if log > -math.inf else None for name, log in logs.items()},
        }

        def detail() -> list[Block]:
            return [str(workings.cell(algorithm, time, state)) for algorithm in ALGORITHMS]

        return Row(values, detail=detail)

    forward, backward, viterbi = (prefix + name for name in tables)
    steps = Call(hmm_steps, model=model, observations=observations, file=file)
    return Result(
        _summary(trellis),
        ("step", "observation", "state", forward, backward, "posterior", viterbi, "from", "best"),
        Rows.each(posteriors.size, row),
        _DEFINITION,
        notices=_notices(trellis),
        headline=f"P(observations) {number(trellis.log_probability)}",
        formats=_FORMATS,
        actions=[Action(Key.EXPLAIN, "explain each step", steps)],
        view=trellis,
    )


def hmm_steps(
    study: Study,
    model: ModelSource,
    observations: Observations = (),
    *,
    file: ObservationFile = None,
    algorithm: Sequence[Algorithm] = ("forward", "viterbi"),
) -> Result:
    """Write out an HMM's arithmetic, one worked step for each cell of the trellis.

    Args:
        algorithm: The tables to work through.

    Example:
        workbench hmm-steps ice-cream 3 2 1 1 3 --format markdown
    """
    return worked_steps(_solve(study, model, observations, file), algorithm)


def worked_steps(trellis: Trellis, algorithms: Sequence[Algorithm]) -> Result:
    workings = Workings(trellis)

    def row(index: int) -> Row:
        which, place = divmod(index, workings.step_count)
        step = workings.step(algorithms[which], place)
        values = {"quantity": step.name, "working": step.working, "value": step.value}
        return Row(values, detail=lambda: [str(step)])

    return Result(
        _summary(trellis),
        ("quantity", "working", "value"),
        Rows.each(len(algorithms) * workings.step_count, row),
        _DEFINITION,
        wraps=True,
        notices=_notices(trellis),
        headline=f"P(observations) {number(trellis.log_probability)}",
        formats=_FORMATS,
    )


def _summary(trellis: Trellis) -> dict[str, Any]:
    return {
        "probability": _probability(trellis.log_probability),
        "path": [trellis.model.states[state] for state in trellis.path.tolist()],
        "path_probability": _probability(trellis.path_log_probability),
        "log_probability": trellis.log_probability,
        "path_log_probability": trellis.path_log_probability,
    }


def _probability(log: float) -> float | None:
    """None for a probability that is above 0, but too small for a float."""
    return None if -math.inf < log < _LEAST_LOG else math.exp(log)


def _notices(trellis: Trellis) -> list[str]:
    if trellis.path_log_probability >= _LEAST_LOG:
        return []
    return [
        f"The observations have probability {number(trellis.log_probability)} and the best path "
        f"{number(trellis.path_log_probability)}. Where a float cannot hold one, use its logarithm."
    ]


def _solve(study: Study, source: str, given: Sequence[str], file: Path | None) -> Trellis:
    model, pieces = _model(source), list(given)
    if file:
        pieces += read_text(file).split()
    known = set(model.symbols)
    observations = [
        symbol
        for piece in pieces
        for symbol in ([piece] if piece in known else re.findall(r"[^\s,]+", piece))
    ]
    return solve(model, observations, study.progress)


def _model(source: str) -> Hmm:
    if source in PRESETS:
        return hmm_from_tables(PRESETS[source])
    path = expanded_path(source)
    if path.suffix.lower() not in (".toml", ".json"):
        fault = unknown("preset", source, PRESETS)
        raise WorkbenchError(fault.message, f"{fault.hint} A file's name ends in .toml or .json.")
    if path.stat().st_size > _LARGEST_FILE:
        raise WorkbenchError(f"{path} is too large for a model.", "The most is 1 MB.")
    parse = json.loads if path.suffix.lower() == ".json" else tomllib.loads
    try:
        tables = parse(read_text(path))
    except (ValueError, RecursionError) as fault:
        raise WorkbenchError(f"{path} cannot be read: {fault}.", "Correct it there.") from None
    return hmm_from_tables(tables)
