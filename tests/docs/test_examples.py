"""The documented commands work: each command's example, and each `sh` block of the manual."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from workbench.cli import main
from workbench.commands.call import Call
from workbench.commands.catalogue import AREAS, all_features, features_in
from workbench.models.tagger import BUILT_IN

ROOT = Path(__file__).parents[2]
ARCHITECTURE = (ROOT / "docs/architecture.md").read_text("utf-8")
REFERENCE = ROOT / "docs/commands.md"
# A here-document, or else a line with those that quotes or backslashes join to it.
COMMAND = re.compile(
    r"""^(?:.*<<'?(\w+)'?\n(?s:.*?)^\1$|(?:'[^']*'|"[^"]*"|\\\n|[^\n])+)""", re.MULTILINE
)
PROGRAM = f'workbench() {{ {shlex.quote(sys.executable)} -m workbench "$@"; }}\n'


def commands_in(block):
    commands = (match[0] for match in COMMAND.finditer(block))
    return [command for command in commands if not command.startswith("#")]


def blocks_of(page):
    """The blocks made of workbench commands, and of lines that write files for them."""
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [
        commands
        for commands in map(commands_in, blocks)
        if all(command.split()[0] in ("workbench", "printf", "echo", "cat") for command in commands)
    ]


PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if page != REFERENCE and blocks_of(page)
]


@pytest.fixture
def shell(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder: in this process, unless it needs a real shell."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WORKBENCH_STORE", str(tmp_path / "store.sqlite"))

    def run(command):
        unquoted = re.sub(r"""'[^']*'|"[^"]*"| #.*""", "", command)
        if not command.startswith("workbench") or re.search("[|<>$;&]", unquoted):
            done = subprocess.run(["sh", "-ec", PROGRAM + command], capture_output=True, text=True)
            assert done.returncode == 0, f"{command}\n{done.stderr}"
            return
        words = shlex.split(command.replace("\\\n", ""), comments=True)[1:]
        if all(word.startswith("-") for word in words):  # the TUI, or the overview
            words = ["--help", *words]
        try:
            status = main(words)
        except SystemExit as leaving:  # a command's --help
            status = leaving.code
        printed = capsys.readouterr()
        assert status == 0, f"{command}\n{printed.err}"
        assert printed.out or printed.err, f"{command} said nothing"

    return run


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
