"""What follows `label`, whose own choice of documents is no fair sample."""

import numpy as np
import pytest

from tests.features.classify.test_trust import written
from workbench_storage.models import all_models

DOCUMENTS = written({"a": 500, "b": 500}, 10, 0.5)
TRUTH = [each["label"] for each in DOCUMENTS]


def work(wb, count):
    """Label the next documents, and give those that were drawn at random."""
    rows = wb.label("c").rows[:count]
    for row in rows:
        wb.relabel(row["document"], TRUTH[row["document"] - 1], new=True)
    return {row["document"] for row in rows if row["use"] == "test"}


@pytest.fixture
def begun(wb):
    wb.add("c", documents=[each["text"] for each in DOCUMENTS])
    work(wb, 20)
    work(wb, 20)
    wb.train("c", name="run")
    return wb


def test_confidence_and_thresholds_rest_on_the_drawn_documents(begun):
    work(begun, 160)
    scores = begun.train("c", name="more").summary
    log = begun.predictions("more")
    assert f"calibrated on {scores['tested']} held-out" in log.definition
    assert np.mean([row["confidence"] for row in log]) == pytest.approx(
        scores["accuracy"], abs=0.04
    )
    chosen = begun.threshold("more", label="a", recall=0.9)
    assert chosen.summary["chosen_on"] == "randomly drawn"
    assert "Chosen afresh" in chosen.notices[0]


def test_a_later_test_leaves_the_hardest_out_and_any_other_says_that_it_has_them(begun):
    tested = {row["document"] for row in begun.predictions("run")} | work(begun, 20)
    assert "harder: 16 documents" in " ".join(begun.evaluate("run", "c", name="later").notices)
    assert {row["document"] for row in begun.predictions("later")} == tested
    assert "understate" in " ".join(begun.train("c", name="folded", folds=2).notices)
    assert "understates" in begun.copy("c", "other").notices[0]


def test_guesses_leave_a_run_fresh_and_replacing_counts_every_label_lost(begun):
    begun.apply("run", "c", field="label")
    assert [each.stale for each in all_models(begun.study.store)] == [False]
    assert len(begun.documents("c", where="label=a").rows) > 200
    assert begun.apply("run", "c", field="label", replace=True).summary["replaced"] == 40
    assert [each.stale for each in all_models(begun.study.store)] == [True]


def test_a_file_of_predictions_is_read_back_as_it_was_meant(wb, write, tmp_path):
    wb.add("c", documents=written({"+ve": 20, "-ve": 20}, 5, 2))
    wb.train("c", name="run", class_weights={"+ve": 2})
    source = write("new.csv", "id,text,label\n-x,@bob aaa,+ve\n=y,baa caa,-ve\n")
    wb.predict("run", file=source).save(tmp_path / "out.csv")
    wb.add("back", tmp_path / "out.csv", text="text", label="label")
    rows = wb.export("back").rows
    assert [(row["text"], row["label"]) for row in rows] == [
        ("@bob aaa", "+ve"),
        ("baa caa", "-ve"),
    ]


def test_any_class_can_be_given_a_weight(wb):
    wb.add("c", documents=written({"sport, games": 20, "a=b": 20}, 5, 2))
    run = wb.train("c", name="run", class_weights='"sport, games"=3, a=b=2')
    assert "sport, games ×3, a=b ×2" in run.summary["model"]


def test_python_gives_several_labels_as_a_list(wb):
    wb.add("c", documents=["one", "two"])
    wb.relabel(1, ["a", "b"], new=True)
    wb.relabel(2, ["a"])
    assert [row["label"] for row in wb.documents("c").rows] == ['["a", "b"]', "a"]
