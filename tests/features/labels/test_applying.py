"""A model's answers become fields, and are never taken for true labels by any route."""

import csv

import pytest

from tests.reviews import review_documents
from workbench_data.errors import WorkbenchError

NEW = ["A warm and lovely film", "A dull and tedious story", "Funny and clever"]


@pytest.fixture
def applied(reviews, load):
    load("reviews", NEW)
    reviews.apply("nb", "reviews", field="guess")
    return reviews


def column(bench, name, corpus="reviews"):
    return [row.get(name) for row in bench.export(corpus).rows]


def is_refused(bench, corpus, **options):
    with pytest.raises(WorkbenchError, match="guess by the model 'nb'"):
        bench.train(corpus, name="next", model="bernoulli-nb", **options)
    return True


def test_it_writes_what_predict_says_and_then_only_for_new_documents(applied, load):
    said = [applied.predict("nb", text).rows[0] for text in NEW]
    assert column(applied, "guess")[-3:] == ["pos", "neg", "pos"]
    expected = pytest.approx([each["confidence"] for each in said], abs=1e-4)
    assert column(applied, "guess_confidence")[-3:] == expected
    assert set(column(applied, "guess_given_by")) == {"model: nb"}
    load("reviews", ["Silly and flat"])
    assert applied.apply("nb", "reviews", field="guess").summary["changed"] == 1
    assert applied.keywords("reviews", where="guess=pos").rows


def test_it_fills_only_the_gaps_among_true_labels_which_alone_are_learnt(reviews, load):
    load("reviews", NEW)
    made = reviews.apply("nb", "reviews", field="label")
    assert (made.summary["changed"], made.summary["kept"]) == (3, 1)
    run = reviews.train("reviews", name="next", model="bernoulli-nb", folds=3)
    assert run.summary["tested"] == 63
    assert "Left out, with a label guessed by the model 'nb': 3 documents." in run.notices
    reviews.relabel(64, "pos")
    assert column(reviews, "label_confidence")[63] is None
    reviews.apply("nb", "reviews", field="label")
    assert (
        reviews.train("reviews", name="last", model="bernoulli-nb", folds=3).summary["tested"] == 64
    )


def test_replacing_true_labels_leaves_none_that_the_model_chose_to_agree_with(reviews):
    assert reviews.apply("nb", "reviews", field="label", replace=True).summary["changed"] == 63
    assert is_refused(reviews, "reviews")


def test_a_guess_stays_one_through_a_copy_an_export_and_a_join(applied, tmp_path):
    applied.copy("reviews", "copy")
    applied.export("reviews", path := tmp_path / "out.csv")
    applied.add("back", path, label="guess")
    applied.join("reviews", path, column=["guess"], prefix="old_")
    assert is_refused(applied, "reviews", label="guess")
    assert is_refused(applied, "copy", label="guess")
    assert is_refused(applied, "back")
    assert is_refused(applied, "reviews", label="old_guess")
    applied.set_field("reviews", "label", "")
    applied.join("reviews", path, label="guess", column=["guess"])
    assert is_refused(applied, "reviews")


def test_a_guess_typed_over_in_a_spreadsheet_is_no_longer_the_models(applied, tmp_path):
    applied.export("reviews", path := tmp_path / "out.csv")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    rows[0]["guess"], rows[1]["guess_given_by"] = "mixed", "person"
    with path.open("w", newline="") as file:
        sheet = csv.DictWriter(file, rows[0])
        sheet.writeheader()
        sheet.writerows(rows)
    assert applied.join("reviews", path, replace=True).summary["changed"] == 2
    assert column(applied, "guess_given_by")[:3] == [None, "person", "model: nb"]
    assert column(applied, "guess_confidence")[:2] == [None, None]


def test_a_sheet_of_true_labels_replaces_guesses_whether_or_not_they_were_right(applied, write):
    applied.join("reviews", write("true.csv", "document,guess\n64,pos\n65,pos\n"))
    assert column(applied, "guess")[63:] == ["pos", "pos", "pos"]
    assert column(applied, "guess_given_by")[63:] == [None, None, "model: nb"]


@pytest.mark.parametrize("where", ["guess={}", "guess_confidence>0 and label={}"])
def test_a_rule_that_reads_a_guess_gives_a_guess(applied, where):
    for label in ("pos", "neg"):
        applied.set_field("reviews", "mood", label, where=where.format(label))
    assert is_refused(applied, "reviews", label="mood")
    before = column(applied, "label")[:63]
    applied.set_field("reviews", "label", "other", where=where.format("pos"))
    assert column(applied, "label")[:63] == before


def test_a_confidence_is_no_feature(applied):
    with pytest.raises(WorkbenchError, match="written by the model 'nb'"):
        applied.train("reviews", name="next", model="logistic", extra=["guess_confidence"])


def test_a_field_of_the_users_is_not_taken_for_a_confidence(reviews):
    reviews.set_field("reviews", "guess_confidence", "high")
    with pytest.raises(WorkbenchError, match="already holds"):
        reviews.apply("nb", "reviews", field="guess")


def test_several_labels_are_written_as_a_set(wb, load):
    documents = review_documents()
    for each in documents:
        each.label = f'["{each.label}", "film"]' if "film" in each.text else each.label
    wb.train(load("reviews", documents), name="sets")
    wb.apply("sets", "reviews", field="guess", where="label=film")
    assert len(wb.documents("reviews", where="guess=film and guess=pos")) >= 5


def members(bench, source, **options):
    return {
        row["document"]: row["cluster"] for row in bench.cluster_members(source, **options).rows
    }


def test_clusters_are_written_as_listed_and_new_documents_join_them(reviews, load):
    reviews.embed_documents("reviews", name="vectors", dims=5)
    listed = members(reviews, "vectors", k=3)
    load("reviews", [each.text for each in review_documents()[:9]])
    reviews.apply("vectors", "reviews", field="group", k=3)
    groups = column(reviews, "group")
    assert groups == [listed[document] for document in range(1, 64)] + groups[:9]
    assert all(0 <= margin <= 1 for margin in column(reviews, "group_confidence"))
    with pytest.raises(WorkbenchError, match="guess by the model"):
        reviews.train("reviews", name="next", label="group")


def test_naming_a_cluster_is_a_rule(reviews):
    listed = members(reviews, "reviews", k=2)
    reviews.set_field("reviews", "kind", "one", cluster=1, k=2)
    reviews.apply("reviews", "reviews", field="group", k=2)
    reviews.set_field("reviews", "kind", "zero", where="group=0")
    assert column(reviews, "kind") == [("zero", "one")[listed[d]] for d in range(1, 64)]
    run = reviews.train("reviews", name="next", label="kind", model="bernoulli-nb")
    assert any("A rule gave the kind of 63" in notice for notice in run.notices)
