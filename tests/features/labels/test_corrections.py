"""A corrected label can be undone exactly, and never stands beside a stale copy of itself."""

import pytest

TABLE = "text,stars,score,code\nOne good,5,2.726,007\nOne bad,1,1.5,012\n"


def first(bench, corpus="c"):
    return dict(bench.export(corpus).rows[0])


@pytest.mark.parametrize(("field", "value"), [("score", "1"), ("code", "7"), ("label", "1")])
def test_restoring_gives_the_exact_value(wb, write, field, value):
    wb.add("c", write("a.csv", TABLE))
    before = first(wb)
    for label in (value, "other"):
        wb.relabel(1, label, field=field, new=True)
    wb.relabel(1, restore=True)
    assert repr(first(wb)) == repr(before)


@pytest.mark.parametrize("field", ["label", "stars"])
def test_the_label_and_its_column_are_corrected_together(wb, write, tmp_path, field):
    wb.add("c", write("a.csv", TABLE))
    wb.copy("c", "copy")
    wb.export("c", tmp_path / "out.csv")
    wb.add("back", tmp_path / "out.csv")
    for corpus, document in (("c", 1), ("copy", 3), ("back", 5)):
        wb.relabel(document, "1", field=field)
        assert (first(wb, corpus)["label"], first(wb, corpus)["stars"]) == ("1", 1)


def test_several_labels_are_corrected_together(wb, write):
    wb.add("c", write("a.txt", "__label__a __label__b One\n__label__c Two\n"))
    wb.relabel(1, "c")
    assert (first(wb)["label"], first(wb)["labels"]) == ("c", "c")


def test_a_correction_outlives_a_change_to_its_original(wb, write):
    wb.add("c", write("a.csv", TABLE))
    wb.relabel(1, "1")
    assert wb.add("c", write("a.csv", TABLE + "One more,3,3,1\n")).summary["added"] == 1
    wb.add("c", write("a.csv", TABLE.replace("good,5", "good,4")), replace=True)
    assert first(wb)["stars"] == 1
    wb.relabel(1, restore=True)
    assert (first(wb)["label"], first(wb)["stars"]) == ("4", 4)
