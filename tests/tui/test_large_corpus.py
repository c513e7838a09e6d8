"""On a corpus whose fields take a while to read, screens show what they have and then fill in."""

import asyncio
import threading

import pytest

from workbench.features.portrait import cards
from workbench_data.documents import Document
from workbench_storage import corpora, documents


@pytest.fixture
def dates(load, monkeypatch):
    """Reading any field but the label waits for this to be set."""
    pets = [("the cat purred", "cat", "2001", "York"), ("the dog barked", "dog", "2004", "Hull")]
    load("pets", [Document(*pet[:3], fields={"town": pet[3]}) for pet in pets * 3])
    monkeypatch.setattr(corpora, "_READ_AT_ONCE", 2)
    may_read, read = threading.Event(), documents.read_fields
    monkeypatch.setattr(
        documents, "read_fields", lambda *a, **k: may_read.wait(20) and read(*a, **k)
    )
    yield may_read
    may_read.set()


async def seen(screen, text):
    """Unlike `press`, this does not wait for work to end."""
    async with asyncio.timeout(20):
        while text not in screen.text:
            await asyncio.sleep(0.02)
    return screen.text


async def test_the_card_overview_and_subcorpora_fill_in(wb, dates, terminal):
    dates.set()
    async with terminal(wb) as screen:
        assert "2001" in screen.text
        await screen.press("down")
        await screen.rest()
        dates.clear()
        screen.app.study.cache.clear()
        assert "purred" not in screen.text
        screen._send("up")
        assert "2001" not in await seen(screen, "the cat purred")
        screen._send("enter")
        text = await seen(screen, "2 labels")
        assert "…" in text.splitlines()[0] and "Documents by" not in text
        screen._send("W")
        assert "dog" in await seen(screen, "the other fields are being read")
        screen._send("down")
        dates.set()
        await screen.settle()
        assert "2004" in screen.text and "being read" not in screen.text
        await screen.press("escape")
        assert "Documents by year" in screen.text and "6 documents" in screen.text.splitlines()[0]


async def test_the_cursor_stays_while_a_page_fills_in(wb, dates, terminal):
    dates.set()
    async with terminal(wb) as screen:
        dates.clear()
        screen.app.study.cache.clear()
        screen._send("enter")
        await seen(screen, "2 labels")
        for key in "tab", "tab", "down":
            screen._send(key)
            await screen.pilot.pause()
        dates.set()
        await screen.settle()
        assert "Documents by year" in screen.text and screen.app.screen.row["document"] == 2
        await screen.command("fields pets")
        assert "commonest" in screen.text and "2001, 2004" in screen.text


async def test_completions_that_read_the_corpus_come_when_they_are_ready(wb, dates, terminal):
    dates.set()
    async with terminal(wb) as screen:
        screen.app.study.cache.clear()
        await screen.press(":")
        dates.clear()
        for character in "fields pets to":
            screen._send(character)
        await seen(screen, "fields pets to")
        assert "town" not in screen.app.screen.query_one("#hint").render().plain
        dates.set()
        await screen.settle()
        await screen.press("tab")
        assert "fields pets town" in screen.text


async def test_the_home_card_is_not_worked_on_behind_another_page(wb, load, terminal, monkeypatch):
    load("c", ["one word"])
    begun, stopped, card_of = threading.Event(), threading.Event(), cards.card_of

    def endless_at_first(study, *given):
        if not stopped.is_set():
            begun.set()
            try:
                while not stopped.wait(0.005):
                    study.progress("Reading fields", 0, None)
            finally:
                stopped.set()
        return card_of(study, *given)

    async with terminal(wb) as screen:
        await screen.press("down")
        await screen.rest()
        monkeypatch.setattr(cards, "card_of", endless_at_first)
        screen._send("up")
        assert await asyncio.to_thread(begun.wait, 20)
        screen._send("enter")
        try:
            assert await asyncio.to_thread(stopped.wait, 20)
        finally:
            stopped.set()
        await screen.settle()
        await screen.press("escape")
        await screen.rest()
        assert "1 document" in screen.text
