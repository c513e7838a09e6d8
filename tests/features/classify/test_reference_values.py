"""Figures that scikit-learn and NLTK give on the same documents."""

import zipfile

import pytest

SENTENCES = {"preset": "count-vectorizer", "test_last": 331}


def test_bernoulli_naive_bayes_with_and_without_stems(bundled):
    plain = bundled.train("movie-sentences", name="plain", **SENTENCES).summary
    assert (plain["correct"], plain["tested"], plain["features"]) == (529, 662, 17_798)
    stems = bundled.train("movie-sentences", name="stems", stem=True, **SENTENCES).summary
    assert (stems["correct"], stems["features"]) == (533, 12_474)
    assert bundled.compare("plain", "stems").summary["p"] == pytest.approx(0.694, abs=5e-4)


def test_smoothing_sweeps(bundled):
    variants = ["stem", "stem stop-words=sklearn"]
    rows = bundled.sweep("movie-sentences", on_test=True, variant=variants, **SENTENCES).rows
    assert [row["correct"] for row in rows if row["alpha"] == 1] == [529, 533, 514]
    bests = [(row["correct"], row["alpha"]) for row in rows if row["best"]]
    assert bests == [(532, 1.6), (535, 1.6), (520, 0.5)]


@pytest.mark.parametrize(
    ("across_words", "correct"), [(True, [476, 501, 518, 523]), (False, [477, 505, 510, 515])]
)
def test_character_ngrams(bundled, across_words, correct):
    """With the spaces that pad the original files' lines, 518 and 523 would be 519 and 524."""
    result = bundled.sweep(
        "movie-sentences",
        preset="character-vectorizer",
        char_ngrams="2-3",
        across_words=across_words,
        variant=[f"char-ngrams=2-{longest}" for longest in (4, 5, 6)],
        values="1",
        test_last=331,
        on_test=True,
    )
    assert [row["correct"] for row in result.rows] == correct


def test_geotagged_tweets(wb, shared):
    wb.add("geo", shared / "test-data/geotagged-tweets.json")
    summary = wb.preprocess("geo", preset="tweet-words").summary
    sizes = [summary[name] for name in ("documents", "tokens", "types", "hashtags")]
    assert sizes == [943, 6946, 4387, 425]
    run = wb.train("geo", name="nb", preset="tweet-words", tune=True).summary
    assert (run["trained"], run["tested"]) == (660, 142)
    assert run["accuracy"] == pytest.approx(0.275, abs=3 * 0.024)
    assert len(wb.weights("nb", by="log-probability").rows) == 200


def test_class_frequencies_and_the_emoticons_that_give_the_label_away(wb, shared, tmp_path):
    zipfile.ZipFile(shared / "test-data/nltk_data/corpora/twitter_samples.zip").extractall(tmp_path)
    wb.add("samples", tmp_path / "twitter_samples", label="file")
    options = {"preset": "tweet-frequencies", "test_last": 1000}
    result = wb.train("samples", name="faces", **options)
    figures = result.summary["accuracy"], result.rows[1]["precision"], result.rows[1]["recall"]
    assert figures == pytest.approx((0.994, 0.993, 0.995), abs=6e-4)
    assert any(notice.startswith("':(' gives the label away") for notice in result.notices)
    table = {row["word"]: row["positive_tweets"] for row in wb.class_frequencies("faces").rows}
    vector = wb.explain("faces", "Happy happy day").summary["vector"]
    assert (vector[0], vector[2]) == (1, 2 * table["happi"] + table["day"])
    faceless = wb.train("samples", name="faceless", drop="emoticons", **options)
    assert faceless.summary["accuracy"] == pytest.approx(0.688, abs=6e-4)


def test_neighbours_and_svm_on_yelp(wb, shared):
    wb.add("yelp", shared / "test-data/yelp/reviews.jsonl.gz", where="words>=200")
    stars = {"label": "stars", "map": "1,2=neg 5=pos", "test_where": "date>=2014"}
    for metric, correct in (("euclidean", 200), ("cosine", 218)):
        run = wb.train(
            "yelp", name=metric, preset="tfidf-svd", metric=metric, fit_on_all=True, **stars
        )
        assert [run.summary[name] for name in ("trained", "tested", "correct")] == [
            1169,
            282,
            correct,
        ]
        assert any("held-out text too" in notice for notice in run.notices)
    svm = wb.train(
        "yelp", name="svm", preset="tfidf-vectorizer", ngrams="1-2", min_documents=2, **stars
    )
    assert svm.summary["accuracy"] == pytest.approx(0.926, abs=6e-4)
