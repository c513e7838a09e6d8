"""What the first release's sources, corrections and interrupted work become."""

import pytest

import workbench


@pytest.fixture
def bench(released_store):
    with workbench.open(released_store) as opened:
        yield opened


def test_it_is_sound(bench):
    assert bench.check().summary["ok"]


def test_shared_rows_stay_with_their_notes(bench):
    notes = list(bench.notes("days").rows)
    assert bench.remove("days", "monday.csv", yes=True).summary["documents"] == 20
    assert list(bench.notes("days").rows) == notes != []
    assert bench.remove("log", "log-longer.csv", yes=True).summary["documents"] == 12
    assert bench.check().summary["ok"]


def test_a_row_that_was_left_out_for_its_id_enters_at_the_next_change(bench):
    bench.remove("piers", "north.csv", yes=True)
    assert "The south pier is open." in [row["text"] for row in bench.export("piers").rows]
    assert bench.check().summary["ok"]


def test_an_interrupted_replacement_brings_its_notes_back(bench, released_files):
    bench.add("replacing", released_files / "edited.csv")
    found = [
        (r["text"][:7], r["note"] or r["mark"] or r["corrected_label"])
        for r in bench.notes("replacing").rows
    ]
    assert found == [
        ("Post 2:", "On a row that is back."),
        ("Post 20", "On a row that is still to come."),
        ("Post 21", "check"),
        ("Post 22", "b"),
    ]


def test_corrections_are_restored_exactly(bench):
    for document in (5, 6):
        bench.relabel(document, restore=True)
    fifth, sixth = bench.export("reviews").rows[4:6]
    assert (fifth["label"], fifth["stars"], type(sixth["rating"])) == ("1", 1, float)


def test_words_that_it_had_removed_are_gone(bench, tmp_path):
    bench.backup(copy := tmp_path / "copy.sqlite")
    assert b"zeppelin" not in copy.read_bytes()
