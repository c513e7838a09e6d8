import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier

from tests.analysis.toy import experiment_on, extras_of, random_texts, words_of
from workbench_analysis.classify.classifier import Classifier
from workbench_analysis.classify.experiment import without_unused
from workbench_analysis.classify.explanation import Explainer, weightiest_passages
from workbench_analysis.classify.knn import Voters
from workbench_analysis.classify.learning import Lesson, learn
from workbench_analysis.classify.linear import softmax
from workbench_analysis.classify.recipe import Recipe

TRAIN, TEST = np.arange(120), np.arange(120, 180)
LINEAR = [
    Recipe.of(),
    Recipe.of(extra=("length",)),
    Recipe.of("bernoulli-nb", words=(1, 2)),
    Recipe.of("multinomial-nb", words=None, characters=(2, 4), across_words=True),
    Recipe.of("nbsvm", max_features=90),
    Recipe.of("svm", characters=(1, 3), drop=("punctuation",)),
    Recipe.of("logistic", svd=8, extra=("length",)),
    Recipe.of("logistic", class_frequencies=True),
]


@pytest.mark.parametrize("class_count", [2, 5])
@pytest.mark.parametrize(
    ("recipe", "peer", "tolerance"),
    [
        (Recipe.of("bernoulli-nb"), BernoulliNB(), 1e-9),
        (Recipe.of("bernoulli-nb", alpha=0.3), BernoulliNB(alpha=0.3), 1e-9),
        (Recipe.of("multinomial-nb", alpha=0.3), MultinomialNB(alpha=0.3), 1e-9),
        (Recipe.of("logistic"), LogisticRegression(), 1e-5),
    ],
)
def test_probabilities_are_scikit_learns_on_random_data(recipe, peer, tolerance, class_count):
    random = np.random.default_rng(class_count)
    matrix = sparse.csr_array(random.random((300, 70)) < 0.2, dtype=float)
    labels = random.integers(class_count, size=200)
    ours = softmax(
        learn(recipe, Lesson(matrix[:200], labels, range(class_count))).scores(matrix[200:])
    )
    theirs = peer.fit(matrix[:200], labels).predict_proba(matrix[200:])
    np.testing.assert_allclose(ours, theirs, atol=tolerance)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_knn_votes_are_scikit_learns(metric):
    random = np.random.default_rng(0)
    points, labels = random.normal(size=(150, 6)), random.integers(3, size=100)
    ours = Voters(points[:100], labels, 3, 7, metric).scores(points[100:])
    peer = KNeighborsClassifier(7, metric=metric).fit(points[:100], labels)
    np.testing.assert_allclose(ours, peer.predict_proba(points[100:]), atol=2e-6)


def test_a_tied_vote_goes_to_the_nearest():
    voters = Voters(np.array([[0.0], [3.0]]), np.array([0, 1]), 2, 2, "euclidean")
    assert voters.scores(np.array([[1.0], [2.0]])).argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize("recipe", LINEAR, ids=lambda recipe: recipe.model)
def test_contributions_sum_to_the_score_and_onto_the_words(recipe, class_count):
    texts, labels = random_texts(180, class_count)
    experiment = experiment_on(recipe, texts, labels)
    classifier = experiment.fit(TRAIN).classifier
    scores = classifier.model.scores(classifier.encoder.encode(experiment.counts))
    assert (scores.argmax(axis=1) == labels)[TEST].mean() > 0.6
    explainer = Explainer(classifier)
    for row in [3, *TEST[:8]]:
        text = texts[row : row + 1]
        why = explainer.explain(words_of(recipe, text), extras_of(recipe, text))
        assert why.towards == scores[row].argmax()
        lead = scores[row, why.towards] - scores[row, why.against]
        assert why.score == pytest.approx(lead, abs=1e-5)
        of_ngrams = why.contributions[why.features < classifier.encoder.feature_count].sum()
        assert why.word_contributions.sum() == pytest.approx(of_ngrams, abs=1e-9)


def test_a_bigram_is_shared_by_its_words_and_unknown_words_are_marked():
    recipe = Recipe.of("multinomial-nb", words=(1, 2))
    experiment = experiment_on(recipe, ["not good", "good not"], np.array([0, 1]))
    explainer = Explainer(experiment.fit(np.arange(2)).classifier)
    why = explainer.explain(words_of(recipe, ["zzz not good"]), np.zeros((1, 0)))
    np.testing.assert_allclose(why.word_contributions, [0, np.log(2) / 2, np.log(2) / 2])
    assert why.known.tolist() == [False, True, True]


@pytest.mark.parametrize("recipe", [*LINEAR, Recipe.of("knn"), Recipe.of("knn", svd=5)])
def test_a_narrowed_and_restored_classifier_predicts_the_same(recipe):
    texts, labels = random_texts(180, 3)
    experiment = experiment_on(recipe, texts, labels)
    classifier = experiment.fit(TRAIN).classifier
    [narrow] = without_unused([classifier])
    restored = Classifier.from_arrays(
        recipe, narrow.classes, narrow.vocabularies, narrow.to_arrays()
    )
    counts = restored.count(words_of(recipe, texts[120:]), extras_of(recipe, texts[120:]))
    expected = experiment.probabilities(classifier, TEST)
    np.testing.assert_allclose(restored.probabilities(counts), expected, atol=1e-6)


@pytest.mark.parametrize("model", ["bernoulli-nb", "multinomial-nb", "knn", "svm"])
def test_a_sweep_equals_refitting(model):
    texts, labels = random_texts(180, 3)
    recipe, values = Recipe.of(model), [1, 4] if model == "knn" else [0.13, 2.7]
    swept = experiment_on(recipe, texts, labels).sweep(values, TRAIN, TEST)
    for value, predicted in zip(values, swept, strict=True):
        refit = experiment_on(recipe.with_parameter(value), texts, labels)
        probabilities = refit.probabilities(refit.fit(TRAIN).classifier, TEST)
        assert predicted.tolist() == probabilities.argmax(axis=1).tolist()


def test_weightiest_passages_do_not_overlap():
    assert weightiest_passages(np.array([0, 1, 2, 0, 0, -3, -3, 0.0]), 2, 5) == [5, 1]
    assert weightiest_passages(np.zeros(0), 2, 5) == []
