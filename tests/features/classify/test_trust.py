"""Confidence that means what it says, small classes, class weights, and features that leak."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import workbench
from workbench import WorkbenchError

WORDS = np.array(["".join(chr(97 + n // 26**place % 26) for place in range(3)) for n in range(900)])


def written(sizes, length, distinctness, seed=0):
    """Documents of classes that use the same words, each at slightly different rates."""
    random, documents = np.random.default_rng(seed), []
    for label, size in sizes.items():
        rates = np.exp(distinctness * random.normal(size=len(WORDS))) / np.arange(5, len(WORDS) + 5)
        for words in random.choice(WORDS, (size, 2 * length), p=rates / rates.sum()):
            text = " ".join(words[: random.integers(length // 2, 2 * length)])
            documents.append({"text": text, "label": label})
    return documents


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    with workbench.open(tmp_path_factory.mktemp("trust") / "study.sqlite") as study:
        study.add("c", documents=written({"big": 4200, "middle": 1300, "small": 500}, 10, 0.35))
        yield study


def trained(study, **options):
    options = {"char_ngrams": "none", "dev": 0.3, "test": 0.5, **options}
    return study.train("c", name="run", replace=True, **options)


def calibration_error(study):
    rows = list(study.predictions("run").rows)
    confidence, right = (
        np.array([row[name] for row in rows]) for name in ("confidence", "correct")
    )
    gaps = np.bincount((confidence * 10).astype(int).clip(0, 9), confidence - right)
    return np.abs(gaps).sum() / len(rows)


def recall(result, label):
    return next(row["recall"] for row in result.rows if row["label"] == label)


# Here Bernoulli says the big class of every document, and the curves fit that less well.
@pytest.mark.parametrize(
    ("model", "limit"),
    [("nb-logistic", 0.03), ("svm", 0.03), ("nbsvm", 0.03), ("bernoulli-nb", 0.05)],
)
def test_calibration_mends_the_confidence_and_changes_no_prediction(uneven, model, limit):
    plain = trained(uneven, model=model, ngrams="1-2", calibrate=False)
    before = calibration_error(uneven)
    assert "uncalibrated" in plain.notices[-1]
    assert trained(uneven, model=model, ngrams="1-2").summary["correct"] == plain.summary["correct"]
    assert calibration_error(uneven) <= limit < before


@pytest.mark.parametrize("split", [{"folds": 3}, {"dev": 0}])
def test_it_is_calibrated_without_a_dev_part_too(uneven, split):
    trained(uneven, **split)
    assert calibration_error(uneven) <= 0.03


def test_the_test_documents_labels_have_no_say_in_the_confidence(wb):
    documents = written({"a": 150, "b": 60}, 10, 0.5)
    said = []
    for name, swap in (("true", {}), ("swapped", {"a": "b", "b": "a"})):
        held = [each | {"label": swap.get(each["label"], each["label"])} for each in documents[::3]]
        rest = documents[1::3] + documents[2::3]
        wb.add(name, documents=rest + [each | {"held": 1} for each in held])
        wb.train(name, name=name, test_where="held=1")
        said.append([(row["predicted"], row["confidence"]) for row in wb.predictions(name).rows])
    assert said[0] == said[1]


@pytest.mark.parametrize("model", ["nb-logistic", "multinomial-nb"])
def test_calibrated_contributions_add_up_to_the_confidence(wb, model):
    documents = written({"a": 150, "b": 60}, 10, 0.5)
    wb.add("c", documents=documents)
    wb.train("c", name="run", model=model)
    why = wb.explain("run", text := documents[0]["text"])
    total = why.summary["bias"] + sum(row["contribution"] for row in why.rows)
    assert expit(total) == pytest.approx(wb.predict("run", text).rows[0]["confidence"], abs=1e-6)


def test_a_preset_keeps_its_textbook_values_and_says_so(uneven):
    assert "textbook" in trained(uneven, preset="count-vectorizer").notices[-1]
    assert not trained(uneven, preset="count-vectorizer", calibrate=True).notices


def test_the_second_author_is_found_as_well_as_by_a_balanced_svm(wb):
    wb.add("essays", documents=written({"first": 51, "second": 14}, 500, 0.25))
    wb.train("essays", name="plain", folds=5, class_weights="none")
    assert recall(wb.scores("plain"), "second") == 0
    ours = wb.train("essays", name="run", folds=5)
    assert recall(ours, "second") >= 0.5
    rows, labels, said = list(wb.parts("run").rows), [], []
    for fold in {row["part"] for row in rows}:
        parts = [[row for row in rows if (row["part"] == fold) == held] for held in (False, True)]
        (texts, known), (new, true) = (
            [[r[n] for r in p] for n in ("text", "label")] for p in parts
        )
        characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5))
        features = make_union(TfidfVectorizer(ngram_range=(1, 2)), characters)
        peer = make_pipeline(features, LinearSVC(class_weight="balanced")).fit(texts, known)
        labels, said = labels + true, [*said, *peer.predict(new)]
    assert ours.summary["macro_f1"] >= f1_score(labels, said, average="macro")


def test_even_classes_are_left_as_they_are(wb):
    wb.add("c", documents=written({"a": 100, "b": 95}, 10, 0.5))
    wb.train("c", name="balanced")
    wb.train("c", name="plain", class_weights="none")
    assert list(wb.predictions("balanced").rows) == list(wb.predictions("plain").rows)


@pytest.mark.parametrize("model", ["nb-logistic", "multinomial-nb", "logistic", "svm", "knn"])
def test_a_class_that_weighs_more_is_found_more(uneven, model):
    options = {"model": model, "ngrams": 1, "dev": 0.05, "test": 0.2, "calibrate": False}
    found = [
        recall(trained(uneven, class_weights=weights, **options), "small")
        for weights in ("none", "small=5", {"small": 50})
    ]
    assert found[0] < found[1] < found[2]


@pytest.mark.parametrize(
    ("weights", "fault"),
    [("smal=2", "named 'smal'"), ("small=0", "0.001"), ("5", "balanced"), ("small=x", "spam=5")],
)
def test_class_weights_that_make_no_sense_are_refused(uneven, weights, fault):
    with pytest.raises(WorkbenchError, match=fault):
        trained(uneven, class_weights=weights)


def test_tuning_by_macro_f1_picks_the_value_that_is_best_at_it(uneven):
    trained(uneven, model="multinomial-nb")
    by_accuracy, by_f1 = uneven.tune("run"), uneven.tune("run", tune_by="macro-f1")
    best = max(by_f1.rows, key=lambda row: row["macro_f1"])["alpha"]
    assert by_f1.summary["best"] == best != by_accuracy.summary["best"]
    tuned = trained(uneven, model="multinomial-nb", tune=True, tune_by="macro-f1")
    assert f"alpha={best:g}" in tuned.summary["model"]
    assert uneven.retrain("run", name="again").summary["model"] == tuned.summary["model"]


def scattered(mark, times):
    def insert(words, random):
        for _ in range(int(times(random))):
            words.insert(random.integers(len(words)), mark)
        return words

    return insert


@pytest.mark.parametrize(
    ("marked", "is_leak"),
    [
        (scattered("upon", lambda random: random.poisson(4)), False),
        (scattered(";", lambda random: random.poisson(4)), False),
        (scattered("thanks", lambda random: random.random() < 0.7), False),
        (scattered(":)", lambda random: random.random() < 0.7), True),
        (scattered("first", lambda random: random.random() < 0.7), True),
        (scattered("byline", lambda random: 1), True),
        (lambda words, random: words + ["footer"] * (random.random() < 0.7), True),
    ],
    ids=["habit", "semicolons", "natural", "emoticon", "class name", "in all", "at the end"],
)
def test_a_planted_feature_is_called_a_leak_and_a_true_marker_is_not(wb, marked, is_leak):
    random, documents = np.random.default_rng(0), written({"first": 80, "second": 25}, 40, 0.1)
    for each in documents[:80]:
        each["text"] = " ".join(marked(each["text"].split(), random))
    wb.add("c", documents=documents)
    notices = wb.train("c", name="run", model="bernoulli-nb", calibrate=False).notices
    assert any("gives the label away" in notice for notice in notices) == is_leak


def test_calibrating_does_not_fail_where_training_works(wb):
    wb.add(
        "c",
        documents=[{"text": f"word {name}", "label": n % 2} for n, name in enumerate(WORDS[:60])],
    )
    assert (
        wb.train("c", name="run", model="logistic", min_count=50, test_last=5).summary["features"]
        == 1
    )
