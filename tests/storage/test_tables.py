"""Cells that look like numbers, quotation marks left open, and very wide tables."""

import csv
import json
import random
import time
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pytest

from tests.storage.test_formats import read
from workbench_storage.formats.decoding import Text
from workbench_storage.formats.files import on_disk
from workbench_storage.formats.options import ReadOptions
from workbench_storage.formats.readers.tables.delimited import delimited_layout
from workbench_storage.formats.records import START, Malformed

COMMAS = ["8,20", "2,0", "3,10", "3,1"]


@pytest.mark.parametrize("delimiter", "\t;")
def test_a_comma_stays_in_a_text_a_field_and_an_id(write, delimiter):
    lines = [("text", "labels", "review_id"), *((cell, cell, cell) for cell in COMMAS)]
    path = write("a.csv", "".join(delimiter.join(line) + "\n" for line in lines))
    documents, _ = read(path, text="text")
    assert [(d.text, d.label, d.key, d.fields) for d in documents] == [
        (cell, json.dumps(cell.split(",")), cell, {"labels": cell, "review_id": cell})
        for cell in COMMAS
    ]


@pytest.mark.parametrize("delimiter", ";\t")
def test_decimal_commas_compare_as_numbers(wb, write, delimiter):
    table = "text|price|date\ndear soup|10,50|41707,5\ncheap tea|2,0|41708,0\n"
    wb.add("c", write("a.csv", table.replace("|", delimiter)))
    assert [row["price"] for row in wb.export("c").rows] == ["10,50", "2,0"]
    for condition in ("price>9", "price=10.5", "date=2014-03-09T12:00"):
        assert [row["text"] for row in wb.export("c", where=condition).rows] == ["dear soup"]


def rows_of(path):
    options = ReadOptions(delimiter=",", header=True)
    return list(delimited_layout(Text(on_disk(path), "utf-8"), options, ",").rows(START))


def test_only_a_row_that_is_open_at_the_end_is_cut_short(write):
    rows = rows_of(write("a.csv", 'text,label\n"bad" one,x\nfine,y\n"still\nbeing,written\n'))
    faults = {line: row.is_cut_short for line, row in rows if isinstance(row, Malformed)}
    assert faults == {2: False, 4: True}


def plainly_parsed(lines):
    """Each row's line and cells; after a fault, reading starts again on the next line."""
    at = 0
    while at < len(lines):
        reader = csv.reader((f"{line}\n" for line in lines[at:]), strict=True)
        try:
            yield at + 1, next(reader)
            at += reader.line_num
        except csv.Error:
            yield at + 1, None
            at += 1


@pytest.mark.parametrize("seed", range(5))
def test_open_quotations_are_read_as_by_starting_again_after_each(write, seed):
    choose = random.Random(seed)
    for _ in range(60):
        body = ["x" + "".join(choose.choices(['"', ",", ',"', '",', "a"], k=3)) for _ in range(12)]
        lines = ["text" + ",c" * 60, *body]
        rows = rows_of(write("a.csv", "\n".join(lines)))
        found = [(n, list(row.values()) if isinstance(row, dict) else None) for n, row in rows]
        assert found == list(plainly_parsed(lines))[1:]


def seconds_to_read(path):
    start = time.process_time()
    read(path, skip_malformed=True)
    return time.process_time() - start


def test_open_quotations_take_linear_time(write):
    assert seconds_to_read(write("a.csv", "text,label\nok,a\n" + 'x y",a,"z\n' * 30_000)) < 5


def test_columns_take_linear_time(write):
    header = ",".join(f"c{number}" for number in range(30_000))
    assert seconds_to_read(write("a.csv", f"{header}\n{'so ' * 30}{',a b' * 29_999}\n")) < 8


def test_a_windows_path_gives_its_names():
    class OnWindows(PureWindowsPath):
        def stat(self):
            return SimpleNamespace(st_size=0)

        def open(self, mode):
            raise AssertionError("names need no reading")

    file, labels = (on_disk(OnWindows(rf"C:\sets\pos\a.{end}")) for end in ("txt.gz", "cats"))
    file.siblings = {labels.path: labels}
    assert (file.name, file.stem, file.suffix, file.folder_name) == ("a.txt.gz", "a", ".txt", "pos")
    assert file.sibling("a.cats") is labels
