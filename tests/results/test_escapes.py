"""Control characters in users' text never reach a terminal. Pipes keep them."""

import json
import sys

import pytest
from textual import events

from workbench import WorkbenchError
from workbench.cli import main
from workbench_data.documents import Document
from workbench_storage.history import record_command, write_setting

NASTY = "a\x1b]0;title\x07\x9b2J\x7f\u202eb"


def is_harmless(text):
    return not set(text) & set(NASTY[1] + "\x07\x9b\x7f\u202e\r")


@pytest.fixture
def nasty(wb, load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels = [NASTY, "plain"]
    load("c", [Document(f"{NASTY} {n}", labels[n % 2], fields={NASTY: NASTY}) for n in range(40)])
    wb.train("c", name=NASTY, model="bernoulli-nb")
    record_command(wb.study.store, f"workbench tokenize '{NASTY}'")
    (tmp_path / "s.sh").write_text(f"## {NASTY}\n# {NASTY}\nexport c --format csv\nfreq '{NASTY}'")
    return wb


@pytest.mark.parametrize("form", ["table", "csv", "tsv", "json", "jsonl", "markdown"])
def test_on_a_terminal(nasty, capsys, monkeypatch, form):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for words in (
        *(["export", "c"], ["fields", "c"], ["models"], ["scores", NASTY], ["history"]),
        *(["sql", "select * from documents"], ["run", "s.sh"], ["freq", NASTY], [NASTY]),
        ["freq", "c", "--output", NASTY],
    ):
        main([*words, "--format", form, "--store", str(nasty.study.store.path)])
        printed = "".join(capsys.readouterr())
        assert printed and is_harmless(printed), words


@pytest.mark.parametrize("is_terminal", [False, True])
def test_json_keeps_its_values_and_a_pipe_its_bytes(nasty, capsys, monkeypatch, is_terminal):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    command = ["export", "c", "--store", str(nasty.study.store.path), "--format"]
    main([*command, "json"])
    assert json.loads(capsys.readouterr().out)["rows"][0]["text"] == f"{NASTY} 0"
    main([*command, "csv"])
    assert (NASTY in capsys.readouterr().out) != is_terminal


def test_in_python(nasty):
    result = nasty.scores(NASTY)
    with pytest.raises(WorkbenchError) as caught:
        nasty.scores("missing")
    assert all(map(is_harmless, map(repr, (result, result.rows, result.call))))
    assert is_harmless(str(caught.value)) and NASTY in caught.value.hint


async def test_in_the_tui(nasty, terminal):
    write_setting(nasty.study.store, "place", [[f"workbench errors '{NASTY}' --show all", 0]])
    async with terminal(nasty) as screen:
        for key in ("r", "r", "escape", "question_mark", "escape", "o", "escape", "colon", "up"):
            assert is_harmless(screen.text), key
            await screen.press(key)
        screen.app.post_message(events.Paste(f" pasted{NASTY}"))
        await screen.settle()
        assert "pasteda␛" in screen.text and is_harmless(screen.text)
