"""Writing xlsx and Parquet, and the limits of each."""

import io
import zipfile
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl
import pytest

from tests.storage.test_formats import read
from workbench.cli.running import run
from workbench.results import exports, workbook_files
from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench.scripts.parser import parse_script
from workbench_data.errors import WorkbenchError
from workbench_storage.formats import limits


def result_of(**columns):
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return Result({}, list(columns), Rows.of(rows))


def first_sheet(path):
    return fastexcel.read_excel(path).load_sheet(0).to_polars()


def test_a_workbook_has_no_formula_and_no_link(tmp_path):
    texts = ["=1+1", "{=A1}", "https://a.org", "</t><f>1</f>"]
    exports.save(result_of(text=texts), path := tmp_path / "a.xlsx")
    sheet = ElementTree.fromstring(zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml"))
    tags = {element.tag.partition("}")[2] for element in sheet.iter()}
    assert tags == {"worksheet", "sheetData", "row", "c", "is", "t"}
    assert first_sheet(path)["text"].to_list() == texts


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["a" * 32_767, "a" * 32_768], "cell A3, under 'text', would have 32,768 characters"),
        (["😀" * 16_384], "32,768 characters"),
        (["a"] * 4, "4 rows, and a sheet holds 3"),
    ],
)
def test_what_excel_would_cut_is_refused(tmp_path, monkeypatch, texts, cause):
    monkeypatch.setattr(workbook_files, "MOST_ROWS", 3)
    with pytest.raises(WorkbenchError, match=cause):
        exports.save(result_of(text=texts), tmp_path / "a.xlsx")
    assert list(tmp_path.iterdir()) == []


def test_parquet_columns_have_the_types_of_all_their_rows(tmp_path):
    height = 20_001
    last = {"count": np.int64(7), "share": 0.5, "zip": "02134", "ok": np.True_, "parts": ["a"]}
    first = {"count": None, "share": 1, "zip": 10001, "ok": False, "parts": None}
    columns = {name: [first[name]] * (height - 1) + [last[name]] for name in last}
    exports.save(result_of(**columns), path := tmp_path / "a.parquet")
    table = pl.read_parquet(path)
    assert table.dtypes == [pl.Int64, pl.Float64, pl.String, pl.Boolean, pl.String]
    assert (table.height, table.row(0)) == (height, (None, 1.0, "10001", False, None))
    assert table.row(-1) == (7, 0.5, "02134", True, '["a"]')


@pytest.mark.parametrize(("form", "load"), [("xlsx", first_sheet), ("parquet", pl.read_parquet)])
def test_a_summary_alone_is_one_row_and_no_rows_keep_their_columns(tmp_path, form, load):
    exports.save(Result({"words": 3}), path := tmp_path / f"a.{form}")
    assert load(path).to_dicts() == [{"words": 3, "total": 0}]
    exports.save(result_of(text=[]), path, overwrite=True)
    assert read(path, header=True)[0] == []


@pytest.mark.parametrize("form", exports.BINARY_FORMATS)
def test_binary_formats_go_down_a_pipe_and_never_to_a_terminal(write, form):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    result = result_of(text=["a b"])
    with pytest.raises(WorkbenchError, match="--output"):
        exports.write(result, terminal := io.TextIOWrapper(Terminal()), form)
    assert terminal.buffer.getvalue() == b""
    exports.write(result, pipe := io.TextIOWrapper(io.BytesIO()), form)
    assert [d.text for d in read(write(f"a.{form}", pipe.buffer.getvalue()))[0]] == ["a b"]


LONG = "a b " * 2_500


@pytest.mark.parametrize(
    "columns",
    [
        {"text": pl.repeat(LONG, 2_000)},
        {"text": pl.repeat(LONG, 2_000).cast(pl.Categorical)},
        {"text": pl.repeat("a", 500_000)},
        {"text": pl.lit(LONG * 500)},
        {"text": pl.lit("a"), "zeros": pl.repeat(0, 500_000).implode()},
        {"text": pl.lit("a"), "parts": pl.struct(pl.repeat(LONG, 2_000).implode())},
        {"text": pl.concat([pl.int_range(25_000).cast(pl.String), pl.repeat(LONG, 9_000)])},
    ],
)
def test_parquet_that_expands_too_far_is_refused_before_anything_is_stored(
    wb, tmp_path, monkeypatch, columns
):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 1_000_000)
    pl.select(**columns).write_parquet(path := tmp_path / "a.parquet", statistics=False)
    with pytest.raises(WorkbenchError, match="expands to more than 200 times"):
        wb.add("c", path)
    assert wb.sql("select count(*) as n from documents").rows[0]["n"] == 0


def test_ordinary_parquet_with_repeated_values_is_read(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 0)
    words = np.random.default_rng(0).integers(5_000, size=(2_000, 12))
    texts = [" ".join(f"w{word}" for word in row) for row in words] * 2
    table = pl.DataFrame({"text": texts}).with_columns(
        licence=pl.lit("Free to use. " * 20), mask=pl.lit([1] * 50), empty=None
    )
    table.write_parquet(path := tmp_path / "a.parquet", row_group_size=1_500)
    assert [document.text for document in read(path)[0]] == texts


def test_parquet_cut_anywhere_gets_a_message(write):
    pl.DataFrame({"text": ["a b", "c d"]}).write_parquet(whole := io.BytesIO())
    content = whole.getvalue()
    for size in range(0, len(content), 17):
        with pytest.raises(WorkbenchError, match="not a whole Parquet"):
            read(write("a.parquet", content[:size]))


def test_the_command_line_writes_each_format_and_raw_text(tmp_path, capsys, load, wb):
    load("c", ["=1+1"])
    store = ["--store", str(wb.study.store.path)]
    for form in exports.BINARY_FORMATS:
        assert run([*store, "documents", "c", "--output", str(tmp_path / f"a.{form}")]) == 0
        assert [document.text for document in read(tmp_path / f"a.{form}")[0]] == ["=1+1"]
    for command in ("documents", "export"):
        run([*store, command, "c", "--format", "csv", "--raw"])
        assert capsys.readouterr().out.endswith(",=1+1\r\n")


def test_a_script_keeps_raw_and_cannot_print_a_workbook():
    line = "workbench freq c --format csv --raw"
    assert parse_script(line, "a").steps[0].command == line
    with pytest.raises(WorkbenchError, match="cannot be printed"):
        parse_script("freq c --format xlsx", "a")
