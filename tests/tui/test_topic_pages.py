"""From home to a corpus's topics, and naming and merging them by keys."""

from tests.subjects import subject_documents


async def test_topics_are_found_named_merged_and_come_back_to(wb, load, terminal):
    load("notes", subject_documents())
    async with terminal(wb, (160, 48)) as screen:
        await screen.press("T", "enter")
        await screen.rest()
        assert "3 topics in 60 documents" in screen.text
        assert "Its share by label" in screen.text and "30 documents, the most" in screen.text
        await screen.press("j", "@")
        await screen.type("games [b]")
        await screen.press("enter", "&", "down", "enter")
        assert "2 topics" in screen.text and screen.app.screen.row["name"] == "games [b]"
        await screen.press("enter", "|", "escape")
        assert "3 topics" in screen.text and screen.app.screen.row["topic"] == 2
        await screen.press("1", "T")
        assert "games [b]" in screen.text
        await screen.press("escape", "escape")
        assert "notes-1" in screen.text and "3 topics" in screen.text
