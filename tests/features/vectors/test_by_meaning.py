"""Search and similar documents with --encoder."""

import numpy as np
import pytest

from tests.features.labels.test_labelling_by_meaning import KINDS
from workbench.corpus.encodings import encoder_named, passages_of
from workbench.pretrained.loading import Loader
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

TEXTS = {
    "food": ["the soup and the bread", "pizza for dinner", "a salad with pasta"],
    "sport": ["the coach and the team", "a late goal", "tennis player"],
}
DIARY = "Rain and wind all day\n" * 24 + "The bank gave a loan\n" * 12 + "Snow came at night\n" * 30


@pytest.fixture
def notes(wb, load, network):
    labelled = [Document(text, label=label) for label, texts in TEXTS.items() for text in texts]
    load("notes", [*labelled, DIARY, "!"])
    return wb


def test_a_search_finds_what_shares_no_word_in_the_shape_of_one_by_words(notes):
    found, by_words = (
        notes.search("notes", "meal", encoder="default"),
        notes.search("notes", "soup"),
    )
    assert [row["label"] for row in found.rows[:3]] == ["food"] * 3
    similarities = [row["similarity"] for row in found]
    assert similarities == sorted(similarities, reverse=True) and len(similarities) == 8
    assert np.mean(similarities) == pytest.approx(0, abs=0.01)
    assert (*by_words.columns, "start", "end") == found.columns
    assert by_words.summary.keys() == found.summary.keys()
    same = notes.search("notes", "The soup and the bread", encoder="default").rows[0]
    assert (same["similarity"], same["shared_terms"]) == (pytest.approx(1, abs=0.01), "bread soup")


def test_a_long_document_is_shown_and_opened_at_its_best_passage(notes):
    row = notes.search("notes", "profit on a loan", encoder="default").rows[0]
    passage = DIARY[row["start"] : row["end"]]
    assert passage.count("bank") == 12 and len(passage) < len(DIARY) / 3
    assert row["text"].startswith("… The bank") and row["shared_terms"] == "loan"
    reading = notes.study.run(row.opens).view
    assert (reading.position, reading.passage_end) == (row["start"], row["end"])


def test_shared_terms_are_whole_words_in_any_script(wb, load, network):
    load("c", ["Soupy BREAD, café and 披萨饼"])
    row = wb.search("c", "soup, bread and CAFÉ 披萨饼", encoder="default").rows[0]
    assert row["shared_terms"].replace(" ", "").startswith("breadcafé披")


def test_where_narrows_the_answers_and_what_is_encoded(notes, network):
    found = notes.similar_documents("notes", 1, where="label=sport", encoder="default")
    assert {row["document"] for row in found} == {4, 5, 6}
    assert sorted(network.read) == sorted([TEXTS["food"][0], *TEXTS["sport"]])
    assert len(notes.search("notes", "meal", where="document=5", encoder="default")) == 1
    assert not notes.similar_documents("notes", 5, where="document=5", encoder="default").rows


def test_similar_documents_need_no_model_once_the_vectors_are_stored(notes, monkeypatch):
    selection = notes.study.select("notes")
    passages_of(notes.study, selection, encoder_named(notes.study, selection, "default"))
    notes.study.cache.clear()
    for name in ("find", "network"):
        monkeypatch.delattr(Loader, name)
    rows = notes.similar_documents("notes", 4, encoder="default").rows
    assert {row["document"] for row in rows[:2]} == {5, 6} and len(rows) == 7


def test_only_new_documents_are_encoded(notes, load, network):
    notes.search("notes", "", encoder="default")
    network.read.clear()
    load("notes", ["tax on shares"])
    assert 9 in [row["document"] for row in notes.search("notes", "money", encoder="default")][:2]
    assert sorted(network.read) == ["money", "tax on shares"]


def test_the_switch_keeps_to_the_encoder_that_has_read_the_corpus(notes):
    by_words = notes.search("notes", "meal", encoder="some/model").actions[-1].call
    assert by_words.value("encoder") is None
    assert notes.study.run(by_words).actions[-1].call.value("encoder") == "some/model"


def test_mistakes_are_refused_before_anything_is_encoded(notes, network):
    with pytest.raises(WorkbenchError, match="no document 99"):
        notes.similar_documents("notes", 99, encoder="default")
    with pytest.raises(WorkbenchError, match="exclude each other"):
        notes.search("notes", "soup", encoder="default", space="any")
    assert not network.read


@pytest.mark.parametrize("layout", [None, "pca"])
def test_on_a_map_each_document_lies_beside_one_of_its_subject(wb, load, network, layout):
    load("c", list(KINDS))
    drawn = wb.map("c", k=3, encoder="default", layout=layout)
    assert (drawn.summary["variance_shown"] is None) == (layout is None)
    places = np.array([(row["x"], row["y"]) for row in drawn])
    kinds = np.array([KINDS[row["text"]] for row in drawn])
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert np.mean(kinds[nearest] == kinds) > 0.95
    assert drawn.actions[0].call(drawn.rows[0]).value("encoder")


@pytest.mark.parametrize("texts", [["soup"], ["soup bread"] * 30, ["soup bread", "rain snow"] * 8])
def test_too_few_different_documents_to_unfold_are_still_mapped(wb, load, network, texts):
    load("c", texts)
    drawn = wb.map("c", encoder="default")
    assert np.isfinite([(row["x"], row["y"]) for row in drawn]).all() and len(drawn) == len(texts)
    with pytest.raises(WorkbenchError, match="map of clusters"):
        wb.map("c", "soup", encoder="default")
