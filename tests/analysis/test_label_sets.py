import numpy as np
import pytest
from sklearn import metrics

from workbench_analysis.classify.label_sets import SetConfusion


@pytest.fixture
def sets():
    chance = np.random.default_rng(0)
    labels = chance.random((300, 11)) < np.linspace(0.02, 0.4, 11)
    predicted = labels ^ (chance.random(labels.shape) < 0.1)
    predicted[:, 0] = False
    return labels, predicted


def test_scores_are_those_of_scikit_learn(sets):
    matrix = SetConfusion.of_sets(*sets)
    own = matrix.precision, matrix.recall, matrix.f1

    def expected(average):
        return metrics.precision_recall_fscore_support(*sets, average=average, zero_division=0)

    np.testing.assert_allclose([*own, matrix.support], expected(None))
    assert [matrix.macro(each) for each in own] == pytest.approx(expected("macro")[:3])
    assert list(matrix.micro.values()) == pytest.approx(expected("micro")[:3])
    assert matrix.accuracy == metrics.accuracy_score(*sets)


def test_a_cell_counts_the_documents_with_one_label_missed_and_another_extra(sets):
    labels, predicted = sets
    expected = (labels & ~predicted).T.astype(int) @ (predicted & ~labels)
    expected += np.diag((labels & predicted).sum(axis=0))
    assert (SetConfusion.of_sets(*sets).counts == expected).all()
