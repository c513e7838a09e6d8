"""A concordance that goes out to a spreadsheet, is coded there, and comes back."""

import csv
import io

import pytest

from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench_data.errors import WorkbenchError

FILLER = "So it goes. " * 100
TEXTS = [f"{FILLER}Zoé will marry him, and you marry - her.", "=Marry, sir; not I.", "marry"]
CODES = ["wed", "wed", "oath", None]


@pytest.fixture
def rows(wb, load, tmp_path):
    """As they are exported, and then filled in."""
    load("c", TEXTS)
    wb.kwic("c", "marry", scheme="sense").save(tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = list(csv.DictReader(file))
    return [row | {"sense": code or ""} for row, code in zip(exported, CODES, strict=True)]


@pytest.fixture
def bring(wb, write):
    def bring(rows, delimiter=",", encoding="utf-8", **options):
        writer = csv.DictWriter(text := io.StringIO(), list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
        return wb.code(
            "c", "sense", file=write("in.csv", text.getvalue().encode(encoding)), **options
        )

    return bring


def senses(wb):
    return [row.get("sense") for row in wb.kwic("c", "marry").rows]


def changed(**changes):
    return lambda row: {name: changes.get(name, str)(cell) for name, cell in row.items()}


def without(*names):
    return lambda row: {name: cell for name, cell in row.items() if name not in names}


def renamed(**names):
    return lambda row: {names.get(name, name): cell for name, cell in row.items()}


WAYS = {
    "as it was": dict,
    "capitals and spaces": renamed(sense=" Sense", document="Doc", start="Start "),
    "other names": renamed(document="Text", start="Anfang", end="Ende", match="Treffer"),
    "further columns": lambda row: {"n": 7, "remark": "hm", **row},
    "grouped thousands": changed(start=lambda n: f"{int(n):,}", end=lambda n: f"{n}.0"),
    "formulas and mojibake": changed(
        right=lambda cell: "#NAME?" if "- " in cell[:3] else cell,
        left=lambda cell: cell.encode().decode("cp1252"),
    ),
    "no words": without("left", "match", "right"),
    "no offsets": without("start", "end"),
    "NA for nothing": changed(sense=lambda cell: cell or "NA"),
}


@pytest.mark.parametrize("way", WAYS)
def test_codes_come_back_however_the_sheet_was_saved(wb, rows, bring, way):
    summary = bring([WAYS[way](row) for row in reversed(rows)], ";").summary
    assert [summary[name] for name in ("matched", "unmatched", "empty", "changed")] == [3, 0, 1, 3]
    assert senses(wb) == CODES


def test_a_workbook_brings_several_schemes_as_one_change(wb, rows, tmp_path):
    rows = [row | {"subject": "she"} for row in rows]
    Result({}, list(rows[0]), Rows.of(rows)).save(tmp_path / "in.xlsx")
    assert wb.code("c", "sense,subject", file=tmp_path / "in.xlsx").summary["changed"] == 7
    wb.undo("c")
    assert not wb.codes("c").rows


def test_nothing_stored_is_overwritten_unasked(wb, rows, bring):
    bring(rows)
    for row, code in zip(rows, [" WED ", "", "wed", "Oath"], strict=True):
        row["sense"] = code
    with pytest.raises(WorkbenchError, match=r"1 line.*from 'oath' to 'wed'"):
        bring(rows)
    assert senses(wb) == CODES
    kept = bring(rows, keep=True).rows
    assert [(row["line"], row["outcome"]) for row in kept] == [(4, "kept as it was"), (5, "coded")]
    assert bring(rows, replace=True).summary["replaced"] == 1
    assert senses(wb) == ["wed", "wed", "wed", "oath"]


def test_rows_that_do_not_match_are_listed_with_the_cause(wb, rows, bring):
    first, second, third, _ = rows
    sheet = [
        first | {"start": second["start"], "end": second["end"]},
        second | {"document": 2},
        second | {"document": 99},
        second | {"sense": "2027-01-02"},
        third,
        third | {"sense": "wed"},
    ]
    result = bring(sheet)
    assert [row["outcome"].removeprefix("unmatched: ") for row in result.rows] == [
        "its words are not in that document",
        "the corpus has no such document",
        "a spreadsheet has made a date or an error of its code",
        *["lines 6 and 7 give it different codes"] * 2,
        "coded",
    ]
    assert senses(wb) == ["wed", None, None, None]


def test_a_missing_column_is_asked_for(wb, rows, bring):
    rows = list(map(renamed(sense="meaning"), rows))
    with pytest.raises(WorkbenchError, match=r"no column 'sense'.*meaning"):
        bring(rows)
    with pytest.raises(WorkbenchError, match="which lines"):
        bring(list(map(without("document"), rows)), column="meaning")
    assert bring(rows, column="meaning").summary["changed"] == 3


def test_a_sheet_of_another_corpus_is_sent_back_there(wb, load, rows, tmp_path):
    load("d", TEXTS)
    Result({}, list(rows[0]), Rows.of(rows)).save(tmp_path / "in.csv")
    with pytest.raises(WorkbenchError, match="Document 1 is in 'c'"):
        wb.code("d", "sense", file=tmp_path / "in.csv")


@pytest.mark.parametrize("way", ["as it was", "no words", "no offsets"])
def test_after_an_edit_no_row_codes_another_use_of_its_word(wb, write, bring, way):
    def add(text):
        wb.add("c", write("c.csv", f"id,text\na,{text}\n"), id="id", replace=True, yes=True)

    add("I told him long ago that I would never marry him nor marry for love.")
    first = dict(wb.kwic("c", "marry").rows[0])
    add("I told him long ago that I would never marry for love.")
    assert bring([WAYS[way](first | {"sense": "wed"})]).summary["unmatched"] == 1
