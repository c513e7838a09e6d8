"""Reading a run that gives a document several labels."""

import json
import shutil
from dataclasses import replace
from math import exp

import numpy as np
import pytest
from sklearn import metrics

import workbench
from tests.diners import WORDS, with_diners
from workbench import WorkbenchError
from workbench.commands.call import Call
from workbench.commands.catalogue import all_features
from workbench.commands.effects import MODEL
from workbench.features.classify.verdicts import as_predicted
from workbench.models.run import Run
from workbench_data.labels import each_label

LABELS = list(WORDS)


@pytest.fixture(scope="module")
def trained(tmp_path_factory, empty_store):
    path = shutil.copy(empty_store, tmp_path_factory.mktemp("diners"))
    with workbench.open(path) as bench:
        with_diners(bench).train("diners", name="voters", model="knn", folds=2)
    return path


@pytest.fixture
def diners(trained, tmp_path):
    with workbench.open(shutil.copy(trained, tmp_path)) as bench:
        yield bench


def sets_in(result, column):
    return np.array([[x in each_label(row[column]) for x in LABELS] for row in result.rows])


def documents(result):
    return sorted(row["document"] for row in result.rows)


TAKING_A_RUN = [
    feature
    for feature in all_features()
    if any(option.about.names in ("run", MODEL) for option in feature.options.values())
]
OF_THE_STORED_RUN = {"forget", "refresh", "rename", "apply", "learning-curve", "tune", "retrain"}
OF_WEIGHTS = {"weights", "theta", "export-model"}
REFUSED = {
    "tags": set(),
    "tags:price": OF_THE_STORED_RUN,
    "voters": OF_WEIGHTS | {"evaluate"},  # Its folds left no document unseen.
    "voters:price": {"evaluate", "feature-matrix", *OF_WEIGHTS, *OF_THE_STORED_RUN},
}


@pytest.mark.parametrize("run", REFUSED)
def test_every_command_that_takes_a_run_answers_and_leads_on(diners, run, tmp_path):
    study, refused = replace(diners.study, interactive=True), set()
    values = {"text": "a rude waiter", "word": "soup", "corpus": "diners", "field": "guess"}
    for number, feature in enumerate(sorted(TAKING_A_RUN, key=lambda f: f.name == "forget")):
        given = values | {"name": f"new{number}", "path": tmp_path / f"{number}.model", "yes": True}
        arguments = {
            name: run if option.about.names in ("run", MODEL) else given[name]
            for name, option in feature.options.items()
            if option.about.names in ("run", MODEL) or option.required or name in ("text", "yes")
        }
        try:
            result = study.run(Call(feature.function, **arguments))
        except WorkbenchError:
            refused.add(feature.name)
            continue
        assert repr(result)
        for rows in (result.rows, *(panel.rows for panel in result.panels)):
            for row in rows[:1]:
                for look in filter(None, (row.detail, row.preview)):
                    look()
                if row.opens:
                    study.run(row.opens)
    assert refused == REFUSED[run] & {feature.name for feature in TAKING_A_RUN}


@pytest.mark.parametrize("part", ["test", "dev"])
def test_scores_are_scikit_learns_of_the_predictions(diners, part):
    log, scores = diners.predictions("tags", part=part), diners.scores("tags", part=part)
    true, said = sets_in(log, "label"), sets_in(log, "predicted")
    assert 0.5 < scores.summary["accuracy"] == metrics.accuracy_score(true, said) < 1
    for average in ("micro", "macro"):
        expected = metrics.precision_recall_fscore_support(true, said, average=average)[:3]
        own = [scores.summary[f"{average}_{name}"] for name in ("precision", "recall", "f1")]
        assert own == pytest.approx(expected)
    assert [row["f1"] for row in scores.rows] == pytest.approx(
        metrics.f1_score(true, said, average=None)
    )
    only_food = np.tile([True, False, False, False], (len(true), 1))
    assert scores.summary["baseline"] == metrics.accuracy_score(true, only_food)
    assert scores.summary["baseline_micro_f1"] == pytest.approx(
        metrics.f1_score(true, only_food, average="micro")
    )
    chances = np.array([[row[f"p({label})"] for label in LABELS] for row in log.rows])
    reached = chances >= [row["threshold"] for row in scores.rows]
    assert (reached == said)[reached.any(axis=1)].all()


def test_one_label_is_a_run_of_two_classes_with_the_same_figures(diners):
    for row in diners.scores("tags").rows:
        label, one = row["label"], diners.study.run(row.opens)
        absent, present = one.rows
        assert absent["label"] == f"not {label}" and present.items() <= row.items()
        assert one.summary["baseline"] > 0.3 and "mean_absolute_error" not in one.summary
        missed, extra = diners.errors("tags", label=label), diners.errors("tags", predicted=label)
        assert (len(missed), len(extra)) == (row["missed"], row["extra"])
        assert all(label in each_label(each["missed"]) for each in missed)
        assert documents(diners.errors(f"tags:{label}")) == sorted(
            documents(missed) + documents(extra)
        )
        assert len(diners.errors("tags", label=label, show="all")) == row["support"]


def test_the_surest_mistakes_come_first(diners):
    worst = [
        max(
            [row[f"p({label})"] for label in each_label(row["extra"])]
            + [1 - row[f"p({label})"] for label in each_label(row["missed"])]
        )
        for row in diners.errors("tags").rows
    ]
    assert worst == pytest.approx(sorted(worst, reverse=True)) and worst[0] > 0.9


def test_each_mix_up_opens_the_documents_that_it_counts(diners):
    pairs = diners.confusion("voters").rows
    assert pairs and all(len(diners.study.run(row.opens)) == row["count"] for row in pairs)


def test_a_run_or_a_label_may_hold_a_colon(diners):
    diners.train("diners", name="tags:2", map="food=a:b service=c", ngrams="1", char_ngrams="none")
    assert [row["label"] for row in diners.scores("tags:2:a:b").rows] == ["not a:b", "a:b"]
    with pytest.raises(WorkbenchError, match="Did you mean 'price'"):
        diners.scores("tags:prize")


def test_each_labels_contributions_add_up_to_its_probability(diners):
    for row in diners.errors("tags").rows[:4]:
        first = diners.explain("tags", document=row["document"]).summary
        assert first["label"] in each_label(row["missed"]) + each_label(row["extra"])
        for label in LABELS:
            why = diners.explain(f"tags:{label}", document=row["document"])
            score = why.summary["bias"] + sum(each["contribution"] for each in why.rows)
            assert 1 / (1 + exp(-score)) == pytest.approx(row[f"p({label})"], abs=1e-5)
            assert why.summary["predicted"] == row["predicted"]


def test_theta_gives_each_labels_probability(diners):
    x = diners.feature_matrix("tags", part="test").view.x
    theta = [[row[f"theta({label})"] for label in LABELS] for row in diners.theta("tags").rows]
    chances = [[row[f"p({label})"] for label in LABELS] for row in diners.predictions("tags").rows]
    np.testing.assert_allclose(1 / (1 + np.exp(-(x @ np.array(theta)))), chances, atol=1e-5)
    words = diners.weights("tags", label="price", top=4)
    assert {row["feature"] for row in words.rows} == set(WORDS["price"])
    assert words.rows == diners.weights("tags:price", label="price", top=4).rows


def test_training_documents_count_under_each_of_their_labels(diners):
    training = [row for row in diners.parts("tags").rows if row["part"] == "train"]
    holding = [each_label(row["label"]) for row in training if "soup" in row["text"]]
    expected = {label: sum(label in labels for labels in holding) for label in LABELS}
    assert diners.usage("tags", "soup").summary["labels"] == expected
    assert len(diners.usage("tags", "soup", label="price")) == expected["price"]
    assert {"word": "soup", **expected} in list(diners.class_frequencies("tags").rows)
    near = diners.nearest("tags", "tasty soup", k=5)
    assert near.summary["votes"]["food"] == sets_in(near, "label")[:, 0].sum() >= 4


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_predictions_come_back_in_as_they_went_out(diners, tmp_path, suffix):
    diners.predictions("tags").save(file := tmp_path / f"out.{suffix}")
    diners.import_predictions("diners", file, name="back")
    assert diners.predictions("back").rows == diners.predictions("tags").rows
    assert not diners.compare("tags", "back").rows


def test_an_outside_model_may_list_labels_in_any_way_or_give_none(diners, write):
    cells = ["Service|food", "['service', 'food']", ["food", "service"], "the room", "", []]
    lines = (json.dumps({"document": n, "predicted": cell}) for n, cell in enumerate(cells, 1))
    diners.import_predictions("diners", write("out.jsonl", "\n".join(lines)), name="outside")
    said = [row["predicted"] for row in diners.predictions("outside").rows]
    assert said == [*['["food", "service"]'] * 3, "the room", "", ""]
    with pytest.raises(WorkbenchError, match=r"line 2: the prediction 'food\|wine' is none of"):
        diners.import_predictions(
            "diners", write("x.csv", "document,predicted\n1,food|wine"), name="x"
        )


def test_a_document_is_fixed_if_its_labels_come_nearer(diners, write):
    [row] = [r for r in diners.parts("tags").rows if r["label"] == '["food", "service"]'][:1]
    for name, said in {"far": "price", "near": "food"}.items():
        file = write(f"{name}.csv", f"document,predicted\n{row['document']},{said}")
        diners.import_predictions("diners", file, name=name)
    summary = diners.compare("far", "near").summary
    assert (summary["fixed"], summary["second_accuracy"]) == (1, 0)
    assert summary["second_micro_f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("run", "said", "now", "expected"),
    [
        ("tags", "price", '["food", "wine"]', ("wine", "price")),
        ("tags:price", "price", "food", ("food", "price")),
        ("tags:price", "not price", '["food", "price"]', ("food",)),
        ("tags:price", "not price", "price", ()),
    ],
)
def test_a_correction_leaves_labels_of_which_the_run_says_nothing(diners, run, said, now, expected):
    assert each_label(as_predicted(Run.open(diners.study, run), said, now)) == expected
