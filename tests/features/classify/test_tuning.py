import random

import pytest

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError


@pytest.fixture
def tied(wb, load):
    """Classes of one size, with texts of one length from few words, so that many scores tie."""
    chance, words = random.Random(1), [f"w{number}" for number in range(150)]
    load("tied", [Document(" ".join(chance.sample(words, 3)), f"c{n % 6}") for n in range(240)])
    return wb


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ({"model": "multinomial-nb"}, [0.1, 0.3, 0.7, 1.2, 2.3]),
        ({"model": "bernoulli-nb"}, [0.1, 0.3, 0.7, 1.2, 2.3]),
        ({"model": "multinomial-nb", "weights": "tfidf", "folds": 3}, [0.3, 0.7]),
        ({"model": "knn"}, [1, 4, 9]),
        ({"model": "knn", "metric": "euclidean", "weights": "count"}, [2, 9]),
        ({"model": "logistic", "svd": 5}, [0.1, 10]),
        ({"model": "logistic", "class_frequencies": True}, [1]),
        ({"model": "svm"}, [0.1, 10]),
        ({"model": "nbsvm"}, [0.1, 10]),
        ({"model": "nb-logistic"}, [0.1, 10]),
    ],
    ids=str,
)
def test_sweep_and_train_give_a_model_the_same_scores(tied, options, values):
    swept = tied.sweep("tied", values=values, **options)
    parameter, part = swept.summary["parameter"], "test" if "folds" in options else "dev"
    for row in swept.rows:
        tied.train("tied", name="one", replace=True, **options, **{parameter: row[parameter]})
        scores = tied.scores("one", part=part).summary
        assert (scores["correct"], scores["macro_f1"]) == (row["correct"], row["macro_f1"])


def test_a_run_is_tuned_with_its_own_recipe_and_split(tied, tmp_path):
    (stop := tmp_path / "stop.txt").write_text("w1\nw2\nw3\n")
    first = tied.train(
        "tied", name="nb", model="multinomial-nb", alpha=0.05, seed=3, stop_words=stop
    )
    stop.unlink()
    tuned = tied.tune("nb")
    assert tuned.rows[0]["alpha"] == tuned.summary["own"] == 0.05
    assert tuned.rows[0]["accuracy"] == first.summary["dev_accuracy"]
    assert tuned.rows[tuned.start]["best"]
    best = tied.retrain("nb", name="best", value=tuned.summary["best"]).summary
    assert best["dev_accuracy"] == tuned.summary["accuracy"]
    assert best["model"] == f"multinomial-nb (alpha={tuned.summary['best']:g})"
    assert tied.parts("best").rows == tied.parts("nb").rows


def test_a_value_that_a_model_cannot_have_is_refused(reviews):
    reviews.train("reviews", name="knn", model="knn")
    reviews.train("reviews", name="always", model="majority")
    for run, value, fault in (
        ("knn", 2.5, "whole"),
        ("nb", -1, "positive"),
        ("always", 1, "no set"),
    ):
        with pytest.raises(WorkbenchError, match=fault):
            reviews.retrain(run, name="new", value=value)


def test_each_band_of_confidence_opens_the_documents_that_it_counted(tied):
    tested = tied.train("tied", name="knn", model="knn", k=5, folds=3, calibrate=False).summary[
        "tested"
    ]
    bands = tied.reliability("knn")
    assert bands.summary["verdict"] == "too sure"
    assert sum(band["documents"] for band in bands) == tested
    for band in bands:
        opened = tied.study.run(band.opens).rows
        right = sum(row["label"] == row["predicted"] for row in opened)
        assert (len(opened), right / len(opened)) == (band["documents"], band["accuracy"])
