"""What to label next, and the documents that are kept for testing."""

from itertools import permutations

import pytest

from workbench_data.errors import WorkbenchError

WORDS = {
    "food": ["soup", "bread", "pasta", "salad", "cake"],
    "staff": ["waiter", "host", "chef", "porter", "barman"],
    "price": ["bill", "cost", "dollars", "charge", "fee"],
}
TEXTS = [" ".join(some) for words in WORDS.values() for some in permutations(words, 3)]


def kind_of(text):
    return next(kind for kind, words in WORDS.items() if text.split()[0] in words)


@pytest.fixture
def cafes(wb, load):
    load("c", TEXTS)
    return wb


def work(wb, count, **options):
    """Label the first documents that are asked for, and give their rows."""
    rows = wb.label("c", **options).rows[:count]
    for row in rows:
        wb.relabel(
            row["document"], kind_of(row["text"]), field=options.get("field", "label"), new=True
        )
    return rows


def drawn(rows):
    return {row["document"] for row in rows if row["use"] == "test"}


def test_the_first_documents_differ_and_no_text_is_asked_twice(cafes, load):
    load("c", [f"{text.upper()}!" for text in TEXTS[:50]])
    rows = work(cafes, 4)
    assert {kind_of(row["text"]) for row in rows} == set(WORDS)
    assert {(row["suggested"], row["confidence"]) for row in rows} == {(None, None)}
    left = [row["text"].lower().rstrip("!") for row in cafes.label("c")]
    assert sorted([*left, *(row["text"] for row in rows)]) == sorted(TEXTS)


def test_with_one_class_it_looks_elsewhere(cafes):
    for document in range(1, 6):
        cafes.relabel(document, "food", new=True)
    assert {kind_of(row["text"]) for row in cafes.label("c").rows[:4]} >= {"staff", "price"}


def test_the_doubtful_come_first_and_a_fifth_are_tests_without_a_hint(cafes):
    work(cafes, 20)
    rows = cafes.label("c").rows[:]
    confidence = [row["confidence"] for row in rows if row["use"] == "train"]
    assert max(confidence[:30]) < min(confidence[-30:])
    assert [row["use"] == "test" for row in rows[:20]] == [False, False, False, False, True] * 4
    assert {row["suggested"] for row in rows if row["use"] == "test"} == {None}
    plain = [row for row in rows if row["use"] == "train"]
    assert all(row["suggested"] == kind_of(row["text"]) for row in plain)


def test_the_accuracy_and_a_run_are_of_the_drawn_documents_alone(cafes):
    tests = drawn([*work(cafes, 20, field="kind"), *work(cafes, 20, field="kind", seed=7)])
    last_in_line = max(
        reversed(cafes.label("c", field="kind").rows), key=lambda row: row["use"] == "test"
    )
    cafes.relabel(last_in_line["document"], kind_of(last_in_line["text"]), field="kind")
    cafes.relabel(min(tests), "odd", field="kind", new=True)
    summary = cafes.label("c", field="kind").summary
    assert (summary["labelled"], summary["tested"], summary["accuracy"]) == (41, 8, 7 / 8)
    assert summary["accuracy_low"] == pytest.approx(0.529, abs=1e-3)
    cafes.train("c", name="r", label="kind")
    # The only document of a class has to train.
    assert {row["document"] for row in cafes.predictions("r")} == tests - {min(tests)}
    assert (
        "drawn"
        not in cafes.train("c", name="other", label="kind", test=0.3, min_class_size=2).summary[
            "split"
        ]
    )


def test_a_rules_labels_train_but_never_test_and_a_models_are_none(cafes):
    cafes.set_field("c", "label", "food", query="soup")
    cafes.set_field("c", "label", "staff", query="waiter")
    first = cafes.label("c")
    assert (first.summary["labelled"], first.summary["tested"]) == (72, 0)
    assert first.rows[0]["suggested"] in ("food", "staff")
    tests = drawn(work(cafes, 15))
    cafes.train("c", name="r")
    assert {row["document"] for row in cafes.predictions("r")} == tests
    before = cafes.label("c")
    cafes.apply("r", "c", field="label")
    after = cafes.label("c")
    assert (after.summary, after.rows) == (before.summary, before.rows)


def test_labels_that_were_there_before_keep_their_usual_split(reviews):
    assert "Each of these has a label" in repr(reviews.label("reviews"))
    assert reviews.train("reviews", name="r").summary["split"].startswith("stratified")


def test_a_part_is_labelled_with_what_the_whole_has_taught(cafes):
    work(cafes, 10)
    rows = cafes.label("c", where="document<=60").rows
    assert {(kind_of(row["text"]), row["suggested"]) for row in rows} == {
        ("food", "food"),
        ("food", None),
    }


def test_several_labels_are_suggested_together(wb, load):
    pairs = [(a, b) for a in WORDS["food"] for b in (*WORDS["staff"], *WORDS["price"])]
    load("c", [f"{a} {b}" for a, b in pairs])
    for document, (_, other) in list(enumerate(pairs, 1))[:40]:
        wb.relabel(document, f'["food", "{kind_of(other)}"]', new=True)
    rows = [row for row in wb.label("c") if row["use"] == "train"]
    assert rows and all(
        row["suggested"] == f'["food", "{kind_of(row["text"].split()[1])}"]' for row in rows
    )


def test_classes_are_remembered_in_order_and_a_slip_is_not(cafes):
    cafes.label("c", field="kind", classes='"z, or so", a')
    assert cafes.label("c", field="other", classes=["a, b"]).summary["classes"] == {"a, b": 0}
    cafes.relabel(1, "m", field="kind", new=True)
    assert list(cafes.label("c", field="kind").summary["classes"]) == ["z, or so", "a", "m"]
    cafes.undo("c")
    assert list(cafes.label("c", field="kind").summary["classes"]) == ["z, or so", "a"]


@pytest.mark.parametrize("texts", [["one"], ["?", "!"], ["a", "b", "c"] * 5])
def test_the_least_of_corpora_can_be_labelled_to_the_end(wb, load, texts):
    load("c", texts)
    for turn in range(len(set(texts))):
        wb.relabel(wb.label("c").rows[0]["document"], "xy"[turn % 2], new=True)
    assert not wb.label("c").rows


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"classes": " , "}, "names no class"),
        ({"classes": '"a,b'}, "quotes"),
        ({"field": "text"}, "cannot be set"),
    ],
)
def test_bad_options_are_refused(cafes, options, cause):
    with pytest.raises(WorkbenchError, match=cause):
        cafes.label("c", **options)
