import re

from workbench_data.documents import Document


def add_years(load):
    texts = ["we drink hot tea daily", "no hot tea today", "green tea again", "cold rain"]
    load("c", [Document(text, f"kind{n % 2}", str(2001 + n)) for n, text in enumerate(texts)])


async def test_one_key_leads_from_a_word_to_its_whole_profile_and_on_to_lines(wb, load, terminal):
    add_years(load)
    async with terminal(wb) as screen:
        await screen.command("freq c")
        await screen.press("p")
        for part in ("hot +2", "daily +1", "kind0 ", "2004 ", "green +tea +again"):
            assert re.search(part, screen.text)
        await screen.press("enter")
        assert "2 hits in 2 of 4 documents" in screen.text


async def test_trends_follow_what_is_typed(wb, load, terminal):
    add_years(load)
    async with terminal(wb) as screen:
        await screen.command("trends c")
        await screen.type('"hot tea" rain')
        await screen.press("down", "plus")
        assert "smoothing 1" in screen.text
        assert '"hot tea" rain' in screen.text
        await screen.press("enter")
        assert re.search("we drink +hot tea +daily", screen.text)
