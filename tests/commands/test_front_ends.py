import csv
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from workbench import WorkbenchError
from workbench.cli import main
from workbench.commands.catalogue import all_features
from workbench.commands.parser import call_named, parse_command
from workbench.corpus.conditions import all_of
from workbench_data.documents import Document

NASTY = "=cmd|' /C calc'!A0 [Exit Ghost] [/ \x1b[2J <b>*x*</b> 日本語"


@pytest.fixture
def shell(wb, load, capsys):
    load("c", [NASTY, *(f"word{n} the" for n in range(30))])

    def run(*words):
        status = main(["--store", str(wb.study.store.path), *map(str, words)])
        return status, *capsys.readouterr()

    return run


def test_a_table_has_twenty_rows_and_other_formats_all(shell):
    assert "20 of 31 rows" in shell("documents", "c")[1]
    assert "31 rows" in shell("documents", "c", "--limit", 0)[1]
    limited = json.loads(shell("kwic", "c", "the", "--format", "json", "--limit", 2)[1])
    assert limited["summary"]["total"] == 30 and len(limited["rows"]) == 2
    line = {"document": 2, "left": "word0", "match": "the", "right": "", "start": 6, "end": 9}
    assert limited["rows"][0] == line | {"citation": "no. 2"}
    assert len(shell("kwic", "c", "the", "--format", "jsonl")[1].splitlines()) == 30


def test_text_stays_text_in_every_format(shell, wb):
    table = shell("documents", "c")[1]
    assert "[Exit Ghost] [/ ␛[2J" in table and "\x1b" not in table
    rows = list(csv.DictReader(io.StringIO(shell("documents", "c", "--format", "csv")[1])))
    assert rows[0]["text"] == f"'{NASTY}"
    assert r"\<b\>\*x\*\</b\>" in shell("documents", "c", "--format", "markdown")[1]
    assert json.loads(shell("documents", "c", "--format", "json")[1])["rows"][0]["text"] == NASTY
    assert "<b>" not in wb.documents("c")._repr_html_()
    assert wb.documents("c").to_dataframe()["text"][0] == NASTY


def test_wide_characters_keep_columns_straight(shell):
    lines = shell("tokenize", "日 本 é abc")[1].split("\n")[3:-2]
    assert len(lines) == 5 and len({cell_len(line) for line in lines}) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["frq", "c"], "Did you mean 'freq'"),
        (["freq"], "freq needs CORPUS"),
        (["freq", "austin"], "Did you mean 'austen'"),
        (["freq", "c", "--n", "two"], "--n takes a whole number"),
        (["freq", "c", "--n", "9"], "at most 5"),
        (["collocations", "c", "--min-count", 10**20], "up to 18 digits"),
        (["freq", "c", "--bogus"], "--help"),
        (["collocations", "c", "--measure", "chi"], "chi-square"),
        (["tokenize", "--file", "/no/such/file"], "/no/such/file"),
        (["add", "d", "~draft.txt"], "~draft.txt"),
        (["tokenize", "typed", "--file", "a.txt"], "only one"),
        (["freq", "c", "--output", "/no/such/x.csv"], "folder"),
    ],
)
def test_a_mistake_gets_its_cause_on_stderr(shell, words, message):
    status, out, err = shell(*words)
    assert (status, out) == (1, "") and message in err


def test_an_export_never_overwrites_unasked_nor_ever_a_store(shell, wb, tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("mine")
    assert shell("freq", "c", "--output", path)[0] == 1 and path.read_text() == "mine"
    assert shell("freq", "c", "--output", path, "--overwrite")[0] == 0
    assert path.read_text("utf-8-sig").startswith("ngram,count")
    assert (
        shell("freq", "c", "--output", wb.study.store.path, "--overwrite", "--format", "csv")[0]
        == 1
    )
    assert wb.check().summary["ok"]


def test_a_plot_is_saved(shell, tmp_path):
    assert shell("zipf", "c", "--plot", tmp_path / "z.svg")[0] == 0
    assert "<svg" in (tmp_path / "z.svg").read_text()


@pytest.mark.parametrize("query", ["-", "--", "-x", "don't", "a b", '"', "$HOME `x`", "%s"])
def test_a_call_prints_as_the_command_that_makes_it(query):
    call = call_named("kwic", corpus="c", query=query, near=f"{query} ", case=True, context=3)
    assert parse_command(str(call)) == call


def test_python_checks_arguments_as_the_shell_does(wb):
    with pytest.raises(WorkbenchError, match="Did you mean 'punctuation'"):
        wb.freq("c", punctuaton=False)
    with pytest.raises(WorkbenchError, match="whole number"):
        wb.freq("c", n=1.5)
    with pytest.raises(AttributeError, match="freq"):
        wb.frq()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_to_a_full_disk_is_reported():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "workbench", "--help"]
        ended = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 1 and len(ended.stderr.splitlines()) == 2
    assert "the disk is full" in ended.stderr


def test_a_closed_pipe_is_quiet_and_heavy_libraries_stay_unloaded(wb, load):
    load("c", [" ".join(f"w{n}" for n in range(20_000))])
    command = f"'{sys.executable}' -m workbench freq c --format csv --store '{wb.study.store.path}'"
    piped = subprocess.run(f"{command} | head -1", shell=True, capture_output=True, text=True)
    assert (piped.stdout.strip(), piped.stderr) == ("ngram,count,per_million,range,dp", "")
    listing = (
        "import sys; from workbench.commands.catalogue import all_features; "
        "list(all_features()); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", listing], text=True).split()
    assert not {"nltk", "sklearn", "scipy", "polars", "textual", "matplotlib"} & set(loaded)


def test_finding_a_command_imports_no_other_areas_features():
    code = (
        "import sys; from workbench.commands.catalogue import find_feature; "
        "find_feature('lab'); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "workbench.features.scripts.labs" in loaded
    assert not [name for name in loaded if name.startswith("workbench.features.vectors.")]


def test_an_output_file_may_begin_with_a_tilde(shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert shell("tokenize", "two words", "--output", "~tokens.csv")[0] == 0
    assert "words" in (tmp_path / "~tokens.csv").read_text()


@pytest.mark.parametrize(
    "words",
    [
        ("hmm", "~absent.toml", "1"),
        ("preprocess", "c", "--stop-words", "~absent"),
    ],
)
def test_a_missing_file_with_a_tilde_is_a_plain_error(shell, words):
    status, _, told = shell(*words)
    assert status == 1
    assert "~absent" in told


def test_none_for_a_list_of_values_is_a_plain_error(wb):
    with pytest.raises(WorkbenchError, match="takes text, not None"):
        wb.segment(None)


@pytest.mark.parametrize(
    ("spelling", "documents"),
    [("label=''", 2), ('label!=""', 1), ('title="Pride and Prejudice"', 1), ("\"label=''\"", 2)],
)
def test_a_condition_means_the_same_once_a_shell_has_taken_its_quotes(
    wb, load, spelling, documents
):
    titled = Document("c", fields={"title": "Pride and Prejudice"})
    load("d", [Document("a", "x"), Document("b"), titled])
    call = parse_command(f"documents d --where {spelling}")
    assert len(wb.study.run(call).rows) == documents
    assert len(wb.documents("d", where=all_of(call.value("where"), "words=1")).rows) == documents


def test_help_leads_with_ten_commands_that_parse_and_names_all_the_rest(shell):
    lines = shell("--help")[1].split("\n")
    first = lines[lines.index("Start with these:") + 1 :][:10]
    assert all(parse_command(line.strip().split("  ")[0]) for line in first)
    words = set(" ".join(lines).replace(",", " ").split())
    assert {feature.name for feature in all_features()} <= words
    assert "Count words, lemmas" in shell("--help", "--all")[1]
