"""The commands that a store keeps may be anyone's."""

import pytest

from workbench.features import reopening
from workbench_storage.history import record_command, write_setting

WRITERS = [
    "history --save ~/.bash_aliases",
    "export c ~/c.csv",
    "backup ~/copy.sqlite",
    "lab tweet-sentiment --save ~/lab.sh",
    "run steps.sh --report ~/report.md",
    "run steps.sh --step 1",
    "arpa m ~/m.arpa",
]


@pytest.fixture
def home(wb, load, tmp_path, monkeypatch):
    load("c", ["the cat sat", "the dog sat"])
    wb.lm("c", name="m", smoothing="add-k")
    record_command(wb.study.store, "workbench corpora")
    (tmp_path / "steps.sh").write_text("freq c --output home/counts.csv")
    (tmp_path / "private.txt").write_text("hush")
    (home := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(tmp_path)
    return home


def leave_at(wb, *commands):
    write_setting(wb.study.store, "place", [[f"workbench {each}", 0] for each in commands])


@pytest.mark.parametrize("is_foreseen", [True, False])
async def test_resuming_writes_nothing_even_after_a_yes(
    wb, home, terminal, monkeypatch, is_foreseen
):
    if not is_foreseen:
        monkeypatch.setattr(reopening, "only_looks", lambda call: True)
    leave_at(wb, *WRITERS, "note 1 planted", "freq c")
    async with terminal(wb) as screen:
        await screen.press("r")
        assert ("file:" in screen.text) != is_foreseen
        await screen.press("y")
        # A script's step that is refused has a page that says so.
        opened = [page for page in screen.app.pages[1:] if not page.result.failed]
        assert [str(page.call) for page in opened] == ["workbench freq c"]
    assert not any(home.iterdir()) and not wb.notes("c").rows


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("tokenize --file private.txt", "file:"),
        ("preprocess hush --stop-words private.txt", "file:"),
        (f"tokenize '{'far ' * 200} away'", "away"),
    ],
    ids=["a path", "a word that is a file", "too long for the offer"],
)
async def test_resuming_asks_before_a_file_or_an_unshown_command(
    wb, home, terminal, command, named
):
    leave_at(wb, command, "freq c")
    async with terminal(wb) as screen:
        await screen.press("r")
        assert "Open these again?" in screen.text and named in screen.text
        await screen.press("n")
        assert len(screen.app.pages) == 1


async def test_the_offer_shows_every_page_that_it_will_open(wb, home, terminal):
    leave_at(wb, "documents c", "freq c")
    async with terminal(wb) as screen:
        assert "documents c › freq c" in screen.text
        await screen.press("r")
        assert len(screen.app.pages) == 3


@pytest.mark.parametrize("place", [{"a": 1}, "freq c", [[]], [[1, 2]], [["workbench freq c", "x"]]])
async def test_a_malformed_place_is_not_offered(wb, home, terminal, place):
    write_setting(wb.study.store, "place", place)
    async with terminal(wb) as screen:
        await screen.press("r")
        assert len(screen.app.pages) == 1 and screen.app.is_running


async def test_the_history_asks_before_a_command_that_does_more_than_look(wb, home, terminal):
    commands = [*WRITERS[1:], "note 1 planted", "tokenize --file private.txt"]
    for command in reversed([*commands, "freq c"]):
        record_command(wb.study.store, f"workbench {command}")
    async with terminal(wb) as screen:
        await screen.press("H")
        for command in commands:
            await screen.press("enter")
            assert "Run it again?" in screen.text, command
            await screen.press("n", "j")
        await screen.press("enter")
        assert str(screen.app.screen.call) == "workbench freq c"
        assert not any(home.iterdir()) and not wb.notes("c").rows
        await screen.press("escape", "g", "enter", "y")
    assert [path.name for path in home.iterdir()] == ["c.csv"]


async def test_refreshing_a_page_does_not_write_its_file_again(wb, home, terminal):
    async with terminal(wb) as screen:
        await screen.command("export c ~/c.csv")
        (home / "c.csv").unlink()
        screen.app.run_again(screen.app.screen)
        await screen.settle()
        assert "That would write" in screen.text
    assert not any(home.iterdir())
