import pytest

from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError


def document(*sentences):
    tagged = [[tuple(piece.split("/")) for piece in sentence.split()] for sentence in sentences]
    return Document(" ".join(word for sentence in tagged for word, _ in sentence), tagged=tagged)


@pytest.fixture
def ducks(wb, load):
    usual = ["the/DT duck/NN swims/VBZ", "they/PRP don't/VBP duck/VB", "the/DT cat/NN swims/VBZ"]
    load("ducks", [document(*usual * 3, "the/DT cat/JJ swims/NNS")])
    wb.tagger("ducks", name="own")
    return wb


def test_the_hmm_on_brown(bundled):
    summary = bundled.tagger_summary("brown-hmm").summary
    assert (summary["tested"], summary["tags"]) == (115_685, 12)
    assert summary["baseline"] == pytest.approx(0.9459, abs=5e-5)
    assert summary["accuracy"] >= 0.970


def test_the_feature_based_tagger_beats_nltks_perceptron_on_brown(bundled):
    assert bundled.tagger_summary("brown-features").summary["accuracy"] > 0.9770


def test_the_hmm_on_browns_full_tags(bundled):
    result = bundled.tagger("brown", name="full", tags="full", replace=True)
    assert result.summary["accuracy"] > 0.961
    rows = bundled.tag("full", "“I don’t,” he said").rows
    assert [row["tag"] for row in rows] == ["``", "PPSS", "DO*", ",", "''", "PPS", "VBD"]


def test_disagreements_are_marked(ducks, load):
    ducks.tagger(load("odd", [document("the/DT duck/VB")]), name="odd", test_every=0)
    result = ducks.taggers("the duck", tagger=["own", "odd"])
    assert [row["differs"] for row in result.rows] == [False, True]
    (line,) = result.lead
    assert [line[span.start : span.end] for span in line.spans] == ["duck/NN|VB"]


def test_penn_tags_map_to_universal_ones(ducks):
    ducks.tagger("ducks", name="few", tags="universal")
    assert [row["tag"] for row in ducks.tag("few", "the duck swims").rows] == [
        "DET",
        "NOUN",
        "VERB",
    ]


def test_mistakes_are_browsed_by_confusion_pair(ducks):
    pairs = ducks.tag_confusions("own").rows
    assert [(row["true"], row["predicted"]) for row in pairs] == [("JJ", "NN"), ("NNS", "VBZ")]
    (mistake,) = ducks.study.run(pairs[0].opens).rows
    assert (mistake["left"], mistake["word"], mistake["right"]) == ("the", "cat", "swims")
    assert mistake.detail() == ["the/DT cat/JJ→NN swims/NNS→VBZ"]
    assert len(ducks.study.run(mistake.opens).rows) == 4


def test_a_tagged_corpus_is_searchable(ducks, load):
    ducks.tag_corpus("own", load("new", ["they don't duck", "", "the duck swims"]))
    assert [row["left"] for row in ducks.kwic("new", "duck<VB>").rows] == ["they don't"]
    assert [row["match"] for row in ducks.kwic("new", "<DT> <NN>").rows] == ["the duck"]


@pytest.mark.parametrize(
    ("mistake", "remedy"),
    [
        (lambda wb: wb.tagger("plain", name="t"), "no tags"),
        (lambda wb: wb.tag_corpus("own", "ducks"), "replace=True"),
        (lambda wb: wb.tag_corpus("own", "brown", replace=True), "keeps the tags"),
        (lambda wb: wb.tag_errors("own", true="NNN"), "Did you mean"),
    ],
)
def test_mistakes_get_a_remedy(ducks, load, mistake, remedy):
    load("plain", ["no tags here"])
    with pytest.raises(WorkbenchError, match=remedy):
        mistake(ducks)


def test_an_unknown_tagger_names_the_built_in_ones(wb):
    with pytest.raises(WorkbenchError) as raised:
        wb.tag("nosuch", "a sentence")
    assert "brown-hmm" in raised.value.hint


def test_a_sentence_alone_is_tagged_as_a_corpus_is(wb):
    result = wb.tag("She left the roses")
    assert [(row["tag"], row["pos"], row["lemma"]) for row in result.rows] == [
        ("PRP", "PRON", "she"),
        ("VBD", "VERB", "leave"),
        ("DT", "DET", "the"),
        ("NNS", "NOUN", "rose"),
    ]
    assert not wb.tag("built-in", "").rows
    assert result.call.value("tagger") == "built-in"
