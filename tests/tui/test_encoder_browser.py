"""The error browser on a run with an encoder."""

import threading

import pytest

from workbench.pretrained.loading import Loader, NotDownloaded


@pytest.fixture
def encoded(reviews, network):
    reviews.train("reviews", name="e", model="encoder", test_last=5)
    return reviews


async def test_drop_a_word_type_over_and_see_the_neighbours(encoded, terminal):
    async with terminal(encoded) as screen:
        await screen.command("errors e")
        assert "tints are estimates" in screen.text
        await screen.press("delete")
        assert " → " in screen.text
        await screen.press("u", "equals_sign")
        assert "votes   pos 10" in screen.text
        await screen.press("escape", "i")
        await screen.type(" dreadful awful bad dull stale ")
        assert "─ neg" in screen.text
        assert "was pos" in screen.text


async def test_the_list_is_there_while_the_model_loads(encoded, terminal, network, monkeypatch):
    loaded = threading.Event()
    monkeypatch.setattr(Loader, "network", lambda *_: loaded.wait(20) and network)
    async with terminal(encoded) as screen:
        await screen.press("colon")
        await screen.type("errors e")
        await screen.pilot.press("enter")
        for _ in range(200):
            await screen.pilot.pause(0.05)
            if screen.text.count("warm, tender") == 2:  # In the list, and in full below it.
                break
        shown = screen.text
        loaded.set()
        await screen.settle()
        assert shown.count("warm, tender") == 2
        assert "the model is reading" in shown
        assert "towards pos" in screen.text


async def test_without_the_model_it_says_why_and_asks_nothing(encoded, terminal, monkeypatch):
    def absent(self, model):
        raise NotDownloaded(model)

    monkeypatch.setattr(Loader, "folder", absent)
    async with terminal(encoded) as screen:
        await screen.command("errors e")
        assert "not on this machine" in " ".join(screen.text.split())
        assert screen.text.count("warm, tender") == 2
