"""Each lab runs whole on bundled corpora; on the real files its steps give independent figures."""

import re

import numpy as np
import pytest

from workbench import WorkbenchError
from workbench.scripts.lab_list import LABS
from workbench.scripts.parser import STEP_TITLE, parse_script

pytestmark = pytest.mark.usefixtures("copied_corpora")


def of(result, command):
    """The steps of a lab's result that ran one command."""
    return [row for row in result.rows if row["command"].split()[0] == command]


def figures(result, command, name):
    return [row["summary"][name] for row in of(result, command)]


def reported(wb, name, folder, plots):
    result = wb.lab(name, report=folder / "report.md")
    assert result.summary["ok"], result.notices
    report = (folder / "report.md").read_text()
    assert report.count("```sh") == len(result.rows)
    images = re.findall(r"!\[.*\]\((.*)\)", report)
    assert len(images) >= plots and all((folder / image).is_file() for image in images)
    return result


@pytest.fixture
def steps(wb, shared):
    """Runs those steps of a lab whose commands match a pattern."""

    def steps(name, pattern, **materials):
        listed = wb.lab(name, list=True, **materials).rows
        return [wb.study.run(row.opens) for row in listed if re.match(pattern, row["command"])]

    return steps


def test_tweet_geolocation(bundled, tmp_path):
    result = reported(bundled, "tweet-geolocation", tmp_path, plots=2)
    assert figures(result, "sweep", "scored_on") == ["dev", "dev"]
    for swept, trained in zip(of(result, "sweep"), of(result, "train"), strict=True):
        assert f"={swept['summary']['best']:g})" in trained["summary"]["model"]
    assert of(result, "segment")[0]["rows"][1]["words"] == "new records"
    assert [len(row["rows"]) for row in of(result, "weights")[:2]] == [40, 40]


def test_movie_sentiment(bundled, tmp_path):
    result = reported(bundled, "movie-sentiment", tmp_path, plots=2)
    assert figures(result, "train", "correct") == [529, 533]
    smoothing, within, _ = (row["rows"] for row in of(result, "sweep"))
    bests = [(row["correct"], row["alpha"]) for row in smoothing if row["best"]]
    assert (len(smoothing), bests) == (90, [(532, 1.6), (535, 1.6), (520, 0.5)])
    assert [row["correct"] for row in within] == [477, 505, 510, 515]
    assert [len(row["rows"]) for row in of(result, "generate")] == [5, 5, 5]
    assert figures(result, "hmm", "probability") == pytest.approx([0.0036973312])
    assert figures(result, "hmm", "path") == [["hot", "hot", "cold", "cold", "hot"]]


def test_yelp_vectors(bundled, tmp_path):
    result = reported(bundled, "yelp-vectors", tmp_path, plots=0)
    # "the" occurs twice in the third of four sentences, and is in three of them.
    assert of(result, "vectors")[2]["rows"][2]["the"] == pytest.approx(2 * 0.4150375)
    assert len(of(result, "analogy")) == 5
    assert min(figures(result, "train", "accuracy")) > 0.6


def test_austen_collocations(bundled, tmp_path):
    result = reported(bundled, "austen-collocations", tmp_path, plots=1)
    scores = {row["ngram"]: row["score"] for row in of(result, "pairs")[0]["rows"]}
    assert scores["weather vane"] == pytest.approx(4.526546)
    assert of(result, "collocations")[1]["rows"][0]["ngram"] == "Dr Shirley"
    basic, *_, nltk = ([t["token"] for t in row["rows"]] for row in of(result, "tokenize"))
    assert basic == nltk
    emma = of(result, "style")[0]["rows"][0]
    assert (emma["group"], emma["mean_sentence"]) == ("Emma", pytest.approx(21.0, abs=0.15))


def test_the_published_files_of_austen(steps, shared):
    novels = sorted((shared / "open-data/austen").glob("*.txt"))
    wanted = "freq|collocations(?!.*chi).*--min-token-count 10"
    words, pairs, best = steps("austen-collocations", wanted, file=novels)
    assert [each.summary["occurrences"] for each in (words, pairs)] == [853_361, 820_073]
    assert (best.rows[0]["ngram"], round(best.rows[0]["score"], 3)) == ("Dr Shirley", 16.011)


def test_tweet_sentiment(bundled, tmp_path):
    result = reported(bundled, "tweet-sentiment", tmp_path, plots=0)
    assert figures(result, "train", "features")[1:] == [3, 3]
    assert of(result, "pipeline")[0]["rows"][-1]["words"] == "happi tune great model learn"
    theta = [row["theta"] for row in of(result, "theta")[0]["rows"]]
    for row in of(result, "feature-matrix")[1]["rows"]:
        x = row["bias"], row["sum(neg)"], row["sum(pos)"]
        assert np.dot(theta, x) == pytest.approx(row["z"])


def test_geotagged_tweets(wb, shared):
    result = wb.lab("tweet-geolocation", file=shared / "test-data/geotagged-tweets.json")
    assert result.summary["ok"]
    sizes = of(result, "preprocess")[0]["summary"]
    assert [sizes[name] for name in ("documents", "tokens", "types")] == [943, 6946, 4387]
    contest = of(result, "maxmatch")[0]["summary"]
    names = ("hashtags", "disagreements", "reverse_wins", "forward_wins")
    assert [contest[name] for name in names] == [425, 124, 66, 57]
    assert figures(result, "sweep", "accuracy") == figures(result, "train", "dev_accuracy")
    assert figures(result, "parts", "parts") == [{"train": 660, "dev": 141, "test": 142}]
    assert figures(result, "train", "accuracy") == pytest.approx([0.275, 0.279], abs=3 * 0.028)


def test_the_original_sentences_plays_and_ngrams(steps, shared):
    data = shared / "test-data"
    materials = {
        "file": [data / f"user-files/rt-polarity.{label}" for label in ("pos", "neg")],
        "plays": data / "books/t8.shakespeare.txt.gz",
        "ngrams": data / "user-files/google-ngram-excerpt.tsv",
    }
    wanted = "train.*plain|sweep.*across-words|trends|freq"
    plain, across, trends, words, pairs = steps("movie-sentiment", wanted, **materials)
    # scikit-learn too finds one word more in these files than in the bundled edition.
    assert (plain.summary["correct"], plain.summary["features"]) == (529, 17_799)
    # The figures to match were taken with the spaces that pad each line, which loading trims.
    assert [row["correct"] for row in across.rows] == pytest.approx([476, 501, 519, 524], abs=1)
    assert len(trends.rows) == 60
    assert [row["count"] for row in words.rows[:3]] == [27_378, 26_082, 20_717]
    counts = {row["ngram"]: row["count"] for row in pairs.rows[:15]}
    assert (counts["i am"], counts["my lord"]) == (1_855, 1_652)


def test_yelp_reviews(wb, shared):
    result = wb.lab("yelp-vectors", file=shared / "test-data/yelp/reviews.jsonl.gz")
    assert result.summary["ok"], result.notices
    assert figures(result, "embed", "words")[1:] == [548, 548]
    assert figures(result, "embed", "pairs")[1:] == [2_442_528, 12_038_120]
    assert figures(result, "cluster", "inertia")[1] == pytest.approx(38_597.96, abs=0.01)
    assert figures(result, "train", "tested") == [282] * 4
    assert figures(result, "train", "correct")[:2] == [200, 218]
    assert figures(result, "train", "accuracy")[3] == pytest.approx(0.926, abs=6e-4)


def test_christie(steps, shared):
    books = [shared / f"test-data/books/{number}-0.txt" for number in (863, 65238)]
    (style,) = steps("austen-collocations", "style", books=books)
    measured = sorted((row["types"], 100 * row["list_rate"]) for row in style.rows)
    # How much front matter is kept moves both a little.
    assert [types for types, _ in measured] == pytest.approx([4987, 5240], abs=5)
    assert [rate for _, rate in measured] == pytest.approx([0.238, 0.350], abs=0.003)


def test_twitter_samples(steps, shared):
    path = shared / "test-data/nltk_data/corpora/twitter_samples.zip"
    sums, faceless = steps("tweet-sentiment", "train.*tweet-frequencies", file=path)
    found = sums.summary["accuracy"], sums.rows[1]["precision"], sums.rows[1]["recall"]
    assert found == pytest.approx((0.994, 0.993, 0.995), abs=6e-4)
    assert faceless.summary["accuracy"] == pytest.approx(0.688, abs=6e-4)


@pytest.fixture
def moods(tmp_path):
    path = tmp_path / "it's $mine.csv"
    rows = (f"a {word} day {n},{word}\n" for n in range(30) for word in ("good", "bad"))
    path.write_text("said,felt\n" + "".join(rows))
    return {"file": path, "text": "said", "label": "felt", "set": "test=5"}


def test_a_lab_leaves_the_users_models_and_earlier_data_alone(wb, load, moods):
    load("own", ["some words here", "other words there"])
    wb.embed_documents("own", name="kept")
    wb.lab("tweet-sentiment", step=2, **moods)
    (corpus,) = {row["name"] for row in wb.corpora().rows} - {"own"}
    wb.train(corpus, name="lab-mood-sparse", model="majority", replace=True)
    with moods["file"].open("a") as file:
        file.write("a fine day,good\n")
    for _ in range(2):
        assert wb.lab("tweet-sentiment", step=2, **moods).summary["run"] == "lab-mood2-sparse"
    assert wb.scores("lab-mood-sparse").summary["model"] == "majority"
    assert sorted(row["documents"] for row in wb.corpora().rows) == [2, 60, 61]


def test_a_failing_step_holds_up_only_those_that_rest_on_it(wb, moods):
    result = wb.lab("tweet-sentiment", **moods | {"set": "test=500"})
    assert result.summary["ok"] is False
    assert result.notices[-1].endswith("changes: test, tweet.")
    assert of(result, "preprocess")[0]["summary"]["documents"] == 60
    assert of(result, "errors")[0]["result"].startswith("Not run")


def test_a_loaded_corpus_and_a_list_of_counts(wb, load, tmp_path):
    load("own", ["Hot tea. Hot tea, now."])
    listed = wb.lab("austen-collocations", corpus="own", list=True)
    assert wb.study.run(of(listed, "freq")[1].opens).rows[0]["ngram"] == "Hot tea"
    (tmp_path / "play.txt").write_text("Thou art the king, and thou art thou.")
    (tmp_path / "counts.txt").write_text("the 900\nand 500\nking 9\nthou 1\nart 40\n")
    files = {"plays": tmp_path / "play.txt", "counts": tmp_path / "counts.txt"}
    (step,) = of(wb.lab("movie-sentiment", list=True, **files), "keywords")
    assert wb.study.run(step.opens).rows[0]["ngram"] == "thou"


@pytest.mark.parametrize("name", LABS)
def test_a_saved_lab_is_the_same_script(wb, name, tmp_path):
    wb.lab(name, save=tmp_path / "saved.sh")
    saved = parse_script((tmp_path / "saved.sh").read_text(), name)
    assert saved == wb.lab(name, list=True).view.script
    assert all({0, STEP_TITLE} <= {note.level for note in step.notes} for step in saved.steps)
    assert saved.title == LABS[name].title
    assert not wb.corpora().rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"file": "missing.csv"}, "not a file"),
        ({"plays": "."}, "no use for `plays`"),
        ({"set": "tset=5"}, "Did you mean 'test'"),
        ({"set": "test"}, "NAME=VALUE"),
        ({"label": "mood"}, "how to read `file`"),
        ({"step": 99}, "only 16 steps"),
    ],
)
def test_mistakes(wb, options, cause):
    with pytest.raises(WorkbenchError, match=cause):
        wb.lab("tweet-sentiment", **options)


async def test_a_lab_is_stepped_through_on_a_file_that_is_picked(wb, terminal, write, monkeypatch):
    monkeypatch.chdir(write("mine.txt", "Hot tea. Hot tea, now.").parent)
    async with terminal(wb, (160, 48)) as screen:
        await screen.command("lab austen-collocations")
        await screen.press("a", "enter")
        await screen.type("mine")
        await screen.press("enter")
        assert "steps, on mine.txt" in screen.text
        screen.app.screen.go_to(8)
        await screen.press("enter", "]")
        assert "step 10 of" in screen.text
        assert "Hot tea" in screen.text
        await screen.press("[")
        assert "step 9 of" in screen.text
