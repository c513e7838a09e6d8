import re

import pytest

from workbench.tui.pages.errors.filters import parse_filter
from workbench_data.documents import Document


def verdict(screen):
    return next(line for line in screen.text.split("\n") if line.startswith("─ "))


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_a_mistake_is_shown_with_its_words_and_leads_to_the_training_set(
    reviews, terminal, size
):
    async with terminal(reviews, size) as screen:
        await screen.command("errors nb")
        assert "1 of 10 wrong" in screen.text
        assert "lovely [/b] ␛[31m[Exit Ghost] film" in screen.text
        assert re.search(r"neg +4 +>1", screen.text)
        assert re.search(r"towards pos.*towards neg", screen.text)
        tints = {span.start: span.mark for span in screen.app.screen.finding.text.spans}
        assert tints[len("A ")] > 0.5
        assert tints[len("A warm, tender and lovely [/")] == "unknown"
        await screen.press("right")
        word = re.search(r'enter "(\w+)" in training', screen.text)[1]
        await screen.press("enter")
        assert re.search(rf"pos +.*  {word} ", screen.text)


async def test_dropping_words_moves_the_prediction_and_they_can_be_put_back(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("errors nb")
        before = verdict(screen)
        await screen.press("delete", "delete", "delete")
        assert set(re.search(r"without (.*?) ─", verdict(screen))[1].split(", ")) == {
            "warm",
            "tender",
            "lovely",
        }
        assert re.search(r"→ \w+ [5-7]\d\.\d%", verdict(screen))
        await screen.press("u")
        assert verdict(screen) == before
        await screen.press("i")
        await screen.type(" dull flat silly stale boring")
        assert re.match(r"─ neg .* was pos", verdict(screen))


async def test_the_prediction_follows_typing(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("predict nb")
        await screen.type("quite dull")
        assert verdict(screen).startswith("─ neg")
        await screen.type(" yet warm and funny")
        assert verdict(screen).startswith("─ pos")
        assert screen.app.screen.call.value("text") == "quite dull yet warm and funny"


async def test_a_stored_threshold_decides_what_is_said_and_explained(reviews, terminal):
    reviews.threshold("nb", label="neg", at=0.0001, save=True)
    row = reviews.errors("nb", predicted="neg", order="least-sure").rows[0]
    why = reviews.explain("nb", document=row["document"]).summary
    assert why["predicted"] == "neg" and why["score"] < 0
    assert why["confidence"] == pytest.approx(row["confidence"]) == pytest.approx(row["p(neg)"])
    async with terminal(reviews) as screen:
        await screen.command("errors nb --predicted neg --order least-sure")
        assert re.search(r"said neg \S+ +by threshold", verdict(screen))
        terms = re.search(r"text (\S+), bias (\S+), absent words (\S+) = score (\S+)", screen.text)
        *added, score = map(float, terms.groups())
        assert sum(added) == pytest.approx(score) and "p(neg)" not in screen.text
        await screen.press("i")
        assert re.match(r"─ neg .* pos .*by threshold", verdict(screen))


async def test_a_confusion_cell_and_filters_narrow_the_list(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("errors nb")
        await screen.press("tab", "left")
        assert "4 of 5 neg (80%) were called neg" in screen.text
        await screen.press("enter")
        assert re.search(r"true neg, said neg +4 of 10", screen.text)
        await screen.press("slash")
        await screen.type("date>=2016")
        await screen.press("enter")
        assert "1/1  document 62" in verdict(screen)
        await screen.press("slash")
        await screen.type(" marked")
        await screen.press("enter", "right", "delete", "asterisk", "enter", "equals_sign")
        assert "No prediction passes" in screen.text
        assert "towards" not in screen.text
        await screen.press("escape")
        assert "1 of 10 wrong" in screen.text


async def test_marking_noting_relabelling_and_retraining(reviews, terminal):
    async with terminal(reviews) as screen:
        await screen.command("suspects nb")
        await screen.press("asterisk", "N")
        await screen.type("[/i] praise")
        await screen.press("enter", "l", "enter")
        assert "now pos  *check  [/i] praise" in verdict(screen)
        await screen.press("R", "enter")
        assert "nb and nb-corrected › comparison" in screen.text
    assert reviews.scores("nb-corrected").summary["correct"] == 10


async def test_knn_shows_its_votes_and_an_imported_run_its_text(reviews, terminal, tmp_path):
    reviews.train("reviews", name="knn", model="knn", k=3, test_last=5)
    (tmp_path / "out.csv").write_text("document,predicted\n62,pos\n")
    reviews.import_predictions("reviews", tmp_path / "out.csv", name="outside")
    async with terminal(reviews) as screen:
        await screen.command("errors knn")
        assert "votes   pos 3" in screen.text
        await screen.command("errors outside")
        assert screen.text.count("Stale and flat") == 2
        await screen.press("equals_sign")
        assert "similarity" in screen.text


async def test_a_key_jumps_to_the_weightiest_passage_of_a_long_text(reviews, load, terminal):
    long = "Nothing to say here. " * 200 + "Yet so very warm and clever. " + "Nothing. " * 200
    load("reviews", [Document(long, "neg")])
    reviews.retrain("nb", name="long")
    async with terminal(reviews) as screen:
        await screen.command("errors long --word nothing")
        assert "warm and clever" not in screen.text
        await screen.press("right_square_bracket")
        assert "Passage 1 of" in screen.text
        assert "very warm" in screen.text or "and clever" in screen.text


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("not bad", {"word": "not bad"}),
        ("<3", {"word": "<3"}),
        ("but sure>90% marked", {"word": "but", "min_confidence": 0.9, "mark": "any"}),
        ("stars=5 and sure < .6", {"where": "stars=5", "max_confidence": 0.6}),
    ],
)
def test_filter_line(line, options):
    assert {name: value for name, value in parse_filter(line).items() if value} == options
