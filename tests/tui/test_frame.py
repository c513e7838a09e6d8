"""What every page has: its trail, notices, menu, previews, and the mouse."""

import pytest

from workbench.tui.pages import preview
from workbench.tui.trail import trail
from workbench_data.documents import Document

WIDE = (160, 48)


@pytest.fixture
def pets(wb, load):
    load("pets", [Document("the cat sat", "calm"), Document("the dog ran . the dog dug", "wild")])
    return wb


def place_of(screen, text):
    y, line = next((y, line) for y, line in enumerate(screen.text.split("\n")) if text in line)
    return line.index(text), y


def test_a_trail_does_not_say_a_place_twice_running():
    assert (
        trail([["run", "drift"], ["run", "drift"], ["run", "drift", "a"]], 80) == "run › drift › a"
    )


def test_a_trail_keeps_its_ends():
    pages = [[], ["pets", "words"], ["pets (label=calm)", "lines", "cat"], ["pets", "text"]]
    assert trail(pages[:3], 80) == "pets (label=calm) › words › lines › cat"
    assert trail(pages, 22) == "pets › … › cat › text"


async def test_the_title_is_the_way_there_and_the_command_is_a_key_away(pets, terminal):
    async with terminal(pets) as screen:
        await screen.command("freq pets")
        await screen.press("enter")
        assert screen.text.startswith(" pets › words › lines › the ")
        keys = screen.text.split("\n")[-2:]
        await screen.press("y")
        assert "workbench kwic pets the" in screen.text.split("\n")[-3]
        assert screen.text.split("\n")[-2:] == keys


async def test_the_menu_has_what_no_key_does(pets, terminal):
    async with terminal(pets) as screen:
        await screen.command("kwic pets cat")
        await screen.press("m")
        await screen.type("tokenizers")
        await screen.press("enter")
        assert screen.app.screen.call.feature.name == "tokenizers"


async def test_a_preview_waits_for_the_cursor_to_rest(pets, terminal, monkeypatch):
    async with terminal(pets, size=WIDE) as screen:
        await screen.command("freq pets --no-punctuation")
        await screen.rest()
        assert "the, per million by label" in screen.text
        monkeypatch.setattr(preview, "SECONDS_OF_REST", 60)
        await screen.press("j", "j")
        assert "the, per million by label" in screen.text
        monkeypatch.setattr(preview, "SECONDS_OF_REST", 0.01)
        await screen.press("k")
        await screen.rest()
        assert "dog, per million by label" in screen.text


async def test_the_mouse_selects_opens_and_presses_keys(pets, terminal):
    async def click(text):
        await screen.pilot.click(offset=place_of(screen, text))
        await screen.settle()

    async with terminal(pets) as screen:
        await screen.command("freq pets")
        await click("dog")
        assert screen.app.screen.row["ngram"] == "dog"
        await click("dog")
        assert str(screen.app.screen.call) == "workbench kwic pets dog"
        await click("esc back")
        assert screen.app.screen.call.feature.name == "freq"


async def test_a_list_that_goes_on_says_so(wb, load, terminal):
    load("long", [" ".join(f"w{n}" for n in range(40))])
    async with terminal(wb) as screen:
        await screen.command("freq long")
        assert "more ↓" in screen.text
        await screen.press("G")
        assert "more ↑" in screen.text and "↓" not in screen.text


async def test_each_panel_of_a_profile_opens_its_lines(pets, terminal):
    async with terminal(pets) as screen:
        await screen.command("profile pets dog")
        await screen.press("tab", "tab", "enter")
        assert str(screen.app.screen.call) == "workbench kwic pets dog --where label=wild"
