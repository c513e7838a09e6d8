import numpy as np
import pytest
from sklearn import metrics

from workbench_analysis.classify.metrics import Confusion


def test_kappas_and_mean_absolute_error_are_scikit_learns():
    random = np.random.default_rng(0)
    labels = random.integers(5, size=200)
    predicted = (labels + random.integers(-2, 2, size=200)).clip(0, 4)
    confusion, values = Confusion.of(labels, predicted, 5), np.array([1, 2, 4, 8, 10])
    assert confusion.kappa == pytest.approx(metrics.cohen_kappa_score(labels, predicted))
    quadratic = metrics.cohen_kappa_score(labels, predicted, weights="quadratic")
    assert confusion.weighted_kappa(range(5)) == pytest.approx(quadratic)
    error = metrics.mean_absolute_error(values[labels], values[predicted])
    assert confusion.mean_absolute_error(values) == pytest.approx(error)


def test_there_is_no_kappa_where_both_sides_give_one_class():
    assert Confusion(np.array([[4, 0], [0, 0]])).kappa is None
    assert Confusion(np.zeros((2, 2), int)).kappa is None
