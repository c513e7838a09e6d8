"""Files that the first release read without tidying them."""

import lzma
import shutil

import pytest

import workbench
from tests.stores.conftest import FIRST_RELEASE


@pytest.fixture
def bench(write):
    stored = lzma.decompress((FIRST_RELEASE / "untidy.sqlite.xz").read_bytes())
    with workbench.open(write("store.sqlite", stored)) as opened:
        yield opened


@pytest.fixture
def cells(bench, tmp_path):
    path = shutil.copy(FIRST_RELEASE / "untidy" / "cells.csv", tmp_path / "cells.csv")
    assert bench.add("cells", path).summary["added"] == 0
    return path


def labels(bench, corpus):
    return [row["label"] for row in bench.export(corpus).rows]


def test_fasttexts_labels_become_sets(bench):
    assert labels(bench, "several") == ['["a", "b"]', "b", "b"]
    bench.relabel(3, restore=True)
    assert labels(bench, "several")[2] == '["a", "c"]'


def test_a_grown_file_is_read_as_it_was(bench, cells):
    cells.write_text(cells.read_text() + "More tea,good\n")
    summary = bench.add("cells", cells).summary
    assert (summary["added"], summary["documents"]) == (1, 5)
    assert bench.check().summary["ok"]


def test_its_rows_are_known_in_another_file(bench, cells, write):
    other = write("other.csv", cells.read_text() + "More tea,good\n")
    assert bench.add("cells", other).summary["added"] == 1


def test_replacing_reads_it_afresh(bench, cells):
    bench.add("cells", cells, replace=True)
    assert labels(bench, "cells") == ["good", None, '["good", "bad"]', "bad"]
    bench.add("cells", cells, replace=True, keep_markup=False, yes=True)
    assert "Fish & chips\nwere hot" in [row["text"] for row in bench.export("cells").rows]
    assert bench.check().summary["ok"]
