import pytest
from sklearn import metrics

from tests.tui.tours.scores import MOODS, rated
from workbench_data.errors import WorkbenchError


@pytest.mark.parametrize(
    ("names", "values", "order"),
    [
        (["2", "4", "6", "9", "10"], [2, 4, 6, 9, 10], None),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], [1, 2, 3, 4, 5], None),
        (MOODS, [0, 1, 2, 3, 4], MOODS),
    ],
)
def test_ordered_classes_are_listed_in_order_and_scored_by_distance(wb, names, values, order):
    wb.add("c", documents=list(rated(200, names.__getitem__)))
    scores = wb.train("c", name="r", model="multinomial-nb", folds=2, order=order)
    assert [row["label"] for row in scores] == names
    value = dict(zip(names, values, strict=True))
    true, said = ([value[row[of]] for row in wb.predictions("r")] for of in ("label", "predicted"))
    kappa = metrics.cohen_kappa_score(true, said, weights="quadratic")
    assert scores.summary["weighted_kappa"] == pytest.approx(kappa)
    error = metrics.mean_absolute_error(true, said)
    assert scores.summary["mean_absolute_error"] == pytest.approx(error)
    assert any("assumed to be ordered" in notice for notice in scores.notices) == (order is None)


def test_codes_are_not_scored_by_distance(wb):
    wb.add("c", documents=list(rated(200, str)))
    scores = wb.train("c", name="r", model="multinomial-nb", order="none")
    assert "weighted_kappa" not in scores.summary
    assert scores.summary["calibration_error"] == wb.reliability("r").summary["calibration_error"]


async def test_a_class_that_is_never_predicted_is_pointed_out(wb, terminal):
    wb.add("c", documents=list(rated(200, lambda rank: "high" if rank > 2 else "low")))
    wb.add("c", documents=[{"text": f"soup m{n}", "label": "odd"} for n in range(12)])
    wb.train("c", name="r", model="multinomial-nb")
    scores = wb.scores("r")
    assert scores.summary["never_predicted"] == ["odd"]
    assert "'odd'" in scores.notices[0] and "class_weights" in scores.notices[0]
    async with terminal(wb) as screen:
        await screen.command("scores r")
        await screen.press("down")
        assert "never predicted" in screen.text


def test_the_learning_curve_ends_at_the_runs_scores(wb):
    wb.add("c", documents=list(rated(400)))
    for split in ({}, {"folds": 2}):
        scores = wb.train("c", name="r", model="multinomial-nb", replace=True, **split).summary
        first, *_, last = wb.learning_curve("r").rows
        assert last["accuracy"] == pytest.approx(scores["accuracy"])
        assert last["macro_f1"] == pytest.approx(scores["macro_f1"])
        assert [last["accuracy_low"], last["accuracy_high"]] == pytest.approx(
            scores["interval"], abs=0.05
        )
        assert first["trained"] == pytest.approx(last["trained"] / 16, abs=1)


@pytest.mark.parametrize(("words", "verdict"), [(600, "yes"), (4, "little")])
def test_more_labels_help_only_while_there_are_words_to_learn(wb, words, verdict):
    texts = ({"text": f"w{n % words} n{n}", "label": "ab"[n % 2]} for n in range(1200))
    wb.add("c", documents=list(texts))
    wb.train("c", name="r", model="multinomial-nb", test=0.3)
    assert wb.learning_curve("r").summary["more_labels_help"] == verdict


def test_a_handful_of_documents_makes_no_learning_curve(wb):
    wb.add("c", documents=list(rated(30)))
    wb.train("c", name="r", model="multinomial-nb")
    with pytest.raises(WorkbenchError, match="too few for a learning curve"):
        wb.learning_curve("r")
