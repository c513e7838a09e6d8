"""Searching and labelling by meaning in the TUI."""

import pytest

from tests.features.labels.test_labelling_by_meaning import CLASSES, KINDS
from tests.features.vectors.test_by_meaning import DIARY


@pytest.fixture
def notes(wb, load, network):
    load("c", [*KINDS, DIARY])
    return wb


async def test_the_corpus_is_encoded_once_before_any_typing(notes, network, terminal):
    async with terminal(notes) as screen:
        await screen.command("search c --encoder")
        assert {*KINDS, DIARY} <= set(network.read) and "Say what to look for" in screen.text
        network.read.clear()
        await screen.type("profit")
        assert all(map("profit".startswith, network.read)) and "… The bank" in screen.text
        await screen.press("enter", "enter")
        assert "┃" in screen.text and "The bank gave a loan" in screen.text
        await screen.press("escape", "M")
        assert "No document has any of these words" in screen.text
        await screen.press("M", "equals_sign")
        assert "similar documents" in screen.text and "by meaning" in screen.text


async def test_labelling_switches_to_meaning_and_trains_with_that_encoder(notes, terminal):
    async with terminal(notes) as screen:
        await screen.command(f"label c --classes {CLASSES}")
        assert "←" not in screen.text
        await screen.press("M")
        assert "from the classes' names" in screen.text and "←" in screen.text
        await screen.press("1", "2", "escape")
        await screen.command("label c")
        assert "2 labels, by meaning" in screen.text
        await screen.press("t")
        assert "--model encoder" in screen.text and "--encoder" in screen.text
