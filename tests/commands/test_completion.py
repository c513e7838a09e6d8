import os
import shlex
import shutil
import subprocess
import sys

import pytest

from workbench.cli import main
from workbench.features.completion import completions


@pytest.fixture
def complete(capsys):
    def complete(line):
        assert main(["completion", "--line", line]) == 0
        return capsys.readouterr().out.splitlines()

    return complete


@pytest.fixture
def stored(wb, load, monkeypatch):
    monkeypatch.setenv("WORKBENCH_STORE", str(wb.study.store.path))
    wb.lm(load("my pets", ["the cat sat"]), name="pairs", smoothing="none")
    return wb


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("workbench fre", ["freq"]),
        ("workbench --ascii --ve", ["--version"]),
        ("workbench completion z", ["zsh"]),
        ("workbench freq m", ["movie-reviews", "movie-sentences", "my pets"]),
        ("workbench freq my\\ p", ["my pets"]),
        ("workbench freq --limit 5 au", ["austen"]),
        ("workbench freq austen --form", ["--format"]),
        ("workbench freq austen --format js", ["json", "jsonl"]),
        ("workbench freq austen --no-p", ["--no-punctuation"]),
        ("workbench freq austen --output ", [":files"]),
        ("workbench add mine ", [":files"]),
        ("workbench collocations austen --measure c", ["chi-square"]),
        ("workbench generate ", ["pairs"]),
        ("workbench forget ", ["pairs"]),
        ("workbench lab y", ["yelp-vectors"]),
        ("workbench --store elsewhere.sqlite generate ", []),
        ("workbench kwic austen 'very ", []),
        ("workbench nothing ", []),
    ],
)
def test_what_comes_next(stored, complete, line, words):
    assert complete(line) == words


def test_the_tui_quotes_names(stored):
    assert "'my pets'" in completions(stored.study, "freq ")


@pytest.mark.parametrize(
    "line",
    [
        "kwic 'my pets' \"it's <NN>*\" --where date>1990 --no-case",
        "train my\\ pets --name r --model bernoulli-nb --map '1,2=a 3=b' --test 0.3",
        "add c ~/no/such.csv --unit line",
        "lab movie-sentiment --step 25",
    ],
)
def test_a_line_can_be_completed_at_every_letter(stored, line):
    for end in range(len(line) + 1):
        assert all(completions(stored.study, line[:end]))


def test_no_store_or_folder_is_made(complete, tmp_path, monkeypatch):
    monkeypatch.delenv("WORKBENCH_STORE", raising=False)
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    assert complete("workbench freq au") == ["austen"]
    assert complete(f"workbench --store {tmp_path}/new.sqlite freq au") == ["austen"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("shell", "trial", "printed"),
    [
        (
            "bash",
            'eval "$(workbench completion bash)"; COMP_LINE="workbench freq my" COMP_POINT=17; '
            '_workbench; echo "${COMPREPLY[@]}"',
            "my\\ pets\n",
        ),
        (
            "zsh",
            'compdef() { :; }; compadd() { print -l "${(@P)2}"; }; '
            'eval "$(workbench completion zsh)"; words=(workbench freq my) CURRENT=3 PREFIX=my; '
            "_workbench",
            "my pets\n",
        ),
        (
            "fish",
            "workbench completion fish | source; complete -C 'workbench freq my'",
            "my pets\n",
        ),
    ],
)
def test_the_scripts_in_their_shells(stored, tmp_path, shell, trial, printed):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    program = tmp_path / "workbench"
    program.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m workbench "$@"\n')
    program.chmod(0o755)
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}", "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", trial], env=environment, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (printed, "")
