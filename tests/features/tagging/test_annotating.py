"""`annotate`, with a stand-in for spaCy, and layers that grow with their corpus."""

import sys
from dataclasses import replace

import pytest

from tests.features.tagging import spacy_stand_in
from workbench.commands.parser import parse_command
from workbench.corpus import pipelines as reading
from workbench.corpus.layers import layered_chunks
from workbench.pretrained import pipelines
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError


@pytest.fixture
def nlp(monkeypatch):
    pipeline = spacy_stand_in.Pipeline()
    monkeypatch.setitem(sys.modules, "spacy", spacy_stand_in.module_with(pipeline))
    monkeypatch.setattr(pipelines, "installed_pipelines", lambda: ["en_one", "en_two"])
    monkeypatch.setattr(pipelines, "_agreed_folders", set())
    pipelines._opened.cache_clear()
    yield pipeline
    pipelines._opened.cache_clear()


@pytest.fixture
def rows(wb, write):
    """Makes the corpus `c` follow a table of these texts, by their ids."""

    def rows(**texts):
        lines = "".join(f"{key},{text}\n" for key, text in texts.items())
        path = write("rows.csv", f"review_id,text\n{lines}")
        return wb.add("c", path, replace=True, language="en")

    return rows


def column(wb, layer):
    stream = layered_chunks(wb.study.select("c"), [layer], case=True).read(0)
    return [stream.layers[layer].names[at] for at in stream.layers[layer].ids]


def hits(wb, query):
    return [row["match"] for row in wb.kwic("c", query).rows]


def test_every_tag_opens_the_lines_that_it_counted(wb, load, nlp):
    load("c", ['Ann saw his $5 dog (a "pug"). It barks!'])
    for options, layers in ({}, "pos tag"), ({"spacy": "en_one"}, "pos tag dep ent"):
        result = wb.annotate("c", **options)
        assert result.summary["annotated"] == result.summary["tokens"] == 16
        assert list(dict.fromkeys(row["layer"] for row in result.rows)) == layers.split()
        for row in result.rows:
            assert wb.study.run(row.opens).summary["hits"] == row["count"]
        assert wb.annotate("c", **options).summary["annotated"] == 0


def test_a_pipelines_tokens_are_aligned_with_ours(wb, load, nlp):
    load("c", ["Ann's sea-dogs\nsaw fish;birds. Bob swims."])
    wb.annotate("c", spacy="en_one")
    assert nlp.texts == ["Ann 's sea - dogs saw fish ; birds . Bob swims ."]
    assert column(wb, "head") == ["3", "2", "1", "0", "-1", "-2", "-3", "-4", "1", "0", "-1"]
    assert column(wb, "lemma")[:4] == ["ANN", "'S", "sea-dog", "see"]
    assert hits(wb, '[ent="PERSON" & dep="nsubj"]') == ["Ann", "Bob"]
    assert hits(wb, '[ent=".+"]') == ["Ann", "Bob"] and not wb.kwic("c", '[ent=".+"]').notices
    assert hits(wb, '[lemma="fish"]') == ["fish"]


def test_an_interrupted_run_carries_on_within_a_long_text(wb, load, nlp, monkeypatch):
    monkeypatch.setattr(reading, "TOKENS_IN_A_COMMIT", 400)
    load("c", ["Ann saw fish. " * 500, "", "Bob swims."])

    def cancel(stage, done, total):
        if done >= 1000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        replace(wb.study, progress=cancel).run(parse_command("annotate c --spacy en_one"))
    part = wb.kwic("c", '[pos="VERB"]')
    assert (part.summary["hits"], part.summary["per_million"]) == (250, 250_000)
    assert "1,003 tokens in 2 of 3 documents" in part.notices[0] and "en_one" in part.notices[0]
    assert wb.annotate("c", spacy="en_one").summary["annotated"] == 1003
    assert len(hits(wb, '[dep="ROOT"]')) == 501 and " ".join(nlp.texts).count("saw") == 500


def test_only_new_and_edited_text_goes_to_the_pipeline(wb, rows, nlp):
    rows(a="Ann saw fish", b="Bob swims", c="Zebedee barks")
    wb.annotate("c", spacy="en_one")
    nlp.texts.clear()
    rows(a="Ann saw fish", b="Bill swims", d="Dan barks")
    assert nlp.texts == ["Bill swims", "Dan barks"]
    assert hits(wb, '[ent="PERSON"] [lemma="swim|bark|see"]') == [
        "Ann saw",
        "Bill swims",
        "Dan barks",
    ]
    assert b"zebedee" not in wb.study.store.path.read_bytes().lower()


def test_without_spacy_new_text_is_left_out_and_said_to_be(wb, rows, nlp, monkeypatch):
    rows(a="Ann saw fish")
    wb.annotate("c", spacy="en_one")
    monkeypatch.setitem(sys.modules, "spacy", None)
    assert any("needs spaCy" in n for n in rows(a="Ann saw fish", b="Bob swims").notices)
    for query in '[pos="VERB"]', '[dep="ROOT"]', '[ent="PERSON"]':
        found = wb.kwic("c", query)
        assert found.summary["per_million"] == pytest.approx(1e6 / 3)
        assert "2 tokens in 1 of 2 documents" in found.notices[0]
    assert hits(wb, '[lemma="swim"]') == ["swims"]
    with pytest.raises(WorkbenchError, match=r"text-workbench\[spacy\]"):
        wb.annotate("c", spacy="en_one")


@pytest.mark.parametrize("agrees", [False, True])
def test_a_folder_that_a_store_names_is_loaded_only_by_agreement(wb, rows, nlp, write, agrees):
    rows(a="Ann saw fish")
    folder = write("mine/config.cfg", "").parent
    wb.annotate("c", spacy=str(folder))
    pipelines._agreed_folders.clear()
    pipelines._opened.cache_clear()
    nlp.loads.clear()
    assert any("only if you name it" in n for n in rows(a="Ann saw fish", b="Bob swims").notices)
    assert hits(wb, '[pos="VERB"]') == ["saw"] and not nlp.loads
    replace(wb.study, ask=lambda _: agrees).run(parse_command("annotate c"))
    assert nlp.loads == [str(folder)] * agrees


def test_two_pipelines_are_not_mixed(wb, load, nlp):
    load("c", ["Ann saw fish."])
    wb.annotate("c", spacy="en_one")
    with pytest.raises(WorkbenchError, match="would be mixed"):
        wb.annotate("c", spacy="en_two")
    assert wb.annotate("c", spacy="en_two", replace=True).summary["dep_from"] == "en_two"
    assert wb.annotate("c", replace=True).summary["tag_from"] == "built-in tagger"
    with pytest.raises(WorkbenchError, match="has no dependencies"):
        hits(wb, '[dep="ROOT"]')


def test_a_corpus_keeps_the_tags_that_it_came_with(wb, load, nlp):
    load("c", [Document("Bob swims", tagged=[[("Bob", "NP"), ("swims", "VBZ")]]), "Dan barks"])
    assert "keeps the values that it had for tag" in wb.annotate("c", spacy="en_one").notices[0]
    assert column(wb, "tag") == ["NP", "VBZ", "", ""]
    assert column(wb, "dep") == ["nsubj", "ROOT"] * 2


@pytest.mark.parametrize(
    ("name", "language", "message"),
    [("os", "en", "You have: en_one, en_two"), ("en_one", "de", "is for German")],
)
def test_a_wrong_pipeline_changes_nothing(wb, load, nlp, name, language, message):
    load("c", [Document("Bob", tagged=[[("Bob", "NP")]])])
    nlp.lang = language
    with pytest.raises(WorkbenchError, match=message):
        wb.annotate("c", spacy=name, replace=True)
    assert column(wb, "tag") == ["NP"] and "os" not in nlp.loads


def test_a_users_tagger_tags_later_text(wb, load, rows):
    load("known", [Document("good dog", tagged=[[("good", "A"), ("dog", "N")]])])
    wb.tagger("known", name="t", test_every=0)
    rows(a="good dog")
    wb.tag_corpus("t", "c")
    rows(a="good dog", b="dog good")
    assert column(wb, "tag") == ["A", "N", "N", "A"]
    assert wb.tag_corpus("t", "c").summary["tagged"] == 0

    wb.forget("t", yes=True)
    assert any("has been removed" in n for n in rows(a="good dog", b="dog").notices)
    assert column(wb, "tag") == ["A", "N", ""]
