"""Testing a stored run on other documents, and the words that have drifted."""

import sqlite3
from contextlib import closing

import pytest

from tests.reviews import BLAME, PRAISE, THINGS, review_documents
from workbench import WorkbenchError
from workbench.models.run import Run
from workbench_data.documents import Document


def later(count=60, labels=("neg", "pos"), **fields):
    """Reviews that are all about the cast, with a new word, and with one mislabelled."""
    words = [(BLAME, PRAISE)[number % 2][number // 2 % 6] for number in range(count)]
    texts = [f"A {word} cast, and streaming {number}" for number, word in enumerate(words)]
    named = [labels[number % 2 or number == 0] for number in range(count)]
    return [Document(text, label, fields=fields) for text, label in zip(texts, named, strict=True)]


def test_the_test_is_a_run_with_the_summary_and_rows_of_train(reviews, load):
    load("later", later())
    trained, result = reviews.scores("nb"), reviews.evaluate("nb", "later", name="new")
    assert result.summary.keys() >= trained.summary.keys() - {"dev_accuracy"}
    assert result.columns == trained.columns
    assert (result.summary["correct"], result.summary["tested"]) == (59, 60)
    [mistake] = reviews.errors("new").rows
    said = reviews.predict("nb", mistake["text"]).rows[0]
    assert (mistake["predicted"], mistake["confidence"]) == (said["predicted"], said["confidence"])
    assert reviews.study.run(mistake.opens).lead[-1].spans
    reviews.train("reviews", name="svm", model="svm")
    reviews.evaluate("svm", "later", name="rival")
    assert reviews.compare("new", "rival").summary
    with pytest.raises(WorkbenchError, match="the run that it tests"):
        reviews.evaluate("nb", "later", name="nb", replace=True)


def test_on_its_own_corpus_only_the_test_part_is_left(reviews):
    reviews.train("reviews", name="general")
    parts = reviews.parts("general").summary["parts"]
    result = reviews.evaluate("general", "reviews", name="again")
    assert result.summary["left_out"]["learnt_from"] == parts["train"] + parts["dev"]
    assert result.summary["tested"] + result.summary["left_out"]["copies"] == parts["test"]
    with pytest.raises(WorkbenchError, match="learnt from every one"):
        reviews.evaluate("nb", "reviews", name="none", where="date<2011")
    reviews.train("reviews", name="folded", folds=3)
    with pytest.raises(WorkbenchError, match="learnt from every one"):
        reviews.evaluate("folded", "reviews", name="none")


@pytest.mark.parametrize("tokenizer", ["default", "whitespace"])
def test_copies_in_another_corpus_are_left_out(reviews, load, tokenizer):
    copies = [Document(f"RT @me {d.text.upper()}!", d.label) for d in review_documents()[:7]]
    load("later", [*copies, *later(10)], tokenizer)
    summary = reviews.evaluate("nb", "later", name="new").summary
    assert (summary["tested"], summary["left_out"]) == (10, {"learnt_from": 0, "copies": 7})
    assert reviews.evaluate("new", "later", name="of-new").summary["tested"] == 10


def test_an_imported_model_says_what_cannot_be_known(reviews, tmp_path):
    reviews.export_model("nb", tmp_path / "m")
    reviews.import_model(tmp_path / "m", name="brought")
    result = reviews.evaluate("brought", "reviews", name="new")
    assert result.summary["tested"] == 63
    assert any("cannot be known" in notice for notice in reviews.scores("new").notices)


def test_labels_are_read_as_the_runs_classes(reviews, load):
    load("spelt", [*later(10, ("NEG ", "Pos")), Document("A fair cast", "mixed")])
    result = reviews.evaluate("nb", "spelt", name="spelt")
    assert (result.summary["correct"], result.summary["tested"]) == (9, 10)
    assert any("'mixed'" in notice and "1 document" in notice for notice in result.notices)
    load("other", later(10, ("bad", "good")))
    with pytest.raises(WorkbenchError, match=r"knows 'neg', 'pos'.*bad=neg"):
        reviews.evaluate("nb", "other", name="other")
    mapped = reviews.evaluate("nb", "other", name="other", map={"bad": "neg", "good": "pos"})
    assert mapped.summary["correct"] == 9


def test_the_runs_own_field_and_merging_are_the_default(reviews, load):
    reviews.train("reviews", name="stars", label="stars", map="1,2=low 5=high")
    load("later", [*later(4, stars=5), Document("A dull, flat cast", fields={"stars": 2})])
    rows = reviews.evaluate("stars", "later", name="new").rows
    assert {row["label"]: row["support"] for row in rows} == {"low": 1, "high": 4}


def test_a_models_guesses_are_not_tested_against(reviews, load):
    guessed = later(20, label_given_by="model: nb")[10:]
    load("later", [*later(10), *guessed])
    assert reviews.evaluate("nb", "later", name="new").summary["tested"] == 10


def test_several_labels(wb, load):
    def tagged(documents):
        return [
            Document(d.text, f'["{d.label}", "acting"]' if "cast" in d.text else d.label)
            for d in documents
        ]

    load("old", tagged(review_documents()))
    load("new", [*tagged(later(10)), Document("A dull script", '["neg", "strange"]')])
    wb.train("old", name="sets")
    result = wb.evaluate("sets", "new", name="tested")
    assert {row["label"]: row["support"] for row in result} == {"acting": 10, "neg": 5, "pos": 6}
    outcomes = Run.open(wb.study, "tested").outcomes()
    said = wb.predict("sets", [row["text"] for row in wb.documents("new")])
    assert outcomes.names(outcomes.predicted) == [row["predicted"] for row in said]
    wb.train("old", name="one", first_label=True)
    assert wb.evaluate("one", "new", name="first").summary["tested"] == 11
    load("plain", review_documents())
    wb.train("plain", name="plain")
    load("both", [Document("A warm, dull film", '["neg", "pos"]')])
    with pytest.raises(WorkbenchError, match="gives only one"):
        wb.evaluate("plain", "both", name="both")


def test_refresh_tests_again_and_keeps_the_old_test(reviews, load):
    load("later", later(10))
    reviews.evaluate("nb", "later", name="new")
    load("later", later(16)[10:])
    assert reviews.scores("new").stale == [("run", "new")]
    summary = reviews.refresh("new").summary
    assert (summary["tested"], summary["kept"]) == (16, "new-before-1")
    assert reviews.scores("new-before-1").summary["tested"] == 10
    assert not reviews.scores("new").stale
    reviews.rename("nb", "bayes", yes=True)
    assert reviews.refresh("new", replace=True).summary["split"].startswith("bayes")


def test_drifted_words_open_the_lines_that_were_counted(reviews, load):
    load("later", later(100))
    assert "streaming" in reviews.evaluate("nb", "later", name="new").summary["drifted"]
    rows = {row["word"]: row for row in reviews.drift("new")}
    assert {word: row["change"] for word, row in rows.items()} == {
        "streaming": "unknown",
        "cast": "commoner",
        **{thing: "rarer" for thing in THINGS if thing in rows and thing != "cast"},
    }
    assert len(rows) > 2 and sum(row["impact"] for row in rows.values()) == pytest.approx(1)
    for word, row in rows.items():
        lines = reviews.study.run(row.opens).rows
        assert {line["match"] for line in lines} == {word}
        assert len(lines) == row["documents"] or row["change"] == "rarer"
    assert [row["word"] for row in reviews.drift("nb", "later")] == list(rows)
    assert not reviews.drift("nb", "reviews").rows


def test_a_word_that_sways_the_model_comes_first(reviews, load):
    load("later", [f"A dull story, and {word}" for word in (*PRAISE, *BLAME) * 5])
    [first, second] = [r for r in reviews.drift("nb", "later") if r["change"] == "commoner"]
    assert (first["word"], first["towards"], second["word"]) == ("dull", "neg", "story")


def test_longer_documents_alone_are_no_drift(reviews, load):
    texts = [each.text for each in review_documents()[:60]]
    load("longer", [". ".join(texts[(at + 7 * n) % 60] for n in range(3)) for at in range(60)])
    assert [row["word"] for row in reviews.drift("nb", "longer")] == ["."]


def test_an_imported_model_finds_drift_from_its_own_idf(reviews, load, tmp_path):
    load("later", later(100))
    reviews.train("reviews", name="general")
    for run in ("general", "nb"):
        reviews.export_model(run, tmp_path / run)
        reviews.import_model(tmp_path / run, name=f"{run}-brought")
    own, brought = (
        {row["word"]: row["trained_share"] or 0 for row in reviews.drift(run, "later")}
        for run in ("general", "general-brought")
    )
    assert brought.items() <= own.items() and {"cast", "film", "streaming"} <= brought.keys()
    blind = reviews.drift("nb-brought", "later")
    assert [row["word"] for row in blind] == ["streaming"] and "only unknown" in blind.notices[0]


def test_deleted_words_are_erased_from_the_test_of_the_run_that_learnt_them(wb, write):
    rows = "".join(f"{d.text.replace(',', '')},{d.label}\n" for d in review_documents()[:60])
    wb.add("old", write("old.csv", f"text,label\n{rows}"))
    wb.add("old", write("secret.csv", "text,label\n" + "warm zebedee,pos\n" * 9))
    wb.add("new", write("new.csv", "text,label\nwarm and new,pos\n"))
    wb.add("new", write("gone.csv", "text,label\ndull and new,neg\n"))
    wb.train("old", name="nb", model="bernoulli-nb", test_last=1, dev=0)
    wb.evaluate("nb", "new", name="tested")

    def holders(word):
        with closing(sqlite3.connect(wb.study.store.path)) as connection:
            query = "SELECT count(*) FROM model_arrays WHERE instr(data, CAST(? AS BLOB))"
            return connection.execute(query, [word]).fetchone()[0]

    wb.remove("new", "gone.csv", yes=True)
    assert (holders("dull"), holders("zebedee")) == (2, 2)
    wb.remove("old", "secret.csv", yes=True)
    assert holders("zebedee") == 0
