import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from workbench_analysis.classify.metrics import (
    Confusion,
    calibration_error,
    calibration_error_by_chance,
    confidence_bands,
)
from workbench_analysis.classify.precision_recall import Curve, Tally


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


@pytest.fixture(params=[1, 6], ids=["tied", "distinct"])
def scored(request):
    """Probabilities, and whether each document is of the class."""
    random = np.random.default_rng(0)
    probabilities = random.random(300).round(request.param).astype(np.float32)
    return probabilities, random.random(300) < probabilities**2


def test_the_curve_is_scikit_learns_and_each_threshold_gives_its_point(scored):
    probabilities, truth = scored
    curve = Curve.of(probabilities, truth)
    precision, recall, _ = metrics.precision_recall_curve(truth, probabilities)
    np.testing.assert_allclose([curve.precision, curve.recall], [precision[-2::-1], recall[-2::-1]])
    expected = metrics.average_precision_score(truth, probabilities)
    assert curve.average_precision == pytest.approx(expected)
    for point, threshold in enumerate(curve.thresholds):
        assert curve.tally(point) == Tally.of(truth, probabilities >= threshold)


def test_each_aim_gets_the_best_point_that_meets_it(scored):
    curve = Curve.of(*scored)
    every = list(map(curve.tally, range(len(curve.thresholds))))
    precise, thorough = every[curve.with_precision(0.8)], every[curve.with_recall(0.9)]
    assert precise.precision >= 0.8
    assert precise.recall == max(each.recall for each in every if each.precision >= 0.8)
    assert thorough.recall >= 0.9
    assert thorough.precision == max(each.precision for each in every if each.recall >= 0.9)
    assert every[curve.best_f1()].f1 == max(each.f1 for each in every)
    assert Curve.of(np.array([0.9, 0.2]), np.array([False, True])).with_precision(0.6) is None


def test_the_calibration_error_is_over_scikit_learns_ten_bins():
    random = np.random.default_rng(0)
    confidence = np.append(random.random(500), [0, 0.2, 0.5, 0.5, 1])
    is_right = random.random(505) < confidence**2
    accuracies, means = calibration_curve(is_right, confidence, n_bins=10)
    bands = confidence_bands(confidence, is_right)
    sizes = [band.tested for band in reversed(bands)]
    assert sum(sizes) == 505
    expected = np.average(np.abs(accuracies - means), weights=sizes)
    assert calibration_error(bands) == pytest.approx(expected)


def test_true_confidences_show_the_error_that_chance_explains():
    random = np.random.default_rng(0)
    confidence = random.uniform(0.5, 1, 300)
    trials = [confidence_bands(confidence, random.random(300) < confidence) for _ in range(200)]
    mean = np.mean(list(map(calibration_error, trials)))
    assert calibration_error_by_chance(trials[0]) == pytest.approx(mean, rel=0.1)
