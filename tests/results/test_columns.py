"""What a column declares decides how it is shown, and whole columns say what rows say."""

import io
import pickle
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from workbench.commands.parser import parse_command
from workbench.results import exports
from workbench.results.columns import DOCUMENT, LEFT_CONTEXT, ResultColumn
from workbench.results.result import Result
from workbench.results.rows import Rows
from workbench.results.table_files import json_objects, write_delimited
from workbench.results.tables import shown, table_lines
from workbench_storage.store import to_json

TEXTS = ['=1+1 said "no, %s" -5 @é \'= 007 true\tthe end', "the end said no, the end said"] * 2
LISTINGS = [
    "freq c --n 2 --documents",
    "collocations c --n 3",
    "collocates c said",
    "keywords c --where document=1 --against document=2",
    "spread c the --by L1,R1",
    "lm-ngrams m",
    "surprises m c",
    "sql \"SELECT id, nullif(id, 1) AS odd, id / 3e6 AS tiny, x'00', text FROM documents\"",
]


def test_a_name_decides_nothing():
    rows = [{"document": 12345, "left": "a"}]
    assert list(table_lines(["document", "left"], rows))[1] == "  12,345  a"
    assert list(table_lines([DOCUMENT, LEFT_CONTEXT], rows))[1] == "   12345     a"


def test_a_column_is_its_name():
    column = pickle.loads(pickle.dumps(ResultColumn("share", float, ".0%")))
    assert column == "share" and repr([column]) == "['share']"
    assert list(table_lines([column], [{"share": 0.5}]))[1] == "  50%"


def test_numbers_that_name_things_are_not_grouped(wb, load):
    load("c", ["a"] * 1_233 + ["b " * 600 + "rare"])
    wb.note(1234, "odd")
    for line in "kwic c rare", "read c 1234", "notes c", "sql 'SELECT max(id) FROM documents'":
        text = repr(wb.study.run(parse_command(line)))
        assert "1234" in text and "1,234" not in text


def written(result, form, limit):
    file = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    exports.write(result, file, form, limit=limit)
    file.flush()
    data = file.buffer.getvalue()
    return pl.read_parquet(data).to_dicts() if form == "parquet" else data


@pytest.fixture(params=LISTINGS)
def listing(request, wb, load, monkeypatch):
    monkeypatch.setattr(exports, "_ROWS_BETWEEN_REPORTS", 1)
    monkeypatch.setattr(exports, "_ROWS_IN_A_BATCH", 2)
    load("c", TEXTS, "whitespace")
    wb.lm("c", name="m")
    return wb.study.run(parse_command(request.param))


@pytest.mark.parametrize("form", ["csv", "tsv", "json", "jsonl", "parquet"])
def test_columns_are_written_as_their_rows_would_be(listing, form, monkeypatch):
    backwards = listing.rows.at(range(len(listing.rows))[::-1])
    results = [listing, replace(listing, rows=backwards)]
    by_rows = [replace(result, rows=Rows.of(result.rows)) for result in results]
    expected = [written(result, form, limit) for result in by_rows for limit in (0, 3)]
    monkeypatch.setattr(listing.rows, "_fetch", None)
    assert [written(result, form, limit) for result in results for limit in (0, 3)] == expected


def test_a_dataframe_of_columns_equals_one_of_rows(listing):
    pandas = pytest.importorskip("pandas")
    by_rows = replace(listing, rows=Rows.of(listing.rows))
    pandas.testing.assert_frame_equal(listing.to_dataframe(), by_rows.to_dataframe())


def test_numbers_of_every_size_are_spelled_as_python_spells_them():
    random = np.random.default_rng(0)
    usual = random.normal(size=3000) * 10.0 ** random.integers(-8, 20, 3000)
    edges = [0.0, -0.0, 1e-4, 1e15, 1e16, 5e-324, np.nan, np.inf, -np.inf]
    for numbers in np.append(usual, edges), np.repeat(edges, 3), np.array([7, 7, 7, 7, -1]):
        write_delimited(["x"], [[numbers]], file := io.StringIO(), ",", raw=False)
        assert file.getvalue().split() == ["x", *map(str, numbers.tolist())]


@pytest.mark.parametrize("values", [["a,\n  b", None, 1.5, [], "é"], [["a", "b"], {"c": 1}], []])
def test_a_column_of_any_values_is_written_as_json(values):
    assert list(json_objects(["%s"], [values])) == [to_json({"%s": value}) for value in values]


def test_an_empty_result_keeps_its_types(tmp_path):
    exports.save(
        Result({}, [DOCUMENT, ResultColumn("share", float)]), path := tmp_path / "a.parquet"
    )
    assert pl.read_parquet(path).schema == {"document": pl.Int64, "share": pl.Float64}


def test_a_share_is_never_rounded_to_all_or_none():
    shares = [1999 / 2000, 1, 1 / 20_000, 0, 0.5]
    wanted = ["99.95%", "100.0%", "0.01%", "0.0%", "50.0%"]
    assert [shown(share, "share", {"share": ".1%"}) for share in shares] == wanted
