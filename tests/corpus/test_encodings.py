"""A document's vector is made once, kept, and goes with its text."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import workbench
from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench.corpus import encodings
from workbench.corpus.encodings import encoder_named, passages_of, vectors_of
from workbench.features.reopening import look
from workbench.pretrained import identity


def vectors(study, corpus="c", where=None, encoder="default"):
    selection = study.select(corpus, where)
    return vectors_of(study, selection, encoder_named(study, selection, encoder))


def stored(wb):
    return wb.sql("SELECT count(*) AS n FROM document_vectors").rows[0]["n"]


def test_only_new_documents_are_read_even_in_another_process(wb, load, network):
    load("c", ["warm soup", "rain " * 150])
    first = vectors(wb.study)
    load("c", ["a late goal"])
    with workbench.open(wb.study.store.path) as again:
        second = vectors(again.study)
    assert sorted(network.read) == ["a late goal", "rain " * 150, "warm soup"]
    assert np.array_equal(second[:2], first)
    assert np.array_equal(second[2], network.output("a late goal"))


def test_a_long_document_keeps_each_passage_with_its_place(wb, load, network):
    text = "The soup was warm. " * 14 + "Then came rain and snow. " * 11
    selection = wb.study.select(load("c", ["short", text]))
    passages = passages_of(wb.study, selection, encoder_named(wb.study, selection, "default"))
    assert passages.counts.tolist() == [1, 2]
    assert (
        text[passages.starts[2] : passages.ends[2]].strip(". ").split(". ")
        == ["Then came rain and snow"] * 11
    )


def test_an_interrupted_job_carries_on(wb, load, network, monkeypatch):
    monkeypatch.setattr(encodings, "_TOKENS_IN_THE_FIRST_STEP", 30)
    load("c", [f"soup number {number}" for number in range(40)])

    def impatient(stage, done, total):
        if total and done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        vectors(replace(wb.study, progress=impatient))
    kept, network.read = stored(wb), []
    assert 0 < kept < 40
    assert len(vectors(wb.study)) == 40
    assert len(network.read) == 40 - kept


def test_an_edited_document_is_read_again_and_a_removed_one_leaves_nothing(wb, add_rows, network):
    add_rows({1: ("warm soup", "a"), 2: ("cold rain", "b"), 3: ("a goal", "b")})
    vectors(wb.study)
    add_rows({1: ("bank loan", "a"), 2: ("cold rain", "b")})
    assert stored(wb) == 1
    assert np.array_equal(vectors(wb.study)[0], network.output("bank loan"))
    wb.remove("c", yes=True)
    assert stored(wb) == 0
    assert not wb.sql("SELECT * FROM encodings").rows


def test_a_text_that_is_edited_while_it_is_read_keeps_no_old_vector(wb, add_rows, network):
    add_rows({1: ("warm soup", "a")})

    def meanwhile(stage, done, total):
        if stage.startswith("Encoding") and not network.read:
            add_rows({1: ("bank loan", "a")})

    vectors(replace(wb.study, progress=meanwhile))
    assert np.array_equal(vectors(wb.study)[0], network.output("bank loan"))


def test_the_default_follows_the_language_and_each_model_has_its_own_vectors(wb, network):
    wb.add("c", documents=["The soup is warm."], language="en")
    wb.add("f", documents=["La soupe est chaude."], language="fr")
    for corpus, encoder in (("c", "default"), ("f", "default"), ("c", "some/other")):
        vectors(wb.study, corpus, encoder=encoder)
    english, multilingual = (each.name for each in identity.OFFERED.values())
    listed = [(row["model"], row["corpus"], row["encoded"]) for row in wb.encoders().rows]
    assert listed == [(english, "c", 1), (multilingual, "f", 1), ("some/other", "c", 1)]
    assert "English" in wb.search("f", "soupe", encoder="english").notices[0]
    wb.encoders(forget="some/other", yes=True)
    assert stored(wb) == 3


def test_a_read_only_store_is_still_answered(wb, load, network):
    load("c", ["warm soup"])
    wb.study.store.path.chmod(0o400)
    assert len(vectors(wb.study)) == 1
    assert stored(wb) == 0


def test_a_page_that_is_shown_again_keeps_the_few_vectors_that_it_makes(wb, load, network):
    load("c", ["warm soup", "cold rain"])
    look(wb.study, parse_command("search c dinner --encoder"))
    assert stored(wb) == 2
    wb.encoders(forget="english", yes=True)
    wb.search("c", "dinner", encoder="default")
    assert stored(wb) == 2


def test_a_copy_has_its_originals_vectors(wb, load, network):
    load("c", ["warm soup", "cold rain", "warm soup", "a goal"])
    original, network.read = vectors(wb.study), []
    wb.copy("c", "d", where="document>1")
    assert np.array_equal(vectors(wb.study, "d"), original[1:])
    assert not network.read


def test_a_query_after_a_bare_flag_is_not_sent_to_the_hub():
    assert identity.hub_name("traffic") is None
    assert identity.hub_name("https://hub.example/owner/name/") == ("owner/name", None)
    assert identity.hub_name("bert-base-uncased@main") == ("bert-base-uncased", "main")


def test_a_preview_begins_no_long_encoding(reviews, network, monkeypatch):
    monkeypatch.setattr(encodings, "_TOKENS_IN_THE_FIRST_STEP", 30)
    with pytest.raises(WorkbenchError):
        look(reviews.study, parse_command("suspects nb --encoder"))
    assert not network.read


def test_without_the_extra_it_says_how_to_get_it(reviews, monkeypatch):
    monkeypatch.setattr(identity, "_LIBRARIES", ("no_such_library",))
    for attempt in (
        lambda: reviews.train("reviews", name="e", model="encoder"),
        lambda: reviews.train("reviews", name="e", model="fine-tuned"),
        lambda: reviews.import_model("owner/classifier", name="e"),
        lambda: reviews.encoders(download="english"),
    ):
        with pytest.raises(WorkbenchError, match=r"pip install '\.\[neural\]'"):
            attempt()
    assert not any(row["downloaded"] for row in reviews.encoders().rows)


def test_no_command_imports_the_extra_until_it_is_used():
    code = (
        "import sys, workbench.tui.app\n"
        "from workbench.commands.catalogue import all_features\n"
        "list(all_features())\n"
        "print({'torch', 'transformers', 'huggingface_hub'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
