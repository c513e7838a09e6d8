"""Vectors in the TUI, by real key presses."""

import re

import pytest

TEXTS = ["the cat drinks milk", "the dog drinks water", "a cat eats fish", "a dog eats [meat]"] * 2


@pytest.fixture
def pets(wb, load):
    wb.embed(load("pets", TEXTS, "whitespace"), name="near")
    return wb


async def test_new_vectors_open_on_similar_words_which_follow_the_typing(pets, terminal):
    async with terminal(pets) as screen:
        await screen.command("embed pets --name new")
        assert re.search(r"cat +dog, ", screen.text)
        await screen.press("escape")
        await screen.command("similar new")
        assert re.search(r"cat +dog, ", screen.text)
        await screen.type("drnks")
        assert "Near spellings: drinks" in screen.text
        await screen.press("ctrl+u")
        await screen.type("cat")
        assert ">dog" in screen.text
        assert "PPMI cat" in screen.text
        await screen.type(" - milk + water")
        assert "nearest to cat - milk + water" in screen.text


@pytest.mark.parametrize("size", [(80, 24), (160, 48)])
async def test_the_map_picks_out_the_selected_word(pets, terminal, size):
    async with terminal(pets, size) as screen:
        await screen.command("map near cat")
        assert "[cat]" in screen.text
        await screen.press("j")
        assert "[dog]" in screen.text
        assert "[cat]" not in screen.text
        await screen.press("enter")
        assert "near dog" in screen.text


async def test_the_form_says_what_a_threshold_leaves(pets, terminal):
    async with terminal(pets) as screen:
        await screen.command("embed pets --min-count 3")
        assert "leaves 6 of 10 words" in screen.text
