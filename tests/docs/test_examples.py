"""The documented commands work: each command's example, and each `sh` block of the manual."""

import re
import runpy
from pathlib import Path

import pytest

import workbench
from tests.docs.manual import blocks_of
from workbench.commands.call import Call
from workbench.commands.catalogue import AREAS, all_features, features_in
from workbench.models.tagger import BUILT_IN

ROOT = Path(__file__).parents[2]
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text("utf-8")
REFERENCE = ROOT / "docs/commands.md"
WITH_TESTS_OF_THEIR_OWN = ("walkthrough.md", "marry.md")
PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if page != REFERENCE and page.name not in WITH_TESTS_OF_THEIR_OWN and blocks_of(page)
]


@pytest.mark.parametrize("area", AREAS)
def test_every_commands_example(shell, area, monkeypatch):
    """They share the corpora, to save time, but each must make its own models."""
    for feature in features_in(area):
        document = feature.options.get("document")
        # A document's number depends on what was loaded before it.
        store = f"{feature.name if document and document.required else area}.sqlite"
        monkeypatch.setenv("WORKBENCH_STORE", store)
        for command in feature.examples:
            shell(command)
        with workbench.open(store) as wb:
            for row in wb.models().rows:
                if row["name"] not in BUILT_IN:
                    wb.forget(row["name"], kind=row["kind"], yes=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_manuals_commands(shell, page):
    for block in blocks_of(page):
        for command in block:
            shell(command)


def test_every_command_has_an_example_of_itself():
    def has_example(feature):
        return any(line.split()[:2] == ["workbench", feature.name] for line in feature.examples)

    assert [feature.name for feature in all_features() if not has_example(feature)] == []


def test_every_option_has_help():
    options = ((each.name, option) for each in all_features() for option in each.options.values())
    assert [(command, option.name) for command, option in options if not option.help] == []


def test_the_command_reference_is_current():
    page = runpy.run_path(ROOT / "docs/write_commands.py")["page"]()
    is_current = REFERENCE.read_text("utf-8") == page
    assert is_current, "run `python docs/write_commands.py`"


def test_the_stub_is_current():
    stub = runpy.run_path(ROOT / "docs/write_commands.py")["stub"]()
    is_current = (ROOT / "workbench/api.pyi").read_text("utf-8") == stub
    assert is_current, "run `python docs/write_commands.py`"


def test_the_architectures_example_is_a_working_feature(wb, load, tmp_path):
    [code] = re.findall(r"^```python\n(.*?)^```", ARCHITECTURE, re.DOTALL | re.MULTILINE)
    (tmp_path / "lengths.py").write_text(code)
    lengths = runpy.run_path(tmp_path / "lengths.py")["lengths"]
    load("c", ["One two.", "One two three four.", "One."])
    result = wb.study.run(Call(lengths, corpus="c", least=3))
    assert result.rows == [{"document": 2, "tokens": 5}, {"document": 1, "tokens": 3}]
    assert str(result.call) == "workbench lengths c --least 3"
    assert wb.study.run(result.rows[0].opens).summary["document"] == 2


def test_the_architecture_names_only_files_that_exist():
    folders = ("workbench", "storage", "analysis", "migrations", "docs")
    files = [path.as_posix() for name in folders for path in (ROOT / name).rglob("*.py*")]
    named = set(re.findall(r"`([\w/]+\.pyi?)`", ARCHITECTURE)) - {"features/explore/lengths.py"}
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
