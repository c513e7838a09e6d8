"""Every change to values says who made it, outlasts the files, and can be undone exactly."""

import random

import pytest

from workbench_data.errors import WorkbenchError

TABLE = "id,text,stars\na,One good meal,5\nb,One bad meal,1\nc,A slow waiter,1\nd,No stars here,\n"


@pytest.fixture
def c(wb, write):
    wb.add("c", write("a.csv", TABLE), id="id", label="stars")
    return wb


def column(bench, name, corpus="c"):
    return [row.get(name) for row in bench.export(corpus).rows]


def state(bench):
    return [dict(row) for row in bench.export("c").rows], list(bench.notes("c").rows)


def picked(bench, where, corpus="c"):
    return [row["document"] for row in bench.documents(corpus, where=where).rows]


def test_a_rule_labels_a_search_within_a_subcorpus(c):
    made = c.set_field("c", "topic", "food", query="meal", where="stars=1")
    assert made.summary["changed"] == 1
    assert column(c, "topic") == [None, "food", None, None]
    assert column(c, "topic_given_by")[1] == "rule: --query meal --where stars=1"
    assert c.set_field("c", "topic", "food", query="meal", where="stars=1").summary["changed"] == 0
    assert len(c.changes("c")) == 1


def test_a_rule_replaces_a_files_label_aloud_and_keeps_a_persons(c):
    c.relabel(1, "1")
    made = c.set_field("c", "label", "3")
    assert column(c, "label") == ["1", "3", "3", "3"]
    assert column(c, "stars") == [1, 1, 1, None]
    assert [made.summary[name] for name in ("changed", "kept", "replaced")] == [3, 1, 2]
    assert "a person gave 1 document" in made.notices[0]
    assert "a file gave 2 documents" in made.notices[1]
    c.set_field("c", "label", "3", replace=True)
    assert column(c, "label") == ["3"] * 4
    assert not c.notes("c").rows
    c.undo("c")
    assert column(c, "label_given_by")[0] == "person"


def test_documents_are_picked_and_counted_by_who_gave_their_value(c):
    c.relabel(1, "1")
    c.set_field("c", "label", "3", query="stars")
    found = {who: picked(c, f"label_given_by={who}") for who in ("person", "file", "rule")}
    assert found == {"person": [1], "file": [2, 3], "rule": [4]}
    [row] = [row for row in c.fields("c").rows if row["field"].startswith("label")]
    assert row["given_by"] == {"person": 1, "file": 2, "rule": 1}


def test_labels_are_added_to_a_set_and_a_field_is_cleared(c):
    c.set_field("c", "topic", "food", query="meal")
    assert not c.set_field("c", "topic", "gripe", where="stars=1", add=True).notices
    assert column(c, "topic") == ["food", '["food", "gripe"]', "gripe", None]
    c.set_field("c", "topic", "")
    assert "topic" not in c.export("c").columns


def test_a_document_is_corrected_in_several_fields_and_each_is_restored(c):
    c.relabel(1, "1")
    c.relabel(1, "food", field="topic", new=True)
    assert [row["corrected_field"] for row in c.notes("c").rows] == ["label", "topic"]
    c.relabel(1, restore=True)
    assert (column(c, "label")[0], column(c, "topic")[0]) == ("5", "food")


def test_any_changes_are_undone_exactly_in_reverse(c, write):
    rng, states = random.Random(0), [state(c)]
    for step in range(40):
        field, value = rng.choice(["label", "stars", "topic"]), rng.choice("135")
        key = rng.choice("abcd")
        match rng.randrange(3):
            case 0:
                c.relabel(rng.randint(1, 4), value, field=field, new=True)
            case 1:
                c.set_field("c", field, value, where=f"key!={key}", replace=step % 2 == 0)
            case 2:
                c.join("c", write("s.csv", f"id,{field}\n{key},{value}\n"), on="id", replace=True)
        if len(c.changes("c")) == len(states):
            states.append(state(c))
    assert len(states) > 25
    for before in reversed(states[:-1]):
        c.undo("c")
        assert state(c) == before
    with pytest.raises(WorkbenchError, match="no change to undo"):
        c.undo("c")


def test_an_older_change_is_undone_unless_a_later_one_lies_over_it(c):
    first = c.relabel(1, "1").summary["change"]
    second = c.relabel(1, "food", field="topic", new=True).summary["change"]
    c.relabel(1, "drink", field="topic", new=True)
    with pytest.raises(WorkbenchError, match="has set 'topic' again"):
        c.undo("c", change=second)
    c.undo("c", change=first)
    assert (column(c, "label")[0], column(c, "topic")[0]) == ("5", "drink")


def test_values_outlast_an_edit_and_undo_shows_the_files_new_one(c, write):
    c.set_field("c", "label", "3", where="key=a")
    edited = TABLE.replace("good meal,5", "fine meal,4")
    c.add("c", write("a.csv", edited), replace=True, yes=True)
    assert (column(c, "label")[0], column(c, "text")[0]) == ("3", "One fine meal")
    c.undo("c")
    assert column(c, "label")[0] == "4"


def test_deleted_documents_leave_nothing_in_the_log(c, write):
    c.add("c", write("b.csv", "id,text\ne,Soon gone\n"))
    c.set_field("c", "topic", "any")
    c.relabel(5, "unheard-of", field="topic", new=True)
    c.remove("c", "b.csv", yes=True)
    assert [row["documents"] for row in c.changes("c").rows] == [4]
    assert b"unheard-of" not in c.study.store.path.read_bytes()


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "xlsx"])
def test_origins_travel_with_copies_and_exports(c, tmp_path, suffix):
    c.relabel(1, "1")
    c.set_field("c", "topic", "food", query="meal")
    c.copy("c", "copy")
    c.export("c", path := tmp_path / f"out.{suffix}")
    c.add("back", path)
    for name in ("label_given_by", "topic_given_by"):
        assert column(c, name, "copy") == column(c, name, "back") == column(c, name)


def test_a_persons_labels_can_be_edited_in_an_export(c, tmp_path, write):
    c.relabel(1, "food", field="topic", new=True)
    c.relabel(2, "5")
    c.export("c", path := tmp_path / "out.csv")
    assert c.join("c", path).summary["changed"] == 0
    path.write_text(path.read_text().replace("food", "drink"))
    with pytest.raises(WorkbenchError, match="has the topic 'food'"):
        c.join("c", path)
    c.join("c", path, replace=True)
    assert column(c, "topic")[0] == "drink"
    others = c.join("c", write("s.csv", "id,label\nb,3\n"), on="id", replace=True)
    assert column(c, "label")[1] == "5"
    assert "Kept what a person gave" in others.notices[-1]


def test_a_copy_of_a_bundled_corpus_has_its_changes(wb):
    wb.set_field("tweets", "label", "odd", where="document<4")
    assert wb.copy("tweets", "copy").summary["labels"]["odd"] == 3


@pytest.mark.parametrize(
    ("field", "value", "options", "complaint"),
    [
        ("words", "3", {}, "cannot be set"),
        ("text", "x", {}, "cannot be set"),
        ("Stars", "3", {}, "spells"),
        ("label_given_by", "person", {}, "records who gave"),
        (" ", "x", {}, "no name"),
        ("date", "soon", {}, "not a date"),
        ("topci", "", {}, "no field"),
        ("topic", "x", {"query": "absent"}, "nothing was set"),
        ("topic", "x", {"k": 2}, "need a cluster"),
    ],
)
def test_a_mistake_changes_nothing(c, field, value, options, complaint):
    with pytest.raises(WorkbenchError, match=complaint):
        c.set_field("c", field, value, **options)
    assert not c.changes("c").rows
