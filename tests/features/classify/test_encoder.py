"""`--model encoder`, on a stand-in for the network."""

import random

import numpy as np
import pytest

import workbench
from tests.reviews import BLAME, PRAISE, THINGS
from tests.stand_in import MEANINGS
from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.features.reopening import look_unasked
from workbench.pretrained.loading import Loader, NotDownloaded
from workbench_analysis.classify.blending import USUAL_SAYS, _folds, best_says

UNSEEN = ["A superb and splendid film", "A dreadful and awful film"]


@pytest.fixture
def encoded(reviews, network):
    reviews.train("reviews", name="e", model="encoder", test_last=5)
    return reviews


def test_it_knows_words_that_no_training_document_had(encoded):
    said = encoded.predict("e", UNSEEN)
    assert [row["predicted"] for row in said.rows] == ["pos", "neg"]
    assert min(row["confidence"] for row in said.rows) > 0.8


def test_it_has_the_split_of_the_other_runs_and_records_the_revision(encoded):
    assert encoded.compare("nb", "e").summary["tested"] == 10
    assert "e5-small-v2@5555555" in encoded.scores("e").summary["pipeline"]


def test_naming_an_encoder_is_enough_and_other_models_refuse_one(reviews, network):
    summary = reviews.train("reviews", name="e", encoder="some/model").summary
    assert summary["model"] == "encoder (model, c=3)"
    with pytest.raises(WorkbenchError, match="svm has no"):
        reviews.train("reviews", name="s", model="svm", encoder="default")
    with pytest.raises(WorkbenchError, match="encoder has no"):
        reviews.train("reviews", name="s", model="encoder", epochs=2)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ngrams": "none", "char_ngrams": "none"},
        {"folds": 3},
        {"drop": ["punctuation"], "stop_words": "words:a warm"},
        {"extra": ["votes"], "stem": True},
    ],
)
def test_every_way_to_a_prediction_agrees(reviews, network, tmp_path, options):
    reviews.train("reviews", name="e", model="encoder", **options)
    for row in reviews.errors("e", show="all").rows[:4]:
        why = reviews.explain("e", document=row["document"])
        assert why.summary["confidence"] == pytest.approx(row["confidence"], abs=1e-4)
        terms = sum(each["contribution"] for each in why.rows) + why.summary["context"]
        assert terms + why.summary["bias"] == pytest.approx(why.summary["score"])
    reviews.export_model("e", tmp_path / "e.model")
    reviews.import_model(tmp_path / "e.model", name="back")
    served = workbench.load_model(tmp_path / "e.model").predict_proba(UNSEEN).max(axis=1)
    for run in ("e", "back"):
        assert [row["confidence"] for row in reviews.predict(run, UNSEEN).rows] == pytest.approx(
            served
        )


def test_words_context_and_bias_add_up_and_are_called_estimates(encoded):
    why = encoded.explain("e", "A superb story, a superb cast, an awful ending", by="word")
    by_word = {row["feature"]: row["contribution"] for row in why.rows}
    total = sum(by_word.values()) + why.summary["context"] + why.summary["bias"]
    assert total == pytest.approx(why.summary["score"])
    assert why.rows[0]["feature"] == "superb"
    assert by_word["awful"] < 0
    assert why.summary["unknown"] == []
    assert any("estimate" in notice for notice in why.notices)


def test_the_nearest_training_documents_are_nearest_in_meaning(encoded):
    assert encoded.nearest("e", "superb, splendid").summary["votes"] == {"pos": 10}
    assert 1 not in [row["document"] for row in encoded.nearest("e", document=1).rows]


def test_it_is_applied_evaluated_tuned_and_trained_again_on_stored_vectors(encoded, network):
    network.read.clear()
    assert encoded.apply("e", "reviews", field="said").summary["changed"] == 63
    assert encoded.tune("e", values="1,10").rows[0]["accuracy"] == 1
    assert encoded.retrain("e", name="again").summary["accuracy"] == 0.9
    assert encoded.feature_matrix("e").summary["columns"] == len(encoded.theta("e").rows)
    assert {row["kind"] for row in encoded.weights("e").rows} <= {"words", "characters"}
    assert not network.read
    encoded.add(
        "new",
        documents=[
            {"text": t, "label": k} for t, k in zip(UNSEEN, ["Positive", "Negative"], strict=True)
        ],
    )
    assert encoded.evaluate("e", "new", name="tested").summary["accuracy"] == 1


def test_its_scores_and_mistakes_need_no_model(encoded, monkeypatch):
    def absent(self, model):
        raise NotDownloaded(model)

    monkeypatch.setattr(Loader, "folder", absent)
    monkeypatch.setattr(Loader, "network", absent)
    with workbench.open(encoded.study.store.path) as elsewhere:
        assert [row["document"] for row in elsewhere.errors("e").rows] == [61]
        assert elsewhere.scores("e").summary["accuracy"] == 0.9
        assert elsewhere.nearest("e", document=61).rows[0]["label"] == "pos"
        with pytest.raises(WorkbenchError, match=f"e5-small-v2@{'5' * 40}"):
            elsewhere.predict("e", "a text")


def test_where_the_encoder_is_blind_the_ngrams_decide(wb, network):
    """The class is the order of two words, which a sum of word vectors cannot see."""
    chance, fillers = random.Random(0), [*PRAISE, *BLAME, *THINGS]
    documents = [
        {"text": f"{' '.join(chance.choices(fillers, k=4))} {pair} {number}", "label": pair[0]}
        for number in range(100)
        for pair in ("man bites", "bites man")
    ]
    wb.add("c", documents=documents)
    assert wb.train("c", name="e", model="encoder").summary["accuracy"] == 1


def test_copies_of_a_text_are_held_out_together():
    """Otherwise the n-grams, which learn a text by heart, would seem never to be wrong."""
    texts = np.tile(np.arange(30), 4)
    vectors = np.random.default_rng(0).normal(size=(30, 20))[texts]
    folds = _folds(texts % 2, vectors, 0)
    assert sorted(np.concatenate(folds)) == list(range(120))
    assert sum(len(set(texts[rows])) for rows in folds) == 30


def test_what_is_dropped_is_hidden_from_the_encoder_too(reviews, network):
    reviews.train("reviews", name="e", encoder=True, stop_words="words:warm superb")
    assert not any("warm" in text for text in network.read)
    with_it, without = reviews.predict("e", ["A Superb, superb film", "A , film"]).rows
    assert with_it["confidence"] == without["confidence"]
    assert reviews.explain("e", "superb awful", by="word").summary["context"] == pytest.approx(
        reviews.explain("e", "awful", by="word").summary["context"]
    )


def test_a_preview_loads_no_model(encoded):
    assert look_unasked(encoded.study, parse_command("explain e --document 61")) is None


def test_each_models_say_follows_its_worth_on_held_out_documents():
    chance = np.random.default_rng(0)
    labels = chance.integers(2, size=4000)
    # These are true log odds, since the two classes' means lie a variance apart.
    telling, noise = chance.normal(2 * labels - 1, 2**0.5), chance.normal(size=4000)
    opinions = np.stack([np.zeros((4000, 2)), np.column_stack([telling, noise])], axis=1)
    assert best_says(opinions, labels) == pytest.approx([1, 0], abs=0.1)
    assert best_says(opinions[:0], labels[:0]) == pytest.approx(USUAL_SAYS)


def test_several_labels_and_a_class_of_one_document(wb, network):
    subjects, chance = {"food": "soup pizza salad", "sport": "goal tennis match"}, random.Random(1)
    documents = [{"text": "bank loan", "label": ["money"]}]
    for number in range(90):
        labels = [["food"], ["sport"], ["food", "sport"]][number % 3]
        words = (chance.choice(subjects[label].split()) for label in labels)
        documents.append({"text": f"{' and '.join(words)} n{number}", "label": labels})
    wb.add("c", documents=documents)
    assert wb.train("c", name="sets", model="encoder").summary["micro_f1"] > 0.95
    assert wb.explain("sets:food", "pasta and football").rows[0]["feature"] == "pasta"
    assert wb.train("c", name="one", model="encoder", first_label=True).summary["accuracy"] > 0.9


def test_suspects_are_judged_by_meaning_when_asked_or_when_the_run_has_an_encoder(wb, network):
    """No word is in two texts, so words alone can say nothing of one that is held out."""
    labelled = [
        (word, label) for words, label in zip(MEANINGS, "abcdef", strict=True) for word in words
    ]
    wrong = {("tennis", "d"): ("tennis", "c")}
    wb.add(
        "c",
        documents=[
            dict(zip(("text", "label"), wrong.get(each, each), strict=True)) for each in labelled
        ],
    )
    wb.train("c", name="words")
    wb.train("c", name="meaning", model="encoder")

    def doubted(run, **options):
        return [str(row["text"]) for row in wb.suspects(run, **options).rows]

    assert doubted("words", encoder="default") == doubted("meaning") == ["tennis"]
    assert doubted("words") != ["tennis"]
