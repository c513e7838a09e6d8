import re

import numpy as np
import pytest
from sklearn import metrics

import workbench
from tests.tui.tours.scores import rated
from workbench.models.run import Run
from workbench_data.errors import WorkbenchError


@pytest.fixture
def cafes(wb):
    wb.add("c", documents=list(rated(600)))
    wb.train("c", name="r", model="multinomial-nb", dev=0.25)
    return wb


def of_class(scores, label):
    return next(row for row in scores if row["label"] == label)


def test_the_choice_is_the_best_on_dev_that_meets_the_aim(cafes):
    truth = [row["label"] == "5" for row in cafes.predictions("r", part="dev")]
    chances = Run.open(cafes.study, "r").probabilities("dev")[:, 4]
    precision, recall, _ = metrics.precision_recall_curve(truth, chances)
    chosen = cafes.threshold("r", label="5", precision=0.7).summary
    assert (chosen["chosen_on"], chosen["stored"]) == ("dev", False)
    assert chosen["dev_recall"] == pytest.approx(recall[precision >= 0.7].max())
    expected = metrics.average_precision_score(truth, chances)
    assert chosen["dev_average_precision"] == pytest.approx(expected)
    assert len(cafes.threshold("r", label="5", show="points")) == len(np.unique(chances))


def test_a_stored_threshold_rules_everything_until_it_is_cleared(cafes, tmp_path):
    before = [(row["predicted"], row["confidence"]) for row in cafes.predictions("r")]
    chosen = cafes.threshold("r", label="5", recall=0.95, save=True).summary
    scores = cafes.scores("r")
    assert scores.summary["thresholds"] == {"5": chosen["threshold"]}
    assert of_class(scores, "5")["recall"] == chosen["test_recall"] > chosen["recall_before"]
    assert of_class(scores, "5")["precision"] == chosen["test_precision"]
    dev = cafes.scores("r", part="dev")
    assert of_class(dev, "5")["recall"] == chosen["dev_recall"]
    assert dev.summary["accuracy"] == scores.summary["dev_accuracy"]
    stored = cafes.predictions("r")
    afresh = cafes.predict("r", [row["text"] for row in stored])
    assert [row["predicted"] for row in afresh] == [row["predicted"] for row in stored]
    cafes.export_model("r", tmp_path / "r.model")
    served = workbench.load_model(tmp_path / "r.model").predict([row["text"] for row in stored])
    assert list(served) == [row["predicted"] for row in stored]
    cafes.apply("r", "c", field="guess")
    applied = {row["document"]: str(row["guess"]) for row in cafes.export("c")}
    assert all(applied[row["document"]] == row["predicted"] for row in stored)
    assert cafes.retrain("r", name="again").rows == scores.rows

    cafes.threshold("r", clear=True)
    after = cafes.predictions("r")
    assert [(row["predicted"], pytest.approx(row["confidence"])) for row in after] == before
    assert "thresholds" not in cafes.scores("r").summary


def test_another_classs_threshold_takes_the_place_of_the_first(cafes):
    cafes.threshold("r", label="5", at=0.2, save=True)
    assert (
        "in place of 0.2 for '5'" in cafes.threshold("r", label="1", at=0.9, save=True).notices[0]
    )
    assert cafes.scores("r").summary["thresholds"] == {"1": 0.9}


@pytest.mark.parametrize(
    ("options", "source"),
    [
        ({"folds": 3}, "out-of-fold"),
        ({"test_last": 20}, "held-out"),
        ({"test_last": 20, "calibrate": False}, "set-aside"),
    ],
)
def test_without_dev_documents_the_choice_is_still_not_made_on_test(cafes, options, source):
    cafes.train("c", name="other", model="multinomial-nb", **options)
    chosen = cafes.threshold("other", label="1", recall=0.9, save=True).summary
    assert chosen["chosen_on"] == source
    assert of_class(cafes.scores("other"), "1")["recall"] == chosen["test_recall"]
    used = cafes.threshold("other", show="true-positives")
    tested = {row["document"] for row in cafes.predictions("other")}
    assert len(used) and tested.isdisjoint(row["document"] for row in used) != ("folds" in options)


def test_each_of_several_labels_has_its_own(wb):
    def labels(rank):
        return [["low"], ["low", "mid"], ["mid"], ["mid", "high"], ["high"]][rank]

    wb.add("c", documents=list(rated(400, labels)))
    before = wb.train("c", name="r", model="logistic").rows
    chosen = {
        "mid": wb.threshold("r", label="mid", precision=0.85, save=True).summary,
        "low": wb.threshold("r:low", recall=1, save=True).summary,
    }
    for label, summary in chosen.items():
        row = of_class(wb.scores("r"), label)
        assert [row["precision"], row["recall"]] == [
            summary["test_precision"],
            summary["test_recall"],
        ]
    for label in chosen:
        wb.threshold("r", label=label, clear=True)
    assert wb.scores("r").rows == before


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (
            {"label": "3", "precision": 1},
            "No threshold gives '3' a precision of 100%.* The best is",
        ),
        ({"precision": 0.9, "recall": 0.9}, "do not go together"),
        ({"at": 0, "save": True}, "belongs to one class"),
        ({"label": "6"}, "no class"),
    ],
)
def test_what_cannot_be_done_is_explained(wb, options, fault):
    wb.add("c", documents=list(rated(50)))
    wb.train("c", name="r", model="majority")
    with pytest.raises(WorkbenchError, match=fault):
        wb.threshold("r", **options)


async def test_the_arrows_move_it_and_the_runs_page_follows_once_it_is_stored(cafes, terminal):
    def figure(name):
        return float(re.search(rf"{name} +([\d.]+)", screen.text)[1])

    async with terminal(cafes) as screen:
        await screen.command("scores r")
        await screen.press("%", "1")
        at, said = figure("─ at"), figure("true positives") + figure("false positives")
        await screen.press("right", "right")
        wrong, moved = figure("false positives"), figure("─ at")
        assert moved < at and figure("true positives") + wrong > said
        await screen.press("enter")
        assert f"{wrong:.0f} rows" in screen.text
        await screen.press("escape", "ctrl+s", "escape")
        assert figure("1 at") == moved
        await screen.press("%", "X")
        assert "none is stored" in screen.text
