"""Tables as R, pandas, spreadsheets and survey tools save them."""

import polars as pl
import pytest

from tests.storage.test_formats import read
from workbench import WorkbenchError

REVIEWS = ["The soup was hot.", "Cold chips, again.", "Lovely staff; slow till."]


def texts(documents):
    return [document.text for document in documents]


@pytest.mark.parametrize(
    "table",
    [
        "a;'It''s hot; very.'\nb;Said \"no\" to chips.\na;'Fine; thanks.'\nb;Dear.\n",
        "a,'It\\'s hot; very.'\nb,'Said \"no\" to chips.'\na,'Fine; thanks.'\nb,'Dear.'\n",
        "'a'\t'It''s hot; very.'\n'b'\t'Said \"no\" to chips.'\n'a'\t'Fine; thanks.'\n'b'\t'Dear.'",
        'a,It\'s hot; very.\nb,"Said \\"no\\" to chips."\na,Fine; thanks.\nb,Dear.\n',
    ],
)
def test_other_ways_of_quoting(write, table):
    documents, _ = read(write("a.csv", table))
    wanted = ["It's hot; very.", 'Said "no" to chips.', "Fine; thanks.", "Dear."]
    assert (texts(documents), [d.label for d in documents]) == (wanted, list("abab"))


def test_apostrophes_and_backslashes_that_quote_nothing_stay(write):
    rows = ["'Tis the season", "'Awful'", '"In C:\\"', "Nice one"]
    path = write("a.csv", "text,label\n" + "".join(f"{row},a\n" for row in rows))
    assert texts(read(path)[0]) == ["'Tis the season", "'Awful'", "In C:\\", "Nice one"]


def test_a_quote_can_be_named(write):
    assert texts(read(write("a.csv", "text,label\n~a, b~,x\n"), quote="~")[0]) == ["a, b"]
    with pytest.raises(WorkbenchError, match="cannot enclose"):
        read(write("b.csv", "text,label\na,x\n"), quote="ab")


@pytest.mark.parametrize("marker", ["NA", "NaN", "nan", "<NA>", "\\N", "NULL"])
def test_a_marker_is_missing_unless_it_is_quoted(write, marker):
    rows = [f'{marker},"a",1', f'"soup",{marker},{marker}', f'"{marker}", "{marker}",3', "x,None,4"]
    path = write("a.csv", "\n".join(['"text","label","n"', *rows]))
    assert [(d.text, d.label, d.fields) for d in read(path)[0]] == [
        ("soup", None, {}),
        (marker, marker, {"n": 3}),
        ("x", "None", {"n": 4}),
    ]
    assert read(path, verbatim=True)[0][1].label == marker


def test_na_among_codes_is_a_place(write):
    path = write("a.csv", "text,label,n\nhot tea,EU,NA\ncold tea,NA,2\nno tea,APAC,3\n")
    assert [(d.label, d.fields) for d in read(path)[0]][:2] == [("EU", {}), ("NA", {"n": 2})]


def test_parquet_has_nan_for_missing_and_may_have_bytes_for_text(tmp_path):
    columns = {"text": ["café".encode(), b"NA", b"\xff\0"], "label": [1.0, float("nan"), 0.0]}
    pl.DataFrame(columns).write_parquet(path := tmp_path / "a.parquet")
    assert [(d.text, d.label) for d in read(path)[0]] == [("café", "1"), ("NA", None)]


@pytest.mark.parametrize(
    "headers",
    [
        'StartDate,Score,Q2\nStart Date,How many?,Your meal?\n"{""ImportId"":""a""}",x,y\n',
        "StartDate,Score,Q2\nStart Date,How many?,Your meal?\n",
        "StartDate,Score,Q2\n,,Open-Ended Response\n",
        "Visits in spring\n\nStartDate,Score,Q2\nStart Date,How many?,Your meal?\n",
        "Survey,Spring\nStartDate,Score,Q2\n,,Open-Ended Response\n",
        "visit,visit,meal\nStartDate,Score,text\n",
    ],
)
def test_further_header_rows_are_no_documents(write, headers):
    rows = "".join(f'2024-03-1{n} 10:00,{n},"{text}"\n' for n, text in enumerate(REVIEWS))
    documents, _ = read(write("a.csv", headers + rows))
    assert texts(documents) == REVIEWS
    assert (documents[2].date, documents[2].fields["Score"]) == ("2024-03-12T10:00:00", 2)


def test_a_column_is_found_by_its_question(write):
    table = (
        "Id,Q1,Q2\nID,Your meal?,Our staff?\n1,It was hot.,They were kind.\n2,No salt.,Too slow.\n"
    )
    with pytest.raises(WorkbenchError, match=r"'Q2' \('Our staff\?'\)"):
        read(write("a.csv", table))
    assert texts(read(write("a.csv", table), text="our staff")[0]) == [
        "They were kind.",
        "Too slow.",
    ]


@pytest.mark.parametrize("first", ["Odd one here,several,2024-01-05", "Odd one here,unknown,n/a"])
def test_an_odd_first_row_is_kept(write, first):
    rest = "".join(f"Review number {n},{n},2024-02-0{n}\n" for n in range(1, 6))
    assert len(read(write("a.csv", f"text,visits,date\n{first}\n{rest}"))[0]) == 6


@pytest.mark.parametrize(
    ("last", "kept"),
    [
        ("Total,,6", []),
        ("TOTAL:,12,6\n\nSource: our till,,", []),
        ("3 reviews,Grand total,6", ["3 reviews"]),
        ("Gesamt,,6,", []),
        ("Total,5,1", ["Total"]),
        ("Total rubbish,,6", ["Total rubbish"]),
        ("Total,,6\nOne more,5,1", ["Total", "One more"]),
    ],
)
def test_only_a_closing_total_is_left_out(write, last, kept):
    rows = "".join(f'"{text}",5,{n}\n' for n, text in enumerate(REVIEWS, 1))
    assert texts(read(write("a.csv", f"text,stars,n\n{rows}{last}\n"))[0]) == REVIEWS + kept


def test_rows_can_be_added_above_a_total(wb, write):
    result = wb.add("c", write("a.csv", "text,n\nhot soup,1\ncold tea,2\nTotal,3\n"))
    assert "The closing total on line 4 was left out." in result.notices
    result = wb.add("c", write("a.csv", "text,n\nhot soup,1\ncold tea,2\nno milk,4\nTotal,7\n"))
    assert (result.summary["added"], result.summary["documents"]) == (1, 3)


@pytest.mark.parametrize(
    ("names", "chosen"),
    [
        ("at,repliedAt", "at"),
        ("user_created,posted", "posted"),
        ("EndDate,RecordedDate", "RecordedDate"),
        ("arrived,left", None),
    ],
)
def test_competing_dates(wb, write, names, chosen):
    result = wb.add("c", write("a.csv", f"text,{names}\nhot soup,2024-03-19,2024-03-21\n"))
    assert result.summary["columns"].get("date") == chosen
    assert any(all(name in notice for name in names.split(",")) for notice in result.notices)


@pytest.mark.parametrize(
    ("cells", "where", "found"),
    [
        (["$12.50", "$1,250.00", "$8"], "x<100", [0, 2]),
        (["12,50 €", "1.250 €", "8 €"], "x=12.5", [0]),
        (["1.10", "1.1", "2.0"], "x=1.10", [0]),
        (["1.10", "1.1", "2.0"], "x=1.1", [1]),
        (["1.10", "1.1", "2.0"], "x!=1.1", [0, 2]),
        (["12.5", "3.25", "8"], "x=12.50", [0]),
        (["12.50", "3.25", "8.00"], "x in (12.5, 8)", [0, 2]),
        (["950", "1,200", "12,345"], "x>=1200", [1, 2]),
        (["3,10", "3,1", "02134"], "x='3,10'", [0]),
        (["+4412", "1e5", "45%"], "x<50", [2]),
    ],
)
@pytest.mark.parametrize("delimiter", ",;")
def test_a_cell_keeps_its_spelling_and_compares_as_a_number(
    wb, write, cells, where, found, delimiter
):
    rows = [("text", "x"), *((f"row {n}", f'"{cell}"') for n, cell in enumerate(cells))]
    wb.add("c", write("a.csv", "\n".join(map(delimiter.join, rows))))
    assert [str(row["x"]) for row in wb.export("c").rows] == cells
    assert [row["text"] for row in wb.export("c", where=where).rows] == [f"row {n}" for n in found]


def test_a_comma_that_could_be_either_is_named(wb, write):
    wb.add("c", write("a.csv", "text;x\nhot soup;4,5\ncold tea;1,200\n"))
    with pytest.raises(WorkbenchError, match="'1,200', whose comma may mark decimals or thousands"):
        wb.documents("c", where="x>2")


def test_a_workbooks_numbers_keep_their_decimals(wb, write, tmp_path):
    wb.add("c", write("a.csv", "text,p\nhot soup,0.123456789012\ncold tea,0.5\n"))
    wb.export("c", tmp_path / "own.xlsx")
    documents, _ = read(tmp_path / "own.xlsx", header=False, text="2")
    assert [d.fields["column_3"] for d in documents[1:]] == [0.123456789012, 0.5]


def test_markup_in_cells_is_not_counted_unless_it_is_kept(wb, write):
    table = "text,label\nFish &amp; chips<br />It&#39;s good &lt;3,a\n"
    path = write("a.csv", table)
    assert texts(read(path)[0]) == ["Fish & chips\nIt's good <3"]
    wb.add("c", path, keep_markup=True)
    assert wb.add("c", write("b.csv", table + "More tea,b\n")).summary["added"] == 1
