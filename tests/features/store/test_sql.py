import pytest

import workbench
from workbench.results.exports import save
from workbench_data.errors import WorkbenchError
from workbench_storage import console

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"


def test_counts_lead_to_their_lines_and_export(wb, load, tmp_path):
    load("c", ["To be or not to be"])
    result = wb.sql("SELECT * FROM bigrams ORDER BY count DESC LIMIT 1;")
    assert len(wb.study.run(result.rows[0].opens).rows) == 2
    save(result, tmp_path / "top.csv", None)
    assert (tmp_path / "top.csv").read_text("utf-8-sig").split("\n")[1] == "c,to be,2,to,be"


def test_every_listed_table_opens(wb, load):
    load("c", ["a b c"])
    tables = {row["name"]: wb.study.run(row.opens) for row in wb.sql().rows}
    assert tables["documents"].rows[0]["text"] == "a b c"
    assert len(tables["trigrams"].rows) == 1


def test_twin_columns_blobs_and_json(wb):
    rows = wb.sql("SELECT 1 AS a, x'00ff' AS a, NULL AS a, value FROM json_each('[7]')").rows
    assert rows == [{"a": 1, "a_2": "00ff", "a_3": None, "value": 7}]


@pytest.mark.parametrize(
    "statement",
    [
        "DELETE FROM documents",
        "WITH t AS (SELECT 1) UPDATE documents SET text = ''",
        "UPDATE sqlite_master SET sql = ''",
        "DROP TABLE notes",
        "CREATE TEMP TABLE t (a)",
        "PRAGMA query_only = OFF",
        "PRAGMA journal_mode = WAL",
        "BEGIN EXCLUSIVE",
        "VACUUM",
        "VACUUM INTO '{folder}/copy'",
        "ATTACH '{folder}/other' AS other",
        "SELECT 1; DELETE FROM documents",
        "SELECT load_extension('{folder}/absent')",
    ],
)
def test_nothing_can_be_written(wb, load, tmp_path, statement):
    load("c", ["a b"])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(WorkbenchError):
        wb.sql(statement.format(folder=tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELEC 1", 'near "SELEC"'),
        ("SELECT * FROM nowhere", "no such table"),
        ("SELECT '\0'", "null character"),
        (ENDLESS.format("i"), "Add a LIMIT"),
        (ENDLESS.format("zeroblob(100000)"), "Add a LIMIT"),
        ("SELECT zeroblob(900000000)", "value passes the limit"),
    ],
)
def test_mistakes_and_excesses_are_explained(wb, query, message, monkeypatch):
    monkeypatch.setattr(console, "MOST_ROWS", 1_000)
    monkeypatch.setattr(console, "MOST_BYTES", 1_000_000)
    with pytest.raises(WorkbenchError, match=message):
        wb.sql(query)


def test_an_endless_query_is_cancelled_and_frees_the_store(wb, load):
    load("c", ["a"])

    def cancel(stage, done, total):
        raise KeyboardInterrupt

    path = wb.study.store.path
    with workbench.open(path, progress=cancel) as other, pytest.raises(KeyboardInterrupt):
        other.sql(ENDLESS.format("count(*)") + ", documents")
    load("c", ["b"])
    assert wb.sql("SELECT count(*) AS n FROM documents").rows == [{"n": 2}]
