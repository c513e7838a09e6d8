"""The three kinds of classifier, on real models and real sentences."""

import random
from dataclasses import replace

import numpy as np
import pytest
import transformers

import workbench
from tests.reviews import BLAME, PRAISE, THINGS
from workbench.commands.parser import parse_command
from workbench.models.run import Run

SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


@pytest.fixture(scope="module")
def films(english, tmp_path_factory):
    """300 short sentences, with a run of each kind."""
    with workbench.open(tmp_path_factory.mktemp("films") / "store.sqlite") as wb:
        wb.overview("movie-sentences")
        short = "SELECT text, label FROM documents WHERE words BETWEEN 9 AND 11 ORDER BY id"
        rows = random.Random(0).sample([dict(row) for row in wb.sql(short).rows], 300)
        wb.add("films", documents=rows[:260])
        wb.add("few", documents=rows[260:])
        split = {"test": 0.3, "dev": 0.2}
        wb.train("films", name="words", **split)
        wb.train("films", name="encoder", model="encoder", **split)
        wb.train("films", name="fine-tuned", model="fine-tuned", epochs=2, **split)
        wb.import_model(SENTIMENT, name="hub")
        wb.evaluate("hub", "few", name="pretrained")
        yield wb


KINDS = pytest.mark.parametrize("run", ["encoder", "fine-tuned", "pretrained"])


@KINDS
def test_it_is_far_ahead_of_words_on_few_labels(films, run):
    assert films.scores(run).summary["accuracy"] > films.scores("words").summary["accuracy"] + 0.1


@KINDS
def test_a_stored_prediction_is_what_the_run_and_its_file_say(films, run, tmp_path):
    rows = films.errors(run, show="all").rows[:6]
    texts, stored = [str(row["text"]) for row in rows], [row["confidence"] for row in rows]
    films.export_model(run, tmp_path / "m.model")
    served = workbench.load_model(tmp_path / "m.model")
    assert served.predict_proba(texts).max(axis=1) == pytest.approx(stored, abs=2e-3)
    why = films.explain(run, document=rows[0]["document"]).summary
    assert why["confidence"] == pytest.approx(stored[0], abs=2e-3)


@KINDS
def test_dropping_the_top_word_moves_the_score_far_more_than_a_random_one(films, run):
    """The mean over every word in turn is what one at random would do."""
    opened, falls = Run.open(films.study, run), []
    for row in films.errors(run, show="all").rows[::4][:10]:
        reading = opened.read(str(row["text"]))
        shorter = [reading.without([token]) for token in range(len(reading.starts))]
        own = opened.reader().classify(shorter, [{}] * len(shorter))[0][:, reading.why.towards]
        fall = reading.why.score - np.log(own / (1 - own))
        falls.append((fall[reading.contributions.argmax()], fall.mean()))
    by_top, by_chance = np.mean(falls, axis=0)
    assert by_top > 3 * abs(by_chance)


def test_an_imported_classifier_says_what_the_librarys_pipeline_does(films):
    rows = films.errors("pretrained", show="all").rows[:8]
    theirs = transformers.pipeline("text-classification", SENTIMENT)([str(r["text"]) for r in rows])
    assert [row["predicted"] for row in rows] == [each["label"] for each in theirs]
    assert [row["confidence"] for row in rows] == pytest.approx(
        [e["score"] for e in theirs], abs=2e-3
    )


def test_an_imported_classifier_is_applied_and_looks_among_what_tested_it(films):
    assert films.apply("hub", "few", field="said").summary["changed"] == 40
    near = films.nearest("pretrained", "the film is a bore")
    assert len(near.rows) == 10
    assert "those that tested it" in near.notices[0]
    assert films.usage("pretrained", "the").rows
    assert [row["label"] for row in films.weights("hub").rows] == ["NEGATIVE", "POSITIVE"]


def test_an_imported_classifier_of_several_labels_may_give_none(wb, tiny):
    auto, names = transformers.AutoModelForSequenceClassification, {0: "rude", 1: "spam"}
    folder = tiny(auto=auto, id2label=names, problem_type="multi_label_classification")
    model = auto.from_pretrained(folder)
    for run, bias, said in (("all", 50, '["rude","spam"]'), ("none", -50, "(none)")):
        model.classifier.bias.data.fill_(bias)
        model.save_pretrained(folder)
        wb.import_model(folder, name=run)
        assert wb.predict(run, "a text").rows[0]["predicted"].replace(" ", "") == said


def test_fine_tuning_teaches_the_encoder_what_it_could_not_see(wb, tiny):
    """A random encoder's vector hardly shows which of two words comes first."""
    chance, fillers = random.Random(0), [*THINGS, *PRAISE]
    documents = [
        {"text": " ".join([first, *chance.choices(fillers, k=5), last]), "label": first}
        for first, last in [("dog", "man"), ("man", "dog")] * 200
    ]
    wb.add("c", documents=documents)
    alone = {"encoder": str(tiny()), "ngrams": "none", "char_ngrams": "none"}
    frozen = wb.train("c", name="frozen", **alone).summary
    tuned = wb.train("c", name="tuned", model="fine-tuned", learning_rate=0.02, **alone).summary
    assert 1 - tuned["accuracy"] < (1 - frozen["accuracy"]) / 2


def test_fine_tuning_stops_early_reports_and_can_be_cancelled(wb, tiny):
    chance, words = random.Random(0), [*THINGS, *BLAME]
    noise = [
        {"text": " ".join(chance.choices(words, k=6)), "label": "ab"[n % 2]} for n in range(120)
    ]
    wb.add("c", documents=noise)
    line = (
        f"train c --name t --model fine-tuned --encoder {tiny()} --epochs 20 --learning-rate 0.02"
    )
    shares = []

    def watching(stage, done, total):
        if stage.startswith("Fine-tuning"):
            shares.append(done / total)

    summary = replace(wb.study, progress=watching).run(parse_command(line)).summary
    assert shares == sorted(shares)
    assert 0 < shares[-1] < 1
    assert "kept as at 0" in summary["fine_tuning"]

    def cancelling(stage, done, total):
        if stage.startswith("Fine-tuning") and done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replace(wb.study, progress=cancelling).run(parse_command(line.replace("name t", "name u")))
    assert "u" not in [row["name"] for row in wb.models().rows]
