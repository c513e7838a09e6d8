"""HMMs written as tables of names and probabilities: the presets, and users' own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from workbench_analysis.arrays import Floats
from workbench_analysis.sequence.hmm import Hmm
from workbench_data.errors import WorkbenchError, unknown

MOST_STATES = 50
_TABLES = ("start", "transitions", "emissions", "end")
_TOLERANCE = 1e-6
_SHAPE = (
    'For example: {"start": {"a": 1}, "transitions": {"a": {"a": 1}}, '
    '"emissions": {"a": {"x": 0.5, "y": 0.5}}}'
)


def _ice_cream(hot: tuple[float, float], cold: tuple[float, float]) -> dict[str, Any]:
    return {
        "start": {"hot": 0.8, "cold": 0.2},
        "transitions": {
            "hot": {"hot": hot[0], "cold": hot[1]},
            "cold": {"hot": cold[0], "cold": cold[1]},
        },
        "emissions": {
            "hot": {"1": 0.2, "2": 0.4, "3": 0.4},
            "cold": {"1": 0.5, "2": 0.4, "3": 0.1},
        },
    }


PRESETS = {
    "ice-cream": _ice_cream((0.7, 0.3), (0.4, 0.6)),
    "ice-cream-end": _ice_cream((0.6, 0.3), (0.4, 0.5)) | {"end": {"hot": 0.1, "cold": 0.1}},
    "ice-cream-3e": _ice_cream((0.6, 0.4), (0.5, 0.5)),
}
"""Eisner's weather and ice creams, as three editions of Jurafsky and Martin have it."""


def hmm_from_tables(tables: object) -> Hmm:
    """The states are the rows of `emissions`. A probability that is left out is 0."""
    tables = _table(tables, "The model")
    _check_names(tables, _TABLES, "table")
    for name in _TABLES[:3]:
        if not tables.get(name):
            raise WorkbenchError(f"The model has no {name!r} table.", _SHAPE)
    emitted = _table(tables["emissions"], "emissions")
    moves = _table(tables["transitions"], "transitions")
    states = list(emitted)
    if len(states) > MOST_STATES:
        raise WorkbenchError(
            f"The model has {len(states):,} states.", f"A trellis takes at most {MOST_STATES}."
        )
    _check_names(moves, states, "state")
    rows = [_table(emitted[state], f"emissions.{state}") for state in states]
    symbols = list(dict.fromkeys(symbol for row in rows for symbol in row))

    model = Hmm(
        states,
        symbols,
        _row(tables["start"], states, "start"),
        np.array([_row(moves.get(state, {}), states, f"transitions.{state}") for state in states]),
        np.array([_row(emitted[state], symbols, f"emissions.{state}") for state in states]),
        _row(tables["end"], states, "end") if "end" in tables else None,
    )
    _check_sums(model)
    return model


def _table(value: object, name: str) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise WorkbenchError(f"{name} is not a table of names and values.", _SHAPE)
    return value


def _check_names(table: Mapping[str, object], known: Sequence[str], kind: str) -> None:
    if strays := table.keys() - known:
        raise unknown(kind, min(strays), known)


def _row(value: object, columns: Sequence[str], name: str) -> Floats:
    row = _table(value, name)
    _check_names(row, columns, f"state (in {name})")
    for column, number in row.items():
        if isinstance(number, bool) or not isinstance(number, int | float) or not 0 <= number <= 1:
            raise WorkbenchError(
                f"{name}.{column} is {number!r}, which is not a probability.",
                "Give a number from 0 to 1.",
            )
    return np.array([row.get(column, 0) for column in columns], float)


def _check_sums(model: Hmm) -> None:
    sums = {"start": model.start.sum()}
    for number, state in enumerate(model.states):
        if model.end is None:
            sums[f"transitions.{state}"] = model.transitions[number].sum()
        else:
            leaving = model.transitions[number].sum() + model.end[number]
            sums[f"transitions.{state} with end.{state}"] = leaving
        sums[f"emissions.{state}"] = model.emissions[number].sum()
    wrong = [
        f"{row} sums to {sum_:.7g}" for row, sum_ in sums.items() if abs(sum_ - 1) > _TOLERANCE
    ]
    if wrong:
        raise WorkbenchError(f"In this model, {'; '.join(wrong)}.", "Each row must sum to 1.")
