"""Adding again, adding more, replacing and removing: no document is lost or doubled."""

import gzip
import io
import json
import shutil
import sys
from contextlib import closing
from sqlite3 import connect

import pytest

import workbench
from workbench_data.errors import WorkbenchError
from workbench_storage.assigning import correct_label
from workbench_storage.notes import annotate


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def reviews(numbers):
    return [
        {"review_id": f"r{n}", "business_id": f"b{n % 3}", "stars": n % 5 + 1}
        | {"date": f"{2010 + n % 8}-05-06", "text": f"Visit {n} was fine."}
        for n in numbers
    ]


def texts(bench, corpus="c"):
    return sorted(row["text"] for row in bench.export(corpus).rows)


def added(bench, *paths, **options):
    return bench.add("c", paths, **options).summary["added"]


def sql(bench, statement):
    with closing(connect(bench.study.store.path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_summary_says_how_a_file_was_read(wb, write):
    summary = wb.add("c", write("a.csv", "Review;Stars\nGood soup.;5\n;1\nGood soup.;5\n")).summary
    assert (summary["added"], summary["documents"], summary["tokens"]) == (2, 2, 6)
    assert (summary["format"], summary["encoding"], summary["unit"]) == ("csv", "utf-8", "row")
    assert summary["columns"] == {"text": "Review", "label": "Stars"}
    assert (summary["labels"], summary["without_text"]) == ({"5": 2}, 1)


WRITERS = {
    "a.pos": lambda rows: "".join(f"{row}\n" for row in rows),
    "a.neg": lambda rows: "\n".join(rows),
    "a.csv": lambda rows: "text,label\n" + "".join(f"{row},x\n" for row in rows),
    "a.json": lambda rows: json.dumps([{"text": row} for row in rows]),
    "a.jsonl": lambda rows: lines({"text": row} for row in rows),
    "a.jsonl.gz": lambda rows: gzip.compress(lines({"text": row} for row in rows).encode()),
}


@pytest.mark.parametrize("name", WRITERS)
def test_the_life_of_a_file(wb, write, tmp_path, name):
    saved, rows = WRITERS[name], ["the same", "the same", "another one"]
    path = write(name, saved(rows))
    assert (added(wb, path), added(wb, path)) == (3, 0)
    assert added(wb, write(f"copy/{name}", saved(rows))) == 0
    assert added(wb, write(name, saved([*rows, "the same"]))) == 1
    path.unlink()
    rows += ["the same", "a late one"]
    moved = write(f"moved/{name}", saved(rows))
    assert added(wb, moved) == 1
    assert added(wb, write(f"older/{name}", saved(rows[:2]))) == 0

    edited = [*rows[:2], "an edited one", *rows[3:], "the last"]
    write(f"moved/{name}", saved(edited))
    with pytest.raises(WorkbenchError, match="replace=True"):
        added(wb, moved)
    assert texts(wb) == sorted(rows)
    assert added(wb, moved, replace=True) == 2
    for earlier in (f"copy/{name}", name):
        wb.remove("c", str(tmp_path / earlier), yes=True)
    assert texts(wb) == sorted(edited)
    assert wb.check().summary["ok"]


def test_files_that_only_begin_alike_are_both_kept(wb, write):
    contents = ["hello\n", "hello\nthere\n", "hello\nyou\nthree\n"]
    for number, content in enumerate(contents):
        added(wb, write(f"{number}.txt", content), unit="line")
    assert texts(wb) == sorted("".join(contents).split())


@pytest.mark.parametrize("size", [6, 3000])
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl.gz"])
def test_a_file_that_was_renamed_edited_and_sorted_is_not_doubled(wb, write, name, size):
    rows = [f"row number {n}" for n in range(size)]
    added(wb, write("first.csv", WRITERS["a.csv"](rows)))
    edited = ["a new one", *reversed(rows[size // 6 :])]
    path = write(name, WRITERS[name](edited))
    assert added(wb, path) == 1
    wb.remove("c", "first.csv", yes=True)
    assert texts(wb) == sorted(edited)


def test_a_file_that_gained_ids_brings_them_to_its_rows(wb, write):
    added(wb, write("plain.jsonl", lines({"text": row["text"]} for row in reviews(range(9)))))
    assert added(wb, write("keyed.jsonl", lines(reviews(range(9))))) == 0
    assert added(wb, write("later.jsonl", lines(reviews(range(1, 10))))) == 1
    assert len(wb.documents("c", where="key=r3").rows) == 1


def test_as_new_keeps_rows_that_read_alike(wb, write):
    def numbered(name, numbers):
        return write(name, "".join(f"row {n}\n" for n in numbers))

    added(wb, numbered("a.pos", range(1000)))
    assert added(wb, numbered("little-shared.pos", range(900, 1900))) == 900
    path = numbered("much-shared.pos", range(50, 1000))
    assert [added(wb, path, as_new=as_new) for as_new in (True, True, False)] == [950, 0, 0]
    assert added(wb, numbered("a.pos", range(1, 9)), as_new=True) == 8
    assert wb.remove("c", "a.pos", yes=True).summary["removed"] == 8


@pytest.mark.parametrize("order", [("short", "long"), ("long", "short")])
@pytest.mark.parametrize(("gone", "left"), [("short", "long"), ("long", "short")])
def test_removing_one_of_two_files_that_begin_alike_leaves_the_other(wb, write, order, gone, left):
    rows = {"short": ["One a. Two b.", "three"], "long": ["One a. Two b.", "three", "four c", "d"]}
    paths = {name: write(f"{name}.pos", WRITERS["a.pos"](rows[name])) for name in order}
    assert sum(added(wb, path) for path in paths.values()) == 4
    assert wb.remove("c", f"{gone}.pos", yes=True).summary["removed"] == 4 - len(rows[left])
    assert texts(wb) == sorted(rows[left])
    assert [row["path"] for row in wb.sources("c").rows] == [str(paths[left])]
    wb.add("once", paths[left])
    assert wb.freq("c", n=2).rows == wb.freq("once", n=2).rows
    assert wb.check().summary["ok"]
    assert (added(wb, paths[left]), added(wb, paths[gone])) == (0, 4 - len(rows[left]))


def test_labels_that_differ_in_case_or_spacing_are_one(wb, write):
    table = "text,label\na b,POS\nc d,pos\ne f, pos \ng h,Not  sure\ni j,not sure\n"
    path = write("a.csv", table)
    summary = wb.add("c", path).summary
    assert summary["labels"] == {"Not  sure": 2, "pos": 3}
    assert summary["merged_labels"] == {"POS": "pos", "not sure": "Not  sure"}
    assert added(wb, write("moved.csv", table + "k l,Pos\n")) == 1
    assert wb.add("c", write("more/Pos/1.txt", "m").parents[1]).summary["labels"]["pos"] == 5
    assert [row["label"] for row in wb.preview(path, first=2).rows] == ["pos", "pos"]
    assert len(wb.add("apart", path, label_case=True).summary["labels"]) == 4


def test_a_folder_adds_only_its_new_files_wherever_it_moves(wb, write, tmp_path):
    for name in ("warm/1.txt", "warm/2.txt", "cold/1.txt"):
        write(f"set/{name}", "The same words.")
    write("set/cover.png", b"\x89PNG\r\n\x1a\n\0\0\0\0")
    first = wb.add("c", tmp_path / "set")
    assert first.summary["labels"] == {"cold": 1, "warm": 2}
    assert any("cover.png" in notice for notice in first.notices)
    write("set/cold/0.txt", "The same words.")
    assert added(wb, tmp_path / "set") == 1
    shutil.move(tmp_path / "set", tmp_path / "elsewhere")
    assert added(wb, tmp_path / "elsewhere") == 0
    wb.remove("c", str(tmp_path / "elsewhere/warm"), yes=True)
    assert [row["label"] for row in wb.export("c").rows] == ["cold", "cold"]


def test_one_command_that_names_a_file_and_its_copy(wb, write):
    paths = [write(name, "one\ntwo\n") for name in ("a.txt", "b.txt")]
    assert [added(wb, *paths, paths[0], unit="line") for _ in range(2)] == [2, 0]


def test_a_file_name_that_is_not_utf_8(wb, write):
    path = write("set/caf\udce9.txt", "Some words.")
    assert [added(wb, path.parent) for _ in range(2)] == [1, 0]


def test_a_rotated_log(wb, write):
    added(wb, write("app.txt", "a\nb\n"), unit="line")
    paths = write("app.txt", "x\n"), write("app.1.txt", "a\nb\nc\n")
    assert [added(wb, *paths, unit="line") for _ in range(2)] == [2, 0]


def test_options_are_remembered_and_others_need_replace(wb, write):
    table = "liked,disliked\nthe hot soup,the long wait\n"
    added(wb, write("a.csv", table), text="liked")
    path = write("a.csv", table + "the view,the bill\n")
    assert added(wb, path) == 1
    with pytest.raises(WorkbenchError, match="replace=True"):
        added(wb, path, text="disliked")
    added(wb, path, text="disliked", replace=True, yes=True)
    assert texts(wb) == ["the bill", "the long wait"]


def test_a_unit_is_remembered_when_a_file_moves_grows_or_is_replaced(wb, write):
    added(wb, write("a.txt", "one\ntwo\n"), unit="line")
    assert added(wb, write("b.txt", "one\ntwo\nthree\n")) == 1
    assert added(wb, write("b.txt", "four\nfive\n"), replace=True) == 2
    assert texts(wb) == ["five", "four", "one", "two"]


def test_a_changed_label_file_is_an_edit(wb, write):
    path, _ = write("r.txt", "good\nbad\n"), write("r.cats", "5\n5\n")
    added(wb, path)
    write("r.cats", "5\n1\n")
    assert wb.add("c", path, replace=True).summary["labels"] == {"1": 1, "5": 1}


def test_an_id_and_text_enter_once_and_stay_when_its_holder_is_removed(wb, write):
    first = write("a.jsonl", lines(reviews([1, 2, 2])))
    assert wb.add("c", first).summary["repeated_ids"] == 1
    second = wb.add("c", write("b.json", json.dumps(reviews([3, 2]))))
    assert (second.summary["added"], second.summary["repeated_ids"]) == (1, 1)
    wb.remove("c", "a.jsonl", yes=True)
    assert texts(wb) == ["Visit 2 was fine.", "Visit 3 was fine."]


def test_row_numbers_in_an_id_column_are_not_ids(wb, write):
    added(wb, write("train.csv", "id,text\n1,one a\n2,two b\n"))
    assert added(wb, write("test.csv", "id,text\n1,three c\n2,four d\n")) == 2


def test_a_wider_filter_adds_the_rows_that_now_match(wb, write):
    path = write("a.jsonl", lines(reviews(range(40))))
    steps = ["stars=5", "stars=5", "stars>=4 and words=4", "date<2011", None, None]
    assert [added(wb, path, where=where) for where in steps] == [8, 0, 8, 3, 21, 0]
    assert (added(wb, path, where="stars=1", replace=True, yes=True), len(texts(wb))) == (0, 8)
    with pytest.raises(WorkbenchError, match="no field named 'strs'"):
        added(wb, path, where="strs=1")


def test_samples_and_quotas(wb, write):
    path = write("a.jsonl", lines(reviews(range(100))))
    assert [added(wb, path, sample=size) for size in (10, 10, 25)] == [10, 0, 15]
    assert 30 < wb.add("half", path, sample=0.5).summary["added"] < 70
    assert wb.add("busy", path, min_per="business_id=34").summary["added"] == 34
    even = wb.add("even", path, max_per="stars=3")
    assert even.summary["labels"] == dict.fromkeys("12345", 3)


def test_business_fields_are_joined_and_unmatched_reviews_kept(wb, write):
    shops = write(
        "shops.json", lines({"business_id": f"b{n}", "city": f"Town {n}"} for n in (0, 1))
    )
    path = write("a.jsonl", lines(reviews(range(6))))
    summary = wb.add("yelp", path, business=shops).summary
    assert (summary["added"], summary["without_business"]) == (6, 2)
    assert len(wb.export("yelp", where="business_city='Town 1'").rows) == 2
    assert added(wb, path, business=shops, where="business_city='Town 0'") == 2
    with pytest.raises(WorkbenchError, match=r"yelp\.com"):
        wb.add("yelp")


def test_notes_outlive_a_replaced_source_where_the_text_is_unchanged(wb, write):
    added(wb, write("a.csv", "text,label\nkept here,x\ngone soon,x\n"))
    for document in (1, 2):
        annotate(wb.study.store, document, note="why?")
        correct_label(wb.study.store, document, "label", "y", "relabel")
    assert added(wb, write("a.csv", "text,label\nkept here,x\ngone soon,x\nlate one,x\n")) == 1
    path = write("a.csv", "text,label\nnew first,x\nkept here,x\n")
    with pytest.raises(WorkbenchError, match=r"delete 2, 1 of them with marks.*yes=True"):
        added(wb, path, replace=True)
    added(wb, path, replace=True, yes=True)
    noted = "SELECT text, label, note FROM notes JOIN documents ON id = document_id"
    assert sql(wb, noted) == [("kept here", "y", "why?")]
    with pytest.raises(WorkbenchError, match="2 documents and the marks, notes and codes on 1"):
        wb.remove("c")


def test_a_replacement_that_cannot_be_read_costs_nothing(wb, write):
    added(wb, write("a.jsonl", lines(reviews([1]))))
    with pytest.raises(WorkbenchError, match="line 1501"):
        added(wb, write("a.jsonl", lines(reviews(range(2, 1502))) + "{oops\n"), replace=True)
    assert texts(wb) == ["Visit 1 was fine."]


def test_a_malformed_row_is_listed_and_added_once_corrected(wb, write):
    path = write("a.csv", "text,label\none a,x\ntwo, b,x\nthree c,x\n")
    with pytest.raises(WorkbenchError, match="line 3"):
        added(wb, path)
    assert not wb.check().rows
    assert [row["line"] for row in wb.add("c", path, skip_malformed=True).rows] == [3]
    assert added(wb, write("a.csv", "text,label\none a,x\ntwo b,x\nthree c,x\n")) == 1


def test_standard_input_has_a_document_on_each_line(wb, monkeypatch):
    for text, count in (("a\nb\n", 2), ("a\nb\n", 0), ("c\n", 1)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        assert added(wb, "-") == count


def test_watching_takes_only_whole_lines(tmp_path, write):
    path = write("a.jsonl", '{"text": "one"}\n{"text": "tw')
    pieces = ['o"}\n']

    def progress(stage, done, total):
        if stage.startswith("Watching"):
            if not pieces:
                raise KeyboardInterrupt
            path.write_text(path.read_text() + pieces.pop())

    with workbench.open(tmp_path / "store.sqlite", progress=progress) as bench:
        assert added(bench, path, watch=True) == 2
        assert texts(bench) == ["one", "two"]


def test_bundled_names_are_kept_for_bundled_text(wb, write):
    path = write("a.txt", "Mine.")
    with pytest.raises(WorkbenchError, match="my-austen"):
        wb.add("austen", path)
    assert [wb.add("tweets").summary["added"] for _ in range(2)] == [4200, 0]
    with pytest.raises(WorkbenchError, match="bundled"):
        wb.rename("tweets", "austen", yes=True)


def test_a_corpus_keeps_its_first_tokenizer(wb, write):
    assert wb.add("c", write("a.txt", "a-b c."), token_pattern="[a-z]").summary["tokens"] == 3
    assert wb.add("c", write("b.txt", "de")).summary["tokens"] == 5
    with pytest.raises(WorkbenchError, match="was loaded with"):
        wb.add("c", write("c.txt", "f"), tokenizer="basic")


def test_renaming_asks_first_and_keeps_a_file_known(wb, write):
    path = write("a.txt", "Some words.")
    added(wb, path)
    with pytest.raises(WorkbenchError, match="yes=True"):
        wb.rename("c", "d")
    wb.rename("c", "spring", source="a.txt", yes=True)
    wb.rename("c", "d", yes=True)
    assert wb.add("d", path).summary["added"] == 0
    assert [row["path"] for row in wb.sources("d").rows] == ["spring"]


def test_preview_stores_nothing(wb, write):
    rows = wb.preview(write("a.jsonl", lines(reviews(range(9)))), first=2).rows
    assert [(row["label"], row["date"]) for row in rows] == [
        ("1", "2010-05-06"),
        ("2", "2011-05-06"),
    ]
    assert not wb.check().rows


def test_export_writes_a_subcorpus_and_never_overwrites_unasked(wb, write, tmp_path):
    added(wb, write("a.csv", "text,label,town\n=1+1,x,York\nplain words,y,Hull\n"))
    wb.export("c", out := tmp_path / "out.csv", where="town=York")
    assert out.read_text("utf-8-sig").splitlines() == ["document,label,text,town", "1,x,'=1+1,York"]
    with pytest.raises(WorkbenchError, match="exists"):
        wb.export("c", out)
    assert wb.export("c").to_dataframe()["town"].tolist() == ["York", "Hull"]


def test_yelp_layouts_with_their_businesses(wb, shared):
    folder = shared / "test-data/yelp"
    early = wb.add("yelp", folder / "reviews.jsonl.gz", where="date<2014 and stars=1 and words<30")
    assert set(early.summary["labels"]) == {"1"}
    summary = wb.add(
        "c", folder / "review-array.json", business=folder / "business.json.gz"
    ).summary
    assert summary["added"] == 752


def test_twitter_samples_come_from_nltk_data(wb, shared, monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [])
    with pytest.raises(WorkbenchError, match="Download it with NLTK"):
        wb.add("twitter-samples")
    monkeypatch.setattr(nltk.data, "path", [str(shared / "test-data/nltk_data")])
    assert wb.add("twitter-samples").summary["labels"] == {"neg": 5000, "pos": 5000}
