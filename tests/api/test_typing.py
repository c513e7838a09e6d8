"""The manual's Python runs, and mypy checks it, and the examples in `help`, against the stub."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.commands.catalogue import all_features
from workbench.commands.python_methods import method_examples

ROOT = Path(__file__).parents[2]
MANUAL = "\n".join(
    re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text("utf-8"), re.S | re.M)
)
OPENING = "import workbench\nstudy = workbench.open()\n"
MISTAKES = {
    'study.frqe("austen")': "attr-defined",
    'study.freq("austen", nonsense=1)': "call-arg",
    'study.freq("austen", n="two")': "arg-type",
    "study.freq()": "call-arg",
    'study.train("tweets", name="a", model="bayes")': "arg-type",
    'study.train("tweets", name="a", ngrams=(1, 2, 3))': "arg-type",
    'study.add("a", documents=5)': "arg-type",
    'study.freq("austen").rwos': "attr-defined",
    'study.zipf("austen").plot.svae("a.png")': "union-attr",
}


def test_the_manuals_examples_run(tmp_path, monkeypatch, copied_corpora):
    pytest.importorskip("matplotlib")
    monkeypatch.chdir(tmp_path)
    exec(MANUAL, {})
    assert {"pairs.csv", "zipf.png"} <= {path.name for path in tmp_path.iterdir()}


def test_mypy_accepts_the_examples_and_rejects_each_mistake(tmp_path):
    pytest.importorskip("mypy")
    examples = (line for feature in all_features() for line in method_examples(feature))
    programs = {
        "manual.py": MANUAL,
        "examples.py": f"from pathlib import Path\n{OPENING}" + "\n".join(examples),
        "mistakes.py": OPENING + "\n".join(MISTAKES),
    }
    for name, program in programs.items():
        (tmp_path / name).write_text(program, "utf-8")
    paths = [tmp_path / name for name in programs]
    # With the options of `make lint`, so that each can use the other's cache.
    command = [sys.executable, "-m", "mypy", *paths]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    found = re.findall(r"(\w+\.py):(\d+): error: .*\[([\w-]+)\]$", report, re.M)
    expected = [("mistakes.py", str(n), code) for n, code in enumerate(MISTAKES.values(), 3)]
    assert found == expected, report
