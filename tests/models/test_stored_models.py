import sqlite3
from contextlib import closing
from json import dumps

import pytest

from workbench import WorkbenchError
from workbench.commands.parser import parse_command
from workbench_storage.history import record_command


@pytest.fixture
def pets(wb, load):
    load("pets", ["the cat sat .", "the dog sat ."])
    wb.lm("pets", name="pairs", order=2, smoothing="add-k")
    return wb


def store_call(wb, call):
    with closing(sqlite3.connect(wb.study.store.path)) as connection, connection:
        connection.execute("UPDATE models SET call = ?", [dumps(call)])


def test_a_model_goes_stale_and_refresh_remakes_it_with_its_options(pets, load):
    assert [(r["name"], r["kind"], r["stale"]) for r in pets.models().rows] == [
        ("pairs", "lm", False)
    ]
    load("pets", ["a bird flew ."])
    pets.rename("pets", "animals", yes=True)
    assert pets.models().summary["stale"] == 1
    pets.refresh("pairs")
    assert pets.models().summary["stale"] == 0
    assert "a bird" in [row["ngram"] for row in pets.lm_ngrams("pairs").rows]


def test_forget_asks_first_and_needs_a_kind_for_a_shared_name(pets):
    pets.embed_documents("pets", name="pairs")
    with pytest.raises(WorkbenchError, match='kind="lm" or kind="space"'):
        pets.forget("pairs", yes=True)
    with pytest.raises(WorkbenchError, match="yes=True"):
        pets.forget("pairs", kind="lm")
    pets.forget("pairs", kind="lm", yes=True)
    assert [row["kind"] for row in pets.models().rows] == ["space"]


@pytest.mark.parametrize(
    "call",
    [
        {"feature": "export", "arguments": {"corpus": "pets", "path": "out.csv"}},
        {"feature": "remove", "arguments": {"corpus": "pets", "yes": True}},
        {"feature": "embed-documents", "arguments": {"corpus": "pets", "name": "pairs"}},
        {"feature": "lm", "arguments": []},
        [],
    ],
)
def test_refresh_runs_only_a_command_that_trains_that_kind(pets, call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    store_call(pets, call)
    with pytest.raises(WorkbenchError):
        pets.refresh("pairs")
    assert not (tmp_path / "out.csv").exists()
    assert (len(pets.corpora().rows), len(pets.models().rows)) == (1, 1)


def test_refresh_stores_under_the_models_own_name(pets):
    arguments = {"corpus": "pets", "name": "other", "smoothing": "none"}
    store_call(pets, {"feature": "lm", "arguments": arguments})
    pets.refresh("pairs")
    assert [row["name"] for row in pets.models().rows] == ["pairs"]


def test_refresh_says_when_the_corpus_has_gone(pets):
    pets.remove("pets", yes=True)
    with pytest.raises(WorkbenchError, match="has been removed"):
        pets.refresh("pairs")


def test_history_reopens_without_consent_and_shows_a_model_it_made(pets):
    for command in (
        "lm pets --name pairs --order 2 --smoothing add-k",
        "lm pets --name pairs --order 1 --replace",
        "remove pets --yes",
        "no-such-command",
    ):
        record_command(pets.study.store, f"workbench {command}")
    assert [row.opens for row in pets.history().rows] == [
        None,
        parse_command("remove pets"),
        parse_command("lm pets --name pairs --order 1"),
        parse_command("lm-summary pairs"),
    ]


async def test_history_in_the_tui_reopens_saves_and_clears(pets, terminal, tmp_path):
    async with terminal(pets) as screen:
        await screen.command("freq pets --n 2")
        await screen.press("escape", "H")
        assert "workbench freq pets --n 2" in screen.text
        await screen.press("enter")
        assert "the cat" in screen.text
        await screen.press("escape")
        pets.history(save=tmp_path / "saved.sh")
        await screen.press("X", "y")
        assert "Nothing is in the history" in screen.text
    assert (tmp_path / "saved.sh").read_text() == "workbench freq pets --n 2\n"
