import random

import pytest
from sklearn import metrics

MOODS = ["awful", "poor", "fair", "good", "great"]


def rated(name):
    """Texts whose words are those of their rating or, now and then, of one beside it."""
    chance = random.Random(0)
    for number in range(200):
        rank = number % 5
        near = min(max(rank + chance.choice([-1, 0, 0, 1]), 0), 4)
        yield {"text": f"{MOODS[near]} place n{number}", "label": name(rank)}


@pytest.mark.parametrize(
    ("names", "values", "order"),
    [
        (["2", "4", "6", "9", "10"], [2, 4, 6, 9, 10], None),
        (["1 star", "2 stars", "3 stars", "4 stars", "5 stars"], [1, 2, 3, 4, 5], None),
        (MOODS, [0, 1, 2, 3, 4], MOODS),
    ],
)
def test_ordered_classes_are_listed_in_order_and_scored_by_distance(wb, names, values, order):
    wb.add("c", documents=list(rated(names.__getitem__)))
    scores = wb.train("c", name="r", model="multinomial-nb", folds=2, order=order)
    assert [row["label"] for row in scores] == names
    value = dict(zip(names, values, strict=True))
    true, said = ([value[row[of]] for row in wb.predictions("r")] for of in ("label", "predicted"))
    kappa = metrics.cohen_kappa_score(true, said, weights="quadratic")
    assert scores.summary["weighted_kappa"] == pytest.approx(kappa)
    error = metrics.mean_absolute_error(true, said)
    assert scores.summary["mean_absolute_error"] == pytest.approx(error)
    assert any("taken for a scale" in notice for notice in scores.notices) == (order is None)


def test_codes_are_not_scored_by_distance(wb):
    wb.add("c", documents=list(rated(str)))
    scores = wb.train("c", name="r", model="multinomial-nb", order="none")
    assert "weighted_kappa" not in scores.summary
    assert scores.summary["calibration_error"] == wb.reliability("r").summary["calibration_error"]


async def test_a_class_that_is_never_predicted_is_pointed_out(wb, terminal):
    wb.add("c", documents=list(rated(lambda rank: "high" if rank > 2 else "low")))
    wb.add("c", documents=[{"text": f"good place m{n}", "label": "odd"} for n in range(12)])
    wb.train("c", name="r", model="multinomial-nb")
    scores = wb.scores("r")
    assert scores.summary["never_predicted"] == ["odd"]
    assert "'odd'" in scores.notices[0] and "class_weights" in scores.notices[0]
    async with terminal(wb) as screen:
        await screen.command("scores r")
        await screen.press("down")
        assert "never predicted" in screen.text
