"""`label --encoder`."""

from itertools import combinations

import numpy as np
import pytest

from tests.stand_in import MEANINGS
from workbench.pretrained.loading import Loader
from workbench_analysis.classify.active_learning import honest_power, sharpened
from workbench_data.errors import WorkbenchError

KINDS = {" ".join(pair): words[0] for words in MEANINGS[2:5] for pair in combinations(words[1:], 2)}
"""Texts about food, sport and weather, none of which has its class's name."""
CLASSES = "food,sport,weather"


@pytest.fixture
def notes(wb, load, network):
    load("c", list(KINDS))
    return wb


def share_right(result, truth=KINDS.get):
    rows = [row for row in result if row["use"] == "train"]
    return np.mean([row["suggested"] == truth(row["text"]) for row in rows])


def answer(wb, rows, truth=KINDS.get):
    for row in rows:
        wb.relabel(row["document"], truth(row["text"]), new=True)


def test_names_suggest_before_the_first_label_and_for_a_class_that_has_none(notes):
    first = notes.label("c", classes=CLASSES, encoder="default")
    assert share_right(first) == 1
    assert {row["suggested"] for row in first if row["use"] == "test"} == {None}
    answer(notes, [row for row in first if KINDS[row["text"]] != "weather"][:12])
    assert share_right(notes.label("c")) == 1


def test_labels_overrule_names_that_mislead(notes):
    def shifted(text):
        return {"food": "sport", "sport": "weather", "weather": "food"}[KINDS[text]]

    answer(notes, notes.label("c", classes=CLASSES, encoder="default").rows[:15], shifted)
    assert share_right(notes.label("c"), shifted) > 0.9


def test_names_that_mean_nothing_suggest_nothing_and_a_label_each_is_enough(notes):
    def lettered(text):
        return "ab2"[CLASSES.split(",").index(KINDS[text])]

    first = notes.label("c", classes="a,b,2", encoder="default")
    assert {row["suggested"] for row in first} == {None}
    answer(notes, {lettered(r["text"]): r for r in first if r["use"] == "train"}.values(), lettered)
    assert share_right(notes.label("c"), lettered) == 1


def test_short_and_joined_names_are_spelt_out(notes, network):
    notes.label("c", classes="POS,neg,off_topic", encoder="default")
    assert set(network.read) - set(KINDS) == {"positive", "negative", "off topic"}


def test_a_field_resumes_by_meaning_with_no_model_and_never_encodes_unasked(
    notes, load, network, monkeypatch
):
    first = notes.label("c", classes=CLASSES, encoder="some/model")
    notes.study.cache.clear()
    with monkeypatch.context() as offline:
        for name in ("find", "network"):
            offline.delattr(Loader, name)
        assert notes.label("c").rows == first.rows
        load("c", ["a new meal"])
        behind = notes.label("c")
    assert "encoder" not in behind.summary and "has not read 1 document" in behind.notices[0]
    network.read.clear()
    assert notes.study.run(behind.view.other_method).summary["encoder"] == "some/model"
    assert network.read == ["a new meal"]
    notes.label("c", by_words=True)
    assert "encoder" not in notes.label("c").summary
    with pytest.raises(WorkbenchError, match="exclude each other"):
        notes.label("c", by_words=True, encoder="default")


def test_several_labels_are_suggested_together(wb, load, network):
    food, sport, weather = (words[1:] for words in MEANINGS[2:5])
    kinds = {f"{a} {b}": '["food", "sport"]' for a in food for b in sport[:4]}
    kinds |= {f"{a} {b}": "weather" for a, b in combinations(weather, 2)}
    load("c", list(kinds))
    answer(wb, wb.label("c", classes=CLASSES, encoder="default").rows[:16], kinds.get)
    assert share_right(wb.label("c"), kinds.get) > 0.9


@pytest.mark.parametrize("texts", [["one"], ["?", "!"], ["a", "b", "c"] * 5])
def test_the_least_of_corpora_can_be_labelled_to_the_end(wb, load, network, texts):
    load("c", texts)
    for turn in range(len(set(texts))):
        row = wb.label("c", classes="food,sport", encoder="default").rows[0]
        assert row["confidence"] is None or 0 < row["confidence"] <= 1
        wb.relabel(row["document"], ("food", "other")[turn % 2], new=True)
    assert not wb.label("c").rows


@pytest.mark.parametrize(("claimed", "right"), [(0.6, 0.9), (0.95, 0.7)])
def test_confidence_is_drawn_to_the_accuracy_on_the_tests(claimed, right):
    chances = np.tile([claimed, 1 - claimed], (200, 1))
    power = honest_power(chances, np.arange(200) < 200 * right)
    assert sharpened(chances, power)[0, 0] == pytest.approx(right, abs=0.03)
