import math
from itertools import product

import numpy as np
import pytest

from workbench_analysis.sequence.hmm import Hmm, solve
from workbench_analysis.sequence.hmm_tables import PRESETS, hmm_from_tables
from workbench_analysis.sequence.viterbi import Lattice, Transitions, viterbi
from workbench_data.errors import WorkbenchError


def random_hmm(random, with_end):
    leaving = random.dirichlet(np.ones(3 + with_end), 3)
    start, emissions = random.dirichlet(np.ones(3)), random.dirichlet(np.ones(2), 3)
    end = leaving[:, 3] if with_end else None
    return Hmm(list("abc"), list("xy"), start, leaving[:, :3], emissions, end)


@pytest.mark.parametrize("with_end", [False, True])
@pytest.mark.parametrize("length", [1, 2, 5])
def test_the_trellis_agrees_with_every_path_enumerated(length, with_end):
    random = np.random.default_rng(length)
    model, symbols = random_hmm(random, with_end), random.integers(0, 2, length)
    paths = {
        path: model.start[path[0]]
        * model.transitions[path[:-1], path[1:]].prod()
        * model.emissions[path, symbols].prod()
        * (model.end[path[-1]] if with_end else 1)
        for path in product(range(3), repeat=length)
    }
    trellis, total = solve(model, ["xy"[symbol] for symbol in symbols]), sum(paths.values())
    assert math.exp(trellis.log_probability) == pytest.approx(total)
    assert math.exp(trellis.path_log_probability) == pytest.approx(max(paths.values()))
    assert paths[tuple(trellis.path)] == pytest.approx(max(paths.values()))
    for time, state in product(range(length), range(3)):
        through = sum(p for path, p in paths.items() if path[time] == state)
        assert trellis.posteriors[time, state] == pytest.approx(through / total)


def test_viterbi_finds_each_best_path_in_a_batch_of_sparse_lattices():
    random = np.random.default_rng(0)
    moves = Transitions(
        random.normal(size=(6, 4)), random.integers(0, 6, (6, 4)), 0, random.random(6)
    )
    options = [random.permutation(4)[: random.integers(1, 4)] for _ in range(15)]
    bounds = np.cumsum([0, *map(len, options)])
    lattice = Lattice(bounds, np.concatenate(options), random.normal(size=bounds[-1]))
    sequences = [0, 4, 5, 11, 15]

    def total(choices):
        state, score = moves.start, 0
        for choice in choices:
            score += moves.scores[state, lattice.labels[choice]] + lattice.scores[choice]
            state = moves.successors[state, lattice.labels[choice]]
        return score + moves.ends[state]

    decoding = viterbi(moves, lattice, np.array(sequences))
    for number in range(4):
        span = range(sequences[number], sequences[number + 1])
        best = max(product(*(range(bounds[at], bounds[at + 1]) for at in span)), key=total)
        assert decoding.scores[number] == pytest.approx(total(best))
        assert decoding.labels[span].tolist() == lattice.labels[list(best)].tolist()


def test_ten_thousand_observations_do_not_underflow():
    trellis = solve(hmm_from_tables(PRESETS["ice-cream"]), list("32113") * 2000)
    assert -20_000 < trellis.path_log_probability < trellis.log_probability < -10_000
    assert trellis.posteriors.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"start": {"hot": 0.7, "cold": 0.2}}, "start sums to 0.9"),
        ({"transitions": {"hot": {"hot": 1}}}, "transitions.cold sums to 0"),
        ({"end": {"hot": 0.1}}, "transitions.hot with end.hot sums to 1.1"),
        ({"start": {"warm": 1}}, "'warm'"),
        ({"start": {"hot": "1"}}, "start.hot"),
        ({"start": {"hot": math.nan}}, "start.hot"),
        ({"start": [0.8, 0.2]}, "start is not a table"),
        ({"emissions": {}}, "no 'emissions'"),
        ({"ends": {}}, "Did you mean 'end'"),
    ],
)
def test_a_faulty_model_is_named(change, named):
    with pytest.raises(WorkbenchError, match=named):
        hmm_from_tables(PRESETS["ice-cream"] | change)


def test_an_unknown_symbol_is_named():
    with pytest.raises(WorkbenchError, match="Observation 2 is '4'"):
        solve(hmm_from_tables(PRESETS["ice-cream"]), ["3", "4"])


def test_impossible_observations_are_named():
    tables = {
        "start": {"a": 1},
        "transitions": {"a": {"b": 1}, "b": {"b": 1}},
        "emissions": {"a": {"x": 1}, "b": {"y": 1}},
    }
    assert solve(hmm_from_tables(tables), list("xyy")).path.tolist() == [0, 1, 1]
    with pytest.raises(WorkbenchError, match="observation 3, 'x'"):
        solve(hmm_from_tables(tables), list("xyx"))
