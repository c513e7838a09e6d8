"""Lemmas and parts of speech with no set-up: what is stored, when, and what stays as it was."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest

import workbench
from workbench.commands.parser import parse_command
from workbench.corpus import built_in_tags, chunking, keeping, lemmas
from workbench.corpus.layers import layered_chunks
from workbench.features.reopening import look_unasked
from workbench_analysis.sequence import english
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError
from workbench_storage import vocabulary

TEXTS = ["She left the meeting.", "They were meeting on the left.", "The roses have bloomed."]


def column(wb, layer, where=None, case=False):
    chunks = layered_chunks(wb.study.select("c", where), [layer], case=case)
    layers = (stream.layers[layer] for _, stream in chunks.each())
    return " ".join(each.names[at] for each in layers for at in each.ids)


def reopened(wb):
    return workbench.open(wb.study.store.path)


@pytest.fixture
def tagged_words(monkeypatch):
    """Every token that the shipped tagger is given."""
    words, tag = [], english.tag_english

    def noting(stream, progress):
        words.extend(stream.tokens(0, len(stream)))
        return tag(stream, progress)

    monkeypatch.setattr(english, "tag_english", noting)
    return words


def test_lemmas_need_no_tags_and_write_nothing(wb, load, tagged_words):
    load("c", TEXTS)
    before = wb.study.store.path.read_bytes()
    expected = "she leave the meeting . they be meet on the left . the rose have bloom ."
    assert column(wb, "lemma") == expected
    assert not tagged_words and wb.study.store.path.read_bytes() == before
    wb.annotate("c")
    with reopened(wb) as again:
        assert column(again, "lemma") == expected


@pytest.mark.parametrize(
    ("query", "matches"),
    [
        ("<DET> <NN*>", ["the meeting", "the left", "The roses"]),
        ("meeting<VERB>|<VBN>", ["meeting", "bloomed"]),
        ("<AUX|ADP> <V*>", ["were meeting", "have bloomed"]),
    ],
)
def test_angle_brackets_take_either_set_of_tags(wb, load, query, matches):
    assert [row["match"] for row in wb.kwic(load("c", TEXTS), query).rows] == matches


def test_a_list_that_mixes_the_two_sets_says_what_it_leaves_out(wb, load):
    load("c", TEXTS)
    assert '[pos="ADJ"]' in wb.kwic("c", "<ADJ|VBD>").notices[0]


def test_each_text_is_tagged_once(wb, write, tagged_words):
    wb.add("c", write("a.csv", "review_id,text\na,Dogs barked\nb,It is red\n"), language="en")
    assert column(wb, "pos") == "NOUN VERB PRON AUX ADJ"
    tagged_words.clear()
    wb.add("c", write("a.csv", "review_id,text\nb,It is red\nc,We left\n"), replace=True)
    assert (column(wb, "tag"), tagged_words) == ("PRP VBZ JJ PRP VBD", ["We", "left"])
    with reopened(wb) as again:
        assert column(again, "pos") == "PRON AUX ADJ PRON VERB" and len(tagged_words) == 2


def test_chunks_and_subcorpora_have_the_values_of_the_whole(wb, load, monkeypatch):
    for number, text in enumerate(TEXTS):
        load("c", [Document(text, str(number))])
    with monkeypatch.context() as patch, reopened(wb) as chunked:
        patch.setattr(chunking, "TOKENS_IN_A_CHUNK", 3)
        parts = {
            layer: [column(chunked, layer, f"label={n}") for n in (2, 0, 1)]
            for layer in ("pos", "tag", "lemma")
        }
    for layer, (last, first, middle) in parts.items():
        assert column(wb, layer) == f"{first} {middle} {last}"


def test_first_use_is_no_change_to_the_corpus(wb, load):
    load("c", TEXTS)
    load("known", [Document("left", tagged=[[("left", "V")]])])
    wb.tagger("known", name="t", test_every=0)
    before = wb.study.corpus("c")
    wb.kwic("c", '[pos="ADJ"]')
    assert wb.study.corpus("c") == before
    wb.study.run(parse_command("retokenize c --tokenizer whitespace"))  # Nobody says yes.
    assert len(column(wb, "pos").split()) == 14
    assert wb.tag_corpus("t", "c").summary["tagged"] == 14


def test_a_read_only_store_is_tagged_in_memory(wb, load):
    load("c", TEXTS)
    path = wb.study.store.path
    before = path.read_bytes()
    path.chmod(0o444)
    with reopened(wb) as again:
        assert again.kwic("c", '[lemma="leave" & pos="VERB"]').summary["hits"] == 1
    assert path.read_bytes() == before


def test_first_use_does_not_wait_for_another_programs_load(wb, load, monkeypatch, tagged_words):
    monkeypatch.setattr(keeping, "_SECONDS_OF_PATIENCE", 0)
    load("c", TEXTS[:1])
    with closing(sqlite3.connect(wb.study.store.path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert column(wb, "pos") == "PRON VERB DET NOUN PUNCT"
    assert wb.annotate("c").summary["annotated"] == 5
    with reopened(wb) as again:
        assert column(again, "tag") == "PRP VBD DT NN ." and len(tagged_words) == 5


def test_a_preview_tags_only_what_is_small(wb, load, monkeypatch):
    load("c", TEXTS)
    call = parse_command("""kwic c '[pos="VERB"]'""")
    monkeypatch.setattr(built_in_tags, "_MOST_TOKENS_UNASKED", 10)
    assert look_unasked(wb.study, call) is None
    wb.study.run(call)
    with reopened(wb) as again:
        assert look_unasked(again.study, call).summary["hits"] == 3


def test_tagging_can_be_cancelled(wb, load):
    def cancel(stage, done, total):
        if stage == "Tagging c":
            raise KeyboardInterrupt

    load("c", TEXTS)
    with pytest.raises(KeyboardInterrupt):
        replace(wb.study, progress=cancel).run(parse_command("kwic c <JJ>"))
    assert wb.annotate("c").summary["annotated"] == 17


@pytest.mark.parametrize(
    "tags",
    [
        "PPS HVZ VBN CS NP$ NN BEDZ* JJ-TL",
        "PRP VBZ VBN IN NNP NN VBD JJ",
        "PRON VERB VERB ADP NOUN NOUN VERB ADJ .",
    ],
)
def test_own_tags_stay_and_are_mapped(wb, load, tags):
    words = "She has said that John's dog wasn't big ."
    pairs = list(zip(words.split(), tags.split(), strict=False))
    load("c", [Document(words, tagged=[pairs]), "It rains"])
    assert column(wb, "tag") == f"{tags}  "
    assert column(wb, "pos").startswith("PRON AUX VERB SCONJ PROPN NOUN AUX ADJ")
    assert column(wb, "pos").endswith("PRON VERB")


def test_tags_of_an_unknown_set_leave_pos_to_the_tagger(wb, load):
    load("c", [Document("It rains", tagged=[[("It", "PNP"), ("rains", "VBD7")]])])
    assert column(wb, "pos") == "PRON VERB"


def test_stored_lemmas_come_before_the_dictionarys(wb, load):
    given = Document("We saw", tagged=[[("We", "X"), ("saw", "X")]], layers={"lemma": ["", "Saw"]})
    load("c", [given, "We saw it"])
    assert column(wb, "lemma") == "we saw we see it"
    assert column(wb, "lemma", case=True) == "we Saw we see it"


def test_a_stored_map_grows_and_loses_deleted_words(wb, write, monkeypatch):
    monkeypatch.setattr(vocabulary, "_MOST_UNPACKED", 0)
    monkeypatch.setattr(lemmas, "_WORDS_LOOKED_UP_AT_ONCE", 0)
    wb.add("c", write("a.txt", "zebras ran"), language="en")
    assert column(wb, "lemma") == "zebra run" and b'"zebra"' in wb.study.store.path.read_bytes()
    wb.add("c", write("b.txt", "geese ran"))
    assert column(wb, "lemma") == "zebra run goose run"
    wb.add("c", write("a.txt", "mice"), replace=True)
    assert column(wb, "lemma") == "mouse goose run"
    assert b"zebra" not in wb.study.store.path.read_bytes()


def test_a_packed_vocabulary_follows_the_corpus(wb, write, monkeypatch):
    def counts():
        with reopened(wb) as again:
            return {row["ngram"]: row["count"] for row in again.freq("c", min_count=2).rows}

    monkeypatch.setattr(vocabulary, "_MOST_UNPACKED", 2)
    wb.add("c", write("a.txt", "Zebras ran, zebras ran,"), language="en")
    assert len(wb.sql("SELECT corpus_id FROM packed_vocabularies")) == 1
    wb.add("c", write("b.txt", "Geese geese ran."))
    assert counts() == {"ran": 3, "zebras": 2, ",": 2, "geese": 2}
    wb.retokenize("c", tokenizer="whitespace")
    assert counts() == {"ran,": 2, "zebras": 2, "geese": 2}
    wb.add("c", write("a.txt", "mice mice"), replace=True)
    assert b"ebras" not in wb.study.store.path.read_bytes()
    assert counts() == {"mice": 2, "geese": 2}


def test_a_concordance_imports_no_other_area(wb, load):
    load("c", TEXTS)
    code = (
        f"import sys, workbench; workbench.open({str(wb.study.store.path)!r}).kwic('c', 'left');"
        "sys.exit('workbench.features.store' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_french_has_lemmas_and_is_told_how_to_get_tags(wb, write):
    wb.add("c", write("a.txt", "Les chevaux étaient beaux"), language="fr")
    assert column(wb, "lemma") == "le cheval être beau"
    for ask in lambda: wb.kwic("c", '[pos="ADJ"]'), lambda: wb.annotate("c"):
        with pytest.raises(WorkbenchError, match=r"knows only English.*annotate.*spacy.*French"):
            ask()


def test_without_a_dictionary_a_word_is_its_own_lemma(wb, write):
    wb.add("c", write("a.txt", "Mae abantu bayo"), language="zu")
    found = wb.kwic("c", '[lemma="mae"]')
    assert found.summary["hits"] == 1 and "no dictionary of lemmas for Zulu" in found.notices[0]
