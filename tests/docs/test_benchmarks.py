"""The benchmarks that docs/performance.md describes run from a checkout alone."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import nltk

from benchmarks.inputs import write_nltk_data

ROOT = Path(__file__).parents[2]


def test_every_part_can_be_imported_without_its_peers():
    for path in ROOT.glob("benchmarks/[a-z]*.py"):
        assert import_module(f"benchmarks.{path.stem}").__doc__


def test_nltk_reads_the_tables_that_are_written_for_it(tmp_path, monkeypatch):
    write_nltk_data(tmp_path)
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    assert nltk.PunktTokenizer().tokenize("Mr. Lee left. We sat.") == ["Mr. Lee left.", "We sat."]


def test_a_part_prints_its_table(write):
    text = write("a.txt", "the whale swam\n" + "the old sea " * 50 + "\n")
    command = [sys.executable, "-m", "benchmarks", "exploring", "--text", text]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (row,) = (line for line in done.stdout.splitlines() if "concordance of 'the':" in line)
    assert row.endswith("| 51 hits |")
