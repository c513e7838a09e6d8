"""A common word's first lines, with the total following."""

import asyncio
from threading import Event

import pytest

from workbench.corpus import chunking, loading
from workbench.features.explore import picking


@pytest.fixture
def gate(wb, load, monkeypatch):
    """A search of everything goes on only once this is set."""
    monkeypatch.setattr(loading, "_DOCUMENTS_IN_A_BATCH", 60)
    monkeypatch.setattr(chunking, "TOKENS_IN_A_CHUNK", 180)
    load("c", [f"the word{number} here" for number in range(600)])
    opened, search = Event(), picking.search

    def held(*given, progress, **options):
        while not opened.wait(0.005):
            progress("Searching", 0, None)
        return search(*given, progress=progress, **options)

    monkeypatch.setattr(picking, "search", held)
    yield opened
    opened.set()


async def until(screen, text, *keys):
    """Press keys and wait for some text, though work is still going on."""
    for key in keys:
        screen._send(key)
    async with asyncio.timeout(20):
        while text not in screen.text:
            await asyncio.sleep(0.01)


async def start(screen):
    await screen.command("kwic c")
    await until(screen, "120 hits so far; counting", *"the", "enter")
    await until(screen, "stop counting")


async def test_the_first_lines_scroll_and_keep_their_place(wb, gate, terminal):
    async with terminal(wb) as screen:
        await start(screen)
        await until(screen, "document 3,", "j", "j")
        await screen.press("enter")
        assert "so far" not in screen.text and "the word2 here" in screen.text
        await until(screen, "so far; counting", "escape")
        gate.set()
        await screen.settle()
        assert "600 hits in 600 of 600" in screen.text and "document 3," in screen.text


async def test_escape_stops_the_count_and_a_key_takes_it_up(wb, gate, terminal):
    async with terminal(wb) as screen:
        await start(screen)
        await screen.press("escape")
        assert "120 hits so far; stopped" in screen.text and "the first 120 lines" in screen.text
        await until(screen, "counting…", "U", "G")
        await until(screen, "document 120,")
        gate.set()
        await screen.settle()
        assert "document 600," in screen.text


async def test_a_filter_and_an_export_have_every_line(wb, gate, terminal, tmp_path):
    async with terminal(wb) as screen:
        await start(screen)
        await screen.press("escape")
        gate.set()
        await screen.press("e", "ctrl+u")
        await screen.type(str(tmp_path / "out.csv"))
        await screen.press("enter")
        assert len((tmp_path / "out.csv").read_text().splitlines()) == 601
        await screen.type("/word59")
        await screen.press("enter")
        assert "11 rows with" in screen.text
