import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from tests.analysis.toy import experiment_on, random_texts, words_of
from workbench_analysis.classify import ngram_index, vocabulary
from workbench_analysis.classify.ngram_index import NgramIndex
from workbench_analysis.classify.recipe import Recipe
from workbench_analysis.stream import TokenStream
from workbench_data.errors import WorkbenchError

TRAIN = np.arange(60)


def matrices(recipe, texts):
    """Feature names, and the matrix of every text counted afresh."""
    classifier = experiment_on(recipe, texts, np.arange(len(texts)) % 2).fit(TRAIN).classifier
    counts = classifier.count(words_of(recipe, texts), np.zeros((len(texts), 0)))
    names = [name for name, _ in classifier.describe(np.arange(classifier.encoder.feature_count))]
    return sorted(names), classifier.encoder.encode(counts).toarray()[:, np.argsort(names)]


@pytest.mark.parametrize("batch", [37, 1_000_000])
@pytest.mark.parametrize(
    ("preset", "changes", "peer"),
    [
        ("count-vectorizer", {}, CountVectorizer(binary=True)),
        ("count-vectorizer", {"words": (2, 3)}, CountVectorizer(binary=True, ngram_range=(2, 3))),
        (
            "tfidf-vectorizer",
            {"words": (1, 2), "min_documents": 2, "max_share": 0.4},
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, max_df=0.4),
        ),
        (
            "character-vectorizer",
            {"model": "svm", "weights": "count"},
            CountVectorizer(analyzer="char_wb", ngram_range=(2, 5)),
        ),
        (
            "character-vectorizer",
            {"across_words": True},
            CountVectorizer(analyzer="char", ngram_range=(2, 5), binary=True),
        ),
    ],
)
def test_matrix_is_scikit_learns(preset, changes, peer, batch, monkeypatch):
    monkeypatch.setattr(ngram_index, "BATCH", batch)
    texts = random_texts(90)[0]
    names, matrix = matrices(Recipe.of(preset=preset, **changes), texts)
    peer.fit(texts[:60])
    assert names == list(peer.get_feature_names_out())
    np.testing.assert_allclose(matrix, peer.transform(texts).toarray(), atol=1e-6)


def test_ngrams_stay_within_a_sentence():
    stream = TokenStream.from_documents([[["a", "b"], ["c"]], [], [["a", "b", "c"]]])
    index, counts = NgramIndex.learn(stream, 2, 3)
    found = dict(
        zip(index.names(np.arange(len(index)), " "), counts.T.toarray().tolist(), strict=True)
    )
    assert {name: row for name, row in found.items() if any(row)} == {
        "a b": [1, 0, 1],
        "b c": [0, 0, 1],
        "a b c": [0, 0, 1],
    }


def test_cap_keeps_the_frequent_and_breaks_ties_alphabetically():
    texts = ["zz yy", "zz bb aa"] + ["zz"] * 58
    names, _ = matrices(Recipe.of(preset="count-vectorizer", words=(1, 2), max_features=4), texts)
    assert names == ["aa", "bb", "bb aa", "zz"]


def test_held_out_text_changes_nothing_that_is_fitted():
    texts, labels = random_texts(90)
    recipe = Recipe.of("logistic", svd=5, min_count=2)
    first, second = (
        experiment_on(recipe, texts[:60] + rest, labels).fit(TRAIN).classifier
        for rest in (texts[60:], ["secret words aa aa"] * 30)
    )
    np.testing.assert_allclose(first.model.weights, second.model.weights, atol=1e-5)
    np.testing.assert_array_equal(first.encoder.idf[0], second.encoder.idf[0])


def test_class_frequencies_never_see_held_out_labels():
    recipe = Recipe.of("logistic", class_frequencies=True, fit_on_all=True)
    experiment = experiment_on(recipe, ["good good", "bad", "good bad"], np.array([1, 0, 0]))
    assert experiment.fit(np.arange(2)).classifier.encoder.projection.tolist() == [[1, 0], [0, 2]]


@pytest.mark.parametrize(
    ("changes", "kept"),
    [
        ({}, "rt @ann the geese were running :) http://a.io #sunnyday 42 !"),
        ({"hashtags": "split"}, "rt @ann the geese were running :) http://a.io sunny day 42 !"),
        ({"drop": ("handles", "urls", "retweets")}, "the geese were running :) #sunnyday 42 !"),
        ({"drop": ("punctuation", "urls")}, "rt @ann the geese were running :) #sunnyday 42"),
        ({"drop": ("emoticons", "urls")}, "rt @ann the geese were running #sunnyday 42 !"),
        (
            {"drop": ("letterless", "urls"), "form": "lemma", "hashtags": "strip"},
            "rt @ann the goose be run sunnyday",
        ),
        (
            {"drop": ("letterless", "urls"), "form": "stem", "stop_words": ("the", "were")},
            "rt @ann gees run #sunnyday",
        ),
    ],
)
def test_steps(changes, kept):
    text = "RT @Ann The geese were running :) http://a.io #SunnyDay 42 !"
    assert " ".join(words_of(Recipe.of(**changes), [text]).document(0)) == kept


@pytest.mark.parametrize(
    "changes",
    [
        {"alpha": 0},
        {"c": float("nan")},
        {"words": (2, 1)},
        {"words": None, "characters": None},
        {"model": "multinomial-nb", "svd": 10},
        {"model": "bernoulli-nb", "weights": "tfidf"},
        {"model": "multinomial-nb", "extra": ("length",)},
    ],
)
def test_senseless_recipes_are_refused(changes):
    with pytest.raises(WorkbenchError):
        Recipe.of(**changes)


def test_too_many_features_are_refused_before_counting(monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_OCCURRENCES", 100)
    with pytest.raises(WorkbenchError, match="the limit is 100"):
        experiment_on(Recipe.of("svm"), *random_texts(90))
