import threading

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit

from workbench_analysis.classify import learning, logistic
from workbench_analysis.classify.learning import Lesson, learn
from workbench_analysis.classify.logistic import LogisticSolver
from workbench_analysis.classify.recipe import Recipe


def problem(rows, columns, share=0.5):
    random = np.random.default_rng(rows)
    cells = (random.random((rows, columns)) < 0.1) * random.random((rows, columns))
    scores = cells @ random.normal(size=columns) + random.normal(size=rows) / 3
    return cells, scores > np.quantile(scores, 1 - share), random.random(columns) * 2


def newton(cells, positive, c, bias_penalty=1):
    """The weights, then the bias, by the textbook method on dense matrices."""
    cells = np.column_stack([cells, np.ones(len(cells))])
    penalty = np.diag([*np.ones(cells.shape[1] - 1), bias_penalty])
    weights = np.zeros(cells.shape[1])
    for _ in range(80):
        p = expit(cells @ weights)
        hessian = penalty + c * cells.T @ (cells * (p * (1 - p))[:, None])
        weights -= np.linalg.solve(hessian, penalty @ weights + c * cells.T @ (p - positive)) / 2
    return weights


def solved(cells, positive, scale, c, most_passes=1000, report=lambda: None):
    solver = LogisticSolver(sparse.csr_array(cells), c, most_passes)
    return np.hstack(solver.fit(positive, scale, report))


@pytest.mark.parametrize("c", [1e-10, 0.01, 1, 100, 10_000])
@pytest.mark.parametrize(("rows", "columns", "share"), [(60, 150, 0.5), (400, 40, 0.05)])
def test_weights_are_within_the_tolerance_of_newtons(rows, columns, share, c):
    cells, positive, scale = problem(rows, columns, share)
    best = newton(cells * scale, positive, c)
    error = np.linalg.norm(solved(cells, positive, scale, c) - best)
    assert error <= 0.05 * np.linalg.norm(best[:-1])


def test_the_highest_c_separates_what_can_be_separated():
    cells, positive, scale = problem(60, 150)
    *weights, bias = solved(cells, positive, scale, 1e10)
    assert ((cells * scale @ weights + bias > 0) == positive).all()


@pytest.mark.parametrize("positives", [5, 8])
def test_documents_without_features_give_only_a_bias(positives):
    cells, positive = np.zeros((10, 3)), np.arange(10) < positives
    *weights, bias = solved(cells, positive, np.ones(3), 100)
    assert weights == [0, 0, 0]
    assert expit(bias) == pytest.approx(positives / 10, abs=0.01)


def test_each_pass_is_reported_and_their_number_is_bounded():
    passes = []
    solved(*problem(60, 150), 100, most_passes=3, report=lambda: passes.append(1))
    assert len(passes) == 3


def many_classes(rows, columns):
    cells, *_ = problem(rows, columns)
    labels = np.arange(rows) ** 2 % 23
    names, labels = np.unique(labels, return_inverse=True)
    return Lesson(sparse.csr_array(cells, dtype=np.float32), labels, list(map(str, names)))


@pytest.mark.parametrize("shape", [(90, 300), (300, 90)])
def test_classes_fitted_together_in_threads_get_the_weights_that_each_would_alone(
    shape, monkeypatch
):
    lesson, recipe = many_classes(*shape), Recipe.of("nb-logistic", class_weights={"1": 3.0})
    monkeypatch.setattr(learning, "_LARGE_PROBLEM", 0)
    monkeypatch.setattr(learning, "thread_count", lambda: 2)
    together = learn(recipe, lesson)
    monkeypatch.setattr(logistic, "_MOST_TOGETHER", 1)
    np.testing.assert_allclose(together.theta, learn(recipe, lesson).theta, atol=1e-4)


def test_training_in_threads_is_cancelled_and_leaves_none_running(monkeypatch):
    def cancel(stage, done, total):
        if total:
            raise KeyboardInterrupt

    monkeypatch.setattr(learning, "_LARGE_PROBLEM", 0)
    monkeypatch.setattr(learning, "thread_count", lambda: 2)
    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        learn(Recipe.of("nb-logistic"), many_classes(90, 300), cancel)
    assert set(threading.enumerate()) <= before


@pytest.mark.parametrize("c", [0.1, 30])
def test_c_weighs_the_loss_in_the_logistic_model(c):
    cells, positive, _ = problem(200, 20)
    model = learn(
        Recipe.of("logistic", c=c), Lesson(sparse.csr_array(cells), positive.astype(int), "ab")
    )
    best = newton(cells, positive, c, bias_penalty=0)
    np.testing.assert_allclose(np.append(model.weights, model.bias), best, rtol=0.03, atol=0.03)
