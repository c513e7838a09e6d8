"""Learning, calibrating and deciding sets of labels."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from workbench_analysis.classify.calibration import Sigmoids
from workbench_analysis.classify.decision import Decision
from workbench_analysis.classify.learners import LEARNERS
from workbench_analysis.classify.learning import Lesson, learn
from workbench_analysis.classify.recipe import Recipe

RANDOM = np.random.default_rng(0)
MATRIX = sparse.csr_array(RANDOM.random((200, 40)) < 0.2, dtype=np.float32)
SETS = RANDOM.random((200, 3)) < 0.3


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        ("bernoulli-nb", BernoulliNB()),
        ("multinomial-nb", MultinomialNB()),
        ("logistic", LogisticRegression()),
    ],
)
def test_each_label_is_scikit_learns_one_against_the_rest(model, peer):
    scores = learn(Recipe.of(model), Lesson(MATRIX, SETS, "abc")).scores(MATRIX)
    expected = OneVsRestClassifier(peer).fit(MATRIX.astype(float), SETS).predict_proba(MATRIX)
    np.testing.assert_allclose(expit(scores), expected, atol=1e-4)


@pytest.mark.parametrize("model", [name for name, its in LEARNERS.items() if not its.is_delta])
def test_a_label_of_no_document_scores_lowest_and_one_of_all_highest(model):
    sets = np.column_stack([SETS[:, 0], np.zeros(200, bool), np.ones(200, bool)])
    some, none, every = learn(Recipe.of(model), Lesson(MATRIX, sets, "abc")).scores(MATRIX).mean(0)
    assert none < some < every


def test_true_probabilities_are_recovered_and_thresholds_give_nearly_the_best_f1():
    odds = 2 * RANDOM.normal(size=(8000, 3)) + [0, -3, -5]
    labels, scores = RANDOM.random(odds.shape) < expit(odds), odds * [3, 2, 4] + [1, 5, -2]
    chances = Sigmoids.fit(scores, labels).probabilities(scores)
    assert np.abs(chances - expit(odds)).mean() < 0.01
    said = chances >= Decision.for_sets(chances, labels).thresholds
    tried = [f1_score(labels, chances >= at, average=None) for at in np.arange(0.05, 0.7, 0.05)]
    assert f1_score(labels, said, average=None) == pytest.approx(np.max(tried, axis=0), abs=0.02)


def test_what_is_said_by_thresholds():
    chances = np.array([[0.5, 0.3, 0.2], [0.3, 0.6, 0.1], [0.1, 0.2, 0.15]])
    assert Decision(fixed={1: 0.25}).said(chances).tolist() == [1, 1, 2]
    assert Decision(fixed={1: 0.7}).said(chances).tolist() == [0, 0, 2]
    sets = Decision(np.array([0.4, 0.3, 0.5]))
    said = sets.said(chances)
    assert said.astype(int).tolist() == [[1, 1, 0], [0, 1, 0], [0, 1, 0]]
    assert sets.confidence(chances, said).tolist() == [0.4, 0.6, 0.2]
