import random

import pytest

from tests.tui.tours.scores import rated


@pytest.fixture
def planted(wb, write):
    """Mistakes gather in the class `hard`, in long texts, and in those with "irony"."""
    chance, documents, lines = random.Random(0), [], ["document,predicted"]
    for number in range(1, 3001):
        label, length = chance.choice(["easy", "hard"]), chance.randrange(5, 55)
        is_ironic = chance.random() < 0.08
        words = ["plain"] * length + ["wordy"] * (chance.random() < length / 55)
        words += ["tough"] * (label == "hard" and chance.random() < 0.6)
        words += ["irony"] * is_ironic + ["wink"] * (is_ironic and chance.random() < 0.7)
        documents.append({"text": " ".join(words), "label": label, "mirror": label.upper()})
        risk = 0.03 + 0.2 * (label == "hard") + 0.3 * (length >= 35) + 0.4 * is_ironic
        said = label if chance.random() > risk else {"easy": "hard", "hard": "easy"}[label]
        lines.append(f"{number},{said}")
    wb.add("c", documents=documents)
    wb.import_predictions("c", write("said.csv", "\n".join(lines)), name="r")
    return wb


def test_each_cause_of_mistakes_is_listed_once(planted):
    found = {row["slice"]: row for row in planted.slices("r")}
    [length] = [name for name, row in found.items() if row["kind"] == "length"]
    assert found.keys() == {"hard", "irony", length}
    assert found[length]["support"] == pytest.approx(0.4 * 3000, rel=0.05)
    for row in found.values():
        assert len(planted.study.run(row.opens)) == row["errors"]


def test_the_repeats_can_be_listed(planted):
    every = {row["slice"] for row in planted.slices("r", repeats=True)}
    assert every >= {"hard", "irony", "mirror=HARD", "tough", "wink", "wordy"}


def test_what_a_model_wrote_is_no_slice(wb):
    wb.add("c", documents=list(rated(400)))
    wb.train("c", name="r", model="multinomial-nb", folds=2)
    before = wb.slices("r", false_discovery=1, repeats=True).rows
    wb.apply("r", "c", field="guess")
    assert wb.slices("r", false_discovery=1, repeats=True).rows == before
