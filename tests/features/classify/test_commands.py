import subprocess
import sys
from math import log

import pytest

from tests.reviews import MISLABELLED
from workbench.commands.parser import parse_command
from workbench.models.stored_model import find_model
from workbench_data.documents import Document
from workbench_data.errors import WorkbenchError

MODELS = ["nb-logistic", "bernoulli-nb", "multinomial-nb", "logistic", "svm", "nbsvm", "knn"]


def column(result, name):
    return [row[name] for row in result.rows]


def test_a_run_reports_its_scores_again_without_training(reviews):
    result = reviews.scores("nb")
    assert (result.summary["correct"], result.summary["tested"]) == (9, 10)
    assert result.summary["baseline"] == 0.5
    assert [(row["precision"], row["recall"]) for row in result.rows] == [(1, 0.8), (5 / 6, 1)]
    cell = reviews.confusion("nb").rows[0]
    assert column(reviews.study.run(cell.opens), "text") == [MISLABELLED]


@pytest.mark.parametrize("model", MODELS)
def test_a_stored_fold_predicts_what_it_was_tested_as(reviews, model):
    reviews.train("reviews", name="folded", model=model, folds=3, tune=model.endswith("n"))
    logged = reviews.predictions("folded").rows
    assert len(logged) == 63
    for row in logged[::9]:
        [again] = reviews.predict("folded", document=row["document"]).rows
        assert again["predicted"] == row["predicted"]
        assert again["confidence"] == pytest.approx(row["confidence"])
    assert reviews.predict("folded", "a tedious, boring film").rows[0]["predicted"] == "neg"


def test_predicting_imports_neither_scikit_learn_nor_nltk(reviews):
    reviews.train("reviews", name="general")
    code = (
        f"import sys, workbench; wb = workbench.open({str(reviews.study.store.path)!r});"
        "wb.predict('general', 'fine').rows[0]; print({'sklearn', 'nltk'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_predict_labels_each_line_or_row_of_a_file(reviews, tmp_path):
    (tmp_path / "new.txt").write_text("so dull\n\nso warm\nzzz\n")
    (tmp_path / "new.csv").write_text("id,review\n1,so warm\n2,so dull\n")
    lines = reviews.predict("nb", file=tmp_path / "new.txt")
    assert column(lines, "predicted")[:2] == ["neg", "pos"]
    assert "mere guess: 1" in lines.notices[0]
    rows = reviews.predict("nb", file=tmp_path / "new.csv", column="review")
    assert column(rows, "predicted") == ["pos", "neg"]


def test_explanation_adds_up_to_the_confidence(reviews):
    [mistake] = reviews.errors("nb").rows
    result = reviews.explain("nb", document=mistake["document"])
    summary = result.summary
    total = summary["bias"] + summary["absent"] + sum(column(result, "contribution"))
    assert total == pytest.approx(log(mistake["confidence"] / (1 - mistake["confidence"])))
    assert summary["sigmoid"] == pytest.approx(mistake["confidence"])
    assert "ghost" in summary["unknown"]


def test_pipeline_shows_what_each_step_dropped(reviews, tmp_path):
    (tmp_path / "stop.txt").write_text("The\nFilm")
    options = {"stop_words": str(tmp_path / "stop.txt"), "drop": "handles"}
    reviews.train("reviews", name="steps", model="bernoulli-nb", **options)
    (tmp_path / "stop.txt").unlink()
    steps = reviews.pipeline("steps", "@Ann The dull zzz film")
    assert column(steps, "dropped") == ["", "", "@ann", "the film", "zzz"]


@pytest.mark.parametrize(
    ("filters", "documents"),
    [
        ({}, [61]),
        ({"label": "pos"}, []),
        ({"show": "all", "word": "Stale and"}, [62]),
        ({"show": "right", "where": "date>=2016", "order": "document"}, [62, 63]),
        ({"max_confidence": 0.5}, []),
        ({"show": "all", "mark": "odd"}, [62]),
    ],
)
def test_filters(reviews, filters, documents):
    reviews.mark(62, "odd")
    assert column(reviews.errors("nb", **filters), "document") == documents


def test_usage_counts_only_training_documents(reviews):
    trained = [row for row in reviews.parts("nb").rows if row["part"] == "train"]
    expected = [row["document"] for row in trained if "warm" in row["text"]]
    result = reviews.usage("nb", "WARM")
    assert sorted(set(column(result, "document"))) == expected
    assert set(column(result, "match")) == {"warm"}
    assert result.summary["labels"] == {"pos": len(result.rows)}
    assert set(column(reviews.usage("nb", "rm fi", characters=True), "match")) == {"warm film"}


def test_knn_shows_the_neighbours_that_voted(reviews):
    reviews.train("reviews", name="knn", model="knn", k=3, test_last=5, calibrate=False)
    [mistake] = reviews.errors("knn").rows
    votes = reviews.nearest("knn", document=61).summary["votes"]
    assert votes["pos"] / 3 == mistake["confidence"]
    assert reviews.nearest("nb", "a dull film, and boring").rows[0]["document"] == 1


def test_labels_come_from_any_field_and_merge(reviews):
    result = reviews.train(
        "reviews", name="stars", label="stars", map="1=low 5=high", test_where="date>=2015"
    )
    assert column(result, "label") == ["high", "low"]
    assert "Left out by `map`: 16 documents." in result.notices


def test_extra_numbers_are_explained_too(reviews):
    reviews.train("reviews", name="extra", model="logistic", extra=["length", "votes"])
    result = reviews.explain("extra", document=8)
    assert {r["feature"] for r in result.rows if r["kind"] == "extra"} == {"length", "votes"}
    [row] = reviews.predict("extra", document=8).rows
    assert result.summary["sigmoid"] == pytest.approx(row["confidence"])


def test_a_given_split_is_used_and_its_copies_are_shown(wb, load):
    texts = [
        ("good", "a", "train"),
        ("bad", "b", "train"),
        ("GOOD", "a", "test"),
        ("so bad", "b", "test"),
    ]
    load("given", [Document(text, label, split=split) for text, label, split in texts])
    result = wb.train("given", name="run", model="multinomial-nb")
    assert (result.summary["split"], result.summary["duplicates"]) == ("as the files gave it", 1)
    assert column(wb.errors("run", show="all", duplicates=True), "text") == ["GOOD"]


def test_a_sweep_never_looks_at_test_documents_unless_told(reviews):
    options = {"model": "bernoulli-nb", "test_last": 5, "values": "0.5:1:0.5"}
    dev = reviews.sweep("reviews", variant="ngrams=1-2 no-case", **options)
    assert (dev.summary["scored_on"], dev.summary["tested"], dev.notices) == ("dev", 8, [])
    assert column(dev, "best") == [True, False, True, False]
    single = reviews.sweep("reviews", variant="case", **options | {"values": "1"})
    assert (len(dev.plot.series), single.plot.x_names) == (3, ["base", "case"])
    test = reviews.sweep("reviews", on_test=True, **options)
    assert column(test, "correct") == [9, 9]
    assert "too hopeful" in test.notices[0]


def test_a_suspect_label_is_corrected_retrained_and_restored(reviews):
    assert column(reviews.suspects("nb"), "document")[:1] == [61]
    reviews.train("reviews", name="before", model="bernoulli-nb")
    reviews.mark(61)
    reviews.note(61, "plainly praise")
    reviews.relabel(61, "pos")
    assert reviews.retrain("nb", name="nb", replace=True).summary["correct"] == 10
    assert "flatters" in reviews.scores("nb").notices[0]
    reviews.retrain("before", name="after")
    assert column(reviews.parts("before"), "part") == column(reviews.parts("after"), "part")
    [row] = reviews.notes("reviews").rows
    kept = [row[name] for name in ("mark", "note", "original_label", "corrected_label")]
    assert kept == ["check", "plainly praise", "neg", "pos"]
    reviews.relabel(61, restore=True)
    assert reviews.retrain("nb", name="nb", replace=True).summary["correct"] == 9
    assert column(reviews.errors("nb"), "note") == ["plainly praise"]


def test_correcting_another_field_twice_keeps_the_original(reviews):
    reviews.relabel(61, "1", field="stars")
    assert reviews.relabel(61, "5", field="stars").summary["original_label"] == "2"
    selection = reviews.study.select("reviews", "document=61")
    assert [*selection.field("stars"), *selection.field("label")] == [5, "neg"]


def test_a_given_part_of_another_name_is_not_trained_on_unasked(wb, load):
    parts = ("train", "test", "eval")
    load("c", [Document(f"word{n}", "xy"[n % 2], split=parts[n % 3]) for n in range(12)])
    with pytest.raises(WorkbenchError, match="'eval'"):
        wb.train("c", name="run", model="bernoulli-nb")
    result = wb.train("c", name="run", model="bernoulli-nb", where="split!=eval")
    assert (result.summary["trained"], result.summary["tested"]) == (4, 4)


def test_slices_and_comparisons_say_that_the_corpus_has_changed(reviews, load):
    load("reviews", [Document("A late one.", "pos")])
    for result in (reviews.slices("nb"), reviews.compare("nb", "nb")):
        assert "has changed" in result.notices[0]


def test_outside_predictions_are_read_as_a_spreadsheet_saves_them(reviews, tmp_path):
    (tmp_path / "out.csv").write_text("Document;Predicted;Confidence\n61.0;NEG;0,9\n62.0;Pos;1\n")
    reviews.import_predictions("reviews", tmp_path / "out.csv", name="outside")
    rows = reviews.predictions("outside").rows
    assert [(r["document"], r["predicted"], r["confidence"]) for r in rows] == [
        (61, "neg", 0.9),
        (62, "pos", 1),
    ]


def test_outside_predictions_are_browsed_and_compared(reviews, tmp_path):
    (tmp_path / "out.csv").write_text("document,predicted\n61,neg\n62,pos\n63,neg\n")
    reviews.import_predictions("reviews", tmp_path / "out.csv", name="outside")
    assert [(r["document"], r["confidence"]) for r in reviews.errors("outside").rows] == [
        (62, None),
        (63, None),
    ]
    compared = reviews.compare("nb", "outside")
    assert column(compared, "change") == ["fixed", "broke", "broke"]
    assert compared.summary["p"] == pytest.approx(1)
    assert reviews.nearest("outside", document=62).rows[0]["label"] == "neg"


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("document,predicted\n999,pos", "include no '999'"),
        ("document,predicted\n1,pos\n1,neg", "twice"),
        ("document,predicted\n1,LABEL_1", "none of neg, pos"),
        ("document,predicted,confidence\n1,pos,87", "not from 0 to 1"),
        ("id,guess\n1,pos", "no column 'document'"),
    ],
)
def test_faulty_outside_predictions_are_refused(reviews, tmp_path, rows, message):
    (tmp_path / "out.csv").write_text(rows)
    with pytest.raises(WorkbenchError, match=message):
        reviews.import_predictions("reviews", tmp_path / "out.csv", name="outside")
    assert reviews.study.names("run") == ["nb"]


def test_a_weak_slice_opens_its_mistakes(wb, load):
    def document(number):
        label, is_ironic = ("pos", "neg")[number % 2], number % 9 == 0
        word = ("good", "bad")[(number + is_ironic) % 2]
        return Document(
            f"{word} n{number}", label, fields={"tone": "dry" if is_ironic else "plain"}
        )

    wb.train(load("irony", map(document, range(180))), name="run", model="bernoulli-nb", folds=3)
    [found] = wb.slices("run").rows
    assert (found["slice"], found["support"], found["errors"]) == ("tone=dry", 20, 20)
    assert len(wb.study.run(found.opens).rows) == 20


def test_a_run_outlives_its_corpus(reviews):
    reviews.remove("reviews", yes=True)
    assert reviews.predict("nb", "dull").rows[0]["predicted"] == "neg"
    with pytest.raises(WorkbenchError, match="has been removed"):
        reviews.errors("nb")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"name": "nb"}, "already a run"),
        ({"where": "label=pos"}, "needs two classes"),
        ({"label": "votes"}, "too small to split"),
        ({"label": "key"}, "has a key"),
        ({"min_count": 10_000}, "vocabulary is empty"),
        ({"test_last": 40}, "no training document"),
        ({"test_where": "date>2020"}, "no document to test"),
        ({"test_last": 3, "folds": 3}, "each choose the split"),
        ({"split": "given"}, "gave no split"),
        ({"map": "pos=a nge=b"}, "no label named 'nge'"),
        ({"map": "pos=a pos=b"}, "one class"),
        ({"label": "stars", "extra": "stars"}, "the label itself"),
        ({"model": "logistic", "alpha": 2}, "has no `alpha`"),
        ({"ngrams": "two"}, "not a range"),
        ({"stop_words": "klingon"}, "no stop list"),
    ],
)
def test_training_says_what_is_wrong_and_what_to_do(reviews, options, message):
    with pytest.raises(WorkbenchError, match=message) as raised:
        reviews.train("reviews", **{"name": "new"} | options)
    assert raised.value.hint


def test_only_the_first_of_several_labels_may_be_learnt(wb, tmp_path):
    (tmp_path / "tags.txt").write_text(
        "__label__a __label__b one\n__label__b two\n" * 2 + "__label__c x"
    )
    wb.add("tags", tmp_path / "tags.txt")
    result = wb.train("tags", name="run", first_label=True, min_class_size=2, test_last=1)
    assert column(result, "label") == ["a", "b"]


def test_retrain_reads_a_file_that_the_store_names_only_when_told_to(wb, load, tmp_path):
    load(
        "c", [Document(f"the {word} film {n}", word) for word in ("good", "bad") for n in range(10)]
    )
    stop_list = tmp_path / "stop.txt"
    stop_list.write_text("the")
    wb.train("c", name="first", model="bernoulli-nb", stop_words=str(stop_list))
    stop_list.write_text("private words")
    assert str(stop_list) in wb.retrain("first", name="same").notices[-1]
    assert find_model(wb.study, "run", "same").details["recipe"]["stop_words"] == ["the"]
    wb.retrain("first", name="other", yes=True)
    assert find_model(wb.study, "run", "other").details["recipe"]["stop_words"] == [
        "private",
        "words",
    ]


def test_holding_out_most_of_the_documents_is_said(wb):
    wb.add("c", documents=[{"text": f"word{n % 2} {n}", "label": n % 2} for n in range(20)])
    said = "--test-last holds out 14 documents, and only 6 are learnt from."
    assert wb.study.run(parse_command("train c --name a --test-last 7")).notices == [said]
    assert not wb.train("c", name="b", test_last=5).notices


def test_a_corpus_too_small_to_split_is_not_told_to_drop_classes(wb):
    wb.add("c", documents=[{"text": text, "label": text[0]} for text in ("a b", "a c", "b d")])
    with pytest.raises(WorkbenchError, match="Classes 'a', 'b' are") as raised:
        wb.train("c", name="r")
    assert raised.value.hint == "Add more labelled documents."
