import zipfile
from statistics import fmean

import numpy as np
import pytest

import workbench
from tests.authors import AUTHORS, DISPUTED, books, plain_delta, plain_z, text_by
from workbench import WorkbenchError
from workbench.features.classify.findings import examine
from workbench.models.run import Run


@pytest.fixture
def case(wb):
    wb.add("case", documents=[*books(), DISPUTED])
    wb.train("case", name="who", model="delta", mfw=22)
    return wb


def test_a_worked_example(wb):
    """`a` has the rates .75, .5 and .25, and `b` the reverse: means of .5, deviations of .25."""
    texts = [("a a a b", "x"), ("a a b b", "x"), ("a b b b", "y")]
    wb.add("tiny", documents=[{"text": text, "label": label} for text, label in texts])
    wb.train("tiny", name="tiny", model="delta")
    # The text has z = (1, -2), x has (.5, -.5) and y has (-1, 1).
    result = wb.explain("tiny", "A, a a c!")
    assert result.summary["deltas"] == pytest.approx({"x": (0.5 + 1.5) / 2, "y": (2 + 3) / 2})
    b = next(row for row in result if row["feature"] == "b")
    assert (b["count"], b["rate"], b["rate_a"], b["rate_b"]) == (0, 0, 0.375, 0.75)
    assert (b["z"], b["z_a"], b["z_b"], b["contribution"]) == pytest.approx((-2, -0.5, 1, 0.75))
    assert "text of 4 words" in result.notices[0]


@pytest.mark.parametrize(
    "options",
    [{}, {"mfw": 7}, {"distance": "cosine"}, {"culling": 50}, {"mfw": 9, "stop_words": "pronouns"}],
)
def test_it_is_the_textbooks_delta_and_the_pulls_add_up(wb, options):
    known = books((3, 2, 1))
    wb.add("case", documents=[*known, DISPUTED])
    wb.train("case", name="who", model="delta", **options)
    stop = ("he", "she", "it") if "stop_words" in options else ()
    texts = [book["text"] for book in known]
    words, z = plain_z(texts, options.get("mfw", 150), options.get("culling", 0), stop)
    wanted = {}
    for author in AUTHORS:
        own = [z(book["text"]) for book in known if book["label"] == author]
        profile = list(map(fmean, zip(*own, strict=True)))
        wanted[author] = plain_delta(
            z(DISPUTED["text"]), profile, options.get("distance", "burrows")
        )

    [row] = wb.predict("who", unseen=True)
    assert {author: row[f"delta({author})"] for author in AUTHORS} == pytest.approx(wanted)
    assert (row["title"], row["predicted"], row["words"] > 2000) == ("Disputed", "Birch", True)
    why = wb.study.run(row.opens)
    assert list(why.summary["deltas"]) == sorted(wanted, key=wanted.get)
    assert sorted(each["feature"] for each in why) == sorted(words)
    lead = wanted[why.summary["against"]] - wanted["Birch"]
    assert sum(each["contribution"] for each in why) == pytest.approx(lead)
    assert why.summary["score"] == pytest.approx(lead)


def test_a_tested_text_has_no_part_in_the_z_scores_that_judge_it(case):
    first, *others = books()
    _, z = plain_z([book["text"] for book in others], 22)
    profile = list(map(fmean, zip(*(z(book["text"]) for book in others[:2]), strict=True)))
    deltas = case.explain("who", document=1).summary["deltas"]
    assert deltas["Ash"] == pytest.approx(plain_delta(z(first["text"]), profile))
    scores = case.scores("who").summary
    assert (scores["split"], scores["correct"]) == ("leave one out, of 9", 9)
    assert scores["baseline"] == pytest.approx(1 / 3)


def test_the_browsers_evidence_includes_the_words_that_a_text_lacks(case):
    run = Run.open(case.study, "who")
    found = examine(run, DISPUTED["text"], run.document(10))
    why = found.reading.why
    assert sum(each.contribution for each in found.evidence) == pytest.approx(why.score)
    assert found.reading.contributions.sum() + why.absent == pytest.approx(why.score)
    assert next(each for each in found.evidence if each.name == "upon").value == 0
    the = next(each for each in found.evidence if each.name == "the")
    without = examine(run, DISPUTED["text"], run.document(10), dropped=[the]).reading
    assert len(without.words) == len(found.reading.words) - the.value


def test_a_file_is_one_text_and_has_the_same_answer_every_way(case, write, tmp_path):
    path = write("disputed.txt", DISPUTED["text"].replace(". ", ".\n"))
    deltas = case.explain("who", document=10).summary["deltas"]
    [row] = case.predict("who", file=path)
    assert row["ranking"].startswith(f"Birch {deltas['Birch']:.3f} · ")
    assert case.explain("who", file=path).summary["deltas"] == pytest.approx(deltas)
    assert [each["label"] for each in case.nearest("who", file=path, k=3)] == ["Birch"] * 3
    assert len(case.predict("who", file=path, unit="line")) > 100

    case.export_model("who", file := tmp_path / "who.model")
    served = workbench.load_model(file).deltas([DISPUTED["text"]])
    assert served[0] == pytest.approx([deltas[author] for author in AUTHORS])
    case.import_model(file, name="again")
    assert case.explain("again", DISPUTED["text"]).summary["deltas"] == pytest.approx(deltas)
    case.apply("who", "case", field="guess")
    assert len(case.documents("case", where="guess=Birch")) == 4


@pytest.mark.parametrize("name", ["spreads", "profiles"])
def test_a_model_file_with_impossible_numbers_is_refused(case, tmp_path, name):
    case.export_model("who", sound := tmp_path / "who.model")
    with zipfile.ZipFile(sound) as old, zipfile.ZipFile(bad := tmp_path / "bad.model", "w") as new:
        for member in old.namelist():
            with old.open(member) as given, new.open(member, "w") as written:
                if member == f"{name}.npy":
                    np.save(written, np.load(given) * -1e200)
                else:
                    written.write(given.read())
    with pytest.raises(WorkbenchError, match=f"{name}.npy"):
        workbench.load_model(bad)


def test_an_authors_habits_open_the_lines_behind_them(case):
    rows = list(case.weights("who", label="Ash", top=2))
    assert [row["weight"] > 0 for row in rows] == [True, True, False, False]
    for row in rows:  # All the texts have 2,100 words.
        assert len(case.study.run(row.opens)) == round(row["rate"] * 3 * 2100)


def test_a_sweep_over_the_number_of_words_agrees_with_training(case):
    swept = case.sweep("case", model="delta", values=[1, 2, 20])
    for row in swept:
        trained = case.train("case", name="n", model="delta", mfw=row["mfw"], replace=True)
        assert trained.summary["correct"] == row["correct"]
    assert len({row["correct"] for row in swept}) > 1
    assert "mfw=5" in case.retrain("who", name="fewer", value=5).summary["model"]


def test_an_author_with_one_text_is_a_candidate_though_untested(wb):
    wb.add("case", documents=books((3, 2, 1)))
    for name, way in (("out", {}), ("folds", {"folds": 2})):
        result = wb.train("case", name=name, model="delta", **way)
        assert result.summary["tested"] == 5 and "'Cedar'" in " ".join(result.notices)
        assert wb.predict(name, text_by("Cedar", 5)).rows[0]["predicted"] == "Cedar"
        assert "learnt from this" in wb.explain(name, document=6).notices[0]
    wb.add("case", documents=[{"text": text_by("Cedar", 5), "label": "Cedar"}])
    for name in ("out", "folds"):
        assert wb.retrain(name, name=name, replace=True).summary["tested"] == 7


def cut(wb, each):
    """Untitled books, in four pieces each."""
    wb.add("whole", documents=[{**book, "title": None} for book in books(each)])
    wb.copy("whole", "cut", words=600)


@pytest.mark.parametrize(
    "options",
    [{"model": "delta"}, {"model": "multinomial-nb"}, {"model": "delta", "folds": 2},
     {"model": "multinomial-nb", "split": "random"}],
)  # fmt: skip
def test_the_pieces_of_a_book_stay_together(wb, options):
    cut(wb, (3, 3, 3))
    wb.train("cut", name="run", **options)
    parts = np.reshape([row["part"] for row in wb.parts("run")], (9, 4))
    assert (parts == parts[:, :1]).all() and len(set(parts[:, 0])) > 1


def test_a_title_keeps_pieces_together_and_a_split_that_parts_them_says_so(wb):
    halves = [
        {**book, "text": text_by(book["label"], 2 * at + half), "half": half}
        for at, book in enumerate(books((2, 2, 0)))
        for half in (0, 1)
    ]
    wb.add("halves", documents=halves)

    def trained(**options):
        return wb.train("halves", name="run", model="delta", replace=True, **options)

    assert trained().summary["split"] == "leave one out, of 4, each title kept together"
    assert trained(together="none").summary["split"] == "leave one out, of 8"
    assert "same title, which flatters it: 4" in trained(test_where="half=1").notices[0]


def test_with_one_book_each_it_says_what_to_do_and_what_that_is_worth(wb):
    cut(wb, (1, 1, 1))
    with pytest.raises(WorkbenchError, match="only one text"):
        wb.train("whole", name="run", model="delta")
    result = wb.train("cut", name="run", model="delta")
    assert result.summary["tested"] == 12
    assert "flatters" in result.notices[0] and "12 of 12 texts" in result.notices[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "delta", "svd": 2}, "no `svd`"),
        ({"model": "delta", "max_features": 50}, "no `max_features`"),
        ({"model": "svm", "culling": 50}, "svm has no `culling`"),
        ({"model": "delta", "together": "book"}, "no field"),
        ({"model": "delta", "together": "label"}, "only one label"),
    ],
)
def test_options_that_cannot_work_are_explained(wb, options, message):
    wb.add("case", documents=books((2, 2, 0)))
    with pytest.raises(WorkbenchError, match=message):
        wb.train("case", name="run", **options)


def test_files_named_as_for_stylo_give_authors_and_titles(wb, write):
    for name in ("Keats_Poems", "Byron_Poems", "Byron_Don_Juan", "Anon"):
        path = write(f"poets/{name}.txt", f"The work of {name} is here.")
    wb.add("poets", path.parent, label="prefix")
    assert [(row["label"], row["title"]) for row in wb.kwic("poets", "work").rows] == [
        ("Anon", "Anon"),
        ("Byron", "Byron_Don_Juan"),
        ("Byron", "Byron_Poems"),
        ("Keats", "Keats_Poems"),
    ]


def test_a_test_on_pieces_of_what_was_learnt_says_so(wb):
    wb.add("whole", documents=books())
    wb.copy("whole", "pieces", words=1000, where="label!=Ash")
    for learnt, tested in (("whole", "pieces"), ("pieces", "whole")):
        wb.train(learnt, name=learnt, model="delta")
        notices = wb.evaluate(learnt, tested, name=f"on-{tested}").notices
        assert any("learnt from the same work" in notice for notice in notices)


def test_a_folder_is_not_explained_as_one_text(wb, write):
    wb.add("whole", documents=books())
    wb.train("whole", name="who", model="delta")
    write("asked/a.txt", "One text.")
    with pytest.raises(WorkbenchError, match="holds 2 files"):
        wb.explain("who", file=write("asked/b.txt", "Another text.").parent)
