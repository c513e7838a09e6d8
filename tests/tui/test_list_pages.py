"""Dispersion, lemmas and parts of speech, by the keys of a list."""

import pytest

from tests.features.explore.tagged_text import Token, tagged_document


@pytest.fixture
def dogs(wb, load):
    rest = [Token("ran", "run", "VERB", "VBD"), Token(".", ".", "PUNCT", ".")]
    nouns = (Token(word, word[:3], "NOUN", "NN") for word in ("dogs", "dog", "cat"))
    load("c", [tagged_document([[noun, *rest]]) for noun in nouns])
    return wb


async def test_keys_change_what_is_counted_and_a_row_opens_its_lines(dogs, terminal):
    async with terminal(dogs) as screen:
        await screen.command("freq c --no-punctuation")
        await screen.press(";", "^")
        assert "2 NOUN lemmas" in screen.text and "range = 2 of 3 documents" in screen.text
        await screen.press("enter")
        assert "2 hits" in screen.text
        await screen.press("escape", "p")
        assert "NOUN lemmas, 2 hits" in screen.text
        await screen.press("escape", "Z")
        assert "noun · 2 hits" in screen.text
        await screen.press("escape", "D")
        assert "2 hits, by document" in screen.text
        await screen.press("escape", "/")
        await screen.type("dp>0.5")
        await screen.press("enter")
        assert ">cat" in screen.text and "dog " not in screen.text


async def test_trends_of_a_part_of_speech_need_no_typing(dogs, terminal):
    async with terminal(dogs) as screen:
        await screen.command("trends c --pos verb --by document")
        assert "333,333.33" in screen.text
