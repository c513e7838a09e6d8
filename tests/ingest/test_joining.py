"""`join`, and sheets of metadata inside folders."""

import json

import pytest

from workbench import WorkbenchError

LETTERS = {
    "kind/Ann.txt": "Dear Ann, thank you.",
    "cross/bob.txt": "Bob, pay up.",
    "kind/é.txt": "Hi.",
}


@pytest.fixture
def folder(write, tmp_path):
    for name, text in LETTERS.items():
        write(f"letters/{name}", text)
    return tmp_path / "letters"


def values(wb, field, corpus="c"):
    return [row.get(field) for row in wb.export(corpus).rows]


@pytest.mark.parametrize(
    "names",
    [
        ("Ann.txt", "é.txt"),
        ("ANN", "e\u0301"),
        ("kind\\Ann.txt", "./kind/é.txt"),
        ("C:\\Users\\me\\letters\\kind\\Ann.txt", "/mnt/é.txt"),
    ],
)
def test_by_file_name_however_it_is_written(wb, write, folder, names):
    wb.add("c", folder)
    rows = f"n;Name;Author;year\n1;{names[0]};Ames;1901\n2;{names[1]};Bell;\n3;lost.txt;Cole;1903\n"
    result = wb.join("c", write("sheet.csv", "My letters\n\n" + rows))
    assert (result.summary["matched"], result.summary["unmatched"]) == (2, 1)
    assert [(row["line"], row["value"]) for row in result.rows] == [
        (6, "lost.txt"),
        (None, "cross/bob.txt"),
    ]
    assert values(wb, "Author") == [None, "Ames", "Bell"]
    assert values(wb, "date") == [None, "1901", None]
    assert len(wb.documents("c", where="year<1902").rows) == 1


def test_a_name_that_fits_two_files_matches_neither(wb, write, folder):
    write("letters/cross/Ann.txt", "Ann, go away.")
    wb.add("c", folder)
    result = wb.join("c", write("s.csv", "file,by\nAnn.txt,x\nbob.txt,y\nother/bob.txt,z\n"))
    assert [row["cause"][:13] for row in result.rows][:2] == ["several files", "no document h"]
    assert values(wb, "by") == [None, "y", None, None]


@pytest.fixture
def reviews(write):
    rows = ["7,hot soup,5,a", "3,cold tea,1,b", "1,no milk,1,a"]
    return write("r.csv", "\n".join(["id,text,stars,cafe_id", *rows, ""]))


@pytest.mark.parametrize(
    ("sheet", "options"),
    [
        ("ID,mood\n1,low\n007,high\n", {}),
        ("document,mood\n3,low\n1,high\n", {}),
        ("text,mood\nno milk,low\nhot soup,high\n", {}),
        ("row,mood\n3,low\n1,high\n", {"on": "row"}),
        ("ref,mood\n1,low\n7,high\n", {"on": "ref=id"}),
        ("1,low\n7,high\n", {"on": "1=id", "header": False}),
    ],
)
def test_by_id_number_or_text(wb, write, reviews, sheet, options):
    wb.add("c", reviews)
    [field] = wb.join("c", write("s.csv", sheet), **options).summary["fields"]
    assert values(wb, field) == ["high", None, "low"]


def test_row_numbers_are_not_taken_for_documents_unasked(wb, write, reviews):
    wb.add("c", reviews)
    with pytest.raises(WorkbenchError, match=r"No column of s\.csv holds"):
        wb.join("c", write("s.csv", "row,mood\n1,low\n2,high\n"))


def test_numbers_from_another_store_are_known_by_their_texts(wb, write, reviews):
    wb.add("c", reviews)
    result = wb.join("c", write("s.csv", "document,text,mood\n1,hot soup,high\n2,no milk,low\n"))
    assert (result.summary["unmatched"], values(wb, "mood")) == (1, ["high", None, None])


def test_a_row_may_describe_many_documents(wb, write, reviews):
    wb.add("c", reviews)
    cafes = [{"cafe_id": id_, "town": town, "stars": 3.5} for id_, town in ("aX", "bY", "cZ")]
    path = write("cafes.json", "\n".join(map(json.dumps, cafes)))
    assert wb.join("c", path).summary["fields"] == ["town", "cafe_stars"]
    assert (values(wb, "town"), values(wb, "label")) == (list("XYX"), list("511"))
    assert wb.join("c", path).summary["changed"] == 0


def test_two_rows_that_disagree_stop_it(wb, write, reviews):
    wb.add("c", reviews)
    with pytest.raises(WorkbenchError, match="lines 2 and 4: '7' has both 'high' and 'low'"):
        wb.join("c", write("s.csv", "id,mood\n7,high\n7,high\n7,low\n"))
    assert values(wb, "mood") == [None] * 3


def test_labels_are_replaced_only_on_request(wb, write, reviews):
    wb.add("c", reviews)
    sheet = write("s.csv", "id,label\n7,4\n3,1\n1,\n")
    with pytest.raises(WorkbenchError, match="document 1 has the label '5', and its row has '4'"):
        wb.join("c", sheet)
    wb.join("c", sheet, prefix="second_")
    assert (values(wb, "label"), values(wb, "second_label")) == (list("511"), [4, 1, None])
    assert wb.join("c", sheet, replace=True).summary["replaced"] == 1
    assert values(wb, "label") == list("411")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet", "jsonl"])
def test_an_export_joined_back_changes_nothing(wb, reviews, tmp_path, suffix):
    wb.add("c", reviews)
    wb.export("c", path := tmp_path / f"out.{suffix}")
    summary = wb.join("c", path).summary
    assert (summary["matched"], summary["changed"]) == (3, 0)


def test_joined_values_outlast_changes_to_the_file_and_lie_under_corrections(wb, write):
    rows = ["review_id,text,likes", "a,hot soup,1", "b,cold tea,2"]
    wb.add("c", path := write("r.csv", "\n".join(rows)))
    wb.join("c", write("s.csv", "review_id,sentiment,likes\na,good,1\nb,bad,9\n"), replace=True)
    wb.relabel(1, "bad")
    assert wb.add("c", write("copy.csv", "\n".join([*rows, "c,no milk,3"]))).summary["added"] == 1
    wb.remove("c", source="copy.csv", yes=True)
    write("r.csv", "review_id,text,likes\na,hot soup,5\nb,very cold tea,6\n")
    wb.add("c", path, replace=True, yes=True)
    assert (values(wb, "label"), values(wb, "likes")) == (["bad", "bad"], [5, 9])
    wb.join("c", write("s.csv", "review_id,label\na,fair\n"), replace=True)
    assert values(wb, "label") == ["bad", "bad"]
    wb.relabel(1, restore=True)
    assert values(wb, "label") == ["fair", "bad"]
    assert not wb.check().failed


def test_a_join_makes_a_model_that_read_the_field_stale(wb, write, reviews):
    wb.add("c", reviews)
    wb.lm("c", name="m", where="cafe_id=a")
    wb.join("c", write("s.csv", "id,mood\n7,high\n"))
    assert not wb.models().rows[0]["stale"]
    wb.join("c", write("s.csv", "id,cafe_id\n7,b\n"), replace=True)
    assert wb.models().rows[0]["stale"]


def test_a_sheet_in_a_folder_describes_its_files(wb, write, folder):
    write("letters/list.csv", "file,title,notes\nAnn.txt,Thanks,Found in a box\nbob.txt,A bill,\n")
    assert wb.add("c", folder).summary["documents"] == 3
    assert values(wb, "title") == ["A bill", "Thanks", "é"]
    write("letters/list.csv", "file,title\nAnn.txt,Many thanks\né.txt,A greeting\n")
    assert any("differs from the corpus" in notice for notice in wb.add("c", folder).notices)
    assert values(wb, "title") == ["A bill", "Thanks", "A greeting"]
    wb.add("c", folder, replace=True)
    assert values(wb, "title") == ["A bill", "Many thanks", "A greeting"]


def test_a_table_of_texts_beside_numbered_files_is_no_sheet(wb, write, tmp_path):
    write("mixed/1.txt", "A letter.")
    write("mixed/reviews.csv", "id,review\n" + "".join(f"{n},soup number {n}\n" for n in range(9)))
    assert wb.add("c", tmp_path / "mixed").summary["documents"] == 10
