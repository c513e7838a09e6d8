"""The TUI goes by what features declare, not by what things are called."""

import subprocess
import sys

import pytest

from workbench.commands.catalogue import find_feature
from workbench.features.contents import CORPUS_TOOLS
from workbench.features.scripts.history import History
from workbench.results.result import Result, StaleNotice
from workbench.tui.glance import Glance
from workbench.tui.pages.history import HistoryPage
from workbench.tui.pages.registry import page_for, special_pages
from workbench.tui.pages.result import ResultPage
from workbench.tui.starting import starting_call


def test_a_page_is_chosen_by_the_class_of_the_view():
    namesake, heir = type("History", (), {}), type("Recent", (History,), {})
    assert page_for(Result({}, view=heir())) is HistoryPage
    assert page_for(Result({}, view=namesake())) is ResultPage
    views = [page.VIEW for page in special_pages()]
    assert all(views) and len(set(views)) == len(views)


def test_the_launch_imports_neither_numpy_nor_any_area_of_features():
    code = (
        "import sys, workbench.cli.running, workbench.cli.tui_process\n"
        "from workbench.commands.catalogue import AREAS\n"
        "unwanted = {'numpy', *(f'workbench.features.{area}' for area in AREAS)}\n"
        "sys.exit(not unwanted.isdisjoint(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_every_tool_for_a_corpus_takes_one():
    for tool in CORPUS_TOOLS:
        options = find_feature(tool.command).options.values()
        assert "corpus" in {option.about.names for option in options}


@pytest.fixture
def modelled(wb, load):
    load("c", ["the cat sat .", "the dog sat ."])
    wb.lm("c", name="c-1", smoothing="add-k")
    return wb


@pytest.mark.parametrize(
    ("command", "subject", "line"),
    [
        ("freq", {"corpus": "c"}, "freq c --no-punctuation"),
        ("freq", {"lm": "c-1"}, "freq c --no-punctuation"),
        ("embed", {"corpus": "c"}, "embed c --name c-2"),
        ("generate", {"lm": "c-1"}, "generate c-1"),
        ("forget", {"lm": "c-1"}, "forget c-1 --kind lm"),
        ("forget", {"corpus": "c"}, "forget"),
    ],
)
def test_a_command_from_a_menu_starts_on_what_is_in_view(modelled, command, subject, line):
    assert str(starting_call(Glance(modelled.study), command, subject)) == f"workbench {line}"


async def test_the_update_key_follows_staleness_and_not_wording(modelled, load, terminal):
    load("c", ["a bird sang ."])
    async with terminal(modelled) as screen:
        await screen.command("lm-summary c-1")
        page = screen.app.screen
        page.result.notices = ["Try `refresh`."]
        await screen.press("U")
        assert modelled.models().summary["stale"] == 1
        page.result.notices = [StaleNotice("It is old.", "lm", "c-1")]
        await screen.press("U")
        assert modelled.models().summary["stale"] == 0


async def test_the_update_key_remakes_the_stale_model_of_two(modelled, load, terminal):
    load("c", ["a bird sang ."])
    modelled.lm("c", name="fresh", smoothing="add-k")
    async with terminal(modelled) as screen:
        await screen.command("perplexity fresh c --against c-1")
        await screen.press("U")
    assert modelled.models().summary["stale"] == 0
