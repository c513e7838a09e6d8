"""`predict --file`: every row, with its other columns, written while it is read."""

import csv
import gc
import gzip
import io
import json
import subprocess
import sys

import pytest

from workbench import WorkbenchError
from workbench.cli import main
from workbench.commands.parser import call_named
from workbench_data.documents import Document
from workbench_storage.formats import row_streams

OWN = ["row", "predicted", "confidence", "text", "p(neg)", "p(pos)"]
TABLE = (
    "id,review,predicted,column_predicted,note\n"
    "007,so warm,x,y, NA\n"
    ",,,,\n"
    "3,,x,y,NA\n"
    '4.0,"so dull,\nand <b>flat</b>",x,y,"a ""b"""\n'
    "5,warm\n"
)


@pytest.fixture
def predict(reviews, capsys, monkeypatch):
    """Runs the command line, perhaps on some bytes piped in, and gives its status and output."""

    def predict(*words, piped=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        store = str(reviews.study.store.path)
        return main(["--store", store, "predict", "nb", *map(str, words)]), *capsys.readouterr()

    return predict


def test_a_table_keeps_every_row_and_cell(reviews, predict, write, tmp_path):
    path = write("new.csv", TABLE)
    _, printed, notices = predict("--file", path, "--format", "csv")
    header, *rows = csv.reader(io.StringIO(printed))
    others = ["id", "column_column_predicted", "column_predicted", "note"]
    assert header == [*OWN, *others, "predicted_given_by"]
    assert [row[:2] for row in rows] == [
        ["1", "pos"],
        ["2", ""],
        ["3", ""],
        ["4", "neg"],
        ["5", "pos"],
    ]
    assert [row[6:10] for row in rows] == [
        ["007", "x", "y", " NA"],
        ["", "", "", ""],
        ["3", "x", "y", "NA"],
        ["4.0", "x", "y", 'a "b"'],
        ["5", "", "", ""],
    ]
    assert rows[3][3] == "so dull,\nand flat" and "no prediction: 2 rows" in notices
    for piped in (TABLE.encode(), TABLE.encode("utf-16"), gzip.compress(TABLE.encode())):
        assert predict("--file", "-", "--format", "csv", piped=piped)[1] == printed
    predict("--file", path, "--output", tmp_path / "out.csv")
    reviews.predict("nb", file=path).save(tmp_path / "saved.csv")
    for name in ("out.csv", "saved.csv"):
        assert (tmp_path / name).read_bytes().decode("utf-8-sig") == printed


@pytest.mark.parametrize(
    ("header", "line"),
    [("", "so warm, {}"), ("n\ttext\n", "{}\tso warm"), ("", '{{"text": "warm {}"}}')],
)
def test_a_pipe_is_read_on_past_the_part_that_shows_its_format(predict, monkeypatch, header, line):
    monkeypatch.setattr("workbench_storage.formats.pipes.CHUNK", 200)
    piped = (header + "\n".join(map(line.format, range(100)))).encode()
    printed = predict("--file", "-", "--format", "jsonl", piped=piped)[1].splitlines()
    rows = [(row["row"], row["predicted"]) for row in map(json.loads, printed)]
    assert rows == [(number + 1, "pos") for number in range(100)]


def test_json_keeps_its_values_and_a_late_key_gets_its_column(predict, write, monkeypatch):
    monkeypatch.setattr(row_streams, "_ROWS_IN_A_PAGE", 2)
    given = [{"text": "warm", "label": 1, "meta": {"tags": ["a"]}}] * 2
    given += [{"text": None, "label": None}, {"text": "dull", "label": 0, "late": 1.5}]
    path = write("new.jsonl", "\n\n".join(map(json.dumps, given)))
    rows = list(map(json.loads, predict("--file", path, "--format", "jsonl")[1].splitlines()))
    assert [(r["label"], r["predicted"]) for r in rows[1:]] == [
        ("1", "pos"),
        (None, None),
        ("0", "neg"),
    ]
    assert (rows[0]["meta"], rows[3]["late"]) == ({"tags": ["a"]}, 1.5)
    table = csv.DictReader(io.StringIO(predict("--file", path, "--format", "csv")[1]))
    assert [row["late"] for row in table] == ["", "", "", "1.5"]
    whole = json.loads(predict("--file", path, "--format", "json")[1])
    assert whole["rows"] == rows and whole["summary"]["labels"] == {"neg": 1, "pos": 2}
    assert len(predict("--file", path, "--format", "jsonl", "--limit", 3)[1].splitlines()) == 3
    assert "3 of 4 rows" in predict("--file", path, "--limit", 3)[1]


def test_a_folder_and_a_workbook_pass_through_too(reviews, write, tmp_path):
    write("texts/pos/a.txt", "so warm\nand tender")
    write("texts/neg/b.txt", "so dull")
    rows = reviews.predict("nb", file=tmp_path / "texts").rows
    assert [(row["file"], row["label"], row["predicted"]) for row in rows] == [
        ("neg/b.txt", "neg", "neg"),
        ("pos/a.txt", "pos", "pos"),
    ]
    reviews.sql("SELECT 'NA' AS region, 'so warm' AS review").save(tmp_path / "new.xlsx")
    [row] = reviews.predict("nb", file=tmp_path / "new.xlsx").rows
    assert (row["region"], row["predicted"]) == ("NA", "pos")


def test_faults_name_their_place_and_leave_no_file(reviews, predict, write, tmp_path):
    path = write("new.csv", "id,text\n1,warm\n2,dull,extra\n")
    status, _, complaint = predict("--file", path, "--output", tmp_path / "out.csv")
    assert status == 1 and "line 3" in complaint and not (tmp_path / "out.csv").exists()
    two = write("two.csv", "review,comment\nso very warm,so very dull\n")
    with pytest.raises(WorkbenchError, match=r"may be the text.*column"):
        reviews.predict("nb", file=two)
    assert reviews.predict("nb", file=two, column="comment").rows[0]["review"] == "so very warm"


def test_every_class_has_its_probability(wb, load):
    load("many", [Document(f"word{n % 30} and {n}", f"c{n % 30}") for n in range(210)])
    wb.train("many", name="many", model="multinomial-nb")
    [row] = wb.predict("many", "word7").rows
    assert sum(row[f"p(c{n})"] for n in range(30)) == pytest.approx(1)


def test_rows_come_out_while_the_pipe_is_open(reviews):
    command = [sys.executable, "-m", "workbench", "--store", reviews.study.store.path, "predict"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*command, "nb", "--file", "-", "--format", "csv"], **pipes) as process:

        def answer(lines):
            process.stdin.write(lines)
            process.stdin.flush()
            return process.stdout.readline()

        assert answer(b'{"text": "dull"}\n{"text": "flat"}\n').startswith(b"row,predicted")
        assert [answer(b"")[:5] for _ in range(2)] == [b"1,neg", b"2,neg"]
        assert answer(b'{"text": "warm", "late": 1}\n\n').startswith(b"3,pos")
        complaint = process.communicate()[1]
    assert process.returncode == 1 and b"missing: late" in complaint


def test_rows_that_have_been_written_are_not_kept(reviews, write, monkeypatch):
    monkeypatch.setattr(row_streams, "_ROWS_IN_A_PAGE", 10)
    path = write("new.jsonl", '{"text": "a warm film", "shop": "north"}\n' * 100)
    flow = reviews.study.run(call_named("predict", run="nb", file=path), streamed=True).flow
    held = []

    def count_rows():
        held.append(sum(type(each) is row_streams.PassingRow for each in gc.get_objects()))

    flow.write(written := io.StringIO(), "jsonl", before_page=count_rows)
    assert written.getvalue().count("\n") == 100 and len(held) == 10 and max(held) <= 30
