"""Document vectors, search and clusters, through a real store."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from workbench_analysis.vectors import documents
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

TEXTS = {
    "pets": ["cat dog cat fur", "dog fur paws", "cat paws fur fur"],
    "food": ["soup bread salt", "bread butter salt salt", "soup butter"],
}


@pytest.fixture
def notes(wb, load):
    labelled = [Document(text, label=label) for label, texts in TEXTS.items() for text in texts]
    load("notes", [*labelled, "!"])
    return [row["document"] for row in wb.documents("notes").rows]


def matrix(result):
    return np.array([list(row.values())[1:] for row in result.rows])


def test_textbook_tfidf_by_hand(wb, load):
    load("toy", ["a a b", "b c", "b c rare", "b"])
    built = wb.embed_documents("toy", name="toy", preset="textbook", min_count=2)
    weights = wb.vectors("toy", stage="tfidf")
    assert weights.columns[1:] == ("b", "a", "c")
    assert matrix(weights).tolist() == [[0, 4, 0], [0, 0, 1], [0, 0, 1], [0, 0, 0]]
    assert "tf·log2(N/df)" in built.definition
    assert "zeros: 1" in built.notices[0]


def test_the_scikit_learn_preset_is_its_vectorizer(wb, notes, monkeypatch):
    monkeypatch.setattr(documents, "BATCH_TOKENS", 5)
    wb.embed_documents("notes", name="notes", preset="scikit-learn", punctuation=False)
    ours = wb.vectors("notes", columns=0)
    peer = TfidfVectorizer(vocabulary=ours.columns[1:])
    expected = peer.fit_transform([*TEXTS["pets"], *TEXTS["food"], "!"]).toarray()
    assert matrix(ours) == pytest.approx(expected, abs=1e-6)


def test_similar_documents_leave_out_the_document_and_the_unrelated(wb, notes):
    rows = wb.similar_documents("notes", notes[0]).rows
    assert [(row["document"], row["shared_terms"]) for row in rows] == [
        (notes[2], "cat fur"),
        (notes[1], "dog fur"),
    ]
    assert not wb.similar_documents("notes", notes[-1]).rows
    assert not wb.similar_documents("notes", notes[0], where="label=food").rows
    for missing in (-1, 99, 10**17):
        with pytest.raises(WorkbenchError, match="no document"):
            wb.similar_documents("notes", missing)


@pytest.mark.parametrize("dims", [None, 4, 100])
def test_a_documents_own_text_finds_it(wb, notes, dims):
    wb.embed_documents("notes", name="notes", dims=dims)
    best = wb.search("notes", "Soup BUTTER", space="notes").rows[0]
    assert (best["document"], best["similarity"]) == (notes[5], pytest.approx(1))
    assert not wb.search("notes", "zebra", space="notes").rows


def test_search_marks_its_terms_and_names_those_it_ignores(wb, notes):
    result = wb.search("notes", "[butter] zebra!")
    assert result.summary["ignored"] == ["zebra"]
    (text,) = result.rows[0].detail()
    assert [text[span.start : span.end] for span in text.spans] == ["butter"]
    assert wb.study.run(result.rows[0].opens).summary["hits"] == 1


def test_search_sees_documents_added_since_the_last_one(wb, load, notes):
    assert not wb.search("notes", "zebra").rows
    load("notes", ["a zebra"])
    assert wb.search("notes", "zebra").rows[0]["text"] == "a zebra"


def test_spaces_of_words_and_of_documents_are_not_confused(wb, notes):
    wb.embed_documents("notes", name="documents")
    wb.embed("notes", name="words")
    with pytest.raises(WorkbenchError, match="holds documents"):
        wb.analogy("documents", "cat", "dog", "fur")
    with pytest.raises(WorkbenchError, match="does not hold the documents"):
        wb.search("notes", "cat", space="words")
    with pytest.raises(WorkbenchError, match="no ppmi stage"):
        wb.vectors("documents", stage="ppmi")


@pytest.mark.parametrize("source", ["notes", "stored"])
def test_clusters_show_their_terms_and_labels(wb, notes, source):
    wb.embed_documents("notes", name="stored")
    result = wb.cluster(source, k=2, top=6)
    found = {next(iter(row["labels"])): row for row in result.rows}
    assert result.summary["purity"] == 1
    assert set(found["pets"]["terms"]) == {"cat", "dog", "fur", "paws"}
    assert "food 100%" in found["food"].detail()[0]
    members = wb.study.run(found["food"].opens).rows
    assert sorted(row["document"] for row in members) == notes[3:6]
    assert [row["distance"] for row in members] == sorted(row["distance"] for row in members)
    left, right = wb.map(source, k=2, top=6).plot.series
    assert max(left.x) < min(right.x) or max(right.x) < min(left.x)


def test_clustering_imported_points_from_the_first_k(wb, tmp_path):
    (tmp_path / "line.vecs").write_text("0\n0\n9\n11\n10\n")
    (tmp_path / "line.labels").write_text("a\nb\nc\nd\ne\n")
    wb.import_vectors(tmp_path / "line.vecs", name="line")
    result = wb.cluster("line", k=2, start="first")
    assert [list(row.values()) for row in result.rows] == [
        [0, 3, ["e", "c", "d"]],
        [1, 2, ["a", "b"]],
    ]
    assert result.summary["inertia"] == 2
    stopped = wb.cluster("line", k=2, start="first", max_iter=1)
    assert [row["size"] for row in stopped.rows] == [5, 0]
    assert "max_iter=" in stopped.notices[0]
    assert len(wb.map("line", k=2, start="first", max_iter=1).rows) == 5
    with pytest.raises(WorkbenchError, match="6 clusters of 5"):
        wb.cluster("line", k=6)
    with pytest.raises(WorkbenchError, match="no cluster 2"):
        wb.cluster_members("line", 2, k=2)
