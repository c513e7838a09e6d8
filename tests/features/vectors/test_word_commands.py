"""Building, asking, scoring and exchanging word vectors, through a real store."""

import gzip
import math
import subprocess
import sys

import numpy as np
import pytest

from workbench.commands.call import Call
from workbench.features.vectors.embedding import embed, words_left
from workbench_data.errors import WorkbenchError

TOY = ["the cat drinks milk", "the dog drinks water", "The cat chases the dog"]
ROYAL = "man 1 0 0\nwoman 1 1 0\nking 1 0 2\nqueen 1 1 2\nApple 0.1 -1 0\nvoid 0 0 0\n"


@pytest.fixture
def toy(wb, load):
    load("toy", TOY, "whitespace")
    return wb.embed("toy", name="toy", preset="textbook", window=2, min_count=2, boundaries=True)


@pytest.fixture
def royal(wb, tmp_path):
    (tmp_path / "royal.txt").write_text(ROYAL)
    wb.import_vectors(tmp_path / "royal.txt", name="royal")


@pytest.fixture(scope="module")
def novels(common_store):
    common_store.embed("austen", name="wide", min_count=60, dims=50)
    common_store.embed("austen", name="narrow", min_count=60, dims=50, window=1)
    return common_store


def table(result):
    return [list(row.values()) for row in result.rows]


def test_each_stage_of_a_toy_file_is_as_worked_by_hand(wb, toy):
    counts = wb.vectors("toy", stage="counts")
    assert counts.columns[1:] == ("the", "cat", "dog", "drinks", "<s>", "</s>")
    assert table(counts) == [
        ["the", 0, 3, 2, 2, 3, 1],
        ["cat", 3, 0, 0, 1, 2, 0],
        ["dog", 2, 0, 0, 1, 1, 1],
        ["drinks", 2, 1, 1, 0, 0, 2],
    ]
    assert toy.summary["pairs"] == 28
    ppmi = wb.vectors("toy", stage="ppmi").rows[1]
    assert ppmi["the"] == pytest.approx(math.log2((3 / 6) / (7 / 28)))
    assert ppmi["dog"] == 0
    first = wb.contexts("toy", "Cat").rows[0]
    assert first == pytest.approx({"context": "the", "count": 3, "expected": 1.5, "ppmi": 1})
    assert "log2(0.5 / 0.25)) = 1.0000" in first.detail()[0]


def test_more_dimensions_than_words_keeps_the_geometry_of_ppmi(wb, toy):
    assert toy.summary["dims"] == 4
    assert "rank 4" in toy.notices[0]
    final, ppmi = (
        np.array([row[1:] for row in table(wb.vectors("toy", stage=stage))])
        for stage in ("final", "ppmi")
    )
    assert final @ final.T == pytest.approx(ppmi @ ppmi.T, abs=1e-5)


def test_a_changed_corpus_keeps_its_space_but_not_its_counts(wb, load, toy):
    before = table(wb.similar("toy", "cat"))
    load("toy", ["the cat sleeps"])
    assert table(wb.similar("toy", "cat")) == before
    assert "changed" in wb.similar("toy", "cat").notices[0]
    with pytest.raises(WorkbenchError, match="refresh"):
        wb.vectors("toy", stage="counts")


@pytest.mark.parametrize(
    ("word", "complaint"),
    [("milk", "once, under the threshold of 2"), ("drnks", "does not occur.*spellings: drinks")],
)
def test_an_unknown_word_is_explained(wb, toy, word, complaint):
    with pytest.raises(WorkbenchError, match=complaint):
        wb.similar("toy", word)


def test_a_stop_word_that_was_left_out_is_explained(wb, toy):
    wb.embed("toy", name="content", stop_words=False)
    with pytest.raises(WorkbenchError, match="stop word"):
        wb.similar("content", "the")


@pytest.mark.parametrize(
    ("texts", "options", "complaint"),
    [
        (["a b"], {"min_count": 9}, "No word occurs 9"),
        (["a", "b"], {}, "share a window"),
        (["a a a"], {}, "Every weight is zero"),
        ([". ,"], {"punctuation": False}, "no words"),
    ],
)
def test_too_little_text_is_explained(wb, load, texts, options, complaint):
    with pytest.raises(WorkbenchError, match=complaint):
        wb.embed(load("tiny", texts), name="tiny", **options)


def test_a_name_in_use_is_refused(wb, toy):
    with pytest.raises(WorkbenchError, match="replace=True"):
        wb.embed("toy", name="toy")


def test_thresholds_are_counted_before_anything_runs(wb, toy):
    assert table(wb.thresholds("toy")) == [[1, 7, 1], [2, 4, 10 / 13], [3, 1, 4 / 13]]
    assert "leaves 4 of 7" in words_left(wb.study, Call(embed, corpus="toy", min_count=2))


def test_similar_words_come_with_their_reason(novels):
    nearest = novels.similar("wide", "Mother").rows[:3]
    assert "father" in [row["word"] for row in nearest]
    shared = novels.shared_contexts("wide", "mother", nearest[0]["word"])
    assert nearest[0]["shared_contexts"].split() == [row["context"] for row in shared.rows[:6]]
    assert nearest[0]["similarity"] == shared.summary["similarity"]
    own = {row["context"]: row["ppmi"] for row in novels.contexts("wide", "mother").rows}
    assert all(row["ppmi"] == own[row["context"]] for row in shared.rows)


def test_two_spaces_side_by_side(novels):
    rows = novels.similar("wide", "walk", beside="narrow").rows[:10]
    for space, column in (("wide", "word"), ("narrow", "other_word")):
        alone = novels.similar(space, "walk").rows[:10]
        assert [row[column] for row in rows] == [row["word"] for row in alone]


def test_a_map_labels_a_word_and_its_neighbours(novels):
    plot = novels.map("wide", "walk", points=7).plot
    nearest = [row["word"] for row in novels.similar("wide", "walk").rows[:7]]
    assert [series.labels for series in plot.series] == [["walk", *nearest]]


def test_every_key_and_row_leads_somewhere(novels):
    for result in (
        novels.similar("wide"),
        novels.similar("wide", "walk"),
        novels.analogy("wide", "he", "his", "she"),
        novels.vectors("wide", stage="counts"),
        novels.cluster("wide", k=4),
        novels.map("wide", k=4),
    ):
        row = result.rows[0]
        keys = [key.call if isinstance(key.call, Call) else key.call(row) for key in result.actions]
        assert all(novels.study.run(call).rows for call in [row.opens, *keys] if not call.missing)


def test_asking_a_stored_space_imports_no_heavy_library(novels):
    script = (
        f"import sys, workbench; wb = workbench.open({str(novels.study.store.path)!r});"
        "wb.similar('wide', 'walk').rows[0]; wb.analogy('wide', 'he', 'his', 'she').rows[0];"
        "print(sorted({'scipy', 'nltk', 'sklearn', 'polars'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


@pytest.mark.parametrize("method", ["3cosadd", "3cosmul"])
def test_an_analogy_leaves_out_its_own_words(wb, royal, method):
    answers = [
        row["word"] for row in wb.analogy("royal", "man", "King", "woman", method=method).rows
    ]
    assert answers[0] == "queen"
    assert sorted(answers) == ["Apple", "queen", "void"]


@pytest.mark.parametrize(
    "typed",
    [
        ["king", "-", "man", "+", "woman"],
        ["King-man+woman"],
        ["woman + king −man"],
        ["-man +king +woman"],
    ],
)
def test_a_sum_is_understood_however_it_is_spaced(wb, royal, typed):
    answers = wb.similar("royal", *typed).rows
    asked = wb.analogy("royal", "man", "king", "woman").rows
    assert [row["word"] for row in answers] == ["queen", "void", "Apple"]
    assert answers[0]["similarity"] == pytest.approx(asked[0]["similarity"])
    assert wb.analogy("royal", *typed).rows[0]["word"] == "queen"
    assert wb.similar("royal", *typed, beside="royal").rows[0]["other_word"] == "queen"


def test_a_sum_of_any_length_adds_unit_vectors(wb, royal):
    woman, king, queen = (
        np.array(v) / np.linalg.norm(v) for v in ([1, 1, 0], [1, 0, 2], [1, 1, 2])
    )
    best = wb.similar("royal", word="woman + king").rows[0]
    expected = queen @ (woman + king) / np.linalg.norm(woman + king)
    assert (best["word"], best["similarity"]) == ("queen", pytest.approx(expected))


def test_hyphenated_words_stay_words(wb, write):
    lines = "son-in-law 1 0\nson 1 1\nin 0 1\nlaw 2 1\nc++ 1 2\n- 3 1\n"
    wb.import_vectors(write("kin.txt", lines), name="kin")
    for word in ("son-in-law", "c++", "-", "son-in-law - son + c++"):
        assert wb.similar("kin", word).summary["word"] == word
    assert wb.similar("kin", "son-in-law-son+law").summary["word"] == "son-in-law - son + law"
    for typed in ("in-law", "in-law + son"):
        with pytest.raises(WorkbenchError, match=r"no vector for 'in-law'.*spaces around"):
            wb.similar("kin", typed)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("king -", "must follow"),
        ("king man + woman", "between each word"),
        ("king + - man", "between each word"),
        ("king - King", "comes to nothing"),
        ("king - mann", "Near spellings: man"),
    ],
)
def test_a_faulty_sum_is_explained(wb, royal, typed, cause):
    with pytest.raises(WorkbenchError, match=cause):
        wb.similar("royal", typed)


def test_a_vector_of_zeros_is_like_nothing(wb, royal):
    assert {"word": "void", "similarity": 0} in list(wb.similar("royal", "Apple").rows)
    with pytest.raises(WorkbenchError, match="all zeros"):
        wb.similar("royal", "void")


def test_scoring_pairs_reports_coverage(wb, royal, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text("king\tqueen\t9\nman\twoman\t2\nman\tApple\t5\nman\tpear\t1\n")
    result = wb.evaluate_space("royal", path)
    assert result.summary["spearman"] == pytest.approx(0.5)
    assert (result.summary["covered"], result.summary["coverage"]) == (3, 0.75)
    assert result.rows[-1]["similarity"] is None
    path.write_text("pear plum 3\n")
    with pytest.raises(WorkbenchError, match="any pair"):
        wb.evaluate_space("royal", path)


def test_scoring_analogies_by_section(wb, royal, tmp_path):
    path = tmp_path / "questions.txt"
    path.write_text(": a\nman king woman queen\nman king woman Apple\n: b\nman king boy prince\n")
    result = wb.evaluate_space("royal", path)
    assert table(result) == [["a", 0.5, 1, 2, 2, 1], ["b", None, 0, 0, 1, 0]]
    assert [row["correct"] for row in wb.study.run(result.rows[0].opens).rows] == [True, False]
    assert wb.study.run(result.rows[1].opens).rows[0]["answer"] is None


@pytest.mark.parametrize("name", ["out.txt", "out.vecs"])
def test_exported_vectors_import_unchanged(wb, toy, tmp_path, name):
    wb.export_vectors("toy", tmp_path / name)
    wb.import_vectors(tmp_path / name, name="copy")
    assert wb.vectors("copy").rows == wb.vectors("toy").rows


def test_a_stage_exports_with_its_labels_and_dims(wb, toy, tmp_path):
    wb.export_vectors("toy", tmp_path / "toy.window2.vecs", stage="counts")
    assert np.loadtxt(tmp_path / "toy.window2.vecs")[1].tolist() == [3, 0, 0, 1, 2, 0]
    assert (tmp_path / "toy.window2.labels").read_text() == "the\ncat\ndog\ndrinks\n"
    assert (tmp_path / "toy.window2.dims").read_text().split()[3:] == ["drinks", "<s>", "</s>"]


def test_export_writes_nothing_if_one_of_its_files_exists(wb, toy, tmp_path):
    (tmp_path / "out.labels").write_text("mine")
    with pytest.raises(WorkbenchError, match="overwrite=True"):
        wb.export_vectors("toy", tmp_path / "out.vecs")
    assert [path.read_text() for path in tmp_path.glob("*out.*")] == ["mine"]


def test_importing_compressed_binary_and_mislabelled_files(wb, tmp_path):
    (tmp_path / "royal.txt.gz").write_bytes(gzip.compress(ROYAL.encode()))
    assert wb.import_vectors(tmp_path / "royal.txt.gz", name="a", top=2).summary["words"] == 2
    (tmp_path / "model.bin").write_bytes(b"1 2\nword \xff\xfe\x80\x3f\x00\x00\x80\x3f")
    assert wb.import_vectors(tmp_path / "model.bin", name="b").summary["words"] == 1
    (tmp_path / "rows.vecs").write_text("1 2\n3 4\n")
    (tmp_path / "rows.labels").write_text("one\n")
    with pytest.raises(WorkbenchError, match="2 vectors but 1 labels"):
        wb.import_vectors(tmp_path / "rows.vecs", name="c")


def test_gensim_loads_our_file_and_agrees_with_our_answers(novels, tmp_path):
    gensim = pytest.importorskip("gensim")
    from gensim.test.utils import datapath

    novels.export_vectors("wide", tmp_path / "wide.txt")
    peer = gensim.models.KeyedVectors.load_word2vec_format(tmp_path / "wide.txt")
    for ours, theirs in (
        (novels.similar("wide", "walk"), peer.most_similar("walk")),
        (novels.analogy("wide", "he", "his", "she"), peer.most_similar(["his", "she"], ["he"])),
    ):
        assert {r["word"]: r["similarity"] for r in ours.rows[:10]} == pytest.approx(
            dict(theirs), abs=1e-5
        )
    pairs, questions = datapath("simlex999.txt"), datapath("questions-words.txt")
    assert novels.evaluate_space("wide", pairs).summary["spearman"] == pytest.approx(
        peer.evaluate_word_pairs(pairs)[1].statistic, abs=1e-4
    )
    assert novels.evaluate_space("wide", questions).summary["accuracy"] == pytest.approx(
        peer.evaluate_word_analogies(questions)[0]
    )
    assert novels.import_vectors(datapath("test_glove.txt"), name="glove").summary["dims"] == 50
